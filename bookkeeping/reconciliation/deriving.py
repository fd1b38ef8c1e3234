"""Brings stored entries up to date with their evidence, whenever a piece comes or goes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from bookkeeping.common.batches import batches
from bookkeeping.ledger import invariants, periods, refunds
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts.models import Posting
from bookkeeping.reconciliation import sellers, trust
from bookkeeping.reconciliation.neighbourhood import spending_rows
from bookkeeping.reconciliation.trust import Piece, Witness
from bookkeeping.sales import fees
from bookkeeping.shops.models import Shop, User


def evidence_of(shop: Shop, entry_ids: Iterable[int]) -> dict[int, list[Piece]]:
    """An entry's own photos and rows, in the order that they came. A payment towards it proves nothing of the whole."""
    pieces = defaultdict[int, list[Piece]](list)
    for batch in batches(entry_ids):
        photos = Posting.objects.filter(entry__in=batch, entry__shop=shop).order_by("pk")
        for entry_id, stored, findings in photos.values_list("entry", "values", "receipt__stored_findings"):
            if stored:
                values = EntryValues.model_validate(stored)
                is_doubtful = sellers.is_doubtful(values.merchant, findings)
                pieces[entry_id].append(Piece(Witness.PHOTO, values, has_doubtful_name=is_doubtful))
        for row in spending_rows(shop).filter(entry__in=batch, is_payment=False).order_by("pk"):
            pieces[row.entry_id or 0].append(trust.piece_of(row))
    return pieces


def derive(
    shop: Shop, entry_ids: Collection[int], *, user: User | None, reason: str, without_rows: Collection[int] = ()
) -> list[Entry]:
    """Returns the entries that changed. One in a closed period waits until that is reopened.

    ``without_rows`` are the ids of rows that are being taken back. A closed entry cannot lose what it took from them,
    so then the whole change is refused.
    """
    closed = periods.closed_ranges(shop)
    deriver = _Deriver(shop, closed)
    evidence = evidence_of(shop, entry_ids)
    changes = []
    for entry in shop.entries.spending().filter(is_from_bank=False).in_bulk(entry_ids).values():
        current = entry.values
        values = deriver.values(
            entry, current, [each for each in evidence[entry.pk] if each.row_id not in without_rows]
        )
        if values == current:
            continue
        if periods.is_among(entry.purchased_on, closed):
            with_the_rows = deriver.values(entry, current, evidence[entry.pk])
            lost = [name for name in values.changed_since(current) if name not in with_the_rows.changed_since(current)]
            if not lost:
                continue
        changes.append((entry, values))
    changed = ledger.follow_evidence(shop, changes, user=user, reason=reason)
    fees.after_spending(shop, changed)
    # A refund takes from its purchase only what its own evidence does not show, so it is derived after that.
    counted = shop.entries.counted().values_list("pk", flat=True)
    purchases = [entry for entry in changed if entry.kind != Kind.REFUND]
    if refund_ids := [pk for batch in batches(purchases) for pk in counted.filter(refund_of__in=batch)]:
        changed += derive(shop, refund_ids, user=user, reason=reason, without_rows=without_rows)
    return changed


class _Deriver:
    """Adds to ``trust.derived`` what depends on the shop and its books."""

    def __init__(self, shop: Shop, closed: list[tuple[date, date]]) -> None:
        self._defaults = Defaults(shop)
        self._closed = closed

    def values(self, entry: Entry, current: EntryValues, pieces: list[Piece]) -> EntryValues:
        if not pieces and not entry.rests_on_typing:
            return current
        values = trust.derived(current, pieces, entry.typed)
        if values.purchased_on != current.purchased_on and not self._can_move(entry, values.purchased_on):
            values = values.but(purchased_on=current.purchased_on)
        if entry.refund_of:
            values = values.but(category=current.category, merchant=current.merchant or values.merchant)
            values = refunds.booked_like(entry.refund_of, values, refund_id=entry.pk)
        else:
            values = self._with_shops_choices(entry, current, values)
        # An old entry's typed figures may not go with a new piece. It then stays as it is.
        problems = invariants.problems_of(values) if values != current else []
        return current if problems and problems != invariants.problems_of(current) else values

    def _with_shops_choices(self, entry: Entry, current: EntryValues, values: EntryValues) -> EntryValues:
        """An account that nobody chose is chosen again if the new evidence would have led to another."""
        changes: dict[str, object] = {}
        fresh = self._chosen_for(values)
        if "account" not in entry.typed and fresh.account != self._chosen_for(current).account:
            changes |= {"account": fresh.account, "kind": fresh.kind}
        if "merchant" not in entry.typed:
            changes["merchant"] = fresh.merchant
        return values.model_copy(update=changes | {"exempt_is_food": fresh.exempt_is_food})

    def _chosen_for(self, values: EntryValues) -> EntryValues:
        return self._defaults.fill(values.model_copy(update={"account": ""}))

    def _can_move(self, entry: Entry, day: date) -> bool:
        if periods.is_among(day, self._closed):
            return False
        if entry.kind == Kind.REFUND:
            return not entry.refund_of or entry.refund_of.purchased_on <= day
        return not refunds.refunds_of(entry).filter(purchased_on__lt=day).exists()
