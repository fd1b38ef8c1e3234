"""One receipt: the confirmation, retake and split screens, and their actions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from bookkeeping.receipts import intake, join_offers, lifecycle, pieces, posting, questions, selectors, splitting
from bookkeeping.receipts.confirmation import Confirmation
from bookkeeping.receipts.forms import SplitForm
from bookkeeping.receipts.models import Closed, Receipt, Status
from bookkeeping.receipts.views.lookup import get_receipt, photo_pages, visible
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("edit_books")
def review(request: ShopRequest) -> HttpResponse:
    return redirect(_next_url(request))


@shop_view()
@never_cache
def receipt_page(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204) if receipt.is_in_progress else HttpResponseClientRefresh()
    if receipt.entry and "read_books" in request.rights:
        return redirect(receipt.entry)
    if receipt.is_waiting and "edit_books" in request.rights:
        if receipt.needs_splitting:
            return _split_screen(request, receipt)
        if receipt.status == Status.CONFIRM:
            return _form_screen(request, Confirmation(receipt, None))
    children = visible(request).filter(parent=receipt).order_by("pk")
    pages = photo_pages(receipt, questions.fields_in_doubt(receipt.doubts))
    return _screen(request, "receipts/status.html", receipt, pages=pages, children=children)


@shop_view("edit_books")
@never_cache
def confirm(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    if not receipt.is_waiting:
        messages.info(request, _("This receipt has already been dealt with."))
    if not receipt.is_waiting or receipt.needs_splitting:
        return redirect(receipt)
    confirmation = Confirmation(receipt, request.POST or None)
    if entry := confirmation.save(request.user):
        summary = f"{entry.merchant} {won(entry.total_krw)}".strip()
        messages.success(request, _("Posted: %(summary)s") % {"summary": summary})
        return redirect(_next_url(request, receipt))
    return _form_screen(request, confirmation)


@shop_view("edit_books")
@never_cache
def split(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    if request.method != "POST":
        return _split_screen(request, receipt) if splitting.can_split(receipt) else redirect(receipt)
    children = splitting.split(receipt, SplitForm(request.POST, receipt).parts(), user=request.user)
    if any(child.entry for child in children):
        message = _("Split into %(count)s receipts. The entry stays, and the rest is being read.")
    else:
        message = _("Split into %(count)s receipts, which are being read.")
    messages.success(request, message % {"count": len(children)})
    return redirect("inbox", request.shop.pk)


@shop_view("edit_books")
@require_POST
def keep_whole(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    splitting.keep_whole(receipt)
    return redirect(receipt)


@shop_view("upload")
@require_POST
def replace_photo(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    files = request.FILES.getlist("file")
    if not files:
        raise RefusedError(_("Choose a photo first."))
    return redirect(intake.replace_photo(receipt, intake.inspect(files[0].name or "", files[0]), user=request.user))


@shop_view("edit_books")
@require_POST
def read_again(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    lifecycle.read_again(receipt)
    return redirect(receipt)


@shop_view("edit_books")
@require_POST
def discard(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = set_aside(request, receipt_id, undo_url=reverse("undo_discard", args=[request.shop.pk, receipt_id]))
    return redirect(_next_url(request, receipt))


def set_aside(request: ShopRequest, receipt_id: int, *, undo_url: str) -> Receipt:
    receipt = lifecycle.close(get_receipt(request, receipt_id), Closed.DISCARDED)
    messages.success(request, _("Set aside in the archive."), extra_tags=undo_url)
    if pieces.replaced_entries(receipt):
        messages.warning(request, _("One of its photos had an entry before the join. Undo the join to get that back."))
    return receipt


@shop_view("edit_books")
@require_POST
def undo_discard(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    lifecycle.undo_setting_aside(receipt)
    return redirect(receipt)


@shop_view("edit_books")
@require_POST
def reopen(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    lifecycle.reopen(receipt)
    return redirect(receipt)


@shop_view("edit_books")
@require_POST
def separate(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    posting.separate(receipt, user=request.user)
    return redirect(receipt)


def _next_url(request: ShopRequest, after: Receipt | None = None) -> str:
    following = selectors.next_waiting(request.shop, after=after)
    return following.get_absolute_url() if following else reverse("ledger", args=[request.shop.pk])


def _screen(request: ShopRequest, template: str, receipt: Receipt, **context: object) -> HttpResponse:
    following = selectors.next_waiting(request.shop, after=receipt) if "edit_books" in request.rights else None
    join_offer = join_offers.offer_for(receipt, visible(request)) if "upload" in request.rights else []
    return render(request, template, {"receipt": receipt, "following": following, "join_offer": join_offer, **context})


def _form_screen(request: ShopRequest, confirmation: Confirmation) -> HttpResponse:
    context = confirmation.context()
    pages = photo_pages(confirmation.receipt, context["in_doubt"])
    return _screen(request, "receipts/confirm.html", confirmation.receipt, pages=pages, **context)


def _split_screen(request: ShopRequest, receipt: Receipt) -> HttpResponse:
    parts = splitting.proposed_parts(receipt)
    regions = [
        {"number": number, "width": region.right - region.left, "height": region.bottom - region.top, **dict(region)}
        for number, part in enumerate(parts, 1)
        for region in part
    ]
    context = {"parts": parts, "regions": regions, "unread": splitting.unread_findings(receipt)}
    return _screen(request, "receipts/split.html", receipt, pages=photo_pages(receipt), **context)
