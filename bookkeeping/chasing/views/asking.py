"""The bookkeeper's side: what lacks evidence, and each request with its message and answers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookkeeping.chasing import lacking, links, services
from bookkeeping.chasing.message import message_for
from bookkeeping.chasing.models import EvidenceRequest, Note
from bookkeeping.common import typed
from bookkeeping.shops import accounts
from bookkeeping.shops.access import ShopRequest, shop_view

_REQUESTS_A_PAGE = 5


@shop_view("edit_books")
def lacking_evidence(request: ShopRequest) -> HttpResponse:
    today = timezone.localdate()
    unqualified = lacking.without_qualified_evidence(today).filter(shop=request.shop)
    by_card = lacking.card_without_photo(today).filter(shop=request.shop)
    shows_cards = request.GET.get("show") == "cards"
    notes = Note.objects.filter(purchase__entry=OuterRef("pk")).order_by("-pk")
    entries = (by_card if shows_cards else unqualified).annotate(
        asked_at=Max("times_asked__request__made_at"),
        answered_at=Max("times_asked__answered_at"),
        note=Subquery(notes.values("text")[:1]),
    )
    pages = Paginator(entries.order_by("-purchased_on", "-pk"), services.MAX_PURCHASES)
    requests = EvidenceRequest.objects.filter(shop=request.shop).select_related("member__user").order_by("-pk")
    counted = requests.annotate(asked_count=Count("purchases"), answered_count=Count("purchases__answered_at"))
    requests_page = Paginator(counted, _REQUESTS_A_PAGE).get_page(request.GET.get("requests"))
    context = {
        "page": pages.get_page(request.GET.get("page")),
        "first_day": lacking.first_day(today),
        "shows_cards": shows_cards,
        "unqualified_count": unqualified.count(),
        "card_count": by_card.count(),
        "requests_page": requests_page,
        "requests": [(asked, links.works(asked)) for asked in requests_page],
    }
    return render(request, "chasing/lacking.html", context)


@shop_view("edit_books")
@require_POST
def ask(request: ShopRequest) -> HttpResponse:
    return redirect(services.ask(request.shop, typed.ids(request.POST.getlist("entries")), user=request.user))


@shop_view("edit_books")
@never_cache
def evidence_request(request: ShopRequest, request_id: int) -> HttpResponse:
    asked = get_object_or_404(EvidenceRequest, shop=request.shop, pk=request_id)
    link = accounts.link(request, links.path_of(asked))
    purchases = asked.purchases.select_related("entry").prefetch_related("notes", "photos__receipt__posting__entry")
    context = {
        "asked": asked,
        "purchases": purchases,
        "kakao_message": message_for(asked, link) if links.works(asked) else "",
        "is_local": links.is_local(link),
    }
    return render(request, "chasing/request.html", context)


@shop_view("edit_books")
@require_POST
def withdraw(request: ShopRequest, request_id: int) -> HttpResponse:
    asked = get_object_or_404(EvidenceRequest, shop=request.shop, pk=request_id)
    services.withdraw(asked)
    messages.success(request, _("The link was withdrawn. What was already sent stays."))
    return redirect(asked)
