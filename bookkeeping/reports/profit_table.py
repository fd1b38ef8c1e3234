"""A year's profit as a table: a row for each figure, and a column for each month and for the year."""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.selectors import month_end
from bookkeeping.reports.profit import COSTS, INCOME, Profit, added_up, profit_by_month
from bookkeeping.reports.profit_figures import Figure, figures_of
from bookkeeping.shops.models import Shop


@dataclass(frozen=True)
class Cell:
    month: int | None  # None in the year's column
    text: str = ""  # empty where there are no entries
    query: str = ""  # opens them
    is_negative: bool = False


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    style: str
    cells: list[Cell]


@dataclass(frozen=True)
class ProfitTable:
    months: list[Profit]
    year: Profit
    rows: list[Row]
    left_out_rows: list[Row]


def profit_table(shop: Shop, year: int, today: date) -> ProfitTable:
    """With the months that have begun."""
    months = profit_by_month(shop, date(year, 1, 1), min(date(year, 12, 31), month_end(today)))
    whole_year = added_up(months)
    columns: dict[int | None, Profit] = {month.start.month: month for month in months}
    columns[None] = whole_year
    figures = figures_of(shop)

    def amounts(key: str, style: str) -> Row:
        figure = figures[key]
        return Row(key, figure.label, style, [_amount(figure, month, profit) for month, profit in columns.items()])

    def shares(key: str) -> Row:
        figure = figures[key]
        label = _("%(figure)s as a share of sales") % {"figure": figure.label}
        return Row(key, label, "account", [_share(figure, month, profit) for month, profit in columns.items()])

    def used(*keys: str) -> list[Row]:
        return [amounts(key, "account") for key in keys if _has_entries(figures[key], whole_year)]

    return ProfitTable(
        months=months,
        year=whole_year,
        rows=[
            amounts("left", "outcome"),
            shares("food"),
            shares("labour"),
            amounts("income", "total"),
            *used(*INCOME),
            amounts("costs", "total"),
            *used(*COSTS),
        ],
        left_out_rows=used("assets", Account.PRIVATE),
    )


def _has_entries(figure: Figure, profit: Profit) -> bool:
    """Also where a purchase and its refund add up to nothing."""
    return any(account in profit.by_account for account in figure.accounts)


def _amount(figure: Figure, month: int | None, profit: Profit) -> Cell:
    if not _has_entries(figure, profit):
        return Cell(month)
    amount_krw = figure.amount_in(profit)
    return Cell(month, f"{amount_krw:,}".replace("-", "−"), _query(figure, month, profit), is_negative=amount_krw < 0)


def _share(figure: Figure, month: int | None, profit: Profit) -> Cell:
    percent = profit.percent_of_sales(figure.accounts)
    if percent is None or not _has_entries(figure, profit):
        return Cell(month)
    return Cell(month, f"{percent:.1f}%".replace("-", "−"), _query(figure, month, profit))


def _query(figure: Figure, month: int | None, profit: Profit) -> str:
    query = f"figure={figure.key}&year={profit.start.year}"
    return f"{query}&month={month}" if month else query
