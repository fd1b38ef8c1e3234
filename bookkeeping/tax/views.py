from datetime import date
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from bookkeeping.ledger import periods as closing
from bookkeeping.ledger import rules
from bookkeeping.shops.access import ShopRequest, require, shop_view
from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.shops.submitting import submit
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax import evidence, periods, rates, return_lines, schedules, selectors, services, stated_sales
from bookkeeping.tax.figures import EVERY_FIGURE
from bookkeeping.tax.forms import FilingForm
from bookkeeping.tax.input_vat import ANSWERABLE, judged
from bookkeeping.tax.models import SellerReason
from bookkeeping.tax.worksheet import Worksheet, filing_of, worksheet

_PAGE = 100
_FOOD_QUESTIONS = 10


@shop_view("read_books")
def vat(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    period = _period(request)
    if request.method == "POST":
        require(request, "edit_books")
        form = FilingForm(request.POST)
        if submit(form, partial(services.save_filing, shop, period)):
            return redirect(_worksheet_url(request, period))
    else:
        form = FilingForm(initial=_saved_amounts(shop, period))
    form.name_years(period.start.year)
    context = {
        "period": period,
        "choices": selectors.period_choices(shop),
        "form": form,
        "is_closed": closing.closed_on(shop, period.end) is not None,
    }
    if sheet := worksheet(shop, period):
        context |= _sheet_context(shop, sheet)
    return render(request, "tax/worksheet.html", context)


def _saved_amounts(shop: Shop, period: periods.Period) -> dict[str, Any]:
    filing = filing_of(shop, period)
    return vars(filing) | {
        "prepaid_krw": filing.stated_prepayment_krw,
        "last_years_sales_krw": stated_sales.before(shop, period),
    }


def _sheet_context(shop: Shop, sheet: Worksheet) -> dict[str, Any]:
    period = sheet.period
    today = timezone.localdate()
    food_questions = selectors.food_questions(shop, period) if sheet.claims_deemed_credit else []
    return {
        "sheet": sheet,
        "result": sheet.result,
        "vat_return": return_lines.of(sheet),
        "is_prepayment_unknown": sheet.is_prepayment_unknown,
        "gaps": selectors.missing_months(shop, period, today),
        "rows_waiting": waiting(shop, period.start, period.end),
        "food_questions": food_questions[:_FOOD_QUESTIONS],
        "is_over": period.end < today,
        "channel": _keys_with_amounts(sheet, "channel_"),
        "review": _keys_with_amounts(sheet, "review_"),
        "refused": _keys_with_amounts(sheet, "refused_"),
    }


def _keys_with_amounts(sheet: Worksheet, prefix: str) -> list[str]:
    return [key for key, amount in sheet.totals.items() if key.startswith(prefix) and amount]


@shop_view("read_books")
@require_GET
def entries(request: ShopRequest) -> HttpResponse:
    """The entries behind one figure of the worksheet or of a form."""
    shop = request.shop
    period = _period(request)
    key = request.GET.get("figure", "input")
    if period.taxpayer == Taxpayer.SIMPLIFIED and key.startswith("input"):
        key = "purchases"  # it deducts no input VAT; its credit is on these
    if key in EVERY_FIGURE:
        title = EVERY_FIGURE[key].label
        column = "amount_krw"
        parts = EVERY_FIGURE[key].parts(judged(shop, period.start, period.end))
    elif key in schedules.TITLES:
        title = schedules.TITLES[key]
        column = "vat_krw" if "vat" in request.GET else "base_krw"
        narrowed = {name: request.GET[name] for name in ("business_number", "card_last4") if name in request.GET}
        parts = schedules.parts_of(shop, period, key).filter(**narrowed)
    else:
        raise Http404
    page = Paginator(selectors.by_entry(parts, column), _PAGE).get_page(request.GET.get("page"))
    listed = selectors.entries_with_shares(shop, page)
    context = {
        "period": period,
        "title": title,
        "page": page,
        "entries": listed,
        "open_entries": selectors.open_entries(shop, listed),
        "total_krw": parts.aggregate(total=Sum(column, default=0))["total"],
        "is_answerable": key.removeprefix("review_") in ANSWERABLE,
        "is_convertible": key == "review_personal_receipt",
    }
    return render(request, "tax/entries.html", context)


@shop_view("read_books")
@require_GET
def forms(request: ShopRequest) -> HttpResponse:
    period = _period(request)
    context = {"period": period, "schedules": schedules.schedules(request.shop, period)}
    return render(request, "tax/schedules.html", context)


@shop_view("read_books")
@require_GET
def rate_table(request: ShopRequest) -> HttpResponse:
    return render(request, "tax/rates.html", {"groups": rates.GROUPS})


@shop_view("read_books")
@require_GET
def unqualified(request: ShopRequest) -> HttpResponse:
    years = selectors.years(request.shop)
    year = _year(request, years) or selectors.year_in_hand(request.shop)
    found = evidence.unevidenced(request.shop, year)
    shows_left_off = request.GET.get("show") == "left_off"
    rows = found.left_off if shows_left_off else found.rows
    context = {
        "year": year,
        "years": years,
        "found": found,
        "page": Paginator(rows, _PAGE).get_page(request.GET.get("page")),
        "shows_left_off": shows_left_off,
        "seller_reasons": SellerReason.choices,
    }
    return render(request, "tax/unqualified.html", context)


@shop_view("edit_books")
@require_POST
def answer_size(request: ShopRequest) -> HttpResponse:
    year = _year(request, selectors.years(request.shop))
    if year is None:
        raise Http404
    services.state_size(request.shop, year, request.POST.get("size", ""))
    return redirect(_unqualified_url(request, year))


@shop_view("edit_books")
@require_POST
def answer_seller(request: ShopRequest) -> HttpResponse:
    entry = get_object_or_404(request.shop.entries, pk__in=_entry_ids(request)[:1])
    reason = request.POST.get("reason", "")
    services.exempt_seller(entry, reason)
    message = _("%(seller)s was left off the list.") if reason else _("%(seller)s is back on the list.")
    messages.success(request, message % {"seller": entry.title})
    return redirect(_unqualified_url(request, entry.purchased_on.year))


@shop_view("edit_books")
@require_POST
def answer(request: ShopRequest) -> HttpResponse:
    count = services.answer(request.shop, _entry_ids(request), request.POST.get("choice", ""), user=request.user)
    messages.success(request, _("Input VAT was updated on %(count)s entries.") % {"count": count})
    back = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
    return redirect(back if is_ours else reverse("vat", args=[request.shop.pk]))


@shop_view("edit_books")
@require_POST
def answer_food(request: ShopRequest) -> HttpResponse:
    period = _period(request)
    said = (request.POST.get("business_number"), request.POST.get("name"))
    for seller in selectors.food_questions(request.shop, period):
        if (seller["business_number"], seller["name"]) == said:
            rules.answer_food(
                request.shop,
                business_number=seller["business_number"],
                merchant=seller["name"],
                sells_food=request.POST.get("food") == "yes",
                user=request.user,
            )
    return redirect(_worksheet_url(request, period))


def _period(request: ShopRequest) -> periods.Period:
    if "period" not in request.GET:
        return periods.next_to_file(request.shop, timezone.localdate())
    try:
        day = date.fromisoformat(request.GET["period"])
    except ValueError:
        raise Http404 from None
    if not 1900 < day.year < 2100:
        raise Http404
    return periods.period_on(request.shop, day)


def _worksheet_url(request: ShopRequest, period: periods.Period) -> str:
    return reverse("vat", args=[request.shop.pk], query={"period": period.start.isoformat()})


def _entry_ids(request: ShopRequest) -> list[int]:
    return [int(text) for text in request.POST.getlist("entry") if text.isdecimal() and len(text) < 19]


def _year(request: ShopRequest, years: range) -> int | None:
    return next((each for each in years if str(each) == request.GET.get("year")), None)


def _unqualified_url(request: ShopRequest, year: int) -> str:
    return reverse("unqualified", args=[request.shop.pk], query={"year": year})
