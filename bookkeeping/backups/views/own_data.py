"""The owner's page for taking the whole shop away, or deleting it."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST

from bookkeeping.backups import whole_shop
from bookkeeping.reports.exports.views import download
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("manage")
def shop_data(request: ShopRequest) -> HttpResponse:
    counts = {"entries": request.shop.entries.count(), "receipts": request.shop.receipts.count()}
    return render(request, "backups/shop_data.html", counts)


@shop_view("manage")
@require_GET
def export_shop(request: ShopRequest) -> StreamingHttpResponse:
    return download(whole_shop.export(request.shop), f"장부 전체 자료 {timezone.localdate()}", "zip")


@shop_view("manage")
@require_POST
@sensitive_post_parameters("password")
def delete_shop(request: ShopRequest) -> HttpResponse:
    typed = {"typed_name": request.POST.get("name", ""), "password": request.POST.get("password", "")}
    whole_shop.delete(request.shop, user=request.user, **typed)
    messages.success(request, _("The shop and all its records were deleted."))
    return redirect("shops")
