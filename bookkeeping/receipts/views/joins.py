"""Joining the photos of a long receipt, and undoing that."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookkeeping.common import typed
from bookkeeping.receipts import long_receipts, selectors
from bookkeeping.receipts.views.lookup import get_receipt, visible
from bookkeeping.shops.access import ShopRequest, shop_view

_PAGE_SIZE = 50


@shop_view("upload")
@never_cache
def join(request: ShopRequest) -> HttpResponse:
    if request.method != "POST":
        return _choice_screen(request)
    ids = set(typed.ids(request.POST.getlist("receipt")))
    chosen = list(visible(request).filter(pk__in=ids))
    if len(chosen) < len(ids):
        raise Http404
    return redirect(long_receipts.join(chosen, user=request.user, seen_entries=_seen_entries(request)))


@shop_view("upload")
@require_POST
def take_apart(request: ShopRequest, receipt_id: int) -> HttpResponse:
    joined = get_receipt(request, receipt_id)
    still_void = long_receipts.take_apart(joined, user=request.user, seen_entries=_seen_entries(request))
    messages.success(request, _("The photos are separate again."))
    if still_void:
        warning = _("An earlier entry might count twice, so it stays void. Its photo waits for you to check.")
        messages.warning(request, warning)
    return redirect("inbox", request.shop.pk)


def _choice_screen(request: ShopRequest) -> HttpResponse:
    receipts = selectors.for_display(visible(request).filter(closed_as="", is_sample=False)).order_by("-pk")
    page = Paginator(receipts, _PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "receipts/join.html", {"page": page, "ticked": typed.ids(request.GET.getlist("receipt"))})


def _seen_entries(request: ShopRequest) -> list[str]:
    """A member who cannot edit the books cannot undo what another person has posted."""
    return request.POST.getlist("seen_entry") if "edit_books" in request.rights else []
