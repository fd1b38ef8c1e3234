"""Taking in a file, previewing it, importing it and undoing that."""

from dataclasses import astuple, dataclass
from datetime import date
from typing import IO

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import posting
from bookkeeping.reconciliation import rematching, withdrawing
from bookkeeping.sales.selectors import days_with_other_sales
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements import parsing, sales
from bookkeeping.statements.models import Statement, StatementRow
from bookkeeping.statements.parsing import Mapping, Parsed
from extraction.statements.limits import MAX_FILE_BYTES

_Holding = StatementRow.statements.through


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


def receive(shop: Shop, name: str, file: IO[bytes], *, user: User) -> Statement:
    """The same bytes give the statement that already has them, unless it was undone."""
    data = file.read(MAX_FILE_BYTES + 1)
    sha256 = lost_files.sha256_of(data)
    put_back(shop, data)
    if known := shop.statements.filter(sha256=sha256).exclude(status=Statement.Status.UNDONE).first():
        return known
    parsing.sheets_of(data)
    statement = Statement(shop=shop, uploaded_by=user, name=clean_text(name)[-255:], sha256=sha256)
    statement.file.save(f"statements/{shop.pk}/{sha256}", ContentFile(data))
    return statement


@transaction.atomic
def put_back(shop: Shop, data: bytes) -> bool:
    """Mends every statement that had these bytes and lost them, and tells whether there was one."""
    statements = lock_shop(shop.pk).statements.filter(sha256=lost_files.sha256_of(data))
    return bool(lost_files.put_back(statements.values_list("file", flat=True), data))


@transaction.atomic
def set_mapping(statement: Statement, mapping: Mapping) -> None:
    _locked(statement, Statement.Status.PREVIEW)
    statement.mapping = mapping.model_dump(mode="json")
    statement.save(update_fields=["mapping"])


def preview(statement: Statement, parsed: Parsed | None = None) -> Preview:
    parsed = parsed or parsing.parse(statement)
    shop = statement.shop
    days = [row.day for row in parsed.rows] or [date.min]
    stored = dict(shop.statement_rows.filter(day__range=(min(days), max(days))).values_list("key", "pk"))
    new = [row for row in parsed.rows if row.key not in stored]
    known = [row for row in parsed.rows if row.key in stored]
    overlap = days_with_other_sales(shop, new, known) if parsed.channel else []
    return Preview(parsed, new, [stored[row.key] for row in known], overlap)


def accept(
    statement: Statement, *, user: User, adds_to_other_sales: bool = False, parsed: Parsed | None = None
) -> Statement:
    parsed = parsed or parsing.parse(statement)  # before the write lock
    if not parsed.rows:
        raise RefusedError(_("This file has no rows that can be imported."))
    with transaction.atomic():
        statement = _locked(statement, Statement.Status.PREVIEW)
        shop = statement.shop
        seen = preview(statement, parsed)
        if seen.days_with_other_sales and not adds_to_other_sales:
            raise RefusedError(_("The ledger already has other sales of this channel on these days."))
        if parsed.channel:
            sales.post_days(shop, [row for row in seen.new if row.channel], user=user)
        StatementRow.objects.bulk_create(seen.new)
        held = [*seen.known_ids, *(row.pk for row in seen.new)]
        _Holding.objects.bulk_create(_Holding(statement_id=statement.pk, statementrow_id=pk) for pk in held)
        _mark_imported(statement, seen)
        rematching.after_import(shop, [row for row in seen.new if not row.channel])
        posting.take_won_from_rows(shop)
    return statement


def _mark_imported(statement: Statement, seen: Preview) -> None:
    statement.status = Statement.Status.IMPORTED
    statement.source = seen.parsed.source
    statement.row_count = len(seen.parsed.rows)
    statement.new_count = len(seen.new)
    statement.problems = [astuple(problem) for problem in seen.parsed.problems]
    statement.save()
    if mapping := statement.mapping:
        statement.shop.saved_mappings.update_or_create(signature=mapping["signature"], defaults={"mapping": mapping})


@transaction.atomic
def discard(statement: Statement) -> None:
    statement = _locked(statement, Statement.Status.PREVIEW)
    storage = statement.file.storage
    name = str(statement.file.name)
    statement.delete()
    transaction.on_commit(lambda: storage.delete(name))


@transaction.atomic
def undo(statement: Statement, *, user: User) -> None:
    """Removes the rows that no other import holds. An entry stays if a photo or another row still stands behind it."""
    statement = _locked(statement, Statement.Status.IMPORTED)
    shop = statement.shop
    reason = _("Import undone")
    elsewhere = _Holding.objects.filter(statementrow=OuterRef("pk")).exclude(statement=statement)
    leaving = list(shop.statement_rows.filter(~Exists(elsewhere), statements=statement))
    statement.rows.clear()
    sales.delete_rows(shop, [row for row in leaving if row.channel], user=user, reason=reason)
    withdrawing.delete_rows(shop, [row for row in leaving if not row.channel], user=user, reason=reason)
    statement.status = Statement.Status.UNDONE
    statement.save()


def _locked(statement: Statement, status: Statement.Status) -> Statement:
    current = lock_shop(statement.shop_id).statements.filter(pk=statement.pk, status=status).first()
    if current is None:
        raise RefusedError(_("This file has already been dealt with."))
    return current
