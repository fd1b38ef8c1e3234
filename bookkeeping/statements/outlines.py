"""What a preview says of a file. A small file's is made for each request; a large one's once, by the worker."""

import hashlib
from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from pydantic import BaseModel

from bookkeeping.common.lost_files import LostFileError
from bookkeeping.statements import batching, opening, parsing, repeats, wording, wrong_side
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import Source, Statement, StatementRow
from bookkeeping.statements.parsing import Parsed
from bookkeeping.statements.wording import BadStatementError
from extraction.statements import Problem
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.reading import Check

SHOWN_ROWS = 20
ANSWERABLE = ("locked", "needs_year")


class Outline(BaseModel):
    """Stored while a large file waits, so a new field needs a default."""

    obstacle: str = ""  # the code of the refusal, if the file cannot be read as it stands
    layout_name: str = ""
    source: str = ""  # empty: the layout is unknown
    channel: str = ""
    is_guessed: bool = False
    can_be_mapped: bool = True
    row_count: int = 0
    new_count: int = 0
    new_krw: int = 0
    new_deposits_krw: int = 0  # of a bank's list; they are in ``new_krw`` too
    mapped_otherwise_count: int = 0  # see ``repeats.Sorted``
    wrong_side_count: int = 0  # earlier rows that the import takes out: see ``wrong_side``
    days: tuple[date, date] | None = None
    days_with_other_sales: list[date] = []
    problems: list[Problem] = []
    checks: list[Check] = []
    shown: list[dict[str, Any]] = []  # the fields of the first new rows, or else of the first rows
    top_lines: list[list[str]] = []  # of the longest sheet, for choosing the columns
    fingerprint: str = ""  # of the rows' keys, in their order

    @property
    def known_count(self) -> int:
        return self.row_count - self.new_count

    @property
    def new_withdrawals_krw(self) -> int:
        return self.new_krw + self.new_deposits_krw

    @property
    def has_mismatch(self) -> bool:
        """Whether the rows differ from what the file states, or a whole table was not read."""
        has_unread_table = any(problem.code in wording.UNREAD_TABLES for problem in self.problems)
        return has_unread_table or not all(check.agrees for check in self.checks)

    @property
    def has_future_rows(self) -> bool:
        return any(problem.code == "future" for problem in self.problems)

    @property
    def shown_rows(self) -> list[StatementRow]:
        fields = StatementRow._meta.concrete_fields
        return [
            StatementRow(**{each.attname: each.to_python(row[each.attname]) for each in fields if each.attname in row})
            for row in self.shown
        ]

    def question(self, answers: Answers) -> str:
        """What stands in the way of an import, given the owner's answers. Empty if nothing does."""
        if self.obstacle:
            return wording.obstacle(self.obstacle)
        if not self.row_count:
            return str(wording.NO_ROWS)
        if self.has_mismatch and not answers.accepts_mismatch:
            return _("The rows that were read do not account for the whole file. Tick the box to import them anyway.")
        if self.days_with_other_sales and not answers.explains_other_sales:
            return str(wording.OTHER_SALES)
        return ""


class Read(NamedTuple):
    parsed: Parsed
    outline: Outline


def read(statement: Statement) -> Read:
    top_lines = []
    try:
        sheets = opening.sheets_in(statement)
        top_lines = max((sheet.rows for sheet in sheets), key=len)[: 2 * HEADER_WITHIN]
        parsed = parsing.read(statement, sheets)
    except BadStatementError as refusal:
        return Read(Parsed(), Outline(obstacle=refusal.code, top_lines=top_lines))
    except LostFileError:
        return Read(Parsed(), Outline(obstacle="lost"))
    del sheets  # they take more memory than the rows
    outline = Outline(checks=parsed.checks, top_lines=top_lines)
    _add_rows(outline, statement, parsed)
    outline.problems = parsed.problems
    outline.layout_name = parsed.layout_name
    outline.source = parsed.source
    outline.channel = parsed.channel
    outline.is_guessed = parsed.is_guessed
    outline.can_be_mapped = parsed.can_be_mapped
    return Read(parsed, outline)


def _add_rows(outline: Outline, statement: Statement, parsed: Parsed) -> None:
    fingerprint = hashlib.sha256()
    first_rows: list[StatementRow] = []
    first_new: list[StatementRow] = []
    for batch in batching.by_days(parsed.each_row()):
        rows = repeats.sort_out(statement, batch)
        outline.row_count += len(batch)
        outline.new_count += len(rows.new)
        outline.new_krw += sum(row.amount_krw for row in rows.new)
        outline.new_deposits_krw -= sum(min(row.amount_krw, 0) for row in rows.new if row.source == Source.BANK)
        outline.mapped_otherwise_count += rows.mapped_otherwise_count
        outline.wrong_side_count += len(wrong_side.earlier_rows(statement, batch))
        outline.days = (outline.days[0] if outline.days else batch[0].day, batch[-1].day)
        outline.days_with_other_sales += rows.days_with_other_sales(statement.shop)
        first_rows += batch[: SHOWN_ROWS - len(first_rows)]
        first_new += rows.new[: SHOWN_ROWS - len(first_new)]
        fingerprint.update("".join(row.key for row in batch).encode())
    fields = StatementRow._meta.concrete_fields
    outline.shown = [{each.attname: getattr(row, each.attname) for each in fields} for row in first_new or first_rows]
    outline.fingerprint = fingerprint.hexdigest()
