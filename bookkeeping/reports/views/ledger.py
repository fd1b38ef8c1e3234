"""The ledger by month."""

from contextlib import suppress
from datetime import date
from itertools import groupby

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from bookkeeping.common.typed import parse_date
from bookkeeping.ledger import selectors
from bookkeeping.ledger.models import Category
from bookkeeping.receipts.selectors import just_posted_upload, posted_dates
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.shops.access import ShopRequest, shop_view

_PAGE_SIZE = 200


@shop_view("read_books")
def ledger(request: ShopRequest) -> HttpResponse:
    upload = just_posted_upload(request.shop)
    just_posted = posted_dates(upload) if upload else {}
    known = selectors.months_with_entries(request.shop)
    months = (
        _asked_month(request)
        or sorted({day.replace(day=1) for day in just_posted.values()}, reverse=True)
        or known[:1]
        or [timezone.localdate().replace(day=1)]
    )
    entries = selectors.entries_in(request.shop, months)
    overall, by_month = selectors.totals(entries)
    page = Paginator(entries.defer("lines"), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "months": months,
        "month_choices": sorted({*known, *months}, reverse=True),
        "earlier": max((month for month in known if month < months[-1]), default=None),
        "later": min((month for month in known if month > months[0]), default=None),
        "totals": overall,
        "categories": [(each, overall.by_category[each]) for each in Category if each in overall.by_category],
        "page": page,
        "groups": [
            (month, by_month.get(month, selectors.Totals()), list(rows))
            for month, rows in groupby(page, lambda entry: entry.purchased_on.replace(day=1))
        ],
        "just_posted": just_posted,
        "in_progress": visible(request).in_progress().count(),
        "has_samples": entries.filter(is_sample=True).exists(),
    }
    return render(request, "reports/ledger.html", context)


def _asked_month(request: ShopRequest) -> list[date]:
    with suppress(ValueError):
        return [parse_date(f"{request.GET.get('month', '')}-01")]
    return []
