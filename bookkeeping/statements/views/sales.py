"""A month's sales, one total for each channel."""

from dateutil.relativedelta import relativedelta
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import sales
from bookkeeping.statements.forms import MonthForm, MonthlySalesForm


@shop_view("edit_books")
def monthly(request: ShopRequest) -> HttpResponse:
    this_month, asked = timezone.localdate().replace(day=1), MonthForm(request.GET)
    month = asked.cleaned_data["month"] if asked.is_valid() else this_month - relativedelta(months=1)
    entered, daily = sales.month_totals(request.shop, month)
    form = MonthlySalesForm(request.POST or None, entered)
    if form.is_valid():
        try:
            sales.set_month(request.shop, month, form.cleaned_data, user=request.user)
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
        "fields": [(field, daily.get(field.name)) for field in form],
    }
    return render(request, "statements/monthly_sales.html", context)
