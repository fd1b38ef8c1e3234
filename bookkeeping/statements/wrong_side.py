"""Invoices that the books have on the wrong side: a sale as a purchase, or a purchase as a sale.

Release 0.1 took the invoices that a shop with no business number had issued for its purchases. And once the 매출 list
was mapped as sales, it took the 매입 list for sales too. When such an invoice is imported again, its earlier row has to
go, or else 550,000 that a customer paid would be both a sale and an expense.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cache

from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.ledger.identity import approval_key
from bookkeeping.shops.models import Shop
from bookkeeping.statements import opening
from bookkeeping.statements.models import Source, Statement, StatementRow


def earlier_rows(statement: Statement, rows: Sequence[StatementRow]) -> list[StatementRow]:
    """The stored rows that have these rows' invoices on the other side. Those of a closed period stay."""
    shop = statement.shop
    closed = periods.closed_ranges(shop)
    numbered = [row for row in rows if row.source == Source.INVOICE and row.approval_number]
    invoices = [row for row in numbered if not periods.is_among(row.day, closed)]
    if not invoices:
        return []
    alike = _by_day_and_amount(shop, invoices)
    cells_of = cache(_cells_of)

    def has_number(stored: StatementRow, number: str) -> bool:
        if stored.approval_number:
            return approval_key(stored.approval_number) == number
        # The mapping left the numbers out, so only its file can tell.
        return any(number in cells_of(file) for file in stored.statements.exclude(pk=statement.pk))

    found = []
    for invoice in invoices:
        candidates = alike[invoice.day, invoice.amount_krw]
        opposite = (each for each in candidates if bool(each.channel) != bool(invoice.channel))
        if earlier := next((each for each in opposite if has_number(each, invoice.facts.approval)), None):
            candidates.remove(earlier)
            found.append(earlier)
    return found


def _by_day_and_amount(shop: Shop, invoices: list[StatementRow]) -> dict[tuple[date, int], list[StatementRow]]:
    """The stored invoices and sales of those days and amounts."""
    days = [row.day for row in invoices]
    rows = shop.statement_rows.filter(source__in=(Source.INVOICE, Source.SALES), day__range=(min(days), max(days)))
    grouped = defaultdict[tuple[date, int], list[StatementRow]](list)
    for amounts in batches({row.amount_krw for row in invoices}):
        for row in rows.filter(amount_krw__in=amounts).order_by("pk"):
            grouped[row.day, row.amount_krw].append(row)
    return grouped


def _cells_of(statement: Statement) -> set[str]:
    """Each written as an approval number is compared. Empty if the file can no longer be opened."""
    with suppress(RefusedError):
        return {approval_key(cell) for sheet in opening.sheets_in(statement) for line in sheet.rows for cell in line}
    return set()
