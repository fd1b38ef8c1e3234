"""What was withheld from wages is in the books already, within their gross. Handing it over is no second expense.

March's wages of 2,500,000 had 235,000 kept back for insurance. In April the insurers take 490,000. Of that, 235,000
pays what was kept back, and only the 255,000 that is the shop's own share is left to be booked.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from bookkeeping.reconciliation.bank.debts import OWED_FOR, Debt, Payment
from bookkeeping.reconciliation.bank.words import Collector

_ONE_PAYROLL = timedelta(days=21)  # pay days that lie closer together are one month's


def hand_over(payments: Iterable[Payment], withheld: list[Debt]) -> None:
    """Both are given by date."""
    for payment in payments:
        owed = [debt for debt in withheld if debt.collector == payment.collector and _is_due(debt, payment)]
        if payment.collector == Collector.INSURANCE:
            owed = _within_the_bill(owed, withheld, payment)
        else:
            owed = _month_adding_up(owed, payment.left_krw)
        for debt in owed:
            if payment.left_krw:
                payment.pay(debt)


def _is_due(debt: Debt, payment: Payment) -> bool:
    return debt.day <= payment.row.day <= debt.day + OWED_FOR and payment.may_pay(debt)


def _within_the_bill(owed: list[Debt], withheld: list[Debt], payment: Payment) -> list[Debt]:
    """The latest payroll's, and an earlier one's only if the bill is large enough to hold that too.

    An earlier month may have been paid in a way that no list shows. The workers' share is at most half of a bill, so
    490,000 is for one month's 235,000, and 980,000 for two.
    """
    if not owed:
        return []
    insured = (debt for debt in withheld if debt.collector == Collector.INSURANCE)
    pay_days = [debt.day for debt in insured if debt.day <= payment.row.day and (debt.left_krw or debt.is_paid_in_part)]
    since = max(pay_days) - _ONE_PAYROLL
    included: list[Debt] = []
    for debt in reversed(owed):
        share_krw = debt.left_krw + sum(each.left_krw for each in included)
        if debt.day > since or 2 * share_krw <= abs(payment.row.amount_krw):
            included.append(debt)
    return included


def _month_adding_up(owed: list[Debt], total_krw: int) -> list[Debt]:
    """A tax office collects the shop's own taxes too, so a row must be for exactly what one month withheld."""
    by_month = defaultdict[date, list[Debt]](list)
    for debt in owed:
        by_month[debt.day.replace(day=1)].append(debt)
    return next((debts for debts in by_month.values() if sum(debt.left_krw for debt in debts) == total_krw), [])
