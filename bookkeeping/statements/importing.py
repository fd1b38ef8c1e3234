"""Taking in a file, previewing it, importing it and undoing that.

``start`` and ``start_undo`` leave all but small files to the worker. ``accept`` and ``undo`` do the same work at once,
in one transaction, which holds SQLite's write lock for as long as it takes.
"""

from dataclasses import dataclass
from datetime import date
from typing import IO

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger import periods
from bookkeeping.ledger.invariants import EARLIEST_DAY
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import batching, opening, outlines, parsing, queue, repeats, steps, wording
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import LARGE_FILE_BYTES, Job, Statement, StatementRow
from bookkeeping.statements.outlines import Outline
from bookkeeping.statements.parsing import Mapping, Parsed
from bookkeeping.statements.wording import BadStatementError
from extraction.statements import limits

_Status = Statement.Status


@dataclass(frozen=True)
class Preview:
    parsed: Parsed
    new: list[StatementRow]
    known_ids: list[int]
    days_with_other_sales: list[date]

    @property
    def new_krw(self) -> int:
        return sum(row.amount_krw for row in self.new)

    @property
    def days(self) -> tuple[date, date] | None:
        days = [row.day for row in self.parsed.rows]
        return (min(days), max(days)) if days else None


def receive(shop: Shop, name: str, file: IO[bytes], *, user: User, opens_large: bool = True) -> Statement:
    """The same bytes give the statement that already has them, unless it was undone. A locked file is kept.

    Without ``opens_large``, a large file is kept unopened, and it is the worker that finds out if it is damaged.
    """
    data = file.read(limits.MAX_FILE_BYTES + 1)
    if len(data) > limits.MAX_FILE_BYTES:
        raise wording.refusal(limits.refusal("too_large"))
    sha256 = lost_files.sha256_of(data)
    put_back(shop, data)
    same_file = shop.statements.filter(sha256=sha256).exclude(status__in=(_Status.UNDONE, _Status.PARTIAL))
    if known := same_file.first():
        return known
    try:
        if opens_large or len(data) <= LARGE_FILE_BYTES:
            opening.sheets_of(data)
    except BadStatementError as refusal:
        if refusal.code not in outlines.ANSWERABLE:
            raise
    statement = Statement(shop=shop, uploaded_by=user, name=clean_text(name)[-255:], sha256=sha256, size=len(data))
    statement.file.save(f"statements/{shop.pk}/{sha256}", ContentFile(data), save=False)
    with transaction.atomic():
        lock_shop(shop.pk)
        known = same_file.first()  # somebody else may have sent it meanwhile
        if known is None:
            statement.save()
    if known and known.file.name != statement.file.name:
        statement.file.delete(save=False)
    return known or statement


@transaction.atomic
def put_back(shop: Shop, data: bytes) -> bool:
    """Mends every statement that had these bytes and lost them, and tells whether there was one."""
    statements = lock_shop(shop.pk).statements.filter(sha256=lost_files.sha256_of(data))
    was_lost = bool(lost_files.put_back(statements.values_list("file", flat=True), data))
    statements.filter(outline__obstacle__in=("lost", "interrupted")).update(outline=None)
    return was_lost


def set_mapping(statement: Statement, mapping: Mapping) -> None:
    _answer(statement, mapping=mapping.model_dump(mode="json"))


def is_possible_year(year: int) -> bool:
    return EARLIEST_DAY.year <= year <= timezone.localdate().year


def set_year(statement: Statement, year: int) -> None:
    if not is_possible_year(year):
        raise RefusedError(_("The year %(year)s cannot be right. Check the date.") % {"year": year})
    _answer(statement, year=year)


@sensitive_variables("password")
def unlock(statement: Statement, password: str) -> None:
    """Keeps the file's cells, and not the password. Raises BadStatementError if the password is wrong."""
    if opening.has_copy(statement):
        return
    copy = opening.copy_of(statement, opening.sheets_for(statement.shop, statement.read_bytes(), password))
    with transaction.atomic():
        _answer(statement)
        copy.save()


@transaction.atomic
def _answer(statement: Statement, **answers: object) -> None:
    """The file now reads differently, so what was made of it before is dropped."""
    _locked(statement, _Status.PREVIEW)
    queue.cancel(statement)
    Statement.objects.filter(pk=statement.pk).update(outline=None, refusal="", **answers)
    statement.refresh_from_db(fields=["outline", "refusal", *answers])


