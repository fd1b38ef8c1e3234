"""Decides, in memory, what each bank row pays.

The surest readings go first, so that a looser one cannot take their place. A supplier's invoices of 242,000 and
310,000 and transfers to it of 310,000, 200,000 and 60,000 settle so: the 310,000 pays its invoice, the 200,000 and
42,000 of the 60,000 pay the other, and 18,000 is left for the owner to explain.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import cached_property
from itertools import combinations

from bookkeeping.ledger.accounts import Account
from bookkeeping.reconciliation import covering
from bookkeeping.reconciliation.bank import withheld
from bookkeeping.reconciliation.bank.debts import OWED_FOR, Debt, Payment
from bookkeeping.reconciliation.comparison import NEARBY, PAID_AROUND, Match
from bookkeeping.reconciliation.purchases import DISMISSED, Standing, verdict
from bookkeeping.reconciliation.relatives import Relatives

_REFUND_ARRIVES_WITHIN = timedelta(days=14)
_WAGES_LATE_BY = timedelta(days=21)  # a month's wage is often paid on the 10th or 15th of the next
_MOST_WAGES_COMBINED = 10  # among more, some would add up by chance
_MOST_PARTS = 31  # purchases that one payment is for, or payments for one invoice: a month's days


def settle(payments: list[Payment], debts: list[Debt]) -> None:
    """Fills each payment's ``pays`` and, where something is likely but not certain, its ``doubt``."""
    if not debts:
        return
    payments = sorted(payments, key=_moment)
    settler = _Settler(payments, [debt for debt in debts if not debt.collector])
    settler.pay_what_was_confirmed()
    settler.pay_same_purchases()
    settler.pay_what_was_confirmed()  # what was held back for a slip that turned out to be another row's
    settler.pay_whole_amounts()
    if kept_back := [debt for debt in debts if debt.collector]:
        withheld.hand_over([payment for payment in payments if payment.collector], kept_back)
        settler.pay_whole_amounts()  # the shop's own share of the insurance, if that was typed
    settler.pay_several_at_once()
    settler.pay_wages_together()
    settler.pay_on_account()
    settler.raise_doubts()


