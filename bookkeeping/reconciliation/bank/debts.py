"""The two sides of settling: a bank row that pays, and a purchase, refund or issued invoice to be paid."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from django.db.models import Q

from bookkeeping.bank.models import Settlement
from bookkeeping.common.batches import batches
from bookkeeping.ledger.models import Channel, Evidence, Kind, PaymentMethod
from bookkeeping.reconciliation import covering
from bookkeeping.reconciliation.bank.words import Collector, collector_named
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.neighbourhood import relatives_of
from bookkeeping.reconciliation.purchases import DISMISSED, Purchase, Standing, entry_token, row_token
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import StatementRow

OWED_FOR = timedelta(days=90)  # the longest that an invoice waits for its payment
_SETTLEMENT_COLUMNS = ("row", "entry", "listed", "amount_krw", "row__merchant", "row__method")


@dataclass(eq=False)
class Debt:
    purchase: Purchase
    left_krw: int  # never negative
    is_paid_in_part: bool = False  # by a bank row
    is_monthly: bool = False  # an employee's wage, or an entry that was made from a month's checklist
    gross_krw: int | None = None  # of a wage; its purchase then has the net as its total
    collector: Collector | None = None  # if it is what was withheld from a wage

    @property
    def day(self) -> date:
        return self.purchase.key.purchased_on

    @property
    def tokens(self) -> set[str]:
        return {self.purchase.token, *map(row_token, self.purchase.row_ids)}

    @property
    def is_wage(self) -> bool:
        return self.gross_krw is not None

    @property
    def is_routine(self) -> bool:
        """Its day is the one on which it is usually paid, and its transfer may be some way off."""
        return self.is_monthly or self.is_wage

    @property
    def is_unbooked(self) -> bool:
        """A list's row that is in no total. One that is compared with an entry may be in the books already."""
        return self.purchase.standing == Standing.WAITING and not self.purchase.rows[0].asked_entry_id

    @property
    def is_voided_paper(self) -> bool:
        """Typed or photographed, and then voided: either as no expense, or because the bank's list was coming."""
        return self.purchase.standing == Standing.VOID and not self.purchase.row_ids

    @property
    def is_by_card(self) -> bool:
        """Then only a debit card's row can pay it. A credit card's purchases are paid by its bill."""
        return any(
            key.payment_method == PaymentMethod.CARD or key.evidence == Evidence.CARD_SLIP for key in self.purchase.keys
        )

    @property
    def is_on_account(self) -> bool:
        """An invoice or a delivery note is paid later, and often in other amounts."""
        is_note = self.purchase.key.evidence == Evidence.DELIVERY_NOTE
        return (self.purchase.is_invoice or is_note) and not self.is_by_card


@dataclass(eq=False)
class Payment:
    row: StatementRow
    purchase: Purchase  # the row, as the comparison sees it
    left_krw: int  # never negative
    pays: list[tuple[Debt, int]] = field(default_factory=list)
    doubt: Debt | None = None  # what the owner is asked about

    @classmethod
    def of(cls, row: StatementRow, trades_as: Iterable[list[str]] = ()) -> "Payment":
        key = row.facts
        if row.evidence != Evidence.CARD_SLIP:  # a transfer is seldom made at the till
            key = key._replace(purchased_time=None)
        keys = [key, *(key._replace(merchant=name, business_number=number) for name, number in trades_as)]
        return cls(row, Purchase(keys, row_ids=[row.pk], refused=frozenset(row.refused)), abs(row.amount_krw))

    @property
    def is_by_card(self) -> bool:
        return self.row.evidence == Evidence.CARD_SLIP

    @property
    def is_untouched(self) -> bool:
        """What it hands over of withheld money aside, as long as something is left."""
        return not self.pays or (self.left_krw > 0 and all(debt.collector for debt, _paid_krw in self.pays))

    @property
    def collector(self) -> Collector | None:
        return collector_named(self.row.merchant, self.row.method)

    def may_pay(self, debt: Debt) -> bool:
        is_same_direction = debt.purchase.key.is_refund == self.purchase.key.is_refund
        if debt.is_wage and debt.collector != self.collector:
            return False
        return is_same_direction and debt.left_krw > 0 and self.purchase.refused.isdisjoint(debt.tokens)

    def pay(self, debt: Debt) -> None:
        amount_krw = min(self.left_krw, debt.left_krw)
        self.pays.append((debt, amount_krw))
        self.left_krw -= amount_krw
        debt.left_krw -= amount_krw
        debt.is_paid_in_part = True


