"""The shop's tax profile: four small forms on one page."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.shops import profile
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.forms import CardForm, ProfileForm, TaxpayerForm, VehicleForm

_FORMS: dict[str, tuple[type[forms.Form], Callable[..., object]]] = {
    "trade": (ProfileForm, profile.update_profile),
    "taxpayer": (TaxpayerForm, profile.set_taxpayer),
    "vehicle": (VehicleForm, profile.add_vehicle),
    "card": (CardForm, profile.add_card),
}


@shop_view("edit_profile")
def shop_profile(request: ShopRequest) -> HttpResponse:
    initial: dict[str, dict[str, Any]] = {
        "trade": vars(request.shop),
        "taxpayer": {"starts_on": timezone.localdate().replace(month=1, day=1)},
    }
    shown = {}
    for name, (form_class, save) in _FORMS.items():
        data = request.POST if request.POST.get("form") == name else None
        form = shown[name] = form_class(data, initial=initial.get(name), prefix=name)
        if form.is_valid():
            save(request.shop, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("shop_profile", request.shop.pk)
    return render(request, "shops/profile.html", {"forms": shown})


@shop_view("edit_profile")
@require_POST
def remove_tax_status(request: ShopRequest, status_id: int) -> HttpResponse:
    profile.remove(get_object_or_404(request.shop.tax_statuses, pk=status_id))
    return redirect("shop_profile", request.shop.pk)


@shop_view("edit_profile")
@require_POST
def remove_vehicle(request: ShopRequest, vehicle_id: int) -> HttpResponse:
    profile.remove(get_object_or_404(request.shop.vehicles, pk=vehicle_id))
    return redirect("shop_profile", request.shop.pk)


@shop_view("edit_profile")
@require_POST
def remove_card(request: ShopRequest, card_id: int) -> HttpResponse:
    profile.remove(get_object_or_404(request.shop.cards, pk=card_id))
    return redirect("shop_profile", request.shop.pk)
