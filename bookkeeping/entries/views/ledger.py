"""The ledger, by month or as a search, and changing many entries at once."""

from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import parse_date
from bookkeeping.entries.forms import BulkAccountForm, FilterForm
from bookkeeping.ledger import periods, rules, selectors
from bookkeeping.ledger.accounts import Flow
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.selectors import just_posted_upload, posted_dates
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.shops.access import ShopRequest, shop_view

PAGE_SIZE = 50
_ACCOUNTS_SHOWN = 5


@shop_view("read_books")
def ledger(request: ShopRequest) -> HttpResponse:
    shop, form = request.shop, FilterForm(request.GET)
    upload = just_posted_upload(shop)
    just_posted = posted_dates(upload) if upload else {}
    filters, context = form.filters(), dict[str, Any]()
    if filters is None:
        context = _month_picker(request, just_posted)
        filters = Filters(months=context["months"])
    sums = selectors.Sums(filters.parts(shop))
    totals = sums.between()
    page = filters.paginator(shop, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = _with_shares(list(page), filters)
    context |= {
        "filter_form": form,
        "bulk_form": BulkAccountForm(),
        "selectable": "edit_books" in request.rights,
        "totals": totals,
        "flows": [(flow, totals.by_flow[flow]) for flow in Flow if flow != Flow.EXPENSE and totals.by_flow[flow]],
        "accounts": totals.accounts[:_ACCOUNTS_SHOWN],
        "page": page,
        "groups": [
            (month, sums.of_month(month), list(group))
            for month, group in groupby(rows, lambda entry: entry.purchased_on.replace(day=1))
        ],
        "just_posted": just_posted,
        "in_progress": visible(request).in_progress().count(),
        "has_samples": "months" in context and filters.entries(shop).filter(is_sample=True).exists(),
    }
    return render(request, "entries/ledger.html", context)


@shop_view("edit_books")
@require_POST
def change_account(request: ShopRequest) -> HttpResponse:
    form, filters = BulkAccountForm(request.POST), FilterForm(request.GET).filters()
    entry_ids = [int(each) for each in request.POST.getlist("entries") if each.isdecimal() and len(each) < 19]
    if form.is_valid() and form.cleaned_data["everything"] and filters:
        entry_ids = list(filters.entries(request.shop).values_list("pk", flat=True)[: rules.MOST_AT_ONCE + 1])
    if not (form.is_valid() and entry_ids):
        raise RefusedError(_("Tick some entries and choose an account."))
    account, remember = form.cleaned_data["account"], form.cleaned_data["remember"]
    count = rules.change_account(request.shop, entry_ids, account, user=request.user, remember=remember)
    messages.success(request, _("Entries changed: %(count)s") % {"count": count})
    return redirect(f"{reverse('ledger', args=[request.shop.pk])}?{request.GET.urlencode()}")


def _month_picker(request: ShopRequest, just_posted: dict[int, date]) -> dict[str, Any]:
    known = selectors.months_with_entries(request.shop)
    months = (
        _asked_month(request)
        or sorted({day.replace(day=1) for day in just_posted.values()}, reverse=True)
        or known[:1]
        or [timezone.localdate().replace(day=1)]
    )
    return {
        "months": months,
        "last_day": selectors.month_end(months[0]),
        "closed": len(months) == 1 and periods.closed_on(request.shop, months[0]),
        "month_choices": sorted({*known, *months}, reverse=True),
        "earlier": max((month for month in known if month < months[-1]), default=None),
        "later": min((month for month in known if month > months[0]), default=None),
    }


def _asked_month(request: ShopRequest) -> list[date]:
    with suppress(ValueError):
        return [parse_date(f"{request.GET.get('month', '')}-01")]
    return []


def _with_shares(entries: list[Entry], filters: Filters) -> list[Entry]:
    """Under an account filter, a split entry shows how much of it counts."""
    if filters.picks_parts:
        shares = dict(filters.parts_of(entries).values_list("entry_id").annotate(Sum("total_krw")))
        for entry in entries:
            vars(entry)["share_krw"] = shares.get(entry.pk)
    return entries
