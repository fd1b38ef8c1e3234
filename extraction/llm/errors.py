"""Requests that got no reply."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from enum import StrEnum

from extraction.errors import ExtractionError

_PAYMENT_REQUIRED = 402
# An empty account is told from a busy one only by the body: most of these come with 429, some with 400.
_OUT_OF_QUOTA_MARKS = (
    # OpenAI
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_hard_limit_reached",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
    # Anthropic
    "billing_error",
    "credit balance is too low",
    "spend_limit_reached",
    "specified API usage limits",
    # Gemini. A daily quota comes with a wait of some seconds too, but lasts until midnight.
    "PerDay",
    "credits are depleted",
    "spending cap",
)
# An error inside a reply that began with 200 has a name in place of a status.
_STATUS_OF_NAME = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "context_length_exceeded": 400,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "timeout_error": 408,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}
# Gemini's RetryInfo, "retryDelay": "36s", or OpenAI's sentence, "Please try again in 1m12.5s".
_WAIT_IN_BODY = re.compile(r"""(?:retryDelay["']: ?["']|try again in )((?:[0-9]{1,9}(?:\.[0-9]+)?(?:ms|h|m|s))+)""")
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


class SettingsError(ExtractionError):
    """The model is not configured properly; the message says how to mend it."""


class Fault(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    OUT_OF_QUOTA = "out_of_quota"  # no credit, a spending limit, or the day's quota
    SERVER_ERROR = "server_error"
    BAD_KEY = "bad_key"
    REJECTED = "rejected"

    @property
    def may_pass(self) -> bool:
        return self not in (Fault.BAD_KEY, Fault.OUT_OF_QUOTA, Fault.REJECTED)


class VendorError(ExtractionError):
    def __init__(
        self, fault: Fault, detail: str = "", retry_after: float | None = None, status: int | None = None
    ) -> None:
        super().__init__(f"{fault}: {detail}" if detail else str(fault))
        self.fault, self.detail, self.retry_after, self.status = fault, detail, retry_after, status

    @property
    def is_bad_request(self) -> bool:
        """The vendor objects to something in the request, so a plainer one may be taken."""
        return self.fault is Fault.REJECTED and self.status in (400, 422)


def from_status(status: int, headers: Mapping[str, str], message: str) -> VendorError:
    """``message`` is the whole body as text."""
    # Gemini answers a wrong key with 400. Vendors quote the key in that message, so it is dropped.
    if status in (401, 403) or "API_KEY_INVALID" in message or "API key not valid" in message:
        return VendorError(Fault.BAD_KEY, f"HTTP {status}", status=status)
    detail = f"HTTP {status}: {message}"
    if status == _PAYMENT_REQUIRED or any(mark in message for mark in _OUT_OF_QUOTA_MARKS):
        return VendorError(Fault.OUT_OF_QUOTA, detail, status=status)
    passing = {408: Fault.TIMEOUT, 429: Fault.RATE_LIMITED}
    fault = Fault.SERVER_ERROR if status >= 500 else passing.get(status, Fault.REJECTED)
    wait = _wait_in_header(headers.get("retry-after", "").strip()) or _wait_in_body(message)
    return VendorError(fault, detail, wait, status)


def from_body(body: object) -> VendorError:
    """An error that came after HTTP 200, as in a stream. One that is not known counts as the server's trouble."""
    error = body.get("error", body) if isinstance(body, dict) else None
    labels = [str(error.get(key)) for key in ("code", "type")] if isinstance(error, dict) else []
    for label in labels:
        if re.fullmatch("[45][0-9][0-9]", label):
            return from_status(int(label), {}, str(body))
        if label in _STATUS_OF_NAME:
            return from_status(_STATUS_OF_NAME[label], {}, str(body))
    return from_status(500, {}, str(body))


def _wait_in_header(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(moment) - time.time()) if moment else None


def _wait_in_body(message: str) -> float | None:
    found = _WAIT_IN_BODY.search(message)
    if found is None:
        return None
    return sum(float(number) * _SECONDS_IN[unit] for number, unit in re.findall("([0-9.]+)([a-z]+)", found[1]))
