"""Checks one shop's stored books, for ``jangbu verify``. Nothing is changed."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils import translation

from bookkeeping.common.batches import batches
from bookkeeping.ledger import day_sums, invariants
from bookkeeping.ledger.models import Entry, Part
from bookkeeping.ledger.storing import parts_of

_COMPARED = ("day", "flow", "account", "total_krw", "supply_krw", "vat_krw", "exempt_krw", "other_krw", *Part.COPIED)


def violations(shop_id: int) -> list[str]:
    """By the rules that every write passes."""
    with translation.override("en"):
        found = invariants.violations(shop_id, Entry.objects.filter(shop=shop_id))
        return [f"entry {each.entry_id} of shop {shop_id}: {each.message}" for each in found]


def wrong_copies(shop_id: int) -> list[str]:
    """Parts repeat what the entries say, and day sums what the parts say. One fault is named once."""
    entries = list(_with_wrong_parts(shop_id))
    days = sorted(set(day_sums.wrong_days(shop_id)) - {entry.purchased_on for entry in entries})
    return [
        *(f"entry {entry.pk} of shop {shop_id}: its shares by account do not add up to it." for entry in entries),
        *(f"{day} of shop {shop_id}: the day's sums differ from its entries." for day in days),
    ]


def _with_wrong_parts(shop_id: int) -> Iterator[Entry]:
    for entries in batches(Entry.objects.filter(shop=shop_id).order_by("pk").iterator()):
        stored = defaultdict[int, list[Part]](list)
        for part in Part.objects.filter(entry__in=entries):
            stored[part.entry_id].append(part)
        yield from (entry for entry in entries if _facts(stored[entry.pk]) != _facts(parts_of(entry, entry.values)))


def _facts(parts: list[Part]) -> list[list[str]]:
    return sorted([str(getattr(part, name)) for name in _COMPARED] for part in parts)
