"""Tells a back end that is absent or full, which is nobody's fault and will pass, from a fault in the data."""

import errno
import sqlite3
import sys

from botocore import exceptions as s3
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults

_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_SQLITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN)
# Connection, read-only standby, deadlock, resources, shutdown and system error.
_SQLSTATES = ("08", "25006", "40", "53", "57", "58")
RETRY_SECONDS = 10


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, s3.ClientError):
        return bool(error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500)
    if isinstance(error, OSError) and error.errno in _DISK:
        return True
    if isinstance(error, InterfaceError | s3.ConnectionError | s3.HTTPClientError):
        return True
    cause = error.__cause__ if error else None
    if isinstance(cause, sqlite3.Error):
        return getattr(cause, "sqlite_errorcode", 0) & 0xFF in _SQLITE
    state: str | None = getattr(cause, "sqlstate", None)
    return state.startswith(_SQLSTATES) if state else isinstance(error, OperationalError)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's handler500. It needs neither the database nor the disk."""
    if not is_outage(sys.exception()):
        return defaults.server_error(request)
    message = _(
        "The server's disk is full or its storage cannot be reached, so this may not have been saved. "
        "Try again in a moment."
    )
    headers = {"Retry-After": str(RETRY_SECONDS)}
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(message, "text/plain; charset=utf-8", status=503, headers=headers)
    return JsonResponse({"code": "unavailable", "message": message, "details": []}, status=503, headers=headers)
