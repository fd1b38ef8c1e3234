"""Whether the shop is small enough to keep a 간편장부. One year's revenue decides for the next (시행령 제208조 ⑤)."""

from dataclasses import dataclass

from bookkeeping.income_tax.statement import Statement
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
    limit_krw: int
    is_certain: bool  # false where the profile's trade spans several limits: this is the lowest
    is_passed: bool  # so the next year needs double entry
    was_passed: bool  # in the year before, so this year does


def book_limit(statement: Statement) -> BookLimit:
    group = _GROUPS.get(statement.trade)
    limit_krw = rate(f"book_limit.{group or 'services'}", statement.last_day).won
    size = statement.unevidenced.size
    return BookLimit(
        limit_krw=limit_krw,
        is_certain=group is not None,
        is_passed=statement.revenue_krw >= limit_krw,
        was_passed=size is not None and size.booked_krw >= limit_krw,
    )
