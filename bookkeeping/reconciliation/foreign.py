"""A paper in another currency shows no won. This finds the card rows that may tell it.

An invoice of USD 22.00 from Harbor Pixel is dated 3 March. A card row of 4 March from HARBORPIXEL.IO has 31,240 won and
USD 22.00 beside it. If no other row could be the charge, the invoice takes its won unasked. A row that names only a
payment gateway is offered to the owner instead. Once the paper has a total, ``comparison`` takes over.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property

from bookkeeping.ledger import exchange, identity
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts.models import Posting
from bookkeeping.reconciliation import doubts
from bookkeeping.reconciliation.comparison import NEARBY, MatchKey, Origin, has_same_foreign_amount, may_be_charged_as
from bookkeeping.reconciliation.neighbourhood import relatives_of, with_taught_name
from bookkeeping.reconciliation.purchases import COUNTED, Purchase, Standing
from bookkeeping.reconciliation.sending_back import send_back
from bookkeeping.shops.models import Shop
from extraction.findings import Finding

# From the paper's date to its card row's. The day before allows for the seller's time zone.
_EARLIEST = timedelta(days=-1)
_LATEST = timedelta(days=5)
_MOST_OFFERED = 3


class Charges:
    def __init__(self, shop: Shop, paper: EntryValues, *, is_sample: bool = False) -> None:
        """The total of ``paper`` is not looked at."""
        self._shop = shop
        self._keys = with_taught_name(MatchKey.of(paper.but(total_krw=1)), Defaults(shop))
        self._paper = self._keys[0]
        known = relatives_of(shop, self._keys, is_sample=is_sample).purchases
        self._possible = sorted(filter(self._is_possible, known), key=self._likelihood)

    @cached_property
    def offered(self) -> list[Purchase]:
        """Rows that wait, and entries that only lists have shown, the likeliest first."""
        listed = [each for each in self._possible if each.origin == Origin.LIST]
        return [each for each in listed if each.standing in (Standing.WAITING, Standing.LIVE)][:_MOST_OFFERED]

    def duplicates(self) -> list[Finding]:
        """A seller often sends both an invoice and a receipt for one charge."""
        return [
            doubts.LIKELY_DUPLICATE.about(
                entry_id=each.entry_id or 0, date=each.key.purchased_on.isoformat(), total_krw=abs(each.key.total_krw)
            )
            for each in self._possible
            if each.is_entry and each.standing in COUNTED and each.origin != Origin.LIST
            if self._has_seller(each) and abs(self._lag(each)) <= NEARBY
        ][:1]

    def certain(self) -> Purchase | None:
        """The seller's only charge on the usual days, if the amounts agree too.

        Most lists do not show the foreign amount. Then the row must bear the seller's whole name, and a likely rate.
        """
        rivals = [each for each in self._possible if self._has_seller(each) and _EARLIEST <= self._lag(each) <= _LATEST]
        if len(rivals) != 1 or rivals[0] not in self.offered or any(row.question for row in rivals[0].rows):
            return None
        charge = rivals[0]
        paper = self._paper
        if len({paper.card_last4, charge.key.card_last4} - {""}) > 1:
            return None
        if self._has_amount(charge):
            return charge
        is_named = any(identity.same_seller_abroad(own, key) for own in self._keys for key in charge.keys)
        is_likely = exchange.is_rate_within(exchange.LIKELY, paper.currency, paper.foreign_total, charge.key.total_krw)
        return charge if is_named and is_likely and charge.key.may_be_abroad else None

    def is_also_claimed_by(self, other: EntryValues) -> bool:
        """A list that shows no foreign amount cannot tell the seller's invoice of USD 22 from that of USD 24."""
        charge = self.certain()
        if charge is None or self._has_amount(charge) or other.foreign_total == self._paper.foreign_total:
            return False
        if not _EARLIEST <= charge.key.purchased_on - other.purchased_on <= _LATEST:
            return False
        rival = Charges(self._shop, other).certain()
        return rival is not None and rival.row_ids == charge.row_ids

    def _is_possible(self, other: Purchase) -> bool:
        paper = self._paper
        if other.is_invoice or other.key.is_refund != paper.is_refund:
            return False
        if not any(may_be_charged_as(own, key) for own in self._keys for key in other.keys):
            return False
        if amounts := {has_same_foreign_amount(paper, key) for key in other.keys} - {None}:
            return True in amounts
        fits = exchange.is_rate_within(exchange.POSSIBLE, paper.currency, paper.foreign_total, other.key.total_krw)
        return self._has_seller(other) if fits is None else fits

    def _likelihood(self, other: Purchase) -> tuple[bool, bool, timedelta]:
        return not self._has_seller(other), not self._has_amount(other), abs(self._lag(other))

    def _has_seller(self, other: Purchase) -> bool:
        return any(identity.resemble_abroad(own, key) for own in self._keys for key in other.keys)

    def _has_amount(self, other: Purchase) -> bool:
        return any(has_same_foreign_amount(self._paper, key) for key in other.keys)

    def _lag(self, other: Purchase) -> timedelta:
        return other.key.purchased_on - self._paper.purchased_on


def has_won_only_from_rows(entry: Entry) -> bool:
    """Its papers are all foreign and nobody typed its total, so it cannot stand without a row."""
    if not entry.currency or entry.basis != Basis.STATEMENT or "total_krw" in entry.typed:
        return False
    return all(not values or values.get("currency") for values in entry.postings.values_list("values", flat=True))


def ask_again(entries: Iterable[Entry]) -> None:
    """The entries are going with their rows, so their papers wait for the won again. One that was voided stays so."""
    postings = Posting.objects.filter(entry__in=[entry for entry in entries if entry.currency], receipt__closed_as="")
    for posting in postings.select_related("entry"):
        send_back(posting)
