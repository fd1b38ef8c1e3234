"""Closing periods, and the log of reopenings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.entries.forms import ClosingForm, ReopeningForm
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries
from bookkeeping.shops.access import ShopRequest, require, shop_view


@shop_view("read_books")
def period_list(request: ShopRequest) -> HttpResponse:
    if request.method == "POST":
        require(request, "edit_books")
    form = ClosingForm(request.POST or None, initial={"start": request.GET.get("from"), "end": request.GET.get("to")})
    if form.is_valid():
        try:
            periods.close(request.shop, **form.cleaned_data, user=request.user)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Closed. The entries of these days can no longer change."))
            return redirect("periods", request.shop.pk)
    log = request.shop.closed_periods.select_related("closed_by", "reopened_by").order_by("-starts_on", "-pk")
    return render(request, "entries/periods.html", {"form": form, "log": log})


@shop_view("edit_books")
@require_POST
def reopen(request: ShopRequest, period_id: int) -> HttpResponse:
    period = get_object_or_404(request.shop.closed_periods, pk=period_id)
    form = ReopeningForm(request.POST)
    if not form.is_valid():
        raise RefusedError(str(form.errors["reason"][0]))
    entries.reopen(period, user=request.user, **form.cleaned_data)
    return redirect("periods", request.shop.pk)
