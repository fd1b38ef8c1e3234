from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from bookkeeping.assistant import handoffs
from bookkeeping.common.errors import RefusedError
from bookkeeping.office import client_list, clients, onboarding
from bookkeeping.shops import accounts, password_links, users
from bookkeeping.shops.access import ShopRequest
from extraction.statements.limits import MAX_FILE_BYTES

_PAGE_SIZE = 25


class _ClientForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("Email"), max_length=254)


@login_required
def client_table(request: ShopRequest) -> HttpResponse:
    sort = clients.Sort.named(request.GET.get("sort", ""), is_reversed="reverse" in request.GET)
    shops = clients.shops_of(request.user, request.GET.get("q", ""), sort)
    # The ids come first, so that only the sorted column is worked out for every shop.
    page = Paginator(shops.values_list("pk", flat=True), _PAGE_SIZE).get_page(request.GET.get("page"))
    today = timezone.localdate()
    context = {
        "page": page,
        "clients": [clients.client(shop, today) for shop in shops.filter(pk__in=list(page))],
        "sort": sort,
        "answers_handoffs": handoffs.is_open_to(request.user),
        "may_add": onboarding.may_add_shops(request.user),
        "may_make_links": onboarding.may_make_password_links(request.user),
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
            listed = client_list.read(file.read(MAX_FILE_BYTES + 1))
            added = onboarding.add_shops(listed, by=request.user)
        except RefusedError as refusal:
            context["refusal"] = refusal
        else:
            context = {"added": added, **_links_to_send(request, listed, added)}
    return render(request, "office/add_shops.html", context)


def _links_to_send(request: ShopRequest, listed: list[client_list.Listed], added: onboarding.Added) -> dict[str, Any]:
    """Someone with no password cannot sign in to accept. Their password link takes up their invitations."""
    without_password = onboarding.without_password(listed, by=request.user)
    return {
        "links": [
            (user, accounts.link(request, password_links.path_from_staff(user, by=request.user)))
            for user in without_password
        ],
        "invitations": [
            (user, accounts.link(request, reverse("join", args=[token])))
            for user, token in added.invited.items()
            if user not in without_password
        ],
    }


@login_required
@never_cache
def client_password_link(request: ShopRequest) -> HttpResponse:
    if not onboarding.may_make_password_links(request.user):
        raise PermissionDenied
    form = _ClientForm(request.POST or None, initial={"email": request.GET.get("email")})
    link = None
    if form.is_valid():
        try:
            link = accounts.link(request, users.password_path_for_client(**form.cleaned_data, by=request.user))
        except RefusedError as refusal:
            form.add_error("email", str(refusal))
    return render(request, "office/password_link.html", {"form": form, "link": link})
