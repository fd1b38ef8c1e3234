"""The ledger, by month or as a search, and changing many entries at once."""

from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.entries.forms import BulkAccountForm, FilterForm
from bookkeeping.ledger import periods, rules, selectors
from bookkeeping.ledger.accounts import Flow
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.selectors import just_posted_upload, posted_dates
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.models import Shop

PAGE_SIZE = 50
_ACCOUNTS_SHOWN = 5


class _MonthGroup(NamedTuple):
    month: date
    totals: selectors.Totals  # of all the month's results, on whichever page they are
    entries: list[Entry]


@shop_view("read_books")
def ledger(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    form = FilterForm(request.GET)
    upload = just_posted_upload(shop)
    just_posted = posted_dates(upload) if upload else {}

    context: dict[str, Any] = {}
    filters = form.filters()
    if filters is None:
        context = _month_picker(request, just_posted)
        filters = Filters(months=context["months"])

    sums = selectors.Sums(filters.parts(shop))
    totals = sums.between()
    page = filters.paginator(shop, PAGE_SIZE).get_page(request.GET.get("page"))
    entries = filters.with_shares(page)
    closed_ids = _closed_ids(shop, entries)
    changeable_ids = {entry.pk for entry in entries if not (entry.is_void or entry.is_sale)} - closed_ids
    offers_all_results = not filters.months and page.has_other_pages()
    context |= {
        "filter_form": form,
        "bulk_form": BulkAccountForm(),
        "selectable": "edit_books" in request.rights and bool(changeable_ids or offers_all_results),
        "offers_all_results": offers_all_results,
        "changeable_ids": changeable_ids,
        "closed_ids": closed_ids,
        "totals": totals,
        "flows": [(flow, totals.by_flow[flow]) for flow in Flow if flow != Flow.EXPENSE and totals.by_flow[flow]],
        "accounts": totals.accounts[:_ACCOUNTS_SHOWN],
        "page": page,
        "groups": _by_month(entries, sums),
        "just_posted": just_posted,
        "in_progress": visible(request).in_progress().count(),
        "has_samples": filters.counts_samples and filters.entries(shop).filter(is_sample=True).exists(),
    }
    return render(request, "entries/ledger.html", context)


@shop_view("edit_books")
@require_POST
def change_account(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    form = BulkAccountForm(request.POST)
    ticked_ids = typed.ids(request.POST.getlist("entries"))
    filters = FilterForm(request.GET).filters() if form.is_valid() and form.cleaned_data["everything"] else None
    if not (form.is_valid() and (filters or ticked_ids)):
        raise RefusedError(_("Tick some entries and choose an account."))

    account = form.cleaned_data["account"]
    remember = form.cleaned_data["remember"]
    if filters:
        change = rules.change_results(shop, filters.entries(shop), account, user=request.user, remember=remember)
    else:
        change = rules.change_ticked(shop, ticked_ids, account, user=request.user, remember=remember)

    messages.success(request, _("Entries changed: %(count)s") % {"count": change.changed})
    if change.closed:
        messages.warning(request, _("Left as they were, in a closed period: %(count)s") % {"count": change.closed})
    if remember:
        _report_rules(request, account, change)
    return redirect(f"{reverse('ledger', args=[shop.pk])}?{request.GET.urlencode()}")


def _report_rules(request: ShopRequest, account: str, change: rules.AccountChange) -> None:
    if change.rules:
        messages.success(request, _("Sellers that get this account from now on: %(count)s") % {"count": change.rules})
    elif not rules.can_be_remembered(account):
        messages.warning(request, _("No seller rule was made: an asset account is chosen for each purchase."))
    else:
        warning = _("No seller rule was made: it needs a seller's name or business number, and samples make none.")
        messages.warning(request, warning)


def _month_picker(request: ShopRequest, just_posted: dict[int, date]) -> dict[str, Any]:
    """``months`` are those shown, newest first: several only when an upload has just posted to several."""
    known = selectors.months_with_entries(request.shop)
    months = (
        _asked_month(request)
        or sorted({day.replace(day=1) for day in just_posted.values()}, reverse=True)
        or known[:1]
        or [timezone.localdate().replace(day=1)]
    )
    newest = months[0]
    oldest = months[-1]
    last_day = selectors.month_end(newest)
    closed_days = selectors.closed_days(request.shop, newest, last_day) if len(months) == 1 else []
    return {
        "months": months,
        "last_day": last_day,
        "closed": closed_days == [(newest, last_day)],
        "closed_days": closed_days,
        "month_choices": sorted({*known, *months}, reverse=True),
        "earlier": max((month for month in known if month < oldest), default=None),
        "later": min((month for month in known if month > newest), default=None),
    }


def _asked_month(request: ShopRequest) -> list[date]:
    try:
        return [typed.parse_date(f"{request.GET.get('month', '')}-01")]
    except ValueError:
        return []


def _closed_ids(shop: Shop, entries: list[Entry]) -> set[int]:
    ranges = periods.closed_ranges(shop)
    return {entry.pk for entry in entries if any(start <= entry.purchased_on <= end for start, end in ranges)}


def _by_month(entries: list[Entry], sums: selectors.Sums) -> list[_MonthGroup]:
    months = groupby(entries, lambda entry: entry.purchased_on.replace(day=1))
    return [_MonthGroup(month, sums.of_month(month), list(its_entries)) for month, its_entries in months]
