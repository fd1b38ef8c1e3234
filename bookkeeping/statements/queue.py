"""Claim, lease and sweep for statements' jobs. As with receipts, the row is the truth and a message only a wake-up."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone, translation

from bookkeeping.celery import STATEMENT_QUEUE, app
from bookkeeping.common import clock, leases
from bookkeeping.shops.models import User
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import LARGE_FILE_BYTES, Job, Statement

logger = logging.getLogger(__name__)

WORK_TASK = "jangbu.work_on_statements"


def add(statement: Statement, kind: Job.Kind, *, user: User, answers: Answers | None = None) -> None:
    """The caller holds the shop's lock. The statement's earlier job ends: its worker finds its claim gone."""
    cancel(statement)
    Job.objects.create(
        statement_id=statement.pk,
        kind=kind,
        user=user,
        language=translation.get_language() or settings.LANGUAGE_CODE,
        answers=asdict(answers) if answers else {},
    )
    transaction.on_commit(_wake)


def cancel(statement: Statement) -> None:
    Job.objects.filter(statement=statement).delete()


def is_busy(shop_id: int) -> bool:
    return _writing().filter(statement__shop=shop_id).exists()


def claim(*, is_large: bool) -> Job | None:
    """The oldest job that is due, among those of large files or of the others."""
    large = Q(statement__size__gt=LARGE_FILE_BYTES)
    job = _due().filter(large if is_large else ~large).first()
    if job is None or not held(job).update(attempt=F("attempt") + 1, tries=F("tries") + 1, lease_until=_lease_end()):
        return None
    job.attempt += 1
    return held(job).select_related("statement__shop", "user").first()


def held(job: Job) -> QuerySet[Job]:
    """Empty once the claim has been lost, so that every write through it is guarded."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt)


@contextmanager
def lease_kept(job: Job) -> Iterator[None]:
    """Renewed from a thread, since reading a large file is one long step."""
    with leases.renewed(
        lambda: held(job).update(lease_until=_lease_end()),
        of=f"statement {job.statement_id}",
        every_seconds=settings.LEASE_SECONDS / 4,
    ):
        yield


def sweep() -> None:
    """Sends for the jobs of dead workers, and for those that nobody has picked up."""
    long_ago = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    if _due().exclude(sent_at__range=(long_ago, clock.horizon())).exists():
        _wake()


def _wake() -> None:
    try:
        app.send_task(WORK_TASK, queue=STATEMENT_QUEUE, ignore_result=True)
        _due().update(sent_at=timezone.now())
    except Exception:
        logger.exception("The worker for statements could not be woken; the sweeper will try again.")


def _writing() -> QuerySet[Job]:
    return Job.objects.exclude(kind=Job.Kind.READ)


def _due() -> QuerySet[Job]:
    """Those that nobody holds. One shop's imports and undos run one at a time, in the order that they were asked."""
    latest_lease = clock.horizon(timedelta(seconds=settings.LEASE_SECONDS))
    earlier = _writing().filter(statement__shop=OuterRef("statement__shop"), pk__lt=OuterRef("pk"))
    free = Job.objects.exclude(lease_until__range=(timezone.now(), latest_lease))
    return free.filter(Q(kind=Job.Kind.READ) | ~Exists(earlier)).order_by("pk")


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
