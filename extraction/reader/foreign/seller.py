"""Who issued an invoice in English, and what sort of business that is."""

import re
from collections.abc import Iterator, Sequence

from extraction.reader.foreign.cells import Cell, cells_below, cells_of
from extraction.reader.rows import Row
from extraction.schema import Category

_HEADING_ROWS = 12
_ADDRESS_ROWS = 4
_LONGEST_NAME = 60
_SELLER = re.compile(
    r"^(?:sold by|seller|vendor|merchant|supplier|issued by|bill(?:ed)? from|from)\s*(?::|$)"
    r"|\b(?:receipt|invoice|refund|order) from\b|\b(?:payment|sent .*) to\b",
    re.IGNORECASE,
)
_BUYER = re.compile(
    r"^(?:(?:bill(?:ed)?|sold|ship(?:ped)?|invoiced?|issued|deliver) to\b"
    r"|(?:customer|client|buyer|guest|attn|to|청구 대상)"
    r"(?: name)?\s*(?::|$)|(?:billing|shipping) address)",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"^(?:©|\(c\)|copyright)?[ 0-9]*(?P<name>[A-Za-z][^:]*?[ ,]"
    r"(?:co\.?,? ?ltd|pte\.? ltd|pty\.? ltd|inc|l\.?l\.?c|ltd|limited|corp|corporation"
    r"|gmbh|pbc|plc|b\.v|s\.a|sarl|k\.k)"
    r"\b\.?)(?:$|[ ,])",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(?:(?:tax|sales|commercial|payment|official|your|pro.?forma) )*"
    r"(?:invoice|receipt|statement|credit (?:note|memo)|quotation)\b|^welcome to\b|영수증|청구서",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"[:@#$€£¥]|^[0-9]|[0-9]{3}|www\.|https?|^(?:page|date|number|no|paid|due|total|amount|description|thanks?|order|"
    r"summary|details|original|copy|dear|hi|hello|payment|subtotal|tel)\b",
    re.IGNORECASE,
)
_MAIL_ADDRESS = re.compile(r"<?[^\s<>]+@[^\s<>]+>?|\[?#[-0-9]+\]?")
# Words of the seller's name, then words anywhere. The buyer's name is on the paper too, and is often a restaurant's.
_TRADES: dict[Category, tuple[str, str]] = {
    "transport": (r"air(?:lines?|ways)?|taxi|uber|lyft|rail(?:way)?|parking", "fare|unleaded|e-ticket"),
    "meal": ("restaurant|cafe|coffee|bistro|grill|diner|bakery|pizza|ramen|sushi", "gratuity|dine.?in"),
    "supplies": ("supermarket|market|mart|supply|supplies|hardware", "shipping(?! address)"),
}


def find_seller(rows: Sequence[Row]) -> tuple[str, Cell] | None:
    """The name under a seller's label; or else a company's at the top; or else the heading; or else any company's.

    Whatever stands under "Bill to" is the buyer, who may be a company too.
    """
    cells = [cell for row in rows for cell in cells_of(row)]
    buyers = {each for cell in cells if _BUYER.search(cell.text) for each in _with_its_value(cell, rows)}
    others = [cell for cell in cells if cell not in buyers]
    at_the_top = [cell for cell in others if cell.row in rows[:_HEADING_ROWS]]
    found = (*_labelled(cells, rows), *_companies(at_the_top), *_headings(at_the_top), *_companies(others))
    return next(iter(found), None)


def _with_its_value(label: Cell, rows: Sequence[Row]) -> list[Cell]:
    if re.search(r":\s*\S", label.text):
        return [label]
    beside = [cell for cell in cells_of(label.row) if cell.start > label.start and label.text.endswith(":")]
    return [label, *beside[:1], *cells_below(label, rows, _ADDRESS_ROWS)]


def _labelled(cells: Sequence[Cell], rows: Sequence[Row]) -> Iterator[tuple[str, Cell]]:
    for cell in cells:
        if label := _SELLER.search(cell.text):
            beside = [each for each in cells_of(cell.row) if each.start > cell.start][:1]
            values = [(cell.text[label.end() :], cell)]
            values += [(each.text, each) for each in (*beside, *cells_below(cell, rows))]
            names = [(_MAIL_ADDRESS.sub("", text).strip(' "'), each) for text, each in values]
            yield from [(name, each) for name, each in names if _is_name(name)][:1]


def _companies(cells: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
    for cell in cells:
        if (company := _COMPANY.match(cell.text)) and _is_name(name := _TITLE.sub("", company["name"]).strip()):
            yield name, cell


def _headings(cells: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
    """A name that stands alone or beside the title, and is no label of a figure."""
    for cell in cells:
        name = _TITLE.sub("", cell.text).strip(" -–|*")
        following = [each.text for each in cells_of(cell.row) if each.start > cell.start][:1]
        if _is_name(name) and not any(re.match(r"\W?[0-9]", text) for text in following):
            yield name, cell


def _is_name(text: str) -> bool:
    has_letters = bool(re.search("[A-Za-z]{2}", text))
    return has_letters and len(text) <= _LONGEST_NAME and not (_NO_NAME.search(text) or _BUYER.search(text))


def categorise(seller: str, text: str) -> Category:
    """Most of what a shop buys abroad is a service."""
    for category, (names, cues) in _TRADES.items():
        if re.search(rf"\b(?:{names})\b", seller, re.IGNORECASE) or re.search(rf"\b(?:{cues})\b", text, re.IGNORECASE):
            return category
    return "other"
