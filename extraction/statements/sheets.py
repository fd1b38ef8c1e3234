"""A file's bytes as grids of text. The format is known by content, since ".xls" is often something else."""

import re
import time
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from extraction.errors import BadFileError
from extraction.statements import workbooks
from extraction.statements.limits import (
    HEADER_WITHIN,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROWS,
    MAX_SECONDS,
    refusal,
)
from extraction.statements.opening import (
    archives,
    card_messages,
    delimited,
    html_tables,
    invoice_xml,
    mails,
    pdf_lines,
    pdf_tables,
    secure_mail,
)
from extraction.statements.opening.text import decode, is_legible

_MOST_LINES = MAX_ROWS + 2 * HEADER_WITHIN
_QUOTED_FOR_EXCEL = re.compile(r"""="(.*)"|'([-\d][-\d.,/: ]*)""")
_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f"))
# One member of a zip that is refused for these stops the whole zip. For any other reason it is named as unread.
_STOP_AN_ARCHIVE = ("locked", "wrong_password", "too_many_rows", "too_large_inside")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]  # the first is row 1, as a spreadsheet shows it
    is_delimited: bool = False
    member: str = ""  # the file in a zip that it came from
    unread: str = ""  # a refusal's code, if this stands for a zip's member or a PDF's page that could not be opened


def load_sheets(data: bytes, *, password: str = "") -> list[Sheet]:
    if len(data) > MAX_FILE_BYTES:
        raise refusal("too_large")
    if workbooks.is_archive(data):
        return _archive(archives.members_of(data, password), password)
    return _file(data, password)


def _archive(members: list[archives.Member], password: str) -> list[Sheet]:
    """Its members together are held to the limits of one file."""
    sheets: list[Sheet] = []
    lines = cells = 0
    deadline = time.monotonic() + MAX_SECONDS
    for member in members:
        for sheet in _member(member, password):
            lines += sum(map(any, sheet.rows))
            cells += sum(map(len, sheet.rows))
            name = sheet.name if len(members) == 1 else " / ".join(filter(None, [member.name, sheet.name]))
            sheets.append(replace(sheet, name=name, member=member.name))
        if lines > _MOST_LINES:
            raise refusal("too_many_rows")
        if cells > MAX_CELLS or time.monotonic() > deadline:
            raise refusal("too_large_inside")
    if not lines:
        raise refusal(sheets[0].unread if sheets else "empty")
    return sheets


def _member(member: archives.Member, password: str) -> list[Sheet]:
    try:
        if isinstance(member.content, str):
            raise refusal(member.content)
        if workbooks.is_archive(member.content):
            raise refusal("unsupported")
        return _file(member.content, password)
    except BadFileError as error:
        if error.code in _STOP_AN_ARCHIVE:
            raise
        return [Sheet("", [], unread=error.code)]


def _file(data: bytes, password: str) -> list[Sheet]:
    sheets = [sheet for sheet in _sheets(data, password) if sheet.unread or any(map(any, sheet.rows))]
    if not sheets:
        raise refusal("empty")
    return sheets


def _sheets(data: bytes, password: str) -> Iterator[Sheet]:
    if workbooks.is_workbook(data):
        for name, rows in workbooks.cells_of(data, _MOST_LINES, password=password):
            yield Sheet(name, _grid(rows))
    elif attached := mails.invoices_in(data):
        yield from (sheet for invoice in attached for sheet in _sheets(invoice, password))
    elif pdf_lines.is_pdf(data):
        yield from _pdf(pdf_lines.text_of(data, password))
    elif secure_mail.is_secure_mail(data):
        yield from _invoices(secure_mail.attachments_of(data, password))
    else:
        yield _text(decode(data))


def _pdf(text: pdf_lines.Text) -> Iterator[Sheet]:
    yield Sheet("", _grid(pdf_tables.rows_of(text.lines)))
    for number in text.pictured_pages:
        yield Sheet(f"p. {number}", [], unread="pdf_no_text")


def _invoices(attachments: list[bytes]) -> list[Sheet]:
    """Any other attachment is a copy to print, or a paper that the supplier sent along."""
    invoices = list(filter(invoice_xml.is_invoice, map(decode, attachments)))
    if not invoices:
        raise refusal("unsupported")
    return [Sheet("", _grid(invoice_xml.rows_of(invoice))) for invoice in invoices]


def _text(text: str) -> Sheet:
    if not is_legible(text):
        raise refusal("unsupported")
    if invoice_xml.is_invoice(text):
        return Sheet("", _grid(invoice_xml.rows_of(text)))
    if text.lstrip().startswith("<"):
        return Sheet("", _grid(html_tables.rows_of(text)))
    if card_messages.are_messages(text):
        return Sheet(card_messages.SHEET_NAME, _grid(card_messages.rows_of(text)))
    if max(text.count("\n"), text.count("\r")) > 2 * _MOST_LINES:
        raise refusal("too_many_rows")
    return Sheet("", _grid(delimited.rows_of(text)), is_delimited=True)


def _grid(rows: Iterable[Iterable[object]]) -> list[list[str]]:
    grid = [[_cell_text(cell) for cell in islice(row, MAX_COLUMNS)] for row in islice(rows, 2 * _MOST_LINES + 1)]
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
