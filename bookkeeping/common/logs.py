"""Keeps receipt text and secrets out of the logs. Imported by the settings, so it needs no app."""

import logging
import traceback
from typing import Any

_OURS = ("bookkeeping.", "extraction.")


class Discreet(logging.Filter):
    """An exception's message may quote a receipt or a password, and a path may hold a link's token."""

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        fields.pop("data", None)  # Celery's, with the exception's text
        if request := fields.pop("request", None):
            record.msg, record.args = "%s answered %s.", (route_of(request), fields.get("status_code", 500))
        elif record.exc_info and not record.name.startswith(_OURS):
            record.args = ()
        if error := record.exc_info and record.exc_info[1]:
            record.exc_info, record.exc_text = None, _without_messages(error)
        return True


def route_of(request: Any) -> str:
    """The pattern, not the path."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "(no route)"


def _without_messages(error: BaseException, depth: int = 3) -> str:
    cause = error.__cause__ or error.__context__
    codes = [getattr(error, name, None) for name in ("errno", "sqlstate", "sqlite_errorname")]
    last = " ".join([f"{type(error).__module__}.{type(error).__name__}", *map(str, filter(None, codes))])
    own = "".join(traceback.format_tb(error.__traceback__)) + last
    return f"{_without_messages(cause, depth - 1)}\nwhich led to\n{own}" if cause and depth else own
