"""Whether the owner is a 소규모사업자, who pays no penalty for missing evidence (소득세법 시행령 제132조 ④).

She is one in the year that she first opens, and after a year in which all her businesses took in less than the limit.
Only she knows that for sure, so her answer decides. Until she gives one, the books stand in, but only if they have
sales in every month of last year: 20,000,000 from October to December may be a large shop's first months of books.
기타수입 adds to the revenue, but does not show that a month's sales were booked.
"""

from dataclasses import dataclass
from datetime import date

from django.db.models import Sum

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.tax.models import Size
from bookkeeping.tax.periods import periods_of
from bookkeeping.tax.rates import rate

_MONTHS_IN_YEAR = 12


@dataclass(frozen=True)
class BusinessSize:
    stated: str  # a ``Size``, or empty
    limit_krw: int
    booked_krw: int  # last year's revenue
    is_year_booked: bool

    @property
    def books_reach_limit(self) -> bool:
        return self.booked_krw >= self.limit_krw

    @property
    def is_small(self) -> bool:
        if self.stated:
            return self.stated != Size.LARGER
        return self.is_year_booked and not self.books_reach_limit

    @property
    def books_disagree(self) -> bool:
        if self.stated == Size.NEW:
            return self.booked_krw > 0
        return self.stated == Size.SMALL and self.books_reach_limit


def size_in(shop: Shop, year: int) -> BusinessSize:
    last_year = year - 1
    sales = selectors.day_sums(shop, date(last_year, 1, 1), date(last_year, 12, 31)).filter(account=Account.SALES)
    return BusinessSize(
        stated=shop.stated_sizes.filter(year=year).values_list("size", flat=True).first() or "",
        limit_krw=rate("evidence.small", date(year, 12, 31)).won,
        booked_krw=_revenue(shop, last_year),
        is_year_booked=len(sales.dates("day", "month")) == _MONTHS_IN_YEAR,
    )


def _revenue(shop: Shop, year: int) -> int:
    """수입금액, as in the 간편장부: exempt sales count, and only a 일반과세자's VAT is taken off."""
    revenue_krw = 0
    for period in periods_of(shop, year):
        income = selectors.day_sums(shop, period.start, period.end).filter(flow=Flow.INCOME)
        sums = income.aggregate(total=Sum("total_krw", default=0), vat=Sum("vat_krw", default=0))
        revenue_krw += sums["total"]
        if period.taxpayer == Taxpayer.GENERAL:
            revenue_krw -= sums["vat"]
    return revenue_krw
