"""Money that the routine may have counted twice, in any open month, until the owner says.

There are two kinds. A cost was entered with a tap, and then came again too late or too unlike to be matched. Or an
insurer's bill was booked whole from a card or a photo, although the workers' share of it is within their gross pay
already. A bank row for such a bill is divided by ``reconciliation.bank.withheld``, and needs no question.
"""

from dataclasses import dataclass
from datetime import date

from django.urls import reverse

from bookkeeping.ledger import periods, selectors
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.reconciliation.bank.debts import OWED_FOR
from bookkeeping.reconciliation.bank.words import Collector, collector_named
from bookkeeping.routine import checklist, wages
from bookkeeping.routine.checklist import Checklist, Status
from bookkeeping.shops.models import Shop

_INSURERS_ACCOUNTS = (Account.INSURANCE, Account.WELFARE, Account.TAXES)
_BILL = "bill:"  # begins the key of the mark that confirms one


@dataclass(frozen=True)
class Overlap:
    name: str
    day: date
    url: str  # where it is asked about


def overlaps(shop: Shop) -> list[Overlap]:
    bills = [Overlap(bill.title, bill.purchased_on, bill.get_absolute_url()) for bill in undivided_bills(shop)]
    return sorted([*_repeated_costs(shop), *bills], key=lambda overlap: overlap.day)


def _repeated_costs(shop: Shop) -> list[Overlap]:
    tapped = shop.checklist_marks.filter(month__in=checklist.months(), entry__is_void=False)
    found = []
    for month in set(tapped.values_list("month", flat=True)):
        its_list = Checklist(shop, month)
        url = reverse("checklist", args=[shop.pk], query={"month": f"{month:%Y-%m}"})
        if not its_list.is_closed:
            found += [Overlap(item.name, item.due_on, url) for item in its_list.costs if item.status == Status.TWICE]
    return found


def undivided_bills(shop: Shop) -> list[Entry]:
    """Those after a wage with insurance withheld, whose total nobody has corrected or confirmed."""
    pay_days = set(wages.live(shop).filter(insurance_krw__gt=0).values_list("entry__purchased_on", flat=True))
    if not pay_days:
        return []
    days = (min(pay_days), max(pay_days) + OWED_FOR)
    booked = selectors.parts(shop, *days).filter(account__in=_INSURERS_ACCOUNTS, kind=Kind.PURCHASE).values("entry")
    confirmed = set(shop.checklist_marks.filter(key__startswith=_BILL).values_list("key", flat=True))
    return [
        bill
        for bill in periods.still_open(shop, shop.entries.filter(pk__in=booked, is_from_bank=False))
        if collector_named(bill.merchant, "") == Collector.INSURANCE
        and any(day <= bill.purchased_on <= day + OWED_FOR for day in pay_days)
        and "total_krw" not in bill.typed
        and key_of_bill(bill) not in confirmed
    ]


def key_of_bill(bill: Entry) -> str:
    return f"{_BILL}{bill.pk}"
