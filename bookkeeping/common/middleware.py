from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port, validate_host
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponse]


def as_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def known_hosts(get_response: Handler) -> Handler:
    """Any IP address is let in, since a laptop's changes and only a name can be rebound by a hostile DNS server."""

    def middleware(request: HttpRequest) -> HttpResponse:
        host = split_domain_port(request.get_host())[0]
        if as_address(host) is None and not validate_host(host, settings.HOST_NAMES):
            message = "Unknown host name. Set JANGBU_PUBLIC_URL or JANGBU_ALLOWED_HOSTS."
            return HttpResponseBadRequest(message, content_type="text/plain")
        return get_response(request)

    return middleware


def https_unless_told(get_response: Handler) -> Handler:
    """Only a proxy speaks HTTPS, and one that does not name the scheme would be redirected for ever."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT:
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def chosen_language(get_response: Handler) -> Handler:
    """Korean until the visitor picks another language: the browser's own is often just its installer's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
        with translation.override(chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE):
            return get_response(request)

    return middleware
