"""Last year's sales as the owner gave them, for the limit of the card-sales credit.

A year has one figure, however it is cut into periods. Closed days keep the one that they were closed with. For example,
January to June is closed with no figure, and the owner then gives 1,200,000,000. The first half goes on using the
books and the second takes her figure. Once the first half is reopened, it takes her figure too.
"""

from bookkeeping.ledger import periods as closing
from bookkeeping.shops.models import Shop
from bookkeeping.tax.periods import Period


def before(shop: Shop, period: Period) -> int | None:
    """The sales of the year before the period, or None if the books stand in."""
    last_year = period.start.year - 1
    closed = closing.closed_on(shop, period.end)
    if closed and (kept := closed.kept_sales.filter(year=last_year).first()):
        return kept.sales_krw
    return _of_year(shop, last_year)


def replace(shop: Shop, year: int, sales_krw: int | None) -> None:
    """``year`` is that of the sales. The caller holds the shop's lock."""
    credit_year = year + 1
    replaced_krw = _of_year(shop, year)
    for closed in closing.in_force(shop).filter(starts_on__year__lte=credit_year, ends_on__year__gte=credit_year):
        closed.kept_sales.get_or_create(year=year, defaults={"sales_krw": replaced_krw})
    shop.stated_sales.update_or_create(year=year, defaults={"sales_krw": sales_krw})


def _of_year(shop: Shop, year: int) -> int | None:
    return shop.stated_sales.filter(year=year).values_list("sales_krw", flat=True).first()
