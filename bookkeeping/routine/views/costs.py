"""Adding and changing recurring costs."""

from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.routine import checklist, costs
from bookkeeping.routine.forms import RecurringCostForm
from bookkeeping.routine.models import RecurringCost
from bookkeeping.routine.views.months import asked_month, page_of
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("edit_books")
def new_cost(request: ShopRequest) -> HttpResponse:
    """Blank, from an ``entry``, or from an ``item`` that the books showed."""
    if entry_ids := typed.ids(request.GET.getlist("entry")):
        entry = get_object_or_404(request.shop.entries.spending(), pk=entry_ids[0])
        like_the_entry = entry.values.model_dump(include=set(RecurringCostForm.base_fields))
        return _cost_form(request, like_the_entry | {"day": entry.purchased_on.day})
    for cost in costs.of_month(request.shop, asked_month(request)) if "item" in request.GET else ():
        if cost.key == request.GET["item"]:
            return _cost_form(request, model_to_dict(cost))
    return _cost_form(request, {})


@shop_view("edit_books")
def edit_cost(request: ShopRequest, cost_id: int) -> HttpResponse:
    cost = get_object_or_404(request.shop.recurring_costs, pk=cost_id)
    return _cost_form(request, model_to_dict(cost), cost)


def _cost_form(request: ShopRequest, initial: dict[str, Any], cost: RecurringCost | None = None) -> HttpResponse:
    form = RecurringCostForm(request.POST or None, initial=initial)
    back = page_of(request, "checklist", checklist.months()[-1])
    if form.is_valid():
        try:
            costs.save(request.shop, cost_id=cost.pk if cost else None, **form.cleaned_data)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(back)
    return render(request, "routine/cost.html", {"form": form, "cost": cost, "back": back})