class _Settler:
    def __init__(self, payments: list[Payment], debts: list[Debt]) -> None:
        self._payments = payments
        self._debts = {debt.purchase: debt for debt in debts}
        # A voided paper is only ever asked about.
        self._voided = Relatives([debt.purchase for debt in debts if debt.is_voided_paper])
        debts = [debt for debt in debts if not debt.is_voided_paper]
        self._relatives = Relatives([debt.purchase for debt in debts])
        # Most of a shop's purchases are by card, and only the comparison needs to see those.
        self._without_card = Relatives([debt.purchase for debt in debts if not debt.is_by_card])
        self._routine = _by_day({debt for debt in debts if debt.is_routine and not debt.purchase.row_ids})

    def pay_what_was_confirmed(self) -> None:
        confirmed = [payment for payment in self._payments if payment.row.confirmed]
        by_token = {token: debt for debt in self._debts.values() for token in debt.tokens} if confirmed else {}
        for payment in confirmed:
            for debt in filter(None, map(by_token.get, payment.row.confirmed)):
                if payment.left_krw and payment.may_pay(debt) and not self._may_pay_through_slip(payment, debt):
                    if debt.purchase.key.currency:  # its won were only a person's estimate
                        debt.left_krw = payment.left_krw
                    if debt.gross_krw and not debt.is_paid_in_part:  # less may have been withheld than was typed
                        debt.left_krw = max(debt.left_krw, min(payment.left_krw, debt.gross_krw))
                    payment.pay(debt)

    def _may_pay_through_slip(self, payment: Payment, debt: Debt) -> bool:
        """A slip that an invoice covers has come off that already, so the slip's debit row must not come off it too."""
        if not (payment.is_by_card and debt.is_on_account):
            return False
        slips = self._alike(payment, self._relatives)
        return any(slip.purchase.standing in (Standing.COVERED, Standing.PAYMENT) for slip in slips)

    def pay_same_purchases(self) -> None:
        """The same day, amount and seller, or else minute. An invoice's day says nothing of when it is paid."""
        for level in (Match.BY_SELLER, Match.BY_CARD):
            for payment in self._untouched():
                same = [debt for debt in self._compared(payment, level, self._relatives) if not debt.is_on_account]
                if same:
                    payment.pay(min(same, key=lambda debt: debt.purchase.standing in DISMISSED))

    def pay_whole_amounts(self) -> None:
        """The seller and the amount agree. Equal invoices, such as rent, are paired with their payments in order."""
        alike = defaultdict[tuple[str, int], list[Payment]](list)
        for payment in self._untouched():
            alike[payment.row.counterparty, payment.row.amount_krw].append(payment)
        for payments in alike.values():
            possible = {payment: list(self._of_its_amount(payment)) for payment in payments}
            invoices = _by_day({debt for debts in possible.values() for debt in debts if debt.is_on_account})
            pairs = covering.pair_up(
                [debt.purchase.key for debt in invoices], [payment.purchase.key for payment in payments]
            )
            for invoice_index, payment_index in pairs.items():
                if invoices[invoice_index] in possible[payments[payment_index]]:
                    payments[payment_index].pay(invoices[invoice_index])
            for payment in payments:
                unpaid = [debt for debt in possible[payment] if debt.left_krw == payment.left_krw > 0]
                if unpaid:
                    payment.pay(min(unpaid, key=lambda debt: abs(debt.day - payment.row.day)))

    def pay_several_at_once(self) -> None:
        """One transfer for a run of the seller's purchases."""
        for payment in self._untouched():
            if not payment.is_by_card:
                unpaid = [debt for debt in self._of_its_seller(payment) if debt.day <= payment.row.day]
                for index in _run_adding_up([debt.left_krw for debt in unpaid], payment.left_krw):
                    payment.pay(unpaid[index])

    def pay_wages_together(self) -> None:
        """A bank's bulk transfer of wages is one row, with no name, for the net of several."""
        for payment in self._untouched():
            if payment.row.meaning == Account.WAGES:
                unpaid = [debt for debt in self._routine_around(payment) if debt.is_wage]
                nets = [debt.left_krw for debt in unpaid]
                for index in _run_adding_up(nets, payment.left_krw) or _some_adding_up(nets, payment.left_krw):
                    payment.pay(unpaid[index])

    def pay_on_account(self) -> None:
        """Any other transfer to a seller pays its oldest open invoices and delivery notes."""
        for payment in self._payments:
            if payment.left_krw and not payment.is_by_card:
                for debt in self._of_its_seller(payment):
                    if debt.is_on_account and payment.left_krw:
                        payment.pay(debt)

    def raise_doubts(self) -> None:
        for payment in self._untouched():
            for debt in self._doubts(payment):
                _doubt(payment, debt)
                if not debt.is_unbooked:
                    break
        self._doubt_parts_under_another_name()
        for payment in self._payments:  # what is left of a bulk transfer may be the next person's
            if payment.left_krw and any(debt.is_wage for debt, _paid_krw in payment.pays):
                for debt in self._unpaid_wages(payment):
                    _doubt(payment, debt)

    def _doubts(self, payment: Payment) -> Iterator[Debt]:
        yield from self._alike(payment, self._relatives)
        yield from self._of_its_amount_under_any_name(payment)
        for debt in self._of_its_seller(payment):
            is_its_amount = debt.left_krw == payment.left_krw
            may_be_its_own = debt.is_on_account if payment.is_by_card else is_its_amount
            if may_be_its_own:
                yield debt
        yield from self._routine_like(payment)
        yield from self._unpaid_wages(payment)
        yield from self._bills(payment, self._relatives)
        yield from self._alike(payment, self._voided)
        yield from self._bills(payment, self._voided)

    def _routine_like(self, payment: Payment) -> Iterator[Debt]:
        """A wage or a month's cost with its amount or its name."""
        for debt in self._routine_around(payment):
            is_its_amount = payment.left_krw in (debt.left_krw, debt.gross_krw)
            if is_its_amount or payment.purchase.has_seller_of(debt.purchase):
                yield debt

    def _unpaid_wages(self, payment: Payment) -> Iterator[Debt]:
        """A row that says wages may be any wage of its days, or an employee's that no transfer has paid yet."""
        if payment.row.meaning != Account.WAGES:
            return
        for debt in self._routine:
            late_by = payment.row.day - debt.day
            is_awaited = debt.is_monthly and not debt.is_paid_in_part and -PAID_AROUND <= late_by <= _WAGES_LATE_BY
            if debt.is_wage and (is_awaited or abs(late_by) <= NEARBY) and payment.may_pay(debt):
                yield debt

    def _routine_around(self, payment: Payment) -> list[Debt]:
        day = payment.row.day
        return [debt for debt in self._routine if abs(debt.day - day) <= PAID_AROUND and payment.may_pay(debt)]

    def _of_its_amount_under_any_name(self, payment: Payment) -> Iterator[Debt]:
        """A whole amount, or the rest of an invoice if the payment is a transfer."""
        for debt in self._by_amount_left.get(payment.left_krw, ()):
            is_invoice = debt.purchase.is_invoice
            is_whole = debt.left_krw == abs(debt.purchase.key.total_krw)
            is_within_reach = abs(debt.day - payment.row.day) <= (covering.PAID_WITHIN if is_invoice else NEARBY)
            if is_within_reach and payment.may_pay(debt) and (is_whole or (is_invoice and not payment.is_by_card)):
                yield debt

    def _alike(self, payment: Payment, among: Relatives) -> Iterator[Debt]:
        return (debt for debt in self._compared(payment, Match.ASK, among) if payment.is_by_card or not debt.is_by_card)

    def _bills(self, payment: Payment, among: Relatives) -> Iterator[Debt]:
        """Those of which another card may have paid the rest."""
        bills = among.bills_for(payment.purchase) if payment.is_by_card else []
        return filter(payment.may_pay, (self._debts[bill] for bill in bills))

    def _doubt_parts_under_another_name(self) -> None:
        """A supplier's account is often in its owner's name. Two transfers to her add up to the open invoice."""
        by_counterparty = defaultdict[str, list[Payment]](list)
        for payment in self._untouched():
            if not payment.is_by_card:
                by_counterparty[payment.row.counterparty].append(payment)
        for payments in by_counterparty.values():
            for start, first in enumerate(payments):
                sum_krw = first.left_krw
                for last in payments[start + 1 : start + _MOST_PARTS]:
                    sum_krw += last.left_krw
                    for debt in self._by_amount_left.get(sum_krw, ()):
                        if debt.purchase.is_invoice and _is_due(debt, first) and _is_due(debt, last):
                            _doubt(first, debt)

    @cached_property
    def _by_amount_left(self) -> dict[int, list[Debt]]:
        """For the doubts, once all that is certain has been paid."""
        by_amount = defaultdict[int, list[Debt]](list)
        for debt in _by_day({self._debts[purchase] for purchase in self._without_card.purchases}):
            by_amount[debt.left_krw].append(debt)
        return by_amount

    def _untouched(self) -> list[Payment]:
        return [payment for payment in self._payments if payment.is_untouched]

    def _compared(self, payment: Payment, at_least: Match, among: Relatives) -> Iterator[Debt]:
        for purchase in among.index.like(payment.purchase, at_least):
            debt = self._debts[purchase]
            if not debt.is_paid_in_part and payment.may_pay(debt) and verdict(payment.purchase, purchase) >= at_least:
                yield debt

    def _of_its_seller(self, payment: Payment) -> list[Debt]:
        """What no card paid, the oldest first."""
        day = payment.row.day
        found = self._without_card.sellers.of(payment.purchase, day - OWED_FOR, day + covering.PAID_WITHIN)
        return _by_day({debt for purchase in found if _is_due(debt := self._debts[purchase], payment)})

    def _of_its_amount(self, payment: Payment) -> Iterator[Debt]:
        for debt in self._of_its_seller(payment):
            if payment.is_by_card:  # on any other day it may be a purchase of its own, so it is asked about
                is_its_own = debt.purchase.is_invoice and debt.day == payment.row.day
            else:
                reach = PAID_AROUND if debt.is_monthly else NEARBY
                is_its_own = debt.is_on_account or abs(debt.day - payment.row.day) <= reach
            if is_its_own and debt.left_krw == payment.left_krw:
                yield debt
        if payment.purchase.key.is_refund:  # a card's cancellation reaches the account days later
            day = payment.row.day
            for purchase in self._relatives.sellers.of(payment.purchase, day - _REFUND_ARRIVES_WITHIN, day + NEARBY):
                debt = self._debts[purchase]
                if debt.left_krw == payment.left_krw and payment.may_pay(debt):
                    yield debt


