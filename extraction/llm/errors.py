"""Requests that got no reply."""

import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from enum import StrEnum

from extraction.errors import ExtractionError


class SettingsError(ExtractionError):
    """The model is not configured properly; the message says how to mend it."""


class Fault(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    BAD_KEY = "bad_key"
    REJECTED = "rejected"

    @property
    def may_pass(self) -> bool:
        return self not in (Fault.BAD_KEY, Fault.REJECTED)


class VendorError(ExtractionError):
    def __init__(self, fault: Fault, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(f"{fault}: {detail}" if detail else str(fault))
        self.fault, self.detail, self.retry_after = fault, detail, retry_after


def from_status(status: int, headers: Mapping[str, str], message: str) -> VendorError:
    # Gemini answers a wrong key with 400. Vendors quote the key in that message, so it is dropped.
    if status in (401, 403) or "API_KEY_INVALID" in message or "API key not valid" in message:
        return VendorError(Fault.BAD_KEY, f"HTTP {status}")
    passing = {408: Fault.TIMEOUT, 429: Fault.RATE_LIMITED}
    fault = Fault.SERVER_ERROR if status >= 500 else passing.get(status, Fault.REJECTED)
    return VendorError(fault, f"HTTP {status}: {message}", _seconds(headers.get("retry-after", "").strip()))


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(moment) - time.time()) if moment else None
