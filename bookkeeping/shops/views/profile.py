"""The shop's tax profile: four small forms on one page."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.shops import history, profile
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.forms import CardForm, GivingUpForm, ProfileForm, TaxpayerForm, VehicleForm
from bookkeeping.shops.models import Card, Shop, Trade, Vehicle, VehicleKind
from bookkeeping.shops.submitting import submit
from bookkeeping.shops.timeline import ONE_DAY

_FORMS: dict[str, tuple[type[forms.Form], Callable[..., object]]] = {
    "trade": (ProfileForm, profile.update_profile),
    "taxpayer": (TaxpayerForm, profile.set_taxpayer),
    "vehicle": (VehicleForm, profile.add_vehicle),
    "card": (CardForm, profile.add_card),
}


@shop_view("edit_profile")
def shop_profile(request: ShopRequest) -> HttpResponse:
    name = request.POST.get("form", "")
    if name not in _FORMS:
        return _page(request)
    form_class, save = _FORMS[name]
    form = form_class(request.POST, prefix=name)
    if submit(form, partial(save, request.shop)):
        return _saved(request)
    return _page(request, refused=form)


@shop_view("edit_profile")
@require_POST
def remove_tax_status(request: ShopRequest, status_id: int) -> HttpResponse:
    profile.remove(get_object_or_404(request.shop.tax_statuses, pk=status_id))
    return redirect("shop_profile", request.shop.pk)


@shop_view("edit_profile")
def remove_vehicle(request: ShopRequest, vehicle_id: int) -> HttpResponse:
    return _give_up_or_remove(request, get_object_or_404(request.shop.vehicles, pk=vehicle_id))


@shop_view("edit_profile")
def remove_card(request: ShopRequest, card_id: int) -> HttpResponse:
    return _give_up_or_remove(request, get_object_or_404(request.shop.cards, pk=card_id))


def _give_up_or_remove(request: ShopRequest, row: Vehicle | Card) -> HttpResponse:
    if request.method != "POST":
        return redirect("shop_profile", request.shop.pk)
    form = GivingUpForm(request.POST, prefix=_prefix_of(row))
    if form.add_prefix("ends_on") in request.POST:
        if submit(form, partial(profile.give_up, row)):
            return _saved(request)
        return _page(request, refused=form)
    profile.remove(row)
    if row.pk:
        messages.info(request, _("Closed days depend on it, so it stays for those days only."))
    return redirect("shop_profile", request.shop.pk)


def _saved(request: ShopRequest) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("shop_profile", request.shop.pk)


def _page(request: ShopRequest, refused: forms.Form | None = None) -> HttpResponse:
    """``refused`` is shown as it was typed, in place of the empty form with its prefix."""

    def shown(form: forms.Form) -> forms.Form:
        return refused if refused and refused.prefix == form.prefix else form

    shop = request.shop
    businesses = history.of_business(shop)
    initial = _initial_values(shop, last_change=businesses.spans[-1].start)
    context: dict[str, Any] = {
        "forms": {
            name: shown(form_class(initial=initial[name], prefix=name)) for name, (form_class, _save) in _FORMS.items()
        },
        "businesses": [(span, _label(Trade, span.value.trade)) for span in businesses.spans],
        "vehicles": [],
        "cards": [],
    }
    for vehicle, kinds in history.of_vehicles(shop).items():
        spans = [(span, _label(VehicleKind, span.value)) for span in kinds.spans if span.value]
        context["vehicles"].append((vehicle, spans, shown(GivingUpForm(prefix=_prefix_of(vehicle)))))
    for card, registrations in history.of_cards(shop).items():
        labels = {True: _("Registered in Hometax"), False: _("Not registered in Hometax")}
        spans_had = [(span, labels[span.value]) for span in registrations.spans if span.value is not None]
        context["cards"].append((card, spans_had, shown(GivingUpForm(prefix=_prefix_of(card)))))
    return render(request, "shops/profile.html", context)


def _initial_values(shop: Shop, last_change: date) -> dict[str, dict[str, Any]]:
    """A change starts after the last closed day. While nothing is closed, the day is empty, which means every day.

    A change of trade or employees starts no earlier than the last one, which it would otherwise replace.
    """
    closed = history.closed_days(shop)
    first_open_day = closed[-1][1] + ONE_DAY if closed else date.min
    new_year = timezone.localdate().replace(month=1, day=1)
    return {
        "trade": {
            "trade": shop.trade,
            "has_employees": shop.has_employees,
            "starts_on": _unless_always(max(first_open_day, last_change)),
        },
        "taxpayer": {"starts_on": max(first_open_day, new_year)},
        "vehicle": {"starts_on": _unless_always(first_open_day)},
        "card": {"starts_on": _unless_always(first_open_day)},
    }


def _unless_always(day: date) -> date | None:
    return None if day == date.min else day


def _prefix_of(row: Vehicle | Card) -> str:
    return f"{row._meta.model_name}{row.pk}"


def _label(choices: type[Trade | VehicleKind], value: str) -> str:
    return str(dict(choices.choices).get(value, value))
