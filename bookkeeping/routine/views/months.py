"""The month that a page is about."""

from datetime import date

from django.urls import reverse

from bookkeeping.routine import checklist
from bookkeeping.sales.forms import MonthForm
from bookkeeping.shops.access import ShopRequest


def asked_month(request: ShopRequest) -> date:
    asked = MonthForm(request.GET)
    month: date = asked.cleaned_data["month"] if asked.is_valid() else checklist.month_in_hand()
    return month


def page_of(request: ShopRequest, route: str, month: date) -> str:
    return reverse(route, args=[request.shop.pk], query={"month": f"{month:%Y-%m}"})
