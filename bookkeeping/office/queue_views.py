"""The queue's pages. They show and answer through the shop's own views, and decide only where to go next."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import resolve, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.office import queue, queue_questions
from bookkeeping.office.queue import Item, Kind, Place
from bookkeeping.office.queue_questions import Asking
from bookkeeping.receipts import lifecycle
from bookkeeping.receipts.views import review as receipts
from bookkeeping.receipts.views.lookup import get_receipt
from bookkeeping.reconciliation import rows
from bookkeeping.shops.access import ShopRequest, View, shop_view


class QueueRequest(ShopRequest):
    queue_bar: dict[str, Any]  # on the request, since a receipt's page is rendered by its own view


def _place_view(view: Callable[[QueueRequest, Place], HttpResponseBase]) -> View:
    """Reads the place from the address. One that names none leads to the start of the queue."""

    @wraps(view)
    def wrapper(request: QueueRequest) -> HttpResponseBase:
        kind = Kind.__members__.get(request.GET.get("kind", "").upper())
        pk = _number(request, "id")
        if kind is None or not pk:
            return redirect("office_queue")
        return view(request, Place(request.shop, Item(kind, pk), _number(request, "passed")))

    return shop_view("edit_books")(never_cache(wrapper))


@login_required
def start(request: ShopRequest) -> HttpResponse:
    if place := queue.first_place(request.user):
        return redirect(_address("queue_item", place))
    messages.info(request, _("Nothing waits in the shops whose books you keep."))
    return redirect("clients")


@_place_view
def item(request: QueueRequest, place: Place) -> HttpResponseBase:
    asking = queue_questions.asking(place.shop, place.item)
    if asking is None:
        return _pass_over(request, place)
    request.queue_bar = _bar(request, place, asking)
    if place.item.kind is Kind.RECEIPT:
        return receipts.receipt_page(request, place.shop.pk, receipt_id=place.item.pk)
    context = {"shop": place.shop, **asking.context}
    if invoice_step := context.get("invoice_step"):
        context["invoice_url"] = _address("queue_step", place, step=invoice_step)
    return render(request, "office/queue.html", context)


@_place_view
def step(request: QueueRequest, place: Place) -> HttpResponseBase:
    """Runs one of the shop's views on the item. Where that would lead to a page of the shop, the queue goes on.

    A counterparty's answer may be changed at any time, so only the lock keeps a second person from replacing the first
    one's. A receipt's services refuse that themselves, and work on photos, which must not hold the lock.
    """
    needs_lock = request.method == "POST" and place.item.kind is not Kind.RECEIPT
    name = request.GET.get("step", "")
    with transaction.atomic() if needs_lock else nullcontext():
        if needs_lock:
            lock_shop(place.shop.pk)
        asking = queue_questions.asking(place.shop, place.item)
        if asking is None or name not in asking.steps:
            return _pass_over(request, place)
        request.queue_bar = _bar(request, place, asking)
        own = resolve(reverse(name, args=[place.shop.pk, *asking.steps[name]]))
        response: HttpResponseBase = own.func(request, **own.kwargs)
    if response.has_header("Location") or response.has_header("HX-Redirect"):
        return _go_on(request, place, may_stay=True)
    return response


@_place_view
def skip(request: QueueRequest, place: Place) -> HttpResponse:
    return _go_on(request, place, may_stay=False)


@_place_view
@require_POST
def discard(request: QueueRequest, place: Place) -> HttpResponse:
    with transaction.atomic():
        lock_shop(place.shop.pk)
        asking = queue_questions.asking(place.shop, place.item)
        if asking is None:
            return _pass_over(request, place)
        if place.item.kind is Kind.RECEIPT:
            receipts.set_aside(request, place.item.pk, undo_url=_address("queue_undo", place))
        else:
            _leave_out(request, place, asking)
    return _go_on(request, place, may_stay=True)


def _leave_out(request: ShopRequest, place: Place, asking: Asking) -> None:
    """Only the rows that the page counted, and not those imported since."""
    shown = request.POST.get("rows", "")
    if not asking.row_ids or set(typed.ids(shown.split())) != set(asking.row_ids):
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    count = rows.set_aside(place.shop, asking.row_ids)
    message = _("Rows left out of the books: %(count)s") % {"count": count}
    messages.success(request, message, extra_tags=_address("queue_undo", place, rows=shown))


@_place_view
@require_POST
def undo_discard(request: QueueRequest, place: Place) -> HttpResponse:
    if place.item.kind is Kind.RECEIPT:
        lifecycle.undo_setting_aside(get_receipt(request, place.item.pk))
    elif not rows.set_aside(place.shop, typed.ids(request.GET.get("rows", "").split()), aside=False):
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    return _go_on(request, place, may_stay=True)


def _pass_over(request: ShopRequest, place: Place) -> HttpResponse:
    messages.info(request, _("That one was dealt with meanwhile, so nothing was changed."))
    return _go_on(request, place, may_stay=True)


def _go_on(request: ShopRequest, place: Place, *, may_stay: bool) -> HttpResponse:
    following = queue.place_after(place, request.user, may_stay=may_stay)
    if following is None:
        _say_what_is_left(request)
    elif following.shop != place.shop:
        message = _("That was the last one of %(done)s. The next client is %(next)s.")
        messages.info(request, message % {"done": place.shop.name, "next": following.shop.name})
    address = _address("queue_item", following) if following else reverse("clients")
    return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)


def _say_what_is_left(request: ShopRequest) -> None:
    if count := queue.clients_with_work(request.user).count():
        message = _("That was the last one. Clients with something skipped or new: %(count)s")
        messages.info(request, message % {"count": count})
    else:
        messages.success(request, _("That was the last one. Nothing waits any more."))


def _bar(request: ShopRequest, place: Place, asking: Asking) -> dict[str, Any]:
    to_come = sum(each > place.item for each in queue.items_of(place.shop))
    return {
        "position": place.position,
        "total": place.position + to_come,
        "clients_to_come": queue.clients_with_work(request.user, after=place.shop).count(),
        "skip_url": _address("queue_skip", place),
        "discard_url": _address("queue_discard", place),
        "row_ids": [str(pk) for pk in asking.row_ids],
        "detours": {
            reverse(name, args=[place.shop.pk, *arguments]): _address("queue_step", place, step=name)
            for name, arguments in asking.steps.items()
        },
    }


def _address(route: str, place: Place, **more: str) -> str:
    query = {"kind": place.item.kind.name.lower(), "id": place.item.pk, "passed": place.passed, **more}
    return f"{reverse(route, args=[place.shop.pk])}?{urlencode(query)}"


def _number(request: ShopRequest, name: str) -> int:
    return max(typed.ids(request.GET.getlist(name)), default=0)
