"""The tables of a web page, which is what many a file named ".xls" is."""

from collections.abc import Iterator

import lxml.etree
import lxml.html
from lxml.html import HtmlElement

from extraction.statements.limits import MAX_COLUMNS, refusal

_CELLS_FOR_ANY = 100_000
_UNSEEN = ("head", "script", "style", "select", "noscript", "xml")

_Spans = dict[int, tuple[int, str]]  # column: the last row that a cell above covers, and its text


def parse(text: str) -> HtmlElement:
    """Nothing is fetched and nothing is run."""
    try:
        return lxml.html.document_fromstring(text.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    except lxml.etree.LxmlError:
        raise refusal("damaged") from None


def rows_of(text: str) -> Iterator[list[str]]:
    """Every table as one sheet, as Excel opens it: a header and its rows are often separate tables.

    What is written between two tables is a row of one cell, since a title may be all that names the year.
    """
    page = parse(text)
    if page.find(".//tr") is None:
        raise refusal("unsupported")
    for line_break in page.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    spans: _Spans = {}
    table = None
    between: list[str] = []
    room = _CELLS_FOR_ANY + len(text)  # spans make many cells of few characters
    for number, part in enumerate(_rows_and_text(page)):
        if isinstance(part, str):
            between.append(part)
            continue
        if between:
            yield [" ".join(between)]
            between = []
        if (own_table := next(part.iterancestors("table"), None)) is not table:
            table, spans = own_table, {}
        cells = _cells(part, number, spans)
        room -= len(spans) + sum(map(len, cells)) // 100
        if room < 0:
            raise refusal("too_large_inside")
        yield cells
    if between:
        yield [" ".join(between)]


def _rows_and_text(element: HtmlElement) -> Iterator[HtmlElement | str]:
    """In the page's order: the rows that hold no table of their own, and the text outside them."""
    if element.tag == "tr" and element.find(".//tr") is None:
        yield element
        return
    is_comment = not isinstance(element.tag, str)
    if is_comment or (element.tag in _UNSEEN and element.find(".//tr") is None):
        return
    if element.text and element.text.strip():
        yield element.text
    for child in element:
        yield from _rows_and_text(child)
        if child.tail and child.tail.strip():
            yield child.tail


def _cells(row: HtmlElement, number: int, spans: _Spans) -> list[str]:
    cells = {column: above for column, (last, above) in spans.items() if last >= number}
    column = 0
    for cell in row.iterchildren("td", "th"):
        while column in cells:
            column += 1
        content = cell.text_content()
        for offset in range(min(_span(cell, "colspan"), MAX_COLUMNS - column)):
            cells[column] = "" if offset else content
            spans[column] = (number + _span(cell, "rowspan") - 1, cells[column])
            column += 1
    return [cells.get(each, "") for each in range(max(cells, default=-1) + 1)]


def _span(cell: HtmlElement, name: str) -> int:
    span = cell.get(name, "").strip()
    return max(int(span), 1) if span.isdecimal() and len(span) < 7 else 1
