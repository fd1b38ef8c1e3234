"""The text that a web page shows, row by row. Nothing in the page is run, and nothing that it names is fetched."""

import base64
import binascii
import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import lxml.etree
import lxml.html

from extraction.imaging.limits import refusal
from extraction.imaging.text_pages import TextRow, tidy

Element = Any  # lxml has no type annotations

_MOST_TAGS = 100_000
_LONGEST_LABEL = 16
_TALLEST_CELL = 8

_UNSEEN_TAGS = {"title", "script", "style", "template", "noscript", "svg", "select", "button", "del", "s", "strike"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "div", "dl", "dt"),
    *("fieldset", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"),
}
_CELL_BREAK = "\0"  # the parser leaves none in the text
_BETWEEN_CELLS = re.compile(r"\t|\s{2,}")


def parse(markup: str) -> Element:
    if markup.count("<") > _MOST_TAGS:
        raise refusal("too_complex")
    parser = lxml.html.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True)
    # The parser drops what follows the end of a document, and a forwarded e-mail is often two documents.
    unended = re.sub(r"</(body|html)\s*>", "", markup, flags=re.IGNORECASE)
    page = lxml.html.document_fromstring(f"<html>{unended}".encode(), parser=parser)
    if parser.error_log.filter_from_fatals():  # it gave up, and the rest of the page is missing
        raise refusal("too_complex")
    return page


def embedded_pictures(page: Element) -> Iterator[bytes]:
    """Those that are in the page itself, as ``data:`` addresses."""
    for picture in page.iter("img"):
        kind, _comma, content = picture.get("src", "").partition(",")
        if kind.startswith("data:") and kind.endswith("base64"):
            with suppress(binascii.Error, ValueError):
                yield base64.b64decode(content)


def plain_rows(text: str) -> list[TextRow]:
    """Text whose columns are made with spaces or tabs. The marks of a quoted reply are dropped."""
    if text.count("\n") > _MOST_TAGS:
        raise refusal("too_many_pages")
    rows = (_cells(_BETWEEN_CELLS.split(line.lstrip("> "))) for line in text.splitlines())
    return [row for row in rows if row]


def as_html(rows: Iterable[TextRow]) -> bytes:
    """A page that shows just these rows."""
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    table = "".join(f"<tr>{row}</tr>\n" for row in cells)
    return f'<!doctype html><meta charset="utf-8"><table>\n{table}</table>'.encode()


def rows_of(element: Element) -> list[TextRow]:
    """A table's row is one row of cells; any other block starts a new row."""
    if element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        return plain_rows(element.text_content())
    children = [child for child in element if _is_shown(child)]
    if element.tag == "tr" and all(child.tag in ("td", "th") for child in children):
        return _side_by_side([rows_of(child) for child in children])
    rows: list[TextRow] = []
    text = ""
    after_term = False
    for piece in _flow(element):
        if isinstance(piece, str):
            text += piece
            continue
        if row := _cells(text.split(_CELL_BREAK)):
            rows.append(row)
        text = ""
        inner = rows_of(piece)
        if piece.tag == "dd" and after_term and inner:
            rows[-1] += inner.pop(0)
        after_term = piece.tag == "dt" and bool(inner)
        rows += inner
    if row := _cells(text.split(_CELL_BREAK)):
        rows.append(row)
    return [[cell for row in rows for cell in row]] if _is_label_and_value(children, rows) else rows


def _is_shown(element: Element) -> bool:
    """A price that is struck through counts as unseen: it is not the one that was paid."""
    is_hidden = "hidden" in element.attrib or _UNSEEN_STYLE.search(element.get("style", ""))
    return isinstance(element.tag, str) and element.tag not in _UNSEEN_TAGS and not is_hidden


def _flow(element: Element) -> Iterator[str | Element]:
    """The element's running text, and the blocks that interrupt it."""
    yield element.text or ""
    before = None
    for child in element:
        if not _is_shown(child):
            pass
        elif child.tag in _BLOCK_TAGS:
            yield child
        elif child.tag == "input":
            yield f" {child.get('value', '')} " if child.get("type", "text").lower() == "text" else ""
        else:
            yield _CELL_BREAK if before is not None and _are_set_apart(before, child) else ""
            yield from _flow(child)
        yield child.tail or ""
        before = child


def _are_set_apart(first: Element, second: Element) -> bool:
    """Style sheets part ``<span>합계</span><span>9,000원</span>``, but not ``<b>9,000</b><i>원</i>``."""
    ends_a_word = first.text_content().strip()[-1:].isalpha()
    return ends_a_word and not (first.tail or "").strip() and len(second.text_content().strip()) > 1


def _is_label_and_value(children: list[Element], rows: list[TextRow]) -> bool:
    """``<div><div>합계</div><div>9,000원</div></div>`` is how pages without tables write a row."""
    if len(children) != 2 or len(rows) != 2 or any(child.tag not in ("div", "span", "strong") for child in children):
        return False
    first, second = rows
    is_label = len(first[0]) <= _LONGEST_LABEL and not any(map(str.isdigit, first[0]))
    return len(first) == len(second) == 1 and (is_label or second[0].removesuffix("원").replace(",", "").isdecimal())


def _side_by_side(cells: list[list[TextRow]]) -> list[TextRow]:
    """Cells of a few lines are read across. Cells that hold tables only arrange the page, and are read in turn."""
    filled = [cell for cell in cells if cell]
    holds_tables = any(len(cell) > _TALLEST_CELL or (len(cell) > 1 and max(map(len, cell)) > 1) for cell in filled)
    if holds_tables or len(filled) == 1:
        return [row for cell in filled for row in cell]
    return [[text for row in across for text in row] for across in zip_longest(*filled, fillvalue=[""])]


def _cells(texts: Iterable[str]) -> TextRow:
    return [cell for text in texts if (cell := tidy(text))]
