"""Claim, lease and sweep for turns, as for receipts, on a queue of their own."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from bookkeeping.assistant.models import Status, Turn
from bookkeeping.celery import ASSISTANT_QUEUE, app
from bookkeeping.common import clock, leases

logger = logging.getLogger(__name__)

ANSWER_TASK = "jangbu.answer_turn"
_LEASE = timedelta(seconds=30)
_RENEWAL = _LEASE / 4
_RESEND = timedelta(seconds=10)


def wake_on_commit(turn_id: int) -> None:
    transaction.on_commit(lambda: _wake(turn_id))


def _wake(turn_id: int) -> bool:
    try:
        app.send_task(ANSWER_TASK, args=[turn_id], queue=ASSISTANT_QUEUE, ignore_result=True)
        Turn.objects.filter(pk=turn_id, status=Status.QUEUED).update(sent_at=timezone.now())
    except Exception:
        logger.exception("Turn %s could not be sent to a worker; the sweeper will send it.", turn_id)
        return False
    return True


@transaction.atomic
def claim(turn_id: int) -> Turn | None:
    row = Turn.objects.filter(pk=turn_id)
    taken = row.filter(status=Status.QUEUED).update(
        status=Status.RUNNING, attempt=F("attempt") + 1, lease_until=timezone.now() + _LEASE, draft=""
    )
    return row.select_related("shop", "user").get() if taken else None


@contextmanager
def lease_kept(turn: Turn) -> Iterator[None]:
    """Renewed from a thread, so that a killed worker's turn resumes soon, however long a slow model is given."""
    with leases.renewed(
        lambda: held(turn).update(lease_until=timezone.now() + _LEASE),
        of=f"turn {turn.pk}",
        every_seconds=_RENEWAL.total_seconds(),
    ):
        yield


def held(turn: Turn) -> QuerySet[Turn]:
    """Empty once the claim has been lost, so that every write through it is guarded."""
    return Turn.objects.filter(pk=turn.pk, attempt=turn.attempt, status=Status.RUNNING)


def sweep() -> None:
    _forget_future_times()
    now = timezone.now()
    expired = Turn.objects.filter(status=Status.RUNNING, lease_until__lt=now)
    expired.update(status=Status.QUEUED, sent_at=None, interruptions=F("interruptions") + 1)
    unsent = Turn.objects.filter(Q(sent_at=None) | Q(sent_at__lt=now - _RESEND), status=Status.QUEUED)
    for turn_id in list(unsent.order_by("pk").values_list("pk", flat=True)):
        if not _wake(turn_id):
            return


def _forget_future_times() -> None:
    """After the clock is put back. A lease is shortened, not ended, since its worker may still be answering."""
    Turn.objects.filter(status=Status.QUEUED, sent_at__gt=clock.horizon()).update(sent_at=None)
    held_too_long = Turn.objects.filter(status=Status.RUNNING, lease_until__gt=clock.horizon(_LEASE))
    held_too_long.update(lease_until=timezone.now() + _LEASE)
