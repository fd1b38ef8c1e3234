"""Tables as xlsx or CSV, a row at a time. Text is always written as text, never as a formula."""

import codecs
import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import IO, Any

import xlsxwriter

_CHUNK_BYTES, _CHUNK_ROWS = 256 * 1024, 500
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Link:
    """A file beside the workbook. Its path is made by the app and holds no one's text."""

    path: str


class Code(int):
    """A number that is not money, such as a year or a form's line."""


Cell = str | int | date | Link | None
Row = Sequence[Cell]


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[Row]
    rows: Iterable[Row]
    widths: Sequence[int] = ()
    above: Sequence[Row] = ()
    merged: Sequence[tuple[int, int]] = field(default=())  # first and last column, in the header's first row


def xlsx(sheets: Iterable[Sheet]) -> Iterator[bytes]:
    """The workbook is built on disk, so memory stays flat however long it is."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        _write_workbook(file, sheets, folder)
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def excel_csv(header: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    """Without the byte order mark, Korean Excel reads UTF-8 as CP949."""
    yield codecs.BOM_UTF8
    remaining, chunk = iter(rows), [header]
    while chunk:
        text = io.StringIO()
        csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in chunk)
        yield text.getvalue().encode()
        chunk = list(islice(remaining, _CHUNK_ROWS))


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, Link):
        return cell.path
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _write_workbook(file: IO[bytes], sheets: Iterable[Sheet], folder: str) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
        heading = book.add_format({"bold": True, "align": "center", "bg_color": "#E5F3EC", "border": 1})
        styles = {
            int: book.add_format({"num_format": "#,##0;[Red]-#,##0"}),
            date: book.add_format({"num_format": "yyyy-mm-dd", "align": "left"}),
            Link: book.get_default_url_format(),
        }
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            for column, width in enumerate(sheet.widths):
                page.set_column(column, column, width)
            top, first = len(sheet.above), len(sheet.above) + len(sheet.header)
            for number, row in enumerate(sheet.above):
                _write_row(page, number, row, styles)
            for left, right in sheet.merged:
                page.merge_range(top, left, top, right, "", heading)
            for number, row in enumerate(sheet.header, top):
                for column, label in enumerate(row):
                    page.write_string(number, column, label or "", heading)
            if sheet.header:
                page.freeze_panes(first, 0)
                page.repeat_rows(top, first - 1)
            page.set_landscape()
            page.fit_to_pages(1, 0)
            for number, row in enumerate(sheet.rows, first):
                _write_row(page, number, row, styles)


def _write_row(page: Any, number: int, row: Row, styles: dict[type, Any]) -> None:
    for column, cell in enumerate(row):
        if cell is None or cell == "":
            continue
        if isinstance(cell, str):
            page.write_string(number, column, cell)
        elif isinstance(cell, int):
            page.write_number(number, column, cell, styles.get(type(cell)))
        elif isinstance(cell, date):
            page.write_datetime(number, column, cell, styles[date])
        else:  # a formula, because a sheet holds only 65,530 plain links
            page.write_formula(number, column, f'=HYPERLINK("{cell.path}")', styles[Link], cell.path)
