"""Starts the daily backup when it is due, and records how it went.

One is due on each day that the app runs, as soon as it does, since a shop's computer is off at night. One that fails
or is cut short is tried again after a quarter of an hour.
"""

import errno
import logging
import threading
from datetime import timedelta

from django.db import connections
from django.db.models import QuerySet
from django.utils import timezone

from bookkeeping.backups import daily
from bookkeeping.backups.models import BackupPlan, Failure

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=15)
_THREAD_NAME = "daily backup"
_FAILURES: dict[int | None, Failure] = {
    errno.ENOENT: Failure.ABSENT,
    errno.ENODEV: Failure.ABSENT,
    errno.ENOSPC: Failure.FULL,
    errno.EDQUOT: Failure.FULL,
    errno.EACCES: Failure.REFUSED,
    errno.EPERM: Failure.REFUSED,
    errno.EROFS: Failure.REFUSED,
}


def start_if_due() -> None:
    """In a thread, so that the sweeper goes on. A backup may be cut short at any point."""
    if any(thread.name == _THREAD_NAME for thread in threading.enumerate()):
        return
    if plan := claim():
        threading.Thread(target=_run_in_thread, args=[plan], name=_THREAD_NAME, daemon=True).start()


def claim() -> BackupPlan | None:
    """The plan, if a backup is due and no other sweeper has just begun it."""
    plan = BackupPlan.current()
    if not _is_due(plan):
        return None
    unclaimed = _same_plan(plan).filter(started_at=plan.started_at)
    return plan if unclaimed.update(started_at=timezone.now(), is_running=True, is_wanted_now=False) else None


def run(plan: BackupPlan) -> None:
    began = timezone.now()
    try:
        lost = daily.back_up_to(plan.folder, locked_key=bytes(plan.locked_key))
    except Exception as error:
        failure = _failure_of(error)
        logger.warning("The daily backup failed: %s", error, exc_info=failure == Failure.OTHER)
        _same_plan(plan).update(is_running=False, failure=failure)
        return
    for stored in lost:
        logger.warning("The daily backup found no sound copy of %s.", stored)
    outcome = plan.outcome_of_success(began, [stored.name for stored in lost])
    _same_plan(plan).update(is_running=False, failure="", succeeded_at=began, **outcome)


def _is_due(plan: BackupPlan) -> bool:
    if not plan.path:
        return False
    if plan.is_wanted_now:
        return True
    is_unfinished = plan.is_running or bool(plan.failure)
    if is_unfinished and plan.started_at:
        return abs(timezone.now() - plan.started_at) >= RETRY_AFTER
    return plan.succeeded_at is None or timezone.localdate(plan.succeeded_at) != timezone.localdate()


def _run_in_thread(plan: BackupPlan) -> None:
    try:
        run(plan)
    finally:
        connections.close_all()


def _same_plan(plan: BackupPlan) -> QuerySet[BackupPlan]:
    """Empty once the owner has chosen another folder, of which this run says nothing."""
    return BackupPlan.objects.filter(path=plan.path)


def _failure_of(error: Exception) -> Failure:
    if not isinstance(error, OSError):
        return Failure.OTHER
    return _FAILURES.get(error.errno, Failure.OTHER)
