"""A sheet's header, and its lines sorted into rows, problems, and the titles and totals that are neither."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from extraction.statements import cells
from extraction.statements.layouts import REQUIRED, Columns, Layout, columns_of, label, layout_of
from extraction.statements.limits import HEADER_WITHIN, MAX_ROWS, refusal
from extraction.statements.rows import Cancelled, Fields, Problem, Row, UnreadableError, read_row
from extraction.statements.sheets import Sheet, load_sheets

_SUM = r"(합계|소계|총계|누계|총액|총(사용|이용)?금액|total)"
_TOTAL_LINE = re.compile(rf".*{_SUM}(금액)?([\W\d].*)?|\W*총:?[\d,]+건.*|계|sum")
_TOTAL_AS_SELLER = re.compile(rf"\W*(총|일|월|일별|월별)?{_SUM}\W*")
_A_DATE = re.compile(r"20\d\d[-./]?\d\d[-./]?\d\d")


@dataclass(frozen=True)
class Check:
    """A figure that the file states, beside the same figure from the rows as read."""

    kind: Literal["count", "total", "balance"]
    stated: int
    read: int
    number: int = 0  # of the row at which a running balance first fails

    @property
    def agrees(self) -> bool:
        return self.stated == self.read


@dataclass
class Table:
    sheet: str
    header: list[str]
    layout: Layout | None  # None: the columns were guessed from their labels, or mapped by a person
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    period: tuple[date, date] | None = None  # as its title states
    account: str = ""  # the last four digits of the account that its title names


def read_statement(data: bytes, *, password: str = "", year: int | None = None) -> list[Table]:
    """Every sheet that has a header; a summary sheet has none."""
    tables = [
        read_table(sheet, index, columns_of(sheet.rows[index]), layout_of(sheet.rows[index]))
        for sheet in load_sheets(data, password=password)
        if (index := labelled_header(sheet)) is not None
    ]
    if not tables:
        raise refusal("unknown_layout")
    return within_limit(tables)


def within_limit(tables: list[Table]) -> list[Table]:
    if sum(len(table.rows) + len(table.problems) for table in tables) > MAX_ROWS:
        raise refusal("too_many_rows")
    return tables


def labelled_header(sheet: Sheet) -> int | None:
    return next((index for index, line in enumerate(sheet.rows[:HEADER_WITHIN]) if _is_header(line)), None)


def likely_header(sheet: Sheet) -> int:
    """For a layout that nobody has described: the first line with the most words and no figures."""
    if (index := labelled_header(sheet)) is not None:
        return index
    words = [
        0 if any(re.fullmatch(r"[-\d,./: ]{4,}", cell) for cell in line) else sum(map(bool, line))
        for line in sheet.rows[:HEADER_WITHIN]
    ]
    return words.index(max(words))


def read_table(sheet: Sheet, header_index: int, columns: Columns, layout: Layout | None) -> Table:
    header, lines = sheet.rows[header_index], sheet.rows[header_index + 1 :]
    table = Table(sheet.name, header, layout)
    orders = cells.date_orders(_fields(line, columns)["date"] for line in lines)
    usual_width = max(len(header), *(width for width, _count in Counter(map(len, lines)).most_common(1)), 0)
    for number, line in enumerate(lines, header_index + 2):
        fields = _fields(line, columns)
        if not any(line) or _is_dated_total(line, fields):
            continue
        try:
            if sheet.is_delimited:
                _refuse_broken_line(line, len(header), usual_width, columns["amount"])
            table.rows.append(read_row(number, fields, orders))
        except UnreadableError as error:
            if [label(cell) for cell in line if cell] == [label(cell) for cell in header if cell]:
                continue
            if _is_header(line):  # a second section, such as purchases abroad
                header, columns = line, columns_of(line)
            elif not _is_furniture(line, fields):
                table.problems.append(Problem(number, error.code, error.value))
    table.rows = _with_cancelled_originals_positive(table.rows)
    return table


def _is_header(line: Sequence[str]) -> bool:
    return all(role in columns_of(line) for role in REQUIRED)


def _fields(line: Sequence[str], columns: Columns) -> Fields:
    return {role: line[index] if index < len(line) else "" for role, index in columns.items()}


def _refuse_broken_line(line: Sequence[str], header_width: int, usual_width: int, amount_index: int) -> None:
    if any(len(_A_DATE.findall(cell)) and cell.count(",") + cell.count(";") >= header_width - 1 > 1 for cell in line):
        raise UnreadableError("unclosed_quote")
    if len(line) <= header_width:
        return
    is_cut_amount = re.fullmatch(r"-?\d{1,3},\d{3}", ",".join(line[amount_index : amount_index + 2]))
    if is_cut_amount or len(line) > usual_width or any(line[header_width:]):
        raise UnreadableError("shifted")


def _is_dated_total(line: Sequence[str], fields: Fields) -> bool:
    """A day's subtotal has a date and an amount, like a row."""
    named = [fields["merchant"]] if fields.get("merchant") else line
    return bool(re.search(_SUM, label(fields["date"]))) or any(
        _TOTAL_AS_SELLER.fullmatch(label(cell)) for cell in named
    )


def _is_furniture(line: Sequence[str], fields: Fields) -> bool:
    """A total, a note or an invoice's further item: no date of its own, and no sum unless it says that it is one."""
    if re.match(r"\d{2,4} ?[-./년] ?\d{1,2} ?[-./월] ?\d|\d{5}", fields["date"]) and "계" not in fields["date"]:
        return False
    if any(_TOTAL_LINE.fullmatch(label(cell)) for cell in line):
        return True
    if sum(map(bool, line)) == 1 and not fields["amount"]:
        return True
    return not re.search(r"\d", fields["amount"]) and not fields.get("merchant")


def _with_cancelled_originals_positive(rows: Iterable[Row]) -> list[Row]:
    """Some files mark the purchase as well as its cancellation. The one that says so less plainly is the purchase."""
    rows = list(rows)
    plainest: dict[tuple[str | None, int], Cancelled] = {}
    for row in rows:
        key = (row.approval_number, row.amount_krw)
        plainest[key] = max(plainest.get(key, Cancelled.NO), row.cancelled)
    return [
        replace(row, amount_krw=-row.amount_krw, cancelled=Cancelled.NO)
        if row.approval_number and row.cancelled < plainest[row.approval_number, row.amount_krw]
        else row
        for row in rows
    ]
