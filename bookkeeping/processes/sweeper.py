"""``jangbu sweeper``: takes back what dead workers held, and makes up for lost messages. Two do no harm."""

import logging
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from django.db import connections

from bookkeeping import celery
from bookkeeping.arrivals import schedule as arrival_schedule
from bookkeeping.assistant import queue as assistant_queue
from bookkeeping.backups import schedule as backup_schedule
from bookkeeping.form_keys import services as form_keys
from bookkeeping.processes import lifetime
from bookkeeping.receipts import queue as receipt_queue
from bookkeeping.statements import queue as statement_queue

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    lifetime.prepare()
    stop = lifetime.StopSignal()
    print("Jangbu's sweeper is running.")
    stop.wait(*duties())
    return 0


def duties() -> list[Callable[[], None]]:
    return [
        _every(3, receipt_queue.sweep),
        _every(3, statement_queue.sweep),
        _every(3, assistant_queue.sweep),
        _every(5, backup_schedule.start_if_due),
        *(_every(1, chore.start_if_due) for chore in arrival_schedule.chores()),
        _every(3600, celery.prune_broker),
        _every(3600, form_keys.sweep),
    ]


def _every(seconds: float, chore: Callable[[], object]) -> Callable[[], None]:
    due = time.monotonic()

    def duty() -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        try:
            chore()
        except Exception:
            logger.exception("%s.%s failed and will be tried again.", chore.__module__, chore.__name__)
            connections.close_all()
        due = time.monotonic() + seconds

    return duty
