from datetime import date

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from bookkeeping.common.made_once import each_made_once
from bookkeeping.income_tax.statement import statement
from bookkeeping.ledger.selectors import month_end
from bookkeeping.reports.caveats import caveats_of
from bookkeeping.reports.profit import added_up, profit_by_month
from bookkeeping.reports.profit_figures import days_and_entries, entries_behind, figures_of, food_label
from bookkeeping.reports.profit_table import profit_table
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.tax import selectors as tax

_PAGE = 100
_FIRST_YEAR = 1901
_MONTHS = range(1, 13)


@shop_view("read_books")
@require_GET
@each_made_once()
def profit(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    today = timezone.localdate()
    year = _year(request)
    table = profit_table(shop, year, today)
    latest_month = len(table.months)
    context = {
        "year": year,
        "years": tax.years(shop),
        "chosen_month": min(_number(request, "month", _MONTHS) or latest_month, latest_month),
        "table": table,
        "statement": statement(shop, year) if table.year.by_account else None,
        "food_label": food_label(shop),
        "caveats": caveats_of(shop, table.year.start, table.year.end),
    }
    return render(request, "reports/profit.html", context)


@shop_view("read_books")
@require_GET
def entries(request: ShopRequest) -> HttpResponse:
    """The entries behind one figure of the profit table."""
    shop = request.shop
    figure = figures_of(shop).get(request.GET.get("figure", "left"))
    if figure is None:
        raise Http404
    year = _year(request)
    month = _number(request, "month", _MONTHS)
    months = profit_by_month(shop, date(year, month or 1, 1), month_end(date(year, month or 12, 1)))
    whole = added_up(months)
    paginator = Paginator(days_and_entries(shop, figure, whole.start, whole.end), _PAGE)
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "year": year,
        "month": month,
        "profit": whole,
        "figure": figure,
        "total_krw": figure.amount_in(whole),
        "percent": whole.percent_of_sales(figure.accounts) if figure.is_cost else None,
        "page": page,
        "entries": entries_behind(shop, figure, page),
        "caveats": caveats_of(shop, whole.start, whole.end),
    }
    return render(request, "reports/profit_entries.html", context)


def _year(request: ShopRequest) -> int:
    this_year = timezone.localdate().year
    return _number(request, "year", range(_FIRST_YEAR, this_year + 1)) or this_year


def _number(request: ShopRequest, name: str, allowed: range) -> int | None:
    if not request.GET.get(name):
        return None
    try:
        number = int(request.GET[name])
    except ValueError:
        raise Http404 from None
    if number not in allowed:
        raise Http404
    return number
