"""The list of entries about which the owner has something to settle."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.shops.access import ShopRequest, shop_view

_PAGE_SIZE = 50


@shop_view("edit_books")
def unsettled_list(request: ShopRequest) -> HttpResponse:
    page = Paginator(unsettled(request.shop), _PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "entries/unsettled.html", {"page": page})
