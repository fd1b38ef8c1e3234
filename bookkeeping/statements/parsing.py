"""An uploaded file as unsaved rows, read by its layout or by the owner's mapping."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from django.utils import timezone

from bookkeeping.shops.models import Shop
from bookkeeping.statements import identity, opening, reading, row_values, wording
from bookkeeping.statements.coverage import Coverage
from bookkeeping.statements.mapping import Mapping, mappings, signature
from bookkeeping.statements.models import Source, Statement, StatementRow
from bookkeeping.statements.opening import sheets_of
from bookkeeping.statements.reading import Found
from extraction.errors import BadFileError
from extraction.statements import Problem, Row, Sheet
from extraction.statements.reading import Check
from extraction.statements.rows import UnreadableError

__all__ = ["Mapping", "Parsed", "mappings", "parse", "read", "sheets_of", "signature"]


class _Line(NamedTuple):
    row: Row
    found: Found


@dataclass
class Parsed:
    layout_name: str = ""
    source: str = ""  # empty: the layout is unknown
    channel: str = ""  # of its sales; a list of invoices can have purchases too
    rows: list[StatementRow] = field(default_factory=list)  # empty unless it was made by ``parse``
    problems: list[Problem] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    is_guessed: bool = False
    can_be_mapped: bool = True
    coverage: Coverage = field(default_factory=Coverage)
    _shop: Shop | None = None
    _lines: list[_Line] = field(default_factory=list)

    def each_row(self) -> Iterator[StatementRow]:
        """The oldest first, made one at a time, as 200,000 of them would take 400 MB.

        ``problems``, ``channel`` and ``coverage`` are complete once this has run to its end.
        """
        keys = identity.Keys()
        listed = set(self.problems)
        for row, found in self._lines:
            try:
                stored = self._stored(row, found)
            except UnreadableError as error:
                if (problem := Problem(row.number, error.code, error.value)) not in listed:
                    self.problems.append(problem)
                continue
            if not (stored.amount_krw or stored.fee_krw):
                continue
            if key := keys.of(stored, found.released_layout, found.table.member):
                stored.key = key
                stored.earlier_keys = found.earlier_keys(row, stored)
                self.channel = self.channel or stored.channel
                self.coverage.add(stored, found.table.period)
                yield stored
        self.problems.sort(key=attrgetter("number"))

    def _stored(self, row: Row, found: Found) -> StatementRow:
        assert self._shop
        is_purchase = found.mapping.source not in (Source.SALES, Source.INVOICE, Source.BANK)
        if is_purchase and row.business_number == self._shop.business_number:
            raise UnreadableError("own_sale", row.merchant)
        stored = row_values.stored(row, found.table, found.mapping, self._shop)
        stored.shop_id = self._shop.pk
        return stored


def parse(statement: Statement) -> Parsed:
    parsed = read(statement, opening.sheets_in(statement))
    parsed.rows = list(parsed.each_row())
    return parsed


def read(statement: Statement, sheets: list[Sheet]) -> Parsed:
    """Raises BadStatementError."""
    try:
        every = reading.find(statement, sheets)
    except BadFileError as error:
        raise wording.refusal(error) from None
    parsed = Parsed(_shop=statement.shop)
    today = timezone.localdate()
    has_rows = False
    for found in every:
        table = found.table
        parsed.problems += table.problems
        parsed.checks += table.checks
        if not parsed.source or (table.rows and not has_rows):  # the file is named after its first table with rows
            parsed.layout_name = table.layout.name if table.layout else ""
            parsed.source = found.mapping.source
            parsed.is_guessed = found.is_guessed
            parsed.can_be_mapped = found.can_be_mapped
        has_rows = has_rows or bool(table.rows)
        for row in table.rows:
            if row.date > today:
                parsed.problems.append(Problem(row.number, "future", row.date.isoformat()))
            else:
                parsed._lines.append(_Line(row, found))
    parsed._lines.sort(key=lambda line: line.row.date)
    return parsed
