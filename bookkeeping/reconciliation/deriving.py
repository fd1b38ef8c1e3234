"""Brings stored entries up to date with their evidence, whenever a piece comes or goes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.ledger import invariants, periods, refunds
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults, is_sure
from bookkeeping.ledger.listings import Listing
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
    borne_out = []
    for entry in shop.entries.spending().filter(is_from_bank=False).in_bulk(entry_ids).values():
        current = entry.values
        is_closed = periods.is_among(entry.purchased_on, closed)
        pieces = [each for each in evidence[entry.pk] if each.row_id not in without_rows]
        values, is_guess = deriver.derived(entry, current, pieces)
        if values == current:
            if entry.is_account_guessed and not (is_guess or is_closed):
                entry.is_account_guessed = False
                borne_out.append(entry)
            continue
        if is_closed:
            with_the_rows = deriver.derived(entry, current, evidence[entry.pk]).values
            lost = [name for name in values.changed_since(current) if name not in with_the_rows.changed_since(current)]
            if not lost:
                continue
        entry.is_account_guessed = is_guess
        changes.append((entry, values))
    bulk.update(borne_out, ["is_account_guessed"])
    changed = ledger.follow_evidence(shop, changes, user=user, reason=reason)
    fees.after_spending(shop, changed)
    # A refund takes from its purchase only what its own evidence does not show, so it is derived after that.
    counted = shop.entries.counted().values_list("pk", flat=True)
    purchases = [entry for entry in changed if entry.kind != Kind.REFUND]
    if refund_ids := [pk for batch in batches(purchases) for pk in counted.filter(refund_of__in=batch)]:
        changed += derive(shop, refund_ids, user=user, reason=reason, without_rows=without_rows)
    return changed


class _Derived(NamedTuple):
    values: EntryValues
    is_account_guessed: bool


class _Deriver:
    """Adds to ``trust.derived`` what depends on the shop and its books."""

    def __init__(self, shop: Shop, closed: list[tuple[date, date]]) -> None:
        self._defaults = Defaults(shop)
        self._closed = closed

    def derived(self, entry: Entry, current: EntryValues, pieces: list[Piece]) -> _Derived:
        as_it_is = _Derived(current, entry.is_account_guessed)
        if not pieces and not entry.rests_on_typing:
            return as_it_is
        values = trust.derived(current, pieces, entry.typed)
        if values.purchased_on != current.purchased_on and not self._can_move(entry, values.purchased_on):
            values = values.but(purchased_on=current.purchased_on)
        if entry.refund_of:
            values = values.but(category=current.category, merchant=current.merchant or values.merchant)
            values = refunds.booked_like(entry.refund_of, values, refund_id=entry.pk)
            is_guess = False
        else:
            listing = trust.listing_among(pieces, entry.typed)
            values, is_guess = self._with_account(entry, current, values, listing)
            values = self._with_rule(entry, values)
        # An old entry's typed figures may not go with a new piece. It then stays as it is.
        problems = invariants.problems_of(values) if values != current else []
        return as_it_is if problems and problems != invariants.problems_of(current) else _Derived(values, is_guess)

    def _with_account(self, entry: Entry, current: EntryValues, values: EntryValues, listing: Listing) -> _Derived:
        """A guess is made again. A sure account changes only if the new values would have led to another."""
        was_typed_as_asset = entry.typed.get("kind") == Kind.ASSET and not entry.is_account_guessed
        if "account" in entry.typed or was_typed_as_asset:
            return _Derived(values, False)
        fresh = self._defaults.suggestion(values.unbooked(), listing)
        if not entry.is_account_guessed:
            before = self._defaults.suggestion(current.unbooked(), listing)
            if fresh.account in ("", before.account, current.account):
                return _Derived(values, False)
        chosen = self._defaults.fill(values.unbooked(), listing)
        booked = values.model_copy(update={"account": chosen.account, "kind": chosen.kind})
        return _Derived(booked, not (is_sure(fresh) or entry.is_sample))

    def _with_rule(self, entry: Entry, values: EntryValues) -> EntryValues:
        rule = self._defaults.rule_for(values)
        if rule and rule.name and "merchant" not in entry.typed:
            values = values.model_copy(update={"merchant": rule.name})
        return self._defaults.fill(values)

    def _can_move(self, entry: Entry, day: date) -> bool:
        if periods.is_among(day, self._closed):
            return False
        if entry.kind == Kind.REFUND:
            return not entry.refund_of or entry.refund_of.purchased_on <= day
        return not refunds.refunds_of(entry).filter(purchased_on__lt=day).exists()
