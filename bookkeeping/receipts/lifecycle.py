"""Closing, reopening and re-reading a receipt. Nothing here deletes one."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import queue
from bookkeeping.receipts.models import HOLDS_ITS_BYTES, Closed, Receipt, Status
from bookkeeping.shops.models import User


def lock_waiting(receipt: Receipt) -> Receipt:
    """The receipt as it is now; refuses if it no longer waits for a person."""
    receipt = lock_shop(receipt.shop_id).receipts.get(pk=receipt.pk)
    if not receipt.is_waiting:
        raise RefusedError(_("This receipt has already been dealt with."))
    return receipt


@transaction.atomic
def close(receipt: Receipt, reason: Closed) -> Receipt:
    receipt = lock_waiting(receipt)
    receipt.closed_as = reason
    receipt.save(update_fields=["closed_as"])
    return receipt


@transaction.atomic
def reopen(receipt: Receipt) -> None:
    """Undoes setting aside, a split or a new photo. What was made from the receipt is set aside instead."""
    receipt = lock_shop(receipt.shop_id).receipts.get(pk=receipt.pk)
    if receipt.closed_as in ("", Closed.VOIDED):
        return
    for child in receipt.children.filter(HOLDS_ITS_BYTES):
        if not child.is_waiting:
            raise RefusedError(_("A receipt made from this one is in use. Void its entry first."))
        close(child, Closed.DISCARDED)
    if receipt.parent and receipt.parent.closed_as not in (Closed.SPLIT, Closed.REPLACED):
        raise RefusedError(_("The file that this came from was brought back. Use that one."))
    _open(receipt)


@transaction.atomic
def read_again(receipt: Receipt) -> None:
    receipt = lock_waiting(receipt)
    receipt.status, receipt.tries, receipt.due_at, receipt.sent_at = Status.QUEUED, 0, timezone.now(), None
    receipt.failure = receipt.failure_detail = ""
    receipt.model_waits = 0
    receipt.save()
    queue.wake_on_commit(receipt.pk)


@transaction.atomic
def void_entry(entry: Entry, *, user: User, reason: str = "") -> None:
    lock_shop(entry.shop_id).receipts.filter(posting__entry=entry).update(closed_as=Closed.VOIDED)
    ledger.set_void(entry, void=True, user=user, reason=reason)


@transaction.atomic
def restore_entry(entry: Entry, *, user: User) -> None:
    for receipt in lock_shop(entry.shop_id).receipts.filter(posting__entry=entry):
        _open(receipt)
    ledger.set_void(entry, void=False, user=user)


def _open(receipt: Receipt) -> None:
    if receipt.shop.receipts.filter(HOLDS_ITS_BYTES, sha256=receipt.sha256).exclude(pk=receipt.pk).exists():
        raise RefusedError(_("The same file has been uploaded again since. Use that one."))
    receipt.closed_as = ""
    receipt.save(update_fields=["closed_as"])
