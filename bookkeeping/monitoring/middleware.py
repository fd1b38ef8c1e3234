import logging
import time

from django.http import HttpRequest, HttpResponse

from bookkeeping.common.logs import route_of
from bookkeeping.common.middleware import Handler
from bookkeeping.monitoring.metrics import REQUEST_SECONDS

logger = logging.getLogger(__name__)


def observed(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds, route, status = time.perf_counter() - began, route_of(request), response.status_code
        REQUEST_SECONDS.labels(route, f"{status // 100}xx").observe(seconds)
        shop = request.resolver_match and request.resolver_match.kwargs.get("shop_id")
        facts = {"method": request.method, "route": route, "status": status, "shop": shop, "seconds": round(seconds, 3)}
        logger.info("%s answered %s.", route, status, extra=facts)
        return response

    return middleware
