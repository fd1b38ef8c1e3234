"""Writes one shop's entries with all that follows from them: revisions, parts, day sums and search text."""

from collections.abc import Sequence

from bookkeeping.ledger import day_sums, search
from bookkeeping.ledger.accounts import flow_of
from bookkeeping.ledger.models import Entry, Part, Revision
from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import User

_CHANGING = [*EntryValues.model_fields, "revision", "basis", "is_void", "covered_by", "released_by"]
_BATCH = 500


def store(
    changes: Sequence[tuple[Entry, EntryValues]], action: Revision.Action, user: User | None, reason: str = ""
) -> list[Entry]:
    are_new = action == Revision.Action.POSTED
    days = {values.purchased_on for _, values in changes}
    days |= {entry.purchased_on for entry, _ in changes if not are_new}
    for start in range(0, len(changes), _BATCH):
        batch = changes[start : start + _BATCH]
        entries = [entry for entry, _ in batch]
        for entry, values in batch:
            entry.take(values)
            entry.revision += 1
        if are_new:
            Entry.objects.bulk_create(entries)
        else:
            _update(entries)
            Part.objects.filter(entry__in=entries).delete()
        Part.objects.bulk_create(part for entry, values in batch if not entry.is_void for part in _parts(entry, values))
        Revision.objects.bulk_create(
            Revision(
                entry_id=entry.pk,
                number=entry.revision,
                action=action,
                values=values.model_dump(mode="json"),
                made_by_id=user.pk if user else None,
                reason=reason,
            )
            for entry, values in batch
        )
        search.index(entries)
    if changes:
        day_sums.rebuild(changes[0][0].shop_id, days)
    return [entry for entry, _ in changes]


def _update(entries: list[Entry]) -> None:
    """An upsert, since bulk_update builds a CASE for every cell."""
    created = [entry.created_at for entry in entries]
    Entry.objects.bulk_create(entries, update_conflicts=True, unique_fields=["pk"], update_fields=_CHANGING)
    for entry, created_at in zip(entries, created, strict=True):
        entry.created_at = created_at  # auto_now_add overwrote it, though only in memory


def _parts(entry: Entry, values: EntryValues) -> list[Part]:
    copied, sign = {name: getattr(entry, name) for name in Part.COPIED}, values.sign
    return [
        Part(
            entry_id=entry.pk,
            day=entry.purchased_on,
            flow=flow_of(account).value,
            account=account,
            is_food=is_food,
            total_krw=sign * (supply + vat + exempt + other),
            supply_krw=sign * supply,
            vat_krw=sign * vat,
            exempt_krw=sign * exempt,
            other_krw=sign * other,
            **copied,
        )
        for account, is_food, supply, vat, exempt, other in shares(values)
    ]
