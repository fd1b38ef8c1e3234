from http import HTTPStatus

import qrcode
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from qrcode.image.svg import SvgPathFillImage

from bookkeeping.common.errors import RefusedError
from bookkeeping.phone import addresses, codes, network
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.models import Membership


@never_cache
@shop_view()
def phone_settings(request: ShopRequest) -> HttpResponse:
    """Any POST but turning off shows a new code."""
    wish = request.POST.get("network")
    if wish in ("on", "off"):
        network.switch(on=wish == "on", by=request.user)
    if wish == "off":
        messages.success(request, _("Phone access is off. Jangbu opens only on this computer."))
        return redirect("phone_settings", request.shop.pk)

    is_off = network.has_switch() and not network.is_on()
    urls = [] if is_off else _urls_for_a_phone(request)
    context: dict[str, object] = {
        "is_off": is_off,
        "has_switch": network.has_switch(),
        "may_switch": network.may_switch(request.user),
        "is_public": bool(settings.PUBLIC_URL),
        "urls": urls,
    }
    if request.method == "POST" and urls:
        stored, code = codes.make(_member(request))
        # A browser never sends what follows "#", so the code reaches no log, proxy or link preview.
        path = f"{reverse('phone_sign_in')}#{code}"
        context["pictures"] = [{"url": url, "svg": _qr_code(url + path)} for url in urls]
        context["code_id"] = stored.pk
        context["minutes"] = codes.VALID_MINUTES
    return render(request, "phone/settings.html", context)


@never_cache
@shop_view()
def code_state(request: ShopRequest) -> HttpResponse:
    """What takes the QR code's place once it is of no more use."""
    try:
        code_id = int(request.GET.get("id", "0"))
    except ValueError:
        raise Http404 from None
    state = codes.state_of(code_id, _member(request))
    if state == "waiting":
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "phone/code_ended.html", {"is_used": state == "used"})


@never_cache
@sensitive_post_parameters("code")
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "phone/sign_in.html")
    try:
        member = codes.redeem(request.POST.get("code", ""))
    except RefusedError as refusal:
        return render(request, "phone/sign_in.html", {"refusal": refusal}, status=HTTPStatus.FORBIDDEN)
    auth.logout(request)  # allauth takes no second step from a browser that is signed in
    # Not auth.login, which would skip two-step sign-in.
    response: HttpResponse = perform_login(request, member.user, redirect_url=reverse("shop", args=[member.shop_id]))
    return response


def _member(request: ShopRequest) -> Membership:
    return request.shop.memberships.get(user=request.user)


def _urls_for_a_phone(request: HttpRequest) -> list[str]:
    """In a container the server knows only its inner address, so the one that this browser used comes first."""
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    urls = network.urls()
    if addresses.is_loopback(split_domain_port(request.get_host())[0]):
        return urls
    in_use = f"{request.scheme}://{request.get_host()}"
    return [in_use, *(url for url in urls if url != in_use)]


def _qr_code(text: str) -> str:
    return str(qrcode.make(text, image_factory=SvgPathFillImage).to_string(encoding="unicode"))
