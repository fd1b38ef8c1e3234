"""Taking in a file from a program, which may send it any number of times."""

import hashlib
from datetime import timedelta
from typing import IO, Any, Literal, NamedTuple

from django.db import transaction
from django.utils import timezone

from bookkeeping.api.models import Token
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import intake
from bookkeeping.receipts.models import Receipt, Upload

KEY_LIFE = timedelta(hours=24)
_ONE_SITTING = timedelta(minutes=30)


class Taken(NamedTuple):
    receipt: Receipt
    file: Literal["new", "known", "ignored"]  # ignored: the key belongs to other bytes, and these were not stored


def take(token: Token, name: str, file: IO[Any], *, key: str = "") -> Taken:
    if earlier := _receipt_of(token, key):
        return _replay(earlier, file.read())
    incoming = intake.inspect(name, file)
    if not key:
        return _receive(token, incoming)
    with transaction.atomic():
        lock_shop(token.shop.pk)
        if earlier := _receipt_of(token, key):  # a request with the same key got the lock first
            return _replay(earlier, incoming.data)
        taken = _receive(token, incoming)
        token.member.upload_keys.filter(created_at__lte=timezone.now() - KEY_LIFE).delete()
        token.member.upload_keys.create(key=key, receipt=taken.receipt)
        return taken


def _receipt_of(token: Token, key: str) -> Receipt | None:
    keys = token.member.upload_keys.select_related("receipt")
    known = keys.filter(key=key, created_at__gt=timezone.now() - KEY_LIFE).first() if key else None
    return known.receipt if known else None


def _replay(receipt: Receipt, data: bytes) -> Taken:
    if hashlib.sha256(data).hexdigest() != receipt.sha256:
        return Taken(receipt, "ignored")
    intake.put_back(receipt.shop, data)
    return Taken(receipt, "known")


def _receive(token: Token, incoming: intake.Incoming) -> Taken:
    receipt, is_new = intake.receive(_current_upload(token), incoming, user=token.user)
    return Taken(receipt, "new" if is_new else "known")


def _current_upload(token: Token) -> Upload:
    """Files sent together are one upload, so that the owner can approve all their old dates with one tap."""
    upload = token.upload
    if not upload or upload.created_at < timezone.now() - _ONE_SITTING or upload.receipts.count() >= intake.MAX_FILES:
        upload = intake.start_upload(token.shop, user=token.user)
        Token.objects.filter(pk=token.pk).update(upload=upload)
    return upload
