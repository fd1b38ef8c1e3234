"""The searches among purchases in memory: the same one, what an invoice covers, and what a refund undoes."""

from collections.abc import Collection, Iterable
from datetime import date
from functools import cached_property

from bookkeeping.ledger.identity import are_other_businesses
from bookkeeping.reconciliation import covering
from bookkeeping.reconciliation.comparison import PAID_AROUND, REFUNDED_WITHIN, MatchKey, Origin, may_be_part
from bookkeeping.reconciliation.purchases import Index, Purchase, Sellers, Standing


class Relatives:
    def __init__(self, purchases: list[Purchase]) -> None:
        self.purchases = purchases
        self._entries = {purchase.entry_id: purchase for purchase in purchases if purchase.is_entry}

    def has_any(self, standings: Collection[Standing]) -> bool:
        return any(purchase.standing in standings for purchase in self.purchases)

    @cached_property
    def index(self) -> Index:
        return Index(self.purchases)

    @cached_property
    def sellers(self) -> Sellers:
        return Sellers(self.purchases)

    @cached_property
    def _sellers_on_paper(self) -> Sellers:
        return Sellers(entry for entry in self._entries.values() if entry.origin != Origin.LIST)

    @cached_property
    def _by_total(self) -> dict[int, list[Purchase]]:
        by_total: dict[int, list[Purchase]] = {}
        for purchase in self.purchases:
            by_total.setdefault(purchase.key.total_krw, []).append(purchase)
        return by_total

    @cached_property
    def _invoices(self) -> "_Invoices":
        return _Invoices(each for each in self.purchases if each.standing == Standing.LIVE and each.is_invoice)

    def entry(self, entry_id: int) -> Purchase | None:
        return self._entries.get(entry_id)

    def bills_for(self, charge: Purchase) -> list[Purchase]:
        """Photographed or typed entries, of any standing, of which the charge may have paid a part."""
        day = charge.key.purchased_on
        return [
            bill
            for bill in self._sellers_on_paper.of(charge, day, day)
            if bill.origin != Origin.LIST
            and not bill.is_invoice
            and charge.key.total_krw <= bill.uncharged_krw
            and may_be_part(bill.key, charge.key)
            and not charge.was_told_apart_from(bill)
        ]

    def months_costs_like(self, purchase: Purchase) -> list[Purchase]:
        """Entries from a month's checklist that have its total and no evidence yet. An invoice covers those instead."""
        key = purchase.key
        return [
            cost
            for cost in self._by_total.get(key.total_krw, ())
            if cost.is_months_cost
            and cost.standing == Standing.LIVE
            and cost.origin == Origin.TYPED
            and abs(cost.key.purchased_on - key.purchased_on) <= PAID_AROUND
            and not (purchase.is_invoice or are_other_businesses(key, cost.key) or purchase.was_told_apart_from(cost))
        ]

    def coverable_by(self, invoice: Purchase) -> list[Purchase]:
        """Live entries and waiting rows that the invoice may count, by date."""
        first, last = covering.days_covered(invoice.key.purchased_on)
        if invoice.key.is_refund:
            first, last = invoice.key.purchased_on - REFUNDED_WITHIN, invoice.key.purchased_on + REFUNDED_WITHIN
        nearby = {*self.sellers.of(invoice, first, last), *self._by_total.get(invoice.key.total_krw, ())}
        uncovered = [each for each in nearby if each.standing in (Standing.LIVE, Standing.WAITING)]
        return sorted((each for each in uncovered if covering.could_cover(invoice, each)), key=_by_date)

    def invoices_for(self, purchase: Purchase) -> list[Purchase]:
        """Live invoices that may count it, the likeliest first."""
        return covering.invoices_for(purchase, self._invoices.near(purchase))

    def unpaid_invoices_like(self, invoice: Purchase) -> list[MatchKey]:
        """The seller's other invoices of the same amount, booked or waiting."""
        return [
            other.key
            for other in self._by_total.get(invoice.key.total_krw, ())
            if other is not invoice
            and other.standing in (Standing.LIVE, Standing.WAITING)
            and other.is_invoice
            and not other.paid_krw
            and other.has_seller_of(invoice)
        ]

    def refundable_by(self, refund: Purchase) -> tuple[list[Purchase], list[Purchase]]:
        """Earlier purchases, of any standing, with its approval number; and those from its seller."""
        last = refund.key.purchased_on
        numbered = {other for number in refund.approvals for other in self.index.by_number.get(number, ())}
        of_seller = self.sellers.of(refund, last - REFUNDED_WITHIN, last)

        def earlier_purchases(found: Iterable[Purchase]) -> list[Purchase]:
            bought = [each for each in found if not each.key.is_refund and each.key.purchased_on <= last]
            return sorted(bought, key=_by_date)

        return earlier_purchases(numbered), earlier_purchases(of_seller)


class _Invoices:
    def __init__(self, invoices: Iterable[Purchase]) -> None:
        self._by_total: dict[int, list[Purchase]] = {}
        for invoice in invoices:
            self._by_total.setdefault(invoice.key.total_krw, []).append(invoice)
        self._sellers = Sellers(invoice for alike in self._by_total.values() for invoice in alike)

    def near(self, purchase: Purchase) -> list[Purchase]:
        day = purchase.key.purchased_on
        of_seller = self._sellers.of(purchase, day - REFUNDED_WITHIN, day + REFUNDED_WITHIN)
        return list(dict.fromkeys([*of_seller, *self._by_total.get(purchase.key.total_krw, ())]))


def _by_date(purchase: Purchase) -> tuple[date, int, list[int]]:
    return purchase.key.purchased_on, purchase.entry_id or 0, purchase.row_ids
