"""Closing, reopening and re-reading a receipt. Nothing here deletes one."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import queue
from bookkeeping.receipts.models import HOLDS_ITS_BYTES, Closed, Receipt, Status
from bookkeeping.reconciliation import entries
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
    _set_aside_descendants(receipt)
    if obstacle := receipt.obstacle_to_return:
        raise RefusedError(obstacle)
    receipt.closed_as = ""
    receipt.save(update_fields=["closed_as"])


def _set_aside_descendants(receipt: Receipt) -> None:
    """A new photo may have been replaced or split in its turn."""
    for child in receipt.children.filter(HOLDS_ITS_BYTES):
        if child.closed_as in (Closed.REPLACED, Closed.SPLIT):
            _set_aside_descendants(child)
        elif child.closed_as == Closed.JOINED:
            raise RefusedError(_("A photo made from this one is part of a joined receipt. Undo the join first."))
        elif child.is_in_progress:
            raise RefusedError(_("A photo made from this one is being read. Try again in a moment."))
        elif not child.is_waiting:
            raise RefusedError(_("A receipt made from this one is in use. Void its entry first."))
        child.closed_as = Closed.DISCARDED
        child.save(update_fields=["closed_as"])
    receipt.children.update(is_superseded=True)


@transaction.atomic
def undo_setting_aside(receipt: Receipt) -> None:
    """Unlike ``reopen``, it never undoes a split or a new photo that has come since."""
    receipt = lock_shop(receipt.shop_id).receipts.get(pk=receipt.pk)
    if receipt.closed_as != Closed.DISCARDED:
        raise RefusedError(_("This receipt is not set aside."))
    reopen(receipt)


@transaction.atomic
def read_again(receipt: Receipt) -> None:
    receipt = lock_waiting(receipt)
    receipt.status = Status.QUEUED
    receipt.due_at = timezone.now()
    receipt.sent_at = None
    receipt.tries = receipt.model_waits = 0
    receipt.failure = receipt.failure_detail = ""
    receipt.save()
    queue.wake_on_commit(receipt.pk)


def void_entry(entry: Entry, *, user: User, reason: str = "") -> None:
    """The released name of ``reconciliation.entries.void``."""
    entries.void(entry, user=user, reason=reason)


def restore_entry(entry: Entry, *, user: User) -> None:
    """The released name of ``reconciliation.entries.restore``."""
    entries.restore(entry, user=user)
