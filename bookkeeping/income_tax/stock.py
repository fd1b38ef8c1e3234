"""A year's opening and closing stock. Where a count is missing, the stock is taken not to have changed."""

from dataclasses import dataclass

from bookkeeping.shops.models import Shop


@dataclass(frozen=True)
class Stock:
    opening_krw: int
    closing_krw: int
    is_counted: bool  # at this year's end
    lacks_opening: bool = False  # so that count changes nothing in this year


def stock_in(shop: Shop, year: int) -> Stock:
    counts = dict(shop.stock_counts.filter(year__lte=year).order_by("year").values_list("year", "value_krw"))
    counted_krw = counts.pop(year, None)
    earlier = list(counts.values())
    opening_krw = earlier[-1] if earlier else counted_krw or 0
    closing_krw = opening_krw if counted_krw is None else counted_krw
    return Stock(
        opening_krw, closing_krw, is_counted=counted_krw is not None, lacks_opening=bool(counted_krw) and not earlier
    )
