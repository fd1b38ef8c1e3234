"""The API as a whole: its routes, its documentation page, and what every answer has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, re_path
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

from bookkeeping.api import errors
from bookkeeping.api.routes import entries, exports, income_tax, receipts, statements, summary


class _JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        """Some clients send a form without fields where there is nothing to send."""
        if request.content_type == "multipart/form-data" and not (request.POST or request.FILES):
            return {}
        return super().parse_body(request)


api = NinjaAPI(
    title="Jangbu API",
    version="1",
    description="A token acts in one shop. Make one in the shop's settings, or with `jangbu add-token`.",
    urls_namespace="api",
    parser=_JsonParser(),
    docs=Swagger(settings={"validatorUrl": None}),
)
for _module in (receipts, entries, statements, summary, income_tax, exports):
    api.add_router("", _module.router)
for _error in (Exception, Http404, HttpError, ValidationError):  # in place of each of Ninja's own handlers
    api.add_exception_handler(_error, errors.respond)


def _uniform(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """In English, never cached, and with the one error shape where Ninja answers in plain text."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        with translation.override("en"):
            response = view(request, **kwargs)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = errors.ApiError(405, "method_not_allowed", f"This address takes {allowed}.").response()
            response["Allow"] = allowed
        add_never_cache_headers(response)
        return response

    return wrapper


@csrf_exempt
def _nothing_here(request: HttpRequest) -> HttpResponse:
    return errors.respond(request, Http404())


def urls() -> tuple[list[URLPattern], str, str]:
    patterns, app_name, namespace = api.urls
    routes = [
        URLPattern(each.pattern, _uniform(each.callback), each.default_args, each.name)
        for each in patterns
        if isinstance(each, URLPattern) and each.name != "api-root"
    ]
    # Ninja finds the API's prefix by this name.
    return [*routes, re_path("", _nothing_here, name="api-root")], app_name, namespace
