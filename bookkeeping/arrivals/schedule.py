"""Each channel is checked in a thread of its own, so a dead server or drive holds up neither the sweeper nor a stop.

A check may be cut short at any point.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connections

from bookkeeping.arrivals.folder import Watcher
from bookkeeping.arrivals.mail.polling import Mailbox

logger = logging.getLogger(__name__)

_REST_AFTER_ERROR_SECONDS = 60.0


class Chore:
    def __init__(self, name: str, check: Callable[[], float]) -> None:
        """``check`` returns the seconds to rest after it."""
        self._name = name
        self._check = check
        self._due = time.monotonic()
        self.thread: threading.Thread | None = None

    def start_if_due(self) -> None:
        if (self.thread and self.thread.is_alive()) or time.monotonic() < self._due:
            return
        self.thread = threading.Thread(target=self._run, name=self._name, daemon=True)
        self.thread.start()

    def _run(self) -> None:
        rest = _REST_AFTER_ERROR_SECONDS
        try:
            rest = self._check()
        except Exception:
            logger.exception("The check of the %s failed and will be tried again.", self._name)
        finally:
            self._due = time.monotonic() + rest
            connections.close_all()


def chores() -> list[Chore]:
    """Those that the operator has set up."""
    found = []
    if settings.IMAP_HOST:
        found.append(Chore("mailbox", Mailbox().check))
    if settings.WATCH_DIR:
        found.append(Chore("watched folder", Watcher().check))
    return found
