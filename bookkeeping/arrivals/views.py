from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.arrivals import folder, inlets, services
from bookkeeping.arrivals.forms import SenderForm
from bookkeeping.arrivals.mail import routing
from bookkeeping.arrivals.models import Arrival, ArrivedFile, Channel
from bookkeeping.shops.access import ShopRequest, require, shop_view
from bookkeeping.shops.models import Shop

_A_PAGE = 30
_REFUSED = Q(status=Arrival.Status.REFUSED) | Q(files__outcome=ArrivedFile.Outcome.REFUSED)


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
    arrivals = shop.arrivals.filter(_REFUSED).distinct() if only_refused else shop.arrivals.all()
    arrivals = arrivals.order_by("-pk").prefetch_related("files__receipt", "files__statement")
    context = {
        "form": form,
        "senders": shop.senders.all(),
        "listed": set(shop.senders.values_list("address", flat=True)),
        "only_refused": only_refused,
        "page": Paginator(arrivals, _A_PAGE).get_page(request.GET.get("page")),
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


def _channels(shop: Shop) -> dict[str, object]:
    """Those that the operator has set up for this shop."""
    context: dict[str, object] = {}
    if settings.IMAP_HOST and settings.IMAP_SHOP in (None, shop.pk):
        mailbox = inlets.inlet_of(shop, Channel.MAIL)
        context |= {"mailbox": mailbox, "address": routing.address_of(mailbox)}
    if settings.WATCH_DIR and settings.WATCH_SHOP in (None, shop.pk):
        context |= {"folder": inlets.inlet_of(shop, Channel.FOLDER), "path": folder.folder_of(shop.pk)}
    return context
