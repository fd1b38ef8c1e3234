"""Who may call a route, and how often. All of it is settled before the body is parsed."""

import time

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest
from ninja.security import HttpBearer

from bookkeeping.api import tokens
from bookkeeping.api.errors import ApiError
from bookkeeping.api.models import Token
from bookkeeping.receipts import wording
from bookkeeping.shops.access import Right
from extraction.imaging import MAX_FILE_BYTES

_MOST_BODY_BYTES = MAX_FILE_BYTES + 64 * 1024  # a file and its multipart wrapping
# Ninja's own throttles keep a request's state on an object that threads share.
_calls = LocMemCache("api-calls", {"OPTIONS": {"MAX_ENTRIES": 100_000}})


class ApiRequest(HttpRequest):
    auth: Token


class Bearer(HttpBearer):
    def __init__(self, right: Right | None = None, *, counts_as: str = "requests") -> None:
        super().__init__()
        self.right, self.counts_as = right, counts_as

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = tokens.authenticate(token.strip())
        if found is None:
            return None
        _count(found, self.counts_as)
        if not found.rights or (self.right and self.right not in found.rights):
            raise ApiError(403, "forbidden", "This token's role, or its member's, does not allow that.")
        if int(request.headers.get("Content-Length") or 0) > _MOST_BODY_BYTES:
            raise ApiError(413, "too_large", wording.failure("too_large"))
        return found


def _count(token: Token, kind: str) -> None:
    minute, second = divmod(int(time.time()), 60)
    key, limit = f"{kind}:{minute}:{token.token_hash}", settings.API_CALLS_PER_MINUTE[kind]
    _calls.add(key, 0, timeout=120)
    if _calls.incr(key) > limit:
        raise ApiError(429, "rate_limited", f"A token may make {limit:,} {kind} a minute.", retry_after=60 - second)
