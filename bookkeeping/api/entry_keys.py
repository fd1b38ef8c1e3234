"""The Idempotency-Key of a new entry. Both functions need the shop's lock, in the transaction that posts it."""

import hashlib

from django.utils import timezone

from bookkeeping.api.errors import ApiError
from bookkeeping.api.uploading import KEY_LIFE
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Membership


def posted_with(member: Membership, key: str, values: EntryValues) -> Entry | None:
    """Other values under a used key are refused: answering with the first entry would lose them."""
    known = member.entry_keys.filter(key=key, created_at__gt=timezone.now() - KEY_LIFE).first()
    if known is None:
        return None
    if known.fingerprint != _fingerprint(values):
        raise ApiError(409, "key_reused", f"This key already posted entry {known.entry_id}, with other values.")
    return known.entry


def remember(member: Membership, key: str, values: EntryValues, entry: Entry) -> None:
    member.entry_keys.filter(created_at__lte=timezone.now() - KEY_LIFE).delete()
    member.entry_keys.create(key=key, fingerprint=_fingerprint(values), entry=entry)


def _fingerprint(values: EntryValues) -> str:
    return hashlib.sha256(values.model_dump_json(exclude_defaults=True).encode()).hexdigest()
