"""Keeping a worker's claim on a row while it works."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection

logger = logging.getLogger(__name__)


@contextmanager
def renewed(
    renew: Callable[[], object], *, of: str, every_seconds: float, longest_seconds: float = math.inf
) -> Iterator[None]:
    """Calls ``renew`` from a thread, so that a lease can be short though one step is long. ``of`` is for the log."""
    done = threading.Event()
    deadline = time.monotonic() + longest_seconds

    def keep_renewing() -> None:
        while not done.wait(every_seconds) and time.monotonic() < deadline:
            try:
                renew()
            except DatabaseError:
                logger.warning("The lease on %s could not be renewed.", of)
            finally:
                connection.close()

    threading.Thread(target=keep_renewing, daemon=True).start()
    try:
        yield
    finally:
        done.set()
