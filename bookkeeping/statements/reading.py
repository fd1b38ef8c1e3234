"""A file's tables, each read by its layout or by the owner's mapping, whichever is to be trusted."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bookkeeping.statements import identity, row_values
from bookkeeping.statements.mapping import Mapping, mappings, signature
from bookkeeping.statements.models import Source, Statement, StatementRow
from extraction.errors import BadFileError
from extraction.statements import Columns, Layout, Row, Sheet, Table, read_sheets
from extraction.statements.headers import sections_of
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.reading import read_table
from extraction.statements.recognising import table_for

_NEVER_MAPPED = (Source.BANK, Source.SALES, Source.INVOICE)
_PURCHASES = (Source.CARD, Source.HOMETAX_CARD, Source.CASH_RECEIPT, Source.INVOICE)
_SETTLEMENT = re.compile("정산|수수료")
_HEADER_ROWS = 3


class _Earlier(NamedTuple):
    """A line as a mapping once made it."""

    key: str
    amount_krw: int
    is_sale: bool


@dataclass
class Found:
    table: Table
    mapping: Mapping  # the owner's, or one that says what the layout says
    earlier: dict[int, list[_Earlier]] = field(default_factory=dict)  # by row number
    rows_of_line: Counter[int] = field(default_factory=Counter)

    @property
    def can_be_mapped(self) -> bool:
        return not _is_never_mapped(self.table.layout)

    @property
    def is_guessed(self) -> bool:
        return bool(self.table.layout and self.table.layout.is_guessed)

    @property
    def released_layout(self) -> str:
        """What stands for the list in its rows' keys, where that is not the layout's key."""
        released_key = self.table.layout.released_key if self.table.layout else ""
        return released_key or (self.mapping.layout if self.table.is_mapped else "")

    def earlier_keys(self, row: Row, stored: StatementRow) -> tuple[str, ...]:
        """A mapping may have taken another column for the amount, but a purchase is never a repeat of a sale."""
        earlier = [each for each in self.earlier.get(row.number, ()) if each.is_sale == bool(stored.channel)]
        is_only_row = self.rows_of_line[row.number] == 1
        alike = [each.key for each in earlier if each.amount_krw == stored.amount_krw]
        return tuple(alike or (each.key for each in earlier if is_only_row))


class _Header(NamedTuple):
    """A line for which the shop has made a mapping."""

    sheet: Sheet
    position: int
    signature: str
    unmapped: Table | None  # with the layout and columns that it would have without one


def find(statement: Statement, sheets: list[Sheet]) -> list[Found]:
    """Empty if the owner has to choose the columns. Raises BadFileError."""
    current = mappings(statement)
    own = statement.mapping["signature"] if statement.mapping else ""
    headers = list(_mapped_headers(sheets, current))
    standing = {
        each.signature: current[each.signature]
        for each in headers
        if _stands(current[each.signature], each.unmapped, is_own=each.signature == own)
    }

    def mapped(line: list[str]) -> Columns | None:
        mapping = standing.get(signature(line))
        return mapping.columns if mapping else None

    tables = read_sheets(sheets, year=statement.year, mapped=mapped if standing else None)
    found = [Found(table, _mapping_of(table, standing)) for table in tables if not table.doubt]
    for each in found:
        _note_earlier_readings(each, statement, headers)
        if each.table.is_mapped:
            _mend_mapped(each)
    return found


def _mapped_headers(sheets: list[Sheet], by_signature: dict[str, Mapping]) -> Iterator[_Header]:
    for sheet in sheets if by_signature else ():
        top = replace(sheet, rows=sheet.rows[: 2 * HEADER_WITHIN])
        for position, line in enumerate(top.rows[:HEADER_WITHIN]):
            if (its_signature := signature(line)) in by_signature:
                sections = (each for each in sections_of(top) if each.header)
                around = (each for each in sections if each.index - _HEADER_ROWS < position < each.spans[0].start)
                section = next(around, None)
                yield _Header(sheet, position, its_signature, table_for(section) if section else None)
                break


def _is_never_mapped(layout: Layout | None) -> bool:
    return layout is not None and not layout.is_guessed and layout.source.value in _NEVER_MAPPED


def _stands(mapping: Mapping, unmapped: Table | None, *, is_own: bool) -> bool:
    """Whether a mapping is followed although the header has a layout.

    It never is for a declared list of a bank, of sales or of invoices: 매입 and 매출 share a header, a settlement has
    fees in a dozen columns, and a bank's rows are not a card's. Elsewhere the owner has the last word. But a mapping
    that was only made because the layout was unknown then gives way to it.
    """
    layout = unmapped.layout if unmapped else None
    if layout is None:
        return True
    if _is_never_mapped(layout):
        return False
    if is_own or mapping.overrides_layout or layout.released_key:
        return True
    if layout.is_guessed:
        return not (layout.source.value == Source.BANK and mapping.source in _PURCHASES)
    return mapping.source != layout.source.value


def _mapping_of(table: Table, standing: dict[str, Mapping]) -> Mapping:
    if table.is_mapped:
        return standing.get(signature(table.header)) or next(iter(standing.values()))
    assert table.layout
    source = Source(table.layout.source.value)
    return Mapping(signature="", source=source, channel=table.layout.channel, columns=table.columns)


def _mend_mapped(found: Found) -> None:
    table = found.table
    if table.layout and table.layout.source.value != found.mapping.source:
        table.layout = None
    if found.mapping.channel and _has_vat_on_fees(table):
        table.rows = [replace(row, vat_krw=None) for row in table.rows]


def _has_vat_on_fees(table: Table) -> bool:
    """In a settlement, a 부가세 of 300 beside sales of 33,000 is the VAT on a fee, and not on the sale."""
    with_vat = [(row.vat_krw, abs(row.amount_krw)) for row in table.rows if row.vat_krw]
    too_small = sum(2 * 11 * vat_krw < amount_krw for vat_krw, amount_krw in with_vat)
    return any(map(_SETTLEMENT.search, table.header)) and 2 * too_small > len(with_vat)


def _note_earlier_readings(found: Found, statement: Statement, headers: list[_Header]) -> None:
    """Reads the table again as the shop's mappings did, so that what came in through them is not added again."""
    table = found.table
    if table.is_mapped and table.layout is None:
        return  # it is still read in that way
    for header in (each for each in headers if each.sheet.name == table.sheet):
        for mapping in [found.mapping] if table.is_mapped else _used_mappings(statement, header.signature):
            for number, earlier in _read_as_mapped(header, mapping):
                found.earlier.setdefault(number, []).append(earlier)
    if found.earlier:
        found.rows_of_line.update(row.number for row in table.rows)


def _used_mappings(statement: Statement, its_signature: str) -> list[Mapping]:
    shop = statement.shop
    saved = shop.saved_mappings.filter(signature=its_signature).values_list("mapping", flat=True)
    of_files = shop.statements.filter(mapping__signature=its_signature).values_list("mapping", flat=True)
    used = (Mapping(**each) for each in [*saved, *of_files] if each)
    return list({(each.source, each.channel, each.layout): each for each in used}.values())


def _read_as_mapped(header: _Header, mapping: Mapping) -> Iterator[tuple[int, _Earlier]]:
    """As in release 0.1, where a layout that it knew added its columns to a mapping of the same kind."""
    layout, columns = None, mapping.columns
    known = header.unmapped
    if known and known.layout and known.layout.released_key and known.layout.source.value == mapping.source:
        layout, columns = known.layout, known.columns | columns
    try:
        table = read_table(header.sheet, header.position, columns, layout)
    except BadFileError:
        return
    keys = identity.Keys()
    for row in sorted(table.rows, key=lambda each: each.date):
        stored = row_values.stored(row, table, mapping)
        if row.amount_krw and (key := keys.of(stored, layout.released_key if layout else "")):
            yield row.number, _Earlier(key, stored.amount_krw, bool(stored.channel))
