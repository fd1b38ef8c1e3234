"""Who may open a shop's pages. An outsider gets 404; a member without the right gets 403."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any, Literal, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.models import Membership, Shop, User

Right = Literal["upload", "read_books", "edit_books", "edit_profile", "manage"]
View = Callable[..., HttpResponseBase]


class ShopRequest(HttpRequest):
    user: User
    shop: Shop
    rights: frozenset[str]


def shop_view(right: Right | None = None) -> Callable[[View], View]:
    """Resolves the URL's shop for a member, and shows a service's refusal on the page that the request came from."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapper(plain_request: HttpRequest, shop_id: int, **kwargs: Any) -> HttpResponseBase:
            if not plain_request.user.is_authenticated:
                if "HX-Request" in plain_request.headers:
                    return HttpResponseClientRedirect(reverse("account_login"))
                return redirect_to_login(plain_request.get_full_path())
            request = cast(ShopRequest, plain_request)
            member = get_object_or_404(Membership.objects.select_related("shop"), shop_id=shop_id, user=request.user)
            request.shop, request.rights = member.shop, member.rights
            if right:
                require(request, right)
            try:
                response = view(request, **kwargs)
            except RefusedError as refusal:
                messages.error(request, str(refusal))
                back = request.headers.get("Referer", "")
                if url_has_allowed_host_and_scheme(back, {request.get_host()}):
                    return redirect(back)
                return redirect("shop", shop_id)
            if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED and _is_opening_a_page(request):
                return redirect(_page_above(request.path))
            return response

        return wrapper

    return decorate


def _is_opening_a_page(request: HttpRequest) -> bool:
    return request.method == "GET" and "text/html" in request.headers.get("Accept", "")


def _page_above(path: str) -> str:
    """Where a browser goes that opens a form's address: from ``/shops/1/entries/5/void/`` to ``/shops/1/entries/5/``.

    It does so after signing in again with the form unsent, and on switching the language of an error page.
    """
    above = (f"{parent}/" for parent in PurePosixPath(path).parents)
    return next(page for page in above if is_valid_path(page))


def require(request: ShopRequest, right: Right) -> None:
    if right not in request.rights:
        raise PermissionDenied


def rights_in(shop: Shop, user: User) -> frozenset[str]:
    """As they are now, for work that goes on after its request."""
    member = Membership.objects.filter(shop=shop, user=user, user__is_active=True).first()
    return member.rights if member else frozenset()
