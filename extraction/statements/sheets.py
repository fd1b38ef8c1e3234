"""A file's bytes as grids of text. The format is known by content, since ".xls" is often something else."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import charset_normalizer
import lxml.etree
import lxml.html

from extraction.statements import workbooks
from extraction.statements.limits import HEADER_WITHIN, MAX_FILE_BYTES, MAX_ROWS, refusal

_MOST_LINES = MAX_ROWS + 2 * HEADER_WITHIN
_MOST_COLUMNS = 200
_CELLS_FOR_ANY = 100_000
_QUOTED_FOR_EXCEL = re.compile(r"""="(.*)"|'([-\d][-\d.,/: ]*)""")
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f"))


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]  # the first is row 1, as a spreadsheet shows it
    is_delimited: bool = False


def load_sheets(data: bytes, *, password: str = "") -> list[Sheet]:
    if len(data) > MAX_FILE_BYTES:
        raise refusal("too_large")
    sheets = list(_workbook(data) if workbooks.is_workbook(data) else _text(data))
    if not (filled := [sheet for sheet in sheets if any(map(any, sheet.rows))]):
        raise refusal("empty")
    return filled


def _workbook(data: bytes) -> Iterator[Sheet]:
    return (Sheet(name, _grid(rows)) for name, rows in workbooks.cells_of(data, _MOST_LINES))


def _text(data: bytes) -> Iterator[Sheet]:
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "cp949", "utf_16"], threshold=1.0).best()
    if decoded is None or data.startswith(b"%PDF"):
        raise refusal("unsupported")
    text = str(decoded)
    if text.lstrip().startswith("<"):
        yield Sheet("", _grid(_html_rows(text)))
        return
    if max(text.count("\n"), text.count("\r")) > 2 * _MOST_LINES:
        raise refusal("too_many_rows")
    try:
        delimiter = max(",\t;|", key=lambda each: _regularity(text[:20_000], each))
        yield Sheet("", _grid(_delimited_rows(text, delimiter)), is_delimited=True)
    except csv.Error:
        raise refusal("damaged") from None


def _delimited_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> int:
    """csv.Sniffer is misled by titles and by "12,000", so the delimiter is the one that makes the largest table."""
    widths = Counter(map(len, _delimited_rows(text, delimiter)))
    return max(((width - 1) * count for width, count in widths.items()), default=0)


def _html_rows(text: str) -> Iterator[list[str]]:
    """Every table as one sheet, as Excel opens it: a header and its rows are often separate tables."""
    try:
        page = lxml.html.document_fromstring(text.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    except lxml.etree.LxmlError:
        raise refusal("damaged") from None
    if page.find(".//tr") is None:
        raise refusal("unsupported")
    for line_break in page.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    spanned: dict[int, tuple[int, str]] = {}  # column: the last row that a cell above covers, and its text
    room = _CELLS_FOR_ANY + len(text)  # spans make many cells of few characters
    for number, line in enumerate(each for each in page.iter("tr") if each.find(".//tr") is None):
        cells = {column: above for column, (last, above) in spanned.items() if last >= number}
        column = 0
        for cell in line.iterchildren("td", "th"):
            while column in cells:
                column += 1
            content = cell.text_content()
            for offset in range(min(_span(cell, "colspan"), _MOST_COLUMNS - column)):
                cells[column] = "" if offset else content
                spanned[column] = (number + _span(cell, "rowspan") - 1, cells[column])
                column += 1
        if (room := room - len(spanned) - sum(map(len, cells.values())) // 100) < 0:
            raise refusal("too_large_inside")
        yield [cells.get(each, "") for each in range(max(cells, default=-1) + 1)]


def _span(cell: Any, name: str) -> int:
    span = cell.get(name, "").strip()
    return max(int(span), 1) if span.isdecimal() and len(span) < 7 else 1


def _grid(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    grid = [[_cell_text(cell) for cell in islice(row, _MOST_COLUMNS)] for row in islice(rows, 2 * _MOST_LINES + 1)]
    if len(grid) > 2 * _MOST_LINES or sum(map(any, grid)) > _MOST_LINES:
        raise refusal("too_many_rows")
    return grid


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = " ".join(str(cell).translate(_INVISIBLE).split())
    if quoted := _QUOTED_FOR_EXCEL.fullmatch(text):
        text = quoted[1] or quoted[2] or ""
    return unicodedata.normalize("NFC", text)
