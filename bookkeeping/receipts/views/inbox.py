"""The upload page and its live list."""

import hashlib

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookkeeping.common import typed
from bookkeeping.receipts import intake, join_offers, posting, samples, selectors
from bookkeeping.receipts.views import uploading
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.shops.access import ShopRequest, shop_view

_PAGE_SIZE = 50


@shop_view()
@never_cache
def inbox(request: ShopRequest) -> HttpResponse:
    receipts = visible(request)
    show = request.GET.get("show", "")
    shown = {"waiting": receipts.waiting(), "closed": receipts.exclude(closed_as="")}.get(
        show, receipts.filter(closed_as="")
    )
    shown = selectors.for_display(selectors.search(shown, request.GET.get("q", ""))).order_by("-pk")
    page = Paginator(shown, _PAGE_SIZE).get_page(request.GET.get("page"))
    in_progress = receipts.in_progress().count()
    progress = selectors.latest_progress(receipts)
    state = repr([in_progress, progress, [(each.pk, each.status, each.step) for each in page]])
    version = hashlib.sha256(state.encode()).hexdigest()[:16]
    if request.headers.get("X-Seen-Version") == version:
        return HttpResponse(status=204)  # nothing is swapped, so focus and scroll stay
    context = {
        "page": page,
        "show": show,
        "version": version,
        "in_progress": in_progress,
        "progress": progress,
        "is_empty": not receipts.filter(is_sample=False).exists(),
        "has_any": receipts.exists(),
        "untried_samples": samples.untried(request.shop),
        "old_dates": selectors.old_dates_by_upload(request.shop) if "edit_books" in request.rights else {},
        "join_offers": join_offers.offers(receipts) if "upload" in request.rights else [],
        "limits": {"files": intake.MAX_FILES, "files_message": intake.too_many_files()},
    }
    return render(request, "receipts/live.html" if "HX-Request" in request.headers else "receipts/inbox.html", context)


@shop_view("upload")
@require_POST
def upload(request: ShopRequest, take: uploading.Take = uploading.take) -> HttpResponse:
    """The page's script sends one file a request and names the upload that it continues; a plain form sends all.

    The site's URLs give a ``take`` that passes a list on to the statements, which this app may not import.
    """
    files = request.FILES.getlist("file")
    continued = request.POST.get("upload", "")
    if typed.ids([continued]):
        batch = get_object_or_404(request.shop.uploads, pk=continued, user=request.user)
    else:
        batch = intake.start_upload(request.shop, user=request.user)
    intake.check_room(batch, more=len(files))
    results = [take(request, batch, file) for file in files]
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"upload": batch.pk, "files": results})
    for result in results:
        if "message" in result:
            messages.warning(request, f"{result['name']}: {result['message']}")
    if [result["result"] for result in results] == ["statement"]:
        return redirect(results[0]["url"])
    return redirect("inbox", request.shop.pk)


@shop_view("edit_books")
@require_POST
def approve_old_dates(request: ShopRequest, upload_id: int) -> HttpResponse:
    batch = get_object_or_404(request.shop.uploads, pk=upload_id)
    seen = typed.ids(request.POST.getlist("receipt"))
    entries = posting.approve_old_dates(batch, receipt_ids=seen, user=request.user)
    messages.success(request, _("Posted to the ledger: %(count)s.") % {"count": len(entries)})
    return redirect("inbox" if selectors.next_waiting(request.shop) else "ledger", request.shop.pk)


@shop_view("edit_books")
@require_POST
def add_samples(request: ShopRequest) -> HttpResponse:
    samples.add(request.shop, request.POST.getlist("sample") or list(samples.NAMES), user=request.user)
    return redirect("inbox", request.shop.pk)


@shop_view("edit_books")
@require_POST
def remove_samples(request: ShopRequest) -> HttpResponse:
    samples.remove(request.shop)
    messages.success(request, _("The samples and their entries are gone."))
    return redirect("inbox", request.shop.pk)
