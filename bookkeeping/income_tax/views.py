from datetime import date
from functools import partial

from django.contrib import messages
from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from bookkeeping.income_tax import services
from bookkeeping.income_tax.assets import assets_of, register
from bookkeeping.income_tax.estimate import Estimate, estimate, years_to_pay
from bookkeeping.income_tax.family import family_in
from bookkeeping.income_tax.form_lines import forms_of
from bookkeeping.income_tax.forms import AssetForm, DependantFormSet, HouseholdForm, YearForm, dependants_in
from bookkeeping.income_tax.statement import facts_of
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.models import Shop
from bookkeeping.shops.submitting import submit
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax import selectors as tax
from bookkeeping.tax.periods import periods_of


@shop_view("read_books")
@require_GET
def overview(request: ShopRequest) -> HttpResponse:
    year = _year(request)
    found = estimate(request.shop, year)
    return _page(request, "overview", year, {"tax": found.tax} | _for_warnings(request.shop, found))


@shop_view("read_books")
@require_GET
def forms(request: ShopRequest) -> HttpResponse:
    year = _year(request)
    found = estimate(request.shop, year)
    return _page(request, "forms", year, {"forms": forms_of(found.statement)} | _for_warnings(request.shop, found))


@shop_view("edit_books")
def answers(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    year = _year(request)
    counts = dict(shop.stock_counts.values_list("year", "value_krw"))
    stock = {"opening_stock_krw": counts.get(year - 1), "closing_stock_krw": counts.get(year)}
    facts = facts_of(shop, year)
    given = {name: value for name, value in model_to_dict(facts).items() if value or name == "interim_paid_krw"}
    form = YearForm(request.POST or None, initial=given | stock)
    if request.method == "POST" and submit(form, partial(services.save_year, shop, year)):
        return _saved(request, "income_tax", year)
    return _page(request, "answers", year, {"form": form})


@shop_view("edit_books")
def family(request: ShopRequest) -> HttpResponse:
    year = _year(request)
    stated = family_in(request.shop, year)
    form = HouseholdForm(request.POST or None, initial=model_to_dict(stated.owner) | {"seen_id": stated.owner.pk})
    listed = [model_to_dict(person) for person in stated.listed]
    rows = DependantFormSet(request.POST) if request.POST else DependantFormSet(initial=listed)
    if request.method == "POST" and rows.is_valid():
        save = partial(services.save_household, request.shop, year, dependants=dependants_in(rows))
        if submit(form, save):
            return _saved(request, "income_tax", year)
    return _page(request, "family", year, {"form": form, "rows": rows})


@shop_view("read_books")
@require_GET
def assets(request: ShopRequest) -> HttpResponse:
    year = _year(request)
    return _page(request, "assets", year, {"register": register(request.shop, year)})


@shop_view("edit_books")
def asset(request: ShopRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(request.shop.entries, pk=entry_id)
    year = _year(request)
    its_assets = assets_of(entry, timezone.localdate().year)
    if not its_assets:
        messages.warning(request, _("This entry is not the purchase of an asset."))
        return redirect(entry)
    terms = {name: value for name, value in model_to_dict(its_assets[0].plan.terms).items() if value}
    terms["filed_depreciation_krw"] = its_assets[0].plan.terms.filed_depreciation_krw  # 0 is an answer too
    form = AssetForm(request.POST or None, initial=terms, asset=its_assets[0])
    if request.method == "POST" and submit(form, partial(services.change_asset_terms, entry)):
        return _saved(request, "income_tax_assets", year)
    return _page(request, "asset", year, {"form": form, "assets": its_assets, "bought": entry})


def _for_warnings(shop: Shop, found: Estimate) -> dict[str, object]:
    return {
        "estimate": found,
        "statement": found.statement,
        "months_without_sales": _months_without_sales(shop, found.year),
        "rows_waiting": waiting(shop, date(found.year, 1, 1), date(found.year, 12, 31)),
    }


def _months_without_sales(shop: Shop, year: int) -> list[date]:
    today = timezone.localdate()
    return [month for period in periods_of(shop, year) for month in tax.months_lacking_sales(shop, period, today)]


def _year(request: ShopRequest) -> int:
    """By default, the year whose return is due next."""
    if "year" not in request.GET:
        return years_to_pay(request.shop, timezone.localdate())[0]
    for year in tax.years(request.shop):
        if str(year) == request.GET["year"]:
            return year
    raise Http404


def _page(request: ShopRequest, name: str, year: int, context: dict[str, object]) -> HttpResponse:
    return render(request, f"income_tax/{name}.html", context | {"year": year, "years": tax.years(request.shop)})


def _saved(request: ShopRequest, next_page: str, year: int) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect(reverse(next_page, args=[request.shop.pk], query={"year": year}))
