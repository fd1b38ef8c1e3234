"""What every long-running command does as it starts, and how it learns to stop."""

import logging
import signal
import time
from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from bookkeeping import celery, commands
from bookkeeping.llm.services import current_reader

logger = logging.getLogger(__name__)

_DATABASE_WAIT_SECONDS = 60


def prepare() -> None:
    current_reader()  # a mistake in the model's settings stops the start, not each receipt
    _wait_for_database()
    commands.migrate()
    celery.declare_queue()
    connection.close()


def _wait_for_database() -> None:
    """Its server may be starting at the same moment."""
    deadline = time.monotonic() + (0 if connection.vendor == "sqlite" else _DATABASE_WAIT_SECONDS)
    while True:
        try:
            return connection.ensure_connection()
        except OperationalError as error:
            if time.monotonic() >= deadline:
                raise ImproperlyConfigured(f"cannot open the database ({error}). Try `jangbu doctor`.") from error
            logger.warning("Waiting for the database: %s", str(error).partition("\n")[0])
            time.sleep(2)


class StopSignal:
    """Ctrl+C or SIGTERM, from the moment that this is made."""

    def __init__(self) -> None:
        self._received: list[int] = []  # not an Event: a handler must not take a lock that its own thread may hold
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, frame: self._received.append(received))

    def send(self) -> None:
        self._received.append(signal.SIGTERM)

    def wait(self, *duties: Callable[[], None]) -> None:
        """Meanwhile calls each duty five times a second."""
        while not self._received:
            for duty in duties:
                duty()
            time.sleep(0.2)