def outline_of(statement: Statement) -> Outline | None:
    """None while the worker reads a large file, which this asks it to do."""
    if not statement.is_large:
        return outlines.read(statement).outline
    if statement.outline is not None:
        return Outline.model_validate(statement.outline)
    unread = Statement.objects.filter(pk=statement.pk, status=_Status.PREVIEW, outline__isnull=True, job=None)
    if unread.exists():
        with transaction.atomic():
            lock_shop(statement.shop_id)
            if unread.exists():
                queue.add(statement, Job.Kind.READ, user=statement.uploaded_by)
    return None


def preview(statement: Statement, parsed: Parsed | None = None) -> Preview:
    parsed = parsed or parsing.parse(statement)
    rows = repeats.sort_out(statement, parsed.rows)
    return Preview(parsed, rows.new, rows.known_ids, rows.days_with_other_sales(statement.shop))


def start(statement: Statement, answers: Answers, *, user: User) -> Statement:
    """A file of one batch is imported at once. Any other is queued, and waits again if the worker finds a question."""
    if not statement.is_large:
        parsed, outline = outlines.read(statement)
        _require_answers(outline, answers)
        if outline.row_count <= batching.BATCH_ROWS and not queue.is_busy(statement.shop_id):
            return _import_at_once(statement, parsed, list(parsed.each_row()), answers, user)
    elif statement.outline is not None:
        _require_answers(Outline.model_validate(statement.outline), answers)
    with transaction.atomic():
        statement = _locked(statement, _Status.PREVIEW)
        _set_status(statement, _Status.IMPORTING)
        queue.add(statement, Job.Kind.IMPORT, user=user, answers=answers)
    return statement


def _require_answers(outline: Outline, answers: Answers) -> None:
    if question := outline.question(answers):
        raise RefusedError(question)


def accept(
    statement: Statement,
    *,
    user: User,
    adds_to_other_sales: bool = False,
    replaces_other_sales: bool = False,
    parsed: Parsed | None = None,
) -> Statement:
    """The caller has seen the preview, so a total that does not match is no obstacle."""
    parsed = parsed or parsing.parse(statement)  # before the write lock
    if not parsed.rows:
        raise RefusedError(str(wording.NO_ROWS))
    return _import_at_once(statement, parsed, parsed.rows, Answers(adds_to_other_sales, replaces_other_sales), user)


@transaction.atomic
def _import_at_once(
    statement: Statement, parsed: Parsed, rows: list[StatementRow], answers: Answers, user: User
) -> Statement:
    statement = _locked(statement, _Status.PREVIEW)
    steps.add_rows(statement, rows, user=user, answers=answers)
    steps.finish_import(statement, parsed)
    statement.refresh_from_db()
    return statement


@transaction.atomic
def discard(statement: Statement) -> None:
    statement = _locked(statement, _Status.PREVIEW)
    storage = statement.file.storage
    name = str(statement.file.name)
    statement.delete()
    transaction.on_commit(lambda: storage.delete(name))


def start_undo(statement: Statement, *, user: User) -> None:
    if statement.row_count <= batching.BATCH_ROWS and not queue.is_busy(statement.shop_id):
        undo(statement, user=user)
        return
    closed = periods.closed_ranges(statement.shop_id)
    booked = statement.rows.filter(entry__isnull=False).order_by("-day").values_list("pk", flat=True)
    samples = [list(booked.filter(day__range=days)[: batching.BATCH_ROWS]) for days in closed]
    for row_ids in filter(None, samples):
        _rehearse_undo(statement, row_ids, user)
    with transaction.atomic():
        statement = _locked(statement, _Status.IMPORTED, _Status.PARTIAL)
        _set_status(statement, _Status.UNDOING)
        queue.add(statement, Job.Kind.UNDO, user=user)


@transaction.atomic
def _rehearse_undo(statement: Statement, row_ids: list[int], user: User) -> None:
    """A closed period holds the oldest rows, which go last. Its refusal should come before any row has gone."""
    steps.remove_rows(_locked(statement, _Status.IMPORTED, _Status.PARTIAL), row_ids, user=user)
    transaction.set_rollback(True)


@transaction.atomic
def undo(statement: Statement, *, user: User) -> None:
    """Removes the rows that no other import holds. An entry stays if a photo or another row still stands behind it."""
    statement = _locked(statement, _Status.IMPORTED, _Status.PARTIAL)
    steps.remove_rows(statement, [row.pk for row in steps.held_rows(statement)], user=user)
    steps.finish_undo(statement)


def _set_status(statement: Statement, status: Statement.Status) -> None:
    statement.status = status
    statement.refusal = ""
    statement.save(update_fields=["status", "refusal"])


def _locked(statement: Statement, *statuses: Statement.Status) -> Statement:
    current = lock_shop(statement.shop_id).statements.filter(pk=statement.pk, status__in=statuses).first()
    if current is None:
        raise RefusedError(_("This file has already been dealt with."))
    return current