def debts_around(shop: Shop, payments: Collection[Payment], own_row_ids: set[int]) -> list[Debt]:
    """All that the payments may be for, less what other bank rows than those in hand have paid of it."""
    if not payments:
        return []
    days = {payment.row.day for payment in payments}
    # Read as an invoice's relatives are, and from far enough back for one that is paid late.
    keys = {
        key._replace(purchased_on=key.purchased_on - back, evidence=Evidence.TAX_INVOICE)
        for payment in payments
        for key in payment.purchase.keys
        for back in (timedelta(), OWED_FOR - covering.PAID_WITHIN)
    }
    purchases = relatives_of(shop, keys).purchases
    # A platform keeps its fees from the payout, so their invoice is paid already.
    fee_invoice_ids = set(shop.fees.values_list("entry__covered_by", flat=True)) - {None}
    purchases = [purchase for purchase in purchases if purchase.entry_id not in fee_invoice_ids]
    purchases += _issued_invoices(shop, min(days) - OWED_FOR, max(days) + covering.PAID_WITHIN)
    debts = [Debt(purchase, owed_krw) for purchase in purchases if (owed_krw := _owed_krw(purchase)) > 0]
    debts += _note_the_routine(shop, debts)
    _deduct_what_others_paid(shop, debts, own_row_ids)
    return debts


def _note_the_routine(shop: Shop, debts: list[Debt]) -> list[Debt]:
    """Marks the months' costs, and leaves of each wage its net. Returns what was withheld, as debts of their own."""
    by_entry = {debt.purchase.entry_id: debt for debt in debts if debt.purchase.is_entry}
    if not by_entry:
        return []
    days = [debt.day for debt in by_entry.values()]
    is_in_hand = Q(entry__purchased_on__range=(min(days), max(days)), entry__kind=Kind.PURCHASE)
    for entry_id in shop.checklist_marks.filter(is_in_hand).values_list("entry", flat=True):
        if entry_id in by_entry:
            by_entry[entry_id].is_monthly = True
    withheld = []
    for wage in shop.wages.filter(is_in_hand).select_related("entry").order_by("entry__purchased_on", "pk"):
        if (debt := by_entry.get(wage.entry_id)) is None:
            continue
        debt.is_monthly |= wage.is_monthly
        debt.gross_krw = wage.entry.total_krw
        debt.left_krw = wage.net_krw
        debt.purchase.keys = [key._replace(total_krw=wage.net_krw) for key in debt.purchase.keys]
        owed = {
            Collector.INCOME_TAX: wage.withheld.income_tax_krw,
            Collector.LOCAL_TAX: wage.withheld.local_tax_krw,
            Collector.INSURANCE: wage.withheld.insurance_krw,
        }
        if not wage.entry.is_void:
            withheld += [replace(debt, left_krw=owed_krw, collector=collector) for collector, owed_krw in owed.items()]
    return withheld


def _owed_krw(purchase: Purchase) -> int:
    total_krw = abs(purchase.key.total_krw)
    if purchase.standing in DISMISSED:
        # The owner's decision about a purchase holds for its payment. A void invoice or delivery note was never owed,
        # unless its own slip was voided with it.
        is_paid_later = purchase.is_invoice or purchase.key.evidence == Evidence.DELIVERY_NOTE
        return 0 if is_paid_later and not any(map(covering.is_payment, purchase.keys)) else total_krw
    if purchase.standing == Standing.COVERED:  # a delivery is paid through its invoice
        return total_krw if any(map(covering.is_payment, purchase.keys)) else 0
    if purchase.is_invoice and not any(map(covering.is_payment, purchase.keys)):
        return total_krw - abs(purchase.paid_krw)
    return total_krw


def _issued_invoices(shop: Shop, first: date, last: date) -> list[Purchase]:
    """With the sign of the deposits that pay them."""
    sales = shop.entries.live().filter(kind=Kind.SALE, channel=Channel.TAX_INVOICE, purchased_on__range=(first, last))
    issued = []
    for entry in sales.exclude(merchant="").filter(is_from_bank=False, is_sample=False).order_by("pk"):
        key = MatchKey.of(entry.values)._replace(total_krw=-entry.total_krw, evidence=Evidence.TAX_INVOICE)
        issued.append(Purchase([key], entry.pk, standing=Standing.LIVE))
    return issued


def _deduct_what_others_paid(shop: Shop, debts: list[Debt], own_row_ids: set[int]) -> None:
    by_token = {token: debt for debt in debts if not debt.collector for token in debt.tokens}
    withheld = {(debt.purchase.entry_id, debt.collector): debt for debt in debts if debt.collector}
    settlements = Settlement.objects.filter(shop=shop).values_list(*_SETTLEMENT_COLUMNS)
    found: list[tuple[int, int | None, int | None, int, str, str]] = []
    for entry_ids in batches({debt.purchase.entry_id for debt in debts if debt.purchase.is_entry}):
        found += settlements.filter(entry__in=entry_ids)
    for row_ids in batches({row_id for debt in debts for row_id in debt.purchase.row_ids}):
        found += settlements.filter(listed__in=row_ids)
    for row_id, entry_id, listed_id, amount_krw, merchant, method in found:
        if row_id not in own_row_ids:
            debt = by_token[entry_token(entry_id) if entry_id else row_token(listed_id or 0)]
            if debt.is_wage and (collector := collector_named(merchant, method)):
                debt = withheld.get((entry_id, collector), debt)
            debt.left_krw = max(debt.left_krw - amount_krw, 0)
            debt.is_paid_in_part = True
