from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.arrivals import folder, inlets, notices, services
from bookkeeping.arrivals.forms import SenderForm
from bookkeeping.arrivals.mail import routing
from bookkeeping.arrivals.models import Channel
from bookkeeping.common import typed
from bookkeeping.shops.access import ShopRequest, require, shop_view
from bookkeeping.shops.models import Shop

_A_PAGE = 30


@shop_view("edit_books")
def overview(request: ShopRequest) -> HttpResponse:
    shop = request.shop
    form = SenderForm()
    if request.method == "POST":
        require(request, "manage")
        form = SenderForm(request.POST)
        if form.is_valid():
            services.add_sender(shop, form.cleaned_data["address"])
            messages.success(request, _("Added. Earlier mail from this address is taken too, at the next check."))
            return redirect("arrivals", shop.pk)
    only_refused = "refused" in request.GET
    arrivals = shop.arrivals.order_by("-pk").prefetch_related("files__receipt", "files__statement")
    if only_refused:
        arrivals = arrivals.filter(notices.REFUSED).distinct().order_by("is_acknowledged", "-pk")
    page = Paginator(arrivals, _A_PAGE).get_page(request.GET.get("page"))
    unseen = shop.arrivals.filter(notices.UNSEEN_REFUSAL, pk__in=[arrival.pk for arrival in page])
    context = {
        "form": form,
        "senders": shop.senders.all(),
        "listed": set(shop.senders.values_list("address", flat=True)),
        "only_refused": only_refused,
        "page": page,
        "unseen_ids": set(unseen.values_list("pk", flat=True)),
    }
    return render(request, "arrivals/overview.html", context | _channels(shop))


@shop_view("manage")
@require_POST
def remove_sender(request: ShopRequest, sender_id: int) -> HttpResponse:
    services.remove_sender(get_object_or_404(request.shop.senders, pk=sender_id))
    return redirect("arrivals", request.shop.pk)


@shop_view("edit_books")
@require_POST
def try_again(request: ShopRequest, arrival_id: int) -> HttpResponse:
    services.try_again(get_object_or_404(request.shop.arrivals, pk=arrival_id))
    messages.success(request, _("It will be taken at the next check."))
    return redirect("arrivals", request.shop.pk)


@shop_view("edit_books")
@require_POST
def acknowledge(request: ShopRequest) -> HttpResponse:
    services.acknowledge(request.shop, typed.ids(request.POST.getlist("arrivals")))
    return redirect(f"{reverse('arrivals', args=[request.shop.pk])}?refused=1#came")


def _channels(shop: Shop) -> dict[str, object]:
    """Those that the operator has set up for this shop."""
    context: dict[str, object] = {}
    channels = inlets.channels_of(shop)
    if Channel.MAIL in channels:
        mailbox = inlets.inlet_of(shop, Channel.MAIL)
        context |= {"mailbox": mailbox, "address": routing.address_of(mailbox)}
    if Channel.FOLDER in channels:
        context |= {"folder": inlets.inlet_of(shop, Channel.FOLDER), "path": folder.folder_of(shop.pk)}
    return context
