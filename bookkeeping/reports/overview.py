"""Twelve months' totals with all their VAT. The home page's figures, which leave it out, are in ``recent_months``."""

from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from bookkeeping.ledger import selectors
from bookkeeping.ledger.selectors import Sums, Totals, month_end
from bookkeeping.shops.models import Shop

MONTHS_SHOWN = 12


@dataclass(frozen=True)
class Month:
    start: date
    totals: Totals
    tallest_krw: int

    @property
    def end(self) -> date:
        return month_end(self.start)

    @property
    def bars(self) -> list[tuple[str, int]]:
        """Each with its height in hundredths of the chart; any positive amount shows."""
        amounts = {"sales": self.totals.sales_krw, "spending": self.totals.total_krw}
        return [(name, max(amount * 100 // self.tallest_krw, 1)) for name, amount in amounts.items() if amount > 0]


@dataclass(frozen=True)
class Overview:
    months: list[Month]  # the oldest first
    last_month_so_far: Totals  # up to the same day, so that half a month is not set against a whole one

    @property
    def this_month(self) -> Month:
        return self.months[-1]

    @property
    def last_month(self) -> Month:
        return self.months[-2]

    @property
    def spending_change_krw(self) -> int:
        return self.this_month.totals.total_krw - self.last_month_so_far.total_krw


def overview_of(shop: Shop, today: date) -> Overview:
    starts = [today + relativedelta(day=1, months=-back) for back in reversed(range(MONTHS_SHOWN))]
    sums = Sums(selectors.day_sums(shop, starts[0], today))
    totals = [sums.of_month(start) for start in starts]
    tallest = max(max(each.sales_krw, each.total_krw) for each in totals)
    months = [Month(start, each, tallest) for start, each in zip(starts, totals, strict=True)]
    return Overview(months, sums.between(starts[-2], today - relativedelta(months=1)))
