"""The last twelve months' profit, for the home page and its chart."""

from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from bookkeeping.reports.profit import Profit, profit_by_month
from bookkeeping.shops.models import Shop

MONTHS_SHOWN = 12


@dataclass(frozen=True)
class ChartMonth:
    profit: Profit
    bars: list[tuple[str, int]]  # each with its height in hundredths of the chart


@dataclass(frozen=True)
class RecentMonths:
    months: list[ChartMonth]  # the oldest first
    tallest_krw: int

    @property
    def this_month(self) -> Profit:
        return self.months[-1].profit

    @property
    def last_month(self) -> Profit:
        return self.months[-2].profit


def recent_months(shop: Shop, today: date) -> RecentMonths:
    start = today - relativedelta(months=MONTHS_SHOWN - 1, day=1)
    # By whole years, which are the sums that Home's income tax needs too.
    years = [profit_by_month(shop, date(year, 1, 1), date(year, 12, 31)) for year in range(start.year, today.year + 1)]
    profits = [month for months in years for month in months if start <= month.start <= today]
    tallest_krw = max(max(each.income_krw, each.costs_krw) for each in profits)
    return RecentMonths([ChartMonth(each, _bars(each, tallest_krw)) for each in profits], tallest_krw)


def _bars(profit: Profit, tallest_krw: int) -> list[tuple[str, int]]:
    """Any positive amount shows."""
    amounts = {"sales": profit.income_krw, "spending": profit.costs_krw}
    return [(name, max(amount * 100 // tallest_krw, 1)) for name, amount in amounts.items() if amount > 0]
