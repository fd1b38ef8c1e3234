from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookkeeping.shops import first_visit
from bookkeeping.shops.access import ShopRequest, shop_view


def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("setup" if first_visit.is_pending() else "account_login")
    shop_ids = request.user.memberships.values_list("shop_id", flat=True)[:2]
    return redirect("shop", shop_ids[0]) if len(shop_ids) == 1 else redirect("shops")


@shop_view()
def shop_home(request: ShopRequest) -> HttpResponse:
    return redirect("inbox" if "upload" in request.rights else "ledger", request.shop.pk)
