"""The worker's side of a job: reading a large file, importing it, or taking it back, a batch at a time.

Each job is a generator that yields after every batch. A batch is committed together with the job's count, and only
while the job is still this worker's, so a job that was killed goes on from its last batch.
"""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import islice

from django.db import connection, transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _

from bookkeeping.common import outages
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.statements import batching, outlines, queue, steps, wording
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import Job, Statement
from bookkeeping.statements.outlines import Outline

logger = logging.getLogger(__name__)

MAX_TRIES = 5

Batches = Generator[bool, None, None]


class _LostClaimError(Exception):
    """The job was cancelled, or another worker has taken it over."""


def do_all_due(stopping: Callable[[], bool] = lambda: False) -> None:
    """One large file and one small one take turns, so that a long import keeps no short one waiting."""
    in_hand: dict[bool, tuple[Job, Batches]] = {}
    try:
        while not stopping():
            for is_large in (False, True):
                if is_large not in in_hand and (claimed := queue.claim(is_large=is_large)):
                    in_hand[is_large] = (claimed, _run(claimed))
            if not in_hand:
                return
            for is_large, (job, batches) in list(in_hand.items()):
                with translation.override(job.language):
                    if not next(batches, False):
                        del in_hand[is_large]
                batching.let_others_write()
    finally:
        for job, batches in in_hand.values():
            batches.close()
            queue.held(job).update(lease_until=None, sent_at=None, tries=0)


def _run(job: Job) -> Batches:
    """After an unexpected error the job is left as a killed worker leaves it, and is due again when its lease ends."""
    try:
        with queue.lease_kept(job):
            yield from _run_or_refuse(job)
    except _LostClaimError:
        return
    except Exception as error:
        logger.exception("The job on statement %s failed, and will be tried again.", job.statement_id)
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        if outages.is_outage(error):  # a full disk is not the file's fault
            queue.held(job).update(tries=0)


def _run_or_refuse(job: Job) -> Batches:
    try:
        if job.tries > MAX_TRIES:
            raise RefusedError(wording.obstacle("interrupted"))
        if job.kind == Job.Kind.READ:
            _store_outline(job, outlines.read(job.statement).outline)
        elif job.kind == Job.Kind.IMPORT:
            yield from _import(job)
        else:
            yield from _take_back(job)
    except RefusedError as refusal:
        _refuse(job, str(refusal))


def _import(job: Job) -> Batches:
    statement = job.statement
    answers = Answers(**job.answers)
    parsed, outline = outlines.read(statement)
    if job.done_count and outline.fingerprint != job.fingerprint:
        raise RefusedError(
            _("The file now reads differently than when its import began. Check it and import it again.")
        )
    if not job.done_count and outline.question(answers):
        _store_outline(job, outline)
        return
    with _turn(job):
        queue.held(job).update(fingerprint=outline.fingerprint, total_count=outline.row_count)
    yield True
    for batch in batching.by_days(islice(parsed.each_row(), job.done_count, None)):
        with _turn(job):
            steps.add_rows(statement, batch, user=job.user, answers=answers)
            _count(job, len(batch))
        yield True
    with _turn(job):
        steps.finish_import(statement, parsed)


def _take_back(job: Job) -> Batches:
    statement = job.statement
    rows = steps.held_rows(statement)
    queue.held(job).update(total_count=F("done_count") + len(rows))
    for batch in batching.by_days(rows):
        with _turn(job):
            steps.remove_rows(statement, [row.pk for row in batch], user=job.user)
            _count(job, len(batch))
        yield True
    with _turn(job):
        if job.kind == Job.Kind.ROLL_BACK:
            steps.finish_roll_back(statement)
        else:
            steps.finish_undo(statement)


def _refuse(job: Job, refusal: str) -> None:
    """A refused import is taken back. If taking back is refused too, the file stays as it is and says so."""
    statement = job.statement
    stored = Statement.objects.filter(pk=statement.pk)
    if job.kind == Job.Kind.READ:
        _store_outline(job, Outline(obstacle="interrupted"))
        return
    with _turn(job):
        if job.kind == Job.Kind.IMPORT:
            stored.update(status=Statement.Status.UNDOING, refusal=refusal)
            queue.add(statement, Job.Kind.ROLL_BACK, user=job.user)
        elif job.kind == Job.Kind.UNDO and _is_whole(statement):
            stored.update(status=Statement.Status.IMPORTED, refusal=refusal)
            queue.cancel(statement)
        else:
            steps.stop_half_way(statement, refusal)


def _is_whole(statement: Statement) -> bool:
    """Whether its import ended, which gave it a source, and no row has been taken back since."""
    return bool(statement.source) and statement.rows.count() == statement.row_count


def _store_outline(job: Job, outline: Outline) -> None:
    """The file waits for the owner."""
    stored = outline.model_dump(mode="json") if job.statement.is_large else None
    with _turn(job):
        Statement.objects.filter(pk=job.statement_id).update(status=Statement.Status.PREVIEW, outline=stored)
        queue.cancel(job.statement)


def _count(job: Job, row_count: int) -> None:
    queue.held(job).update(done_count=F("done_count") + row_count, tries=0)


@contextmanager
def _turn(job: Job) -> Iterator[None]:
    with transaction.atomic():
        lock_shop(job.statement.shop_id)
        if not queue.held(job).select_for_update().exists():
            raise _LostClaimError
        yield
