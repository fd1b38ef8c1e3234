"""How much of an asset's cost is an expense in each year. Nothing here reads the books.

Each year takes the most that the law allows. A refrigerator of 6,000,000 bought in April, by declining balance over
five years, takes 6,000,000 * 0.451 * 9/12 = 2,029,500 in its first year, and 0.451 of the remaining 3,970,500 in the
next. The year in which the rest would fall to 5% of the cost takes all of it, but for 1,000 that stays until disposal.

A refund lowers the cost from its own year on, and so never changes a year that was filed. If more was already taken
than the lower cost, that year gives the difference back.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from bookkeeping.income_tax.models import MONTHS_IN_YEAR, AssetTerms, Disposal, Method
from bookkeeping.tax.rates import rate


@dataclass(frozen=True)
class Plan:
    acquired_on: date
    amounts: tuple[tuple[date, int], ...]  # the purchase, and its refunds as negative amounts
    method: str
    life_years: int
    terms: AssetTerms
    # This asset's share of the terms' amounts, which are for the whole entry.
    proceeds_krw: int = 0
    filed_depreciation_krw: int | None = None

    def cost_in(self, year: int) -> int:
        return sum(amount_krw for day, amount_krw in self.amounts if day.year <= year)

    @property
    def disposed_on(self) -> date | None:
        """Never before the purchase, whose date may have been corrected since."""
        return self.terms.disposed_on and max(self.terms.disposed_on, self.acquired_on)


@dataclass(frozen=True)
class AssetYear:
    year: int
    cost_krw: int
    taken_before_krw: int
    months: int
    charge_krw: int
    is_disposed: bool
    write_off_krw: int  # what was left of a scrapped asset, less what the scrap brought

    @property
    def book_value_krw(self) -> int:
        """At the year's end."""
        return 0 if self.is_disposed else self.cost_krw - self.taken_before_krw - self.charge_krw


def schedule(plan: Plan, last_year: int) -> Iterator[AssetYear]:
    """From the year of purchase up to ``last_year`` or the disposal."""
    terms = plan.terms
    taken_krw = 0
    for year in range(plan.acquired_on.year, last_year + 1):
        if terms.filed_year == year - 1 and plan.filed_depreciation_krw is not None:
            taken_krw = plan.filed_depreciation_krw
        cost_krw = plan.cost_in(year)
        months = _months_in_use(plan, year)
        charge_krw = _charge(plan, year, cost_krw, cost_krw - taken_krw, months)

        is_disposed = plan.disposed_on is not None and plan.disposed_on.year == year
        left_krw = cost_krw - taken_krw - charge_krw
        is_scrapped = is_disposed and terms.disposal == Disposal.SCRAPPED
        write_off_krw = max(left_krw - plan.proceeds_krw, 0) if is_scrapped else 0

        yield AssetYear(year, cost_krw, taken_krw, months, charge_krw, is_disposed, write_off_krw)
        if is_disposed:
            return
        taken_krw += charge_krw


def _months_in_use(plan: Plan, year: int) -> int:
    """A part of a month counts whole."""
    first = plan.acquired_on.month if plan.acquired_on.year == year else 1
    last = plan.disposed_on.month if plan.disposed_on and plan.disposed_on.year == year else MONTHS_IN_YEAR
    return last - first + 1


def _charge(plan: Plan, year: int, cost_krw: int, balance_krw: int, months: int) -> int:
    if plan.method == Method.AT_ONCE or balance_krw < 0:
        return balance_krw

    on = date(year, 12, 31)
    is_declining = plan.method == Method.DECLINING_BALANCE
    base_krw = balance_krw if is_declining else cost_krw
    yearly_rate = rate(f"{plan.method}.{plan.life_years}", on).value
    limit_krw = int(base_krw * yearly_rate * months / MONTHS_IN_YEAR)
    if is_declining and balance_krw - limit_krw <= rate("asset.residual", on).of(cost_krw):
        limit_krw = balance_krw

    most_krw = max(balance_krw - rate("asset.memo", on).won, 0)
    return min(limit_krw, most_krw)
