"""What the demo's income tax needs besides the books: last year's assets, stock, a family and pension payments."""

from datetime import date

from bookkeeping.income_tax import services
from bookkeeping.income_tax.models import MONTHS_IN_YEAR, Dependant, Relation
from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.services import post_entries
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reports.demo import year
from bookkeeping.shops.models import Shop, User

_MONTHLY_PENSION_KRW = 190_000
_MONTHLY_UMBRELLA_KRW = 100_000
_LAST_YEARS_ASSETS = (
    (3, "나이테 인테리어", "fittings", "홀 인테리어", 8_800_000),
    (9, "물결 가전", "equipment", "온수기", 770_000),  # small enough to be expensed at once
)


def fill(shop: Shop, today: date, owner: User) -> None:
    last_year = today.year - 1
    assets = [
        EntryValues.model_validate(
            {"purchased_on": date(last_year, month, 12), "merchant": merchant, "account": account, "memo": memo}
            | {"business_number": year.number(month, 20), "evidence": "tax_invoice"}
            | year.taxed(total_krw)
        )
        for month, merchant, account, memo, total_krw in _LAST_YEARS_ASSETS
    ]
    post_entries(shop, assets, user=owner, basis=Basis.PERSON)

    family = [
        Dependant(relation=Relation.CHILD, birth_year=today.year - 15),
        Dependant(relation=Relation.PARENT, birth_year=today.year - 74),
    ]
    services.save_household(shop, last_year, dependants=family, birth_year=today.year - 47)
    services.save_year(
        shop,
        last_year,
        opening_stock_krw=1_200_000,
        closing_stock_krw=1_450_000,
        interim_paid_krw=820_000,
        national_pension_krw=MONTHS_IN_YEAR * _MONTHLY_PENSION_KRW,
        umbrella_krw=MONTHS_IN_YEAR * _MONTHLY_UMBRELLA_KRW,
    )
    services.save_year(
        shop,
        today.year,
        closing_stock_krw=1_300_000,
        national_pension_krw=today.month * _MONTHLY_PENSION_KRW,
        umbrella_krw=today.month * _MONTHLY_UMBRELLA_KRW,
    )
