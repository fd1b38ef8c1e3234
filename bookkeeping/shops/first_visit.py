"""The set-up of a new installation, open only until its first account exists."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.middleware import as_address
from bookkeeping.shops import accounts, services
from bookkeeping.shops.models import Shop, User

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "via", "cf-", "true-client-ip")


def is_pending() -> bool:
    """Trying the demo first does not use up the first visit."""
    return not User.objects.exclude(email=accounts.DEMO_EMAIL, is_staff=False, memberships__shop__is_demo=True).exists()


def key() -> str:
    return salted_hmac("first visit", "key", algorithm="sha256").hexdigest()[:32]


def is_allowed(request: HttpRequest) -> bool:
    return constant_time_compare(request.GET.get("key", ""), key()) or _is_from_this_machine(request)


def _is_from_this_machine(request: HttpRequest) -> bool:
    """A loopback peer is not enough: so is a reverse proxy, and a hostile page whose name was rebound."""
    host, port = split_domain_port(request.get_host())
    proxied = (
        bool(settings.PUBLIC_URL)
        or any(name.lower().startswith(_PROXY_HEADERS) for name in request.headers)
        or request.META["SERVER_PROTOCOL"] == "HTTP/1.0"  # no browser speaks it; a bare nginx proxy_pass may
        or (port or "80") != request.get_port()
    )
    return not proxied and _is_loopback(host) and _is_loopback(request.META["REMOTE_ADDR"])


def _is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"


@transaction.atomic
def set_up(
    *,
    name: str,
    business_number: str,
    email: str,
    password: str,
    trade: str = "",
    taxpayer: str = "",
    has_employees: bool | None = None,
) -> tuple[Shop, User]:
    """Makes the account, the shop and its profile, or none of them."""
    if not is_pending():
        raise RefusedError(_("Set-up is already done. Please sign in."))
    if accounts.find_user(email):
        raise RefusedError(_("The demo uses this address. Choose another."))
    user = User.objects.create_superuser(email, password)
    shop = services.create_shop(
        name=name,
        business_number=business_number,
        owner=user,
        trade=trade,
        taxpayer=taxpayer,
        has_employees=has_employees,
    )
    return shop, user
