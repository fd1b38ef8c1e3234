"""The taxes that the books so far have run up, and whose deadline has not passed.

On 10 January a 일반과세자 has four: the VAT of last year's second half and of the ten days since, and the income tax of
last year and of those ten days. A refund lowers nothing, since it may come after another tax is due.
"""

from dataclasses import dataclass
from datetime import date

from bookkeeping.shops.models import Shop
from bookkeeping.tax import selectors as tax
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.worksheet import Worksheet, worksheet


@dataclass(frozen=True)
class SetAside:
    glance: tax.Glance
    vat_sheets: list[Worksheet]

    @property
    def total_krw(self) -> int:
        return sum(max(sheet.result.payable_krw, 0) for sheet in self.vat_sheets)

    @property
    def has_unchecked_rates(self) -> bool:
        return any(each.has_unchecked_rates for each in self.vat_sheets)


def set_aside(shop: Shop, today: date) -> SetAside:
    glance = tax.glance(shop, today)
    sheets = [glance.sheet]
    if glance.period.end < today:
        sheets.append(worksheet(shop, period_on(shop, today)))
    return SetAside(glance, [sheet for sheet in sheets if sheet])