def _moment(payment: Payment) -> tuple[date, time, str]:
    return payment.row.day, payment.row.time or time.min, payment.row.key


def _doubt(payment: Payment, debt: Debt) -> None:
    """The first doubt stays, unless the row is booked and a later one is about money that may be counted twice now."""
    is_more_urgent = payment.row.entry_id and payment.doubt and payment.doubt.is_unbooked and not debt.is_unbooked
    if payment.doubt is None or is_more_urgent:
        payment.doubt = debt


def _is_due(debt: Debt, payment: Payment) -> bool:
    """Only an invoice is paid long before its date: it is issued at the end of its month."""
    paid_early_by = PAID_AROUND if debt.is_monthly else NEARBY
    earliest = debt.day - (covering.PAID_WITHIN if debt.purchase.is_invoice else paid_early_by)
    latest = debt.day + (OWED_FOR if debt.is_on_account else covering.PAID_WITHIN)
    return earliest <= payment.row.day <= latest and payment.may_pay(debt)


def _by_day(debts: set[Debt]) -> list[Debt]:
    return sorted(debts, key=lambda debt: (debt.day, debt.purchase.key.total_krw, debt.purchase.token))


def _run_adding_up(amounts: list[int], total_krw: int) -> range:
    """The indexes of the earliest two or more consecutive amounts that add up to the total."""
    for start in range(len(amounts)):
        sum_krw = amounts[start]
        for end in range(start + 1, min(start + _MOST_PARTS, len(amounts))):
            sum_krw += amounts[end]
            if sum_krw == total_krw:
                return range(start, end + 1)
    return range(0)


def _some_adding_up(amounts: list[int], total_krw: int) -> tuple[int, ...]:
    """The indexes of the fewest two or more amounts that add up to the total, wherever they stand."""
    if len(amounts) > _MOST_WAGES_COMBINED:
        return ()
    for count in range(2, len(amounts)):
        for indexes in combinations(range(len(amounts)), count):
            if sum(amounts[index] for index in indexes) == total_krw:
                return indexes
    return ()
