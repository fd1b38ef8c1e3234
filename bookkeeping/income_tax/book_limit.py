"""Whether the shop is small enough to keep a 간편장부. One year's revenue decides for the next (시행령 제208조 ⑤)."""

from dataclasses import dataclass
from datetime import date

from bookkeeping.income_tax.statement import Statement
from bookkeeping.income_tax.statement import statement as statement_of
from bookkeeping.shops import history
from bookkeeping.shops.models import Trade
from bookkeeping.tax.rates import rate

_GROUPS: dict[str, str] = {
    Trade.RETAIL: "retail",
    **dict.fromkeys(
        (Trade.RESTAURANT, Trade.BAKERY, Trade.NIGHTLIFE, Trade.LODGING, Trade.MANUFACTURING), "restaurant"
    ),
    Trade.PROFESSIONAL: "services",
}


@dataclass(frozen=True)
class BookLimit:
    limit_krw: int  # last year's if that was passed, and otherwise this year's
    is_certain: bool  # false where the profile's trade spans several limits: this is the lowest
    is_passed: bool  # so the next year needs double entry
    was_passed: bool  # in the year before, so this year does


def book_limit(statement: Statement) -> BookLimit:
    """Each year's revenue is held against the limit of that year's trade."""
    shop = statement.facts.shop
    last_years_end = date(statement.year - 1, 12, 31)
    last_years_trade = history.of_business(shop).on(last_years_end).trade or statement.trade
    last_years_limit_krw = _limit(last_years_trade, statement.last_day)
    this_years_limit_krw = _limit(statement.trade, statement.last_day)
    was_passed = _had_reached(statement, last_years_end, last_years_limit_krw)
    return BookLimit(
        limit_krw=last_years_limit_krw if was_passed else this_years_limit_krw,
        is_certain=(last_years_trade if was_passed else statement.trade) in _GROUPS,
        is_passed=statement.revenue_krw >= this_years_limit_krw,
        was_passed=was_passed,
    )


def _limit(trade: str, on: date) -> int:
    return rate(f"book_limit.{_GROUPS.get(trade, 'services')}", on).won


def _had_reached(statement: Statement, last_years_end: date, limit_krw: int) -> bool:
    """Last year's revenue is as in its own statement, which is made only where the books' sum leaves a doubt."""
    size = statement.unevidenced.size
    booked_krw = size.booked_krw if size else 0
    least_krw = booked_krw - statement.register.booked_proceeds_in(last_years_end.year)
    most_krw = booked_krw + rate("card.yearly_cap", last_years_end).won
    if least_krw < limit_krw <= most_krw:
        return statement_of(statement.facts.shop, last_years_end.year).revenue_krw >= limit_krw
    return least_krw >= limit_krw
