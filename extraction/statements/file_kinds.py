"""Whether a file is a list or a receipt, for one that was given to the wrong upload.

Each question is answered yes only where that is plain, and never both. A file in doubt stays where its owner put it.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from extraction.errors import BadFileError
from extraction.imaging import electronic, pdf, raster
from extraction.statements import workbooks
from extraction.statements.limits import HEADER_WITHIN, MAX_FILE_BYTES
from extraction.statements.opening import card_messages, invoice_xml, mails, pdf_lines, secure_mail
from extraction.statements.opening.pdf_cells import phrases_of
from extraction.statements.opening.pdf_headers import PrintedTable, tables_of
from extraction.statements.opening.text import decode
from extraction.statements.sheets import load_sheets

_LIST_ENDINGS = (".xls", ".xlsx", ".csv", ".tsv", ".xml")
_WORKBOOK_STREAMS = [name.encode("utf-16-le") for name in ("Workbook", "EncryptedPackage")]
_PAGES_LOOKED_AT = 2
_ROWS_LOOKED_AT = 6  # below a header

_DATE = re.compile(
    r"(?<!\d)(?:20\d\d ?[-./년]|\d\d[-./][01]\d[-./]\d\d|20\d\d[01]\d[0-3]\d(?!\d)|[01]\d[-./][0-3]\d(?!\d))"
)
_DATE_LABEL = re.compile(r"일자|일시|날짜|연월|[용래인출입성산]일|date", re.IGNORECASE)
_AMOUNT_LABEL = re.compile(r"금액|합계|총액|출금|입금|amount", re.IGNORECASE)
# A list has a column for the other side of each payment, or for an account's balance. A bill has one for goods.
_LIST_LABEL = re.compile(r"가맹점|이용하신|사용처|이용처|잔액|찾으신|맡기신|공급자사업자")
_GOODS_LABEL = re.compile(r"품목(?!명|일자|규격|수량|단가|공급|세액|비고)|품명|상품명|(?<!품목)(수량|단가)|미수|미납")
_LIST_TITLE = re.compile(r"(이용|승인|거래|사용|입출금)내역|이용대금")
_FEWEST_DATED_ROWS = 2
_MOST_DATES_ON_A_RECEIPT = 6


def is_statement(data: bytes) -> bool:
    """A list, card messages or an electronic invoice, even one that is locked."""
    if len(data) > MAX_FILE_BYTES or _is_picture(data):
        return False
    try:
        if workbooks.is_workbook(data):
            return _holds_a_workbook(data)
        if electronic.media_type(data) == electronic.MAIL:
            return bool(mails.invoices_in(data))
        if pdf.is_pdf(data):
            return _is_printed_list(data)
        return secure_mail.is_secure_mail(data) or _is_list_in_text(data)
    except BadFileError:
        return False


def is_receipt_file(data: bytes) -> bool:
    """A photo, an e-mail with no invoice attached, or a PDF with nothing of a list about it."""
    if _is_picture(data):
        return True
    if workbooks.is_workbook(data):
        return False
    if electronic.media_type(data) == electronic.MAIL:
        return not mails.invoices_in(data)
    try:
        return pdf.is_pdf(data) and _is_printed_receipt(data)
    except BadFileError:
        return False


def _is_picture(data: bytes) -> bool:
    try:
        raster.size(data)
    except BadFileError as error:
        return error.code != "unsupported"
    return True


def _holds_a_workbook(data: bytes) -> bool:
    if data.startswith(workbooks.COMPOUND_FILE):
        return any(stream in data for stream in _WORKBOOK_STREAMS)
    paths = [PurePosixPath(member.filename.lower()) for member in workbooks.zip_members(data)]
    if not workbooks.is_archive(data):
        return any(path.parts[:1] == ("xl",) for path in paths)
    return any(path.suffix in _LIST_ENDINGS or path.name.startswith("nts_") for path in paths)


def _is_printed_list(data: bytes) -> bool:
    """Its words are looked at first, which spares many a receipt the slower search for a table."""
    if not _LIST_LABEL.search(_squeezed(pdf.plain_text(data, _PAGES_LOOKED_AT))):
        return False
    tables = tables_of(pdf_lines.text_of(data, pages_to_read=_PAGES_LOOKED_AT).lines)
    return any(_names_a_list([cell.text for cell in table.header]) and _lists_dates(table) for table in tables)


def _lists_dates(table: PrintedTable) -> bool:
    """A slip has several dates too, but not one below another under one label."""
    labels = [cell for cell in table.header if _DATE_LABEL.search(_squeezed(cell.text))]
    dates = [phrase for phrase in phrases_of(table.lines) if _DATE.match(phrase.text)]
    return any(
        sum(date.left < label.right and label.left < date.right for date in dates) >= _FEWEST_DATED_ROWS
        for label in labels
    )


def _is_printed_receipt(data: bytes) -> bool:
    text = pdf.plain_text(data, _PAGES_LOOKED_AT)
    if _LIST_TITLE.search(_squeezed(text)) or len(_DATE.findall(text)) > _MOST_DATES_ON_A_RECEIPT:
        return False
    return not _is_printed_list(data)


def _is_list_in_text(data: bytes) -> bool:
    text = decode(data)
    is_markup = text.lstrip().startswith("<")
    if invoice_xml.is_invoice(text) or (not is_markup and card_messages.are_messages(text)):
        return True
    rows = load_sheets(data)[0].rows[: 2 * HEADER_WITHIN]
    if not is_markup:  # no receipt comes as plain text, so any header will do
        return any(map(_names_dates_and_amounts, rows))
    return any(_names_a_list(row) and _has_dates_below(row, rows[index + 1 :]) for index, row in enumerate(rows))


def _names_dates_and_amounts(header: Sequence[str]) -> bool:
    labels = [_squeezed(cell) for cell in header if cell]
    has_figures = any(re.search(r"\d\d", label) for label in labels)
    has_amount = any(_AMOUNT_LABEL.search(label) for label in labels)
    return len(labels) > 1 and not has_figures and has_amount and any(map(_DATE_LABEL.search, labels))


def _names_a_list(header: Sequence[str]) -> bool:
    labels = " ".join(map(_squeezed, header))
    return _names_dates_and_amounts(header) and bool(_LIST_LABEL.search(labels)) and not _GOODS_LABEL.search(labels)


def _has_dates_below(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    column = next(index for index, cell in enumerate(header) if _DATE_LABEL.search(_squeezed(cell)))
    cells = [row[column] for row in rows[:_ROWS_LOOKED_AT] if column < len(row)]
    return sum(bool(_DATE.match(cell)) for cell in cells) >= _FEWEST_DATED_ROWS


def _squeezed(text: str) -> str:
    return "".join(text.split())
