"""Typing in sales, by the day or as one total for a month."""

from collections.abc import Collection

from dateutil.relativedelta import relativedelta
from django.contrib import messages
from django.forms import BoundField, Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.ledger import dates
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.errors import AlikeError
from bookkeeping.ledger.models import Channel
from bookkeeping.sales import selectors, services
from bookkeeping.sales.forms import DaySalesForm, MonthForm, MonthlySalesForm
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("edit_books")
def day_sales(request: ShopRequest) -> HttpResponse:
    form = DaySalesForm(request.POST or None, initial={"day": timezone.localdate(), **_copied(request)})
    alike = []
    old_day = None
    if form.is_valid():
        day = form.cleaned_data["day"]
        try:
            sales = services.post_day_sales(
                request.shop,
                day,
                form.totals(),
                user=request.user,
                memo=form.cleaned_data["memo"],
                insists="insists" in request.POST,
                accepted_old_day=request.POST.get("old_day") == day.isoformat(),
            )
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
            if isinstance(refusal, AlikeError):
                alike = refusal.entries
            if dates.is_surprisingly_old(day):
                old_day = day
        else:
            total_krw = sum(sale.total_krw for sale in sales)
            messages.success(request, _("Posted: %(summary)s") % {"summary": won(total_krw)})
            return redirect(reverse("ledger", args=[request.shop.pk], query={"month": f"{day:%Y-%m}"}))
    context = {"form": form, "alike": alike, "old_day": old_day}
    return render(request, "sales/day_sales.html", context | _folded(form, selectors.usual_channels(request.shop)))


def _copied(request: ShopRequest) -> dict[str, int]:
    originals = request.shop.entries.sales().filter(pk__in=typed.ids(request.GET.getlist("copy")))
    return dict(originals.filter(account=Account.SALES, is_month_total=False).values_list("channel", "total_krw"))


@shop_view("edit_books")
def monthly(request: ShopRequest) -> HttpResponse:
    this_month = timezone.localdate().replace(day=1)
    asked = MonthForm(request.GET)
    month = asked.cleaned_data["month"] if asked.is_valid() else this_month - relativedelta(months=1)
    entered, daily = selectors.month_totals(request.shop, month)
    form = MonthlySalesForm(request.POST or None, entered)
    if form.is_valid():
        try:
            services.set_month(request.shop, month, form.totals(), user=request.user)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(f"{request.path}?month={month:%Y-%m}")
    context = {
        "month": month,
        "earlier": month - relativedelta(months=1),
        "later": month + relativedelta(months=1) if month < this_month else None,
        "form": form,
        "daily": [(Channel(channel).label, total_krw) for channel, total_krw in daily.items()],
    }
    for channel in selectors.listed_but_not_counted(request.shop, month):
        form.fields[channel].help_text = _("This total counts instead of the imported rows. Clear it to count those.")
    usual = {*selectors.usual_channels(request.shop), *entered}
    by_the_day = [channel for channel in daily if not form[channel].value()]
    return render(request, "sales/monthly_sales.html", context | _folded(form, usual, without=by_the_day))


def _folded(form: Form, usual: Collection[str], without: Collection[str] = ()) -> dict[str, list[BoundField]]:
    """Channels that the shop does not use are folded away, unless something was typed in them."""
    fields = [field for field in form if field.name not in without]
    rare = [field for field in fields if field.name in Channel.values and field.name not in usual and not field.value()]
    return {"fields": [field for field in fields if field not in rare], "rare_fields": rare}
