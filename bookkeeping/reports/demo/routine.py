"""The demo's wages and recurring costs, with one cost left for the visitor to enter."""

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reports.demo import year
from bookkeeping.routine import checklist, costs, wages
from bookkeeping.shops.models import Shop, User

_WITHHELD_INCOME_TAX_KRW = 10_980
_WITHHELD_INSURANCE_KRW = 155_480


def without_routine(entries: list[EntryValues]) -> list[EntryValues]:
    """Leaves out the wages, which ``fill`` records, and the insurance that the checklist is to ask for."""
    month = checklist.month_in_hand()
    return [
        each
        for each in entries
        if each.account != Account.WAGES and not (each.account == Account.INSURANCE and each.purchased_on >= month)
    ]


def fill(shop: Shop, entries: list[EntryValues], owner: User) -> None:
    for entry in entries:
        if entry.account == Account.WAGES:
            pay = wages.Pay(
                entry.merchant,
                entry.total_krw,
                entry.purchased_on,
                income_tax_krw=_WITHHELD_INCOME_TAX_KRW,
                insurance_krw=_WITHHELD_INSURANCE_KRW,
            )
            wages.record(shop, pay, user=owner)
    costs.save(shop, day=year.RENT_DAY, **year.RENT)
    costs.save(shop, day=year.INSURANCE_DAY, **year.INSURANCE)
    costs.save(shop, day=year.PAY_DAY, **year.WAGE)
