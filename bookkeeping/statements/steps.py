"""The writes that an import and an undo are made of. The caller holds the shop's lock.

A small file takes them all in one transaction, and the worker takes them a batch at a time.
"""

from collections.abc import Sequence
from dataclasses import astuple
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Channel
from bookkeeping.receipts import posting
from bookkeeping.reconciliation import rematching, withdrawing
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import opening, queue, repeats, sales, wording, wrong_side
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import Statement, StatementRow
from bookkeeping.statements.parsing import Parsed

_Holding = StatementRow.statements.through


class Held(NamedTuple):
    """A row that a statement holds."""

    pk: int
    day: date
    channel: str


def add_rows(statement: Statement, rows: Sequence[StatementRow], *, user: User, answers: Answers) -> None:
    """Whether a row is new is decided here, under the lock, as another import may have brought it since the preview."""
    shop = statement.shop
    if misread := wrong_side.earlier_rows(statement, rows):
        _delete(shop, misread, user=user, reason=_("The invoice was on the wrong side of the books"))
    sorted_rows = repeats.sort_out(statement, rows)
    new = sorted_rows.new
    if not answers.explains_other_sales and sorted_rows.days_with_other_sales(shop):
        raise RefusedError(str(wording.OTHER_SALES))
    _insert(shop, new)
    row_ids = {*sorted_rows.known_ids, *(row.pk for row in new)}
    bulk.insert([_Holding(statement_id=statement.pk, statementrow_id=pk) for pk in sorted(row_ids)])
    _stored(statement).update(row_count=F("row_count") + len(rows), new_count=F("new_count") + len(new))
    if any(row.channel for row in rows):
        new_sales = [row for row in new if row.channel]
        known_sales = [row for row in sorted_rows.known if row.channel]
        sales.book_rows(shop, new_sales, known_sales, user=user, replaces=answers.replaces_other_sales)
        rematching.after_sales(shop, _days_of_invoices(rows))
    rematching.after_import(shop, [row for row in new if not row.channel])


def _days_of_invoices(rows: Sequence[StatementRow]) -> set[date]:
    return {row.day for row in rows if row.channel == Channel.TAX_INVOICE}


def _insert(shop: Shop, rows: Sequence[StatementRow]) -> None:
    bulk.insert(rows)
    for batch in batches(rows):
        ids = dict(shop.statement_rows.filter(key__in=[row.key for row in batch]).values_list("key", "pk"))
        for row in batch:
            row.pk = ids[row.key]
            row._state.adding = False


def finish_import(statement: Statement, parsed: Parsed) -> None:
    _end(
        statement,
        Statement.Status.IMPORTED,
        source=parsed.source,
        problems=[astuple(problem) for problem in parsed.problems],
        checks=[(check.kind, check.stated, check.read, check.number) for check in parsed.checks],
        lists=parsed.coverage.as_json(),
        refusal="",
    )
    opening.forget_copy(statement)
    if mapping := statement.mapping:
        statement.shop.saved_mappings.update_or_create(signature=mapping["signature"], defaults={"mapping": mapping})
    posting.take_won_from_rows(statement.shop)  # only now, since a later row may have been the better one


def held_rows(statement: Statement) -> list[Held]:
    """The newest first, so that a cancellation goes before its purchase."""
    return [Held(*row) for row in statement.rows.order_by("-day", "-pk").values_list("pk", "day", "channel")]


def remove_rows(statement: Statement, row_ids: Sequence[int], *, user: User) -> None:
    """Removes those that no other import holds. An entry stays if a photo or another row still stands behind it."""
    shop = statement.shop
    is_held = Exists(_Holding.objects.filter(statementrow=OuterRef("pk")))
    leaving: list[StatementRow] = []
    for batch in batches(sorted(row_ids)):
        _Holding.objects.filter(statement=statement, statementrow__in=batch).delete()
        leaving += shop.statement_rows.filter(~is_held, pk__in=batch).order_by("pk")
    _delete(shop, leaving, user=user, reason=_("Import undone"))


def _delete(shop: Shop, leaving: Sequence[StatementRow], *, user: User, reason: str) -> None:
    sales.delete_rows(shop, [row for row in leaving if row.channel], user=user, reason=reason)
    rematching.after_sales(shop, _days_of_invoices(leaving))
    withdrawing.delete_rows(shop, [row for row in leaving if not row.channel], user=user, reason=reason)


def finish_undo(statement: Statement) -> None:
    _end(statement, Statement.Status.UNDONE, refusal="")
    opening.forget_copy(statement)


def finish_roll_back(statement: Statement) -> None:
    """The file waits again, with the refusal that stopped it."""
    _end(statement, Statement.Status.PREVIEW, row_count=0, new_count=0)


def stop_half_way(statement: Statement, refusal: str) -> None:
    _end(statement, Statement.Status.PARTIAL, refusal=refusal)


def _end(statement: Statement, status: Statement.Status, **fields: object) -> None:
    queue.cancel(statement)
    _stored(statement).update(status=status, **fields)
    # The previews of the shop's other files counted the rows that the books had before.
    statement.shop.statements.filter(outline__isnull=False).update(outline=None)


def _stored(statement: Statement) -> QuerySet[Statement]:
    return Statement.objects.filter(pk=statement.pk)
