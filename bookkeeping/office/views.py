from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from bookkeeping.assistant import handoffs
from bookkeeping.common.errors import RefusedError
from bookkeeping.office import client_list, clients, onboarding
from bookkeeping.shops import accounts
from bookkeeping.shops.access import ShopRequest
from extraction.statements.limits import MAX_FILE_BYTES

_PAGE_SIZE = 25


@login_required
def client_table(request: ShopRequest) -> HttpResponse:
    shops = clients.shops_of(request.user, request.GET.get("q", ""))
    page, today = Paginator(shops, _PAGE_SIZE).get_page(request.GET.get("page")), timezone.localdate()
    context = {
        "page": page,
        "clients": [clients.client(shop, today) for shop in page],
        "answers_handoffs": handoffs.is_open_to(request.user),
        "may_add": onboarding.may_add_shops(request.user),
    }
    return render(request, "office/clients.html", context)


@login_required
@never_cache
def add_shops(request: ShopRequest) -> HttpResponse:
    if not onboarding.may_add_shops(request.user):
        raise PermissionDenied
    context: dict[str, Any] = {}
    if file := request.FILES.get("file"):
        try:
            added = onboarding.add_shops(client_list.read(file.read(MAX_FILE_BYTES + 1)), by=request.user)
        except RefusedError as refusal:
            context["refusal"] = refusal
        else:
            links = [(user, accounts.link(request, accounts.password_path(user))) for user in added.new_users]
            context |= {"added": added, "links": links}
    return render(request, "office/add_shops.html", context)
