"""Claim, lease and sweep. The row is the truth; a message may be lost, late or doubled."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, OuterRef, Q, Subquery
from django.utils import timezone

from bookkeeping.celery import app
from bookkeeping.common import clock, leases, outages
from bookkeeping.receipts.models import IN_PROGRESS, Receipt, ReceiptQuerySet, Status
from bookkeeping.shops.models import Shop
from extraction.model_reader.asking import LONGEST_WAIT_SECONDS

logger = logging.getLogger(__name__)

READ_TASK = "jangbu.read_receipt"
MAX_TRIES = 5
LONGEST_READING_SECONDS = 15 * 60
_LONGEST_RETRY = timedelta(seconds=2**MAX_TRIES)
_LONGEST_MODEL_WAIT = timedelta(seconds=LONGEST_WAIT_SECONDS)
_WAKES_A_SWEEP = 8  # a woken worker reads on until nothing is due, so a long queue needs no more


@dataclass(frozen=True)
class Claim:
    receipt_id: int
    attempt: int
    tries: int

    def row(self) -> ReceiptQuerySet:
        """Empty once the claim has been lost, so that every write through it is guarded."""
        return Receipt.objects.filter(pk=self.receipt_id, attempt=self.attempt, status=Status.READING)


def wake_on_commit(receipt_id: int) -> None:
    transaction.on_commit(lambda: _wake(receipt_id))


def _wake(receipt_id: int) -> bool:
    try:
        app.send_task(READ_TASK, args=[receipt_id], ignore_result=True)
        Receipt.objects.filter(pk=receipt_id, status=Status.QUEUED).update(sent_at=timezone.now())
    except Exception:
        logger.exception("Receipt %s could not be sent to a worker; the sweeper will send it.", receipt_id)
        return False
    return True


def next_due() -> int | None:
    """Shops take turns, so that one's batch does not keep another's single photo waiting."""
    due = Receipt.objects.filter(status=Status.QUEUED, due_at__lte=timezone.now())
    due = due.exclude(pieces__status__in=IN_PROGRESS)  # a joined receipt is read from what its pieces show
    leases = Receipt.objects.filter(shop=OuterRef("pk"), lease_until__lte=_lease_horizon()).order_by("-lease_until")
    shops = Shop.objects.filter(pk__in=due.values("shop")).alias(served=Subquery(leases.values("lease_until")[:1]))
    longest_unserved = shops.order_by(F("served").asc(nulls_first=True), "pk").values("pk")[:1]
    return due.filter(shop=Subquery(longest_unserved)).order_by("pk").values_list("pk", flat=True).first()


@transaction.atomic
def claim(receipt_id: int) -> Claim | None:
    row = Receipt.objects.filter(pk=receipt_id)
    taken = row.filter(status=Status.QUEUED, due_at__lte=timezone.now()).update(
        status=Status.READING, attempt=F("attempt") + 1, tries=F("tries") + 1, lease_until=_lease_end(), step=""
    )
    return Claim(receipt_id, *row.values_list("attempt", "tries").get()) if taken else None


@contextmanager
def lease_kept(held: Claim) -> Iterator[None]:
    """Renewed from a thread, so the lease can be short (a quick resume) though one step may be long."""
    with leases.renewed(
        lambda: held.row().update(lease_until=_lease_end()),
        of=f"receipt {held.receipt_id}",
        every_seconds=settings.LEASE_SECONDS / 4,
        longest_seconds=LONGEST_READING_SECONDS,
    ):
        yield


def fail(rows: ReceiptQuerySet, code: str, detail: str = "") -> None:
    rows.update(status=Status.FAILED, outcome=Status.FAILED, failure=code, failure_detail=detail)


def try_later(held: Claim, detail: str, code: str = "error") -> None:
    if held.tries >= MAX_TRIES:
        fail(held.row(), code, detail)
    else:
        due_at = timezone.now() + timedelta(seconds=2**held.tries)
        held.row().update(status=Status.QUEUED, due_at=due_at, sent_at=None)


def wait_out_outage(held: Claim) -> None:
    """A full disk or an absent server costs the receipt no try, so this waits until that can be written down."""
    while True:
        connection.close_if_unusable_or_obsolete()
        try:
            due_at = timezone.now() + timedelta(seconds=outages.RETRY_SECONDS)
            held.row().update(status=Status.QUEUED, due_at=due_at, sent_at=None, tries=F("tries") - 1)
            return
        except Exception as error:
            if not outages.is_outage(error):
                raise
            time.sleep(1)


def wait_for_model(held: Claim, seconds: float) -> None:
    """The receipt is not at fault, so this costs it no try."""
    due_at = timezone.now() + timedelta(seconds=seconds)
    counts = {"tries": F("tries") - 1, "model_waits": F("model_waits") + 1}
    held.row().update(status=Status.QUEUED, due_at=due_at, sent_at=None, **counts)


def sweep() -> None:
    """Takes back the receipts of dead workers, and sends for those that nobody has picked up."""
    _forget_future_times()
    now = timezone.now()
    expired = Receipt.objects.filter(status=Status.READING, lease_until__lt=now)
    fail(expired.filter(tries__gte=MAX_TRIES), "interrupted")
    expired.update(status=Status.QUEUED, sent_at=None, was_interrupted=True)
    unsent = Q(sent_at=None) | Q(sent_at__lt=now - timedelta(seconds=settings.LEASE_SECONDS))
    due = Receipt.objects.filter(unsent, status=Status.QUEUED, due_at__lte=now).order_by("pk")
    for receipt_id in list(due.values_list("pk", flat=True)[:_WAKES_A_SWEEP]):
        if not _wake(receipt_id):
            return


def _forget_future_times() -> None:
    """After the clock is put back. A lease is shortened, not ended, since its worker may still be reading."""
    due_too_late = Q(due_at__gt=clock.horizon(_LONGEST_RETRY), model_waits=0)
    due_too_late |= Q(due_at__gt=clock.horizon(_LONGEST_MODEL_WAIT))
    queued = Receipt.objects.filter(status=Status.QUEUED)
    queued.filter(due_too_late).update(due_at=timezone.now(), sent_at=None)
    queued.filter(sent_at__gt=clock.horizon()).update(sent_at=None)
    Receipt.objects.filter(status=Status.READING, lease_until__gt=_lease_horizon()).update(lease_until=_lease_end())


def _lease_horizon() -> datetime:
    return clock.horizon(timedelta(seconds=settings.LEASE_SECONDS))


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
