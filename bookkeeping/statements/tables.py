"""A file's tables, each with the mapping that it was read by."""

from dataclasses import dataclass

from bookkeeping.statements.mapping import Mapping, mappings, signature
from bookkeeping.statements.models import Source, Statement, StatementRow
from extraction.statements import Row, Sheet, Table
from extraction.statements.layouts import columns_of, layout_of
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.reading import labelled_header, read_table, within_limit


@dataclass
class Found:
    table: Table
    mapping: Mapping
    released_layout: str = ""
    member: str = ""
    is_guessed: bool = False
    can_be_mapped: bool = True

    @property
    def layout_key(self) -> str:
        return self.table.layout.key if self.table.layout else self.mapping.layout

    def earlier_keys(self, row: Row, stored: StatementRow) -> tuple[str, ...]:
        return ()


def find(statement: Statement, sheets: list[Sheet]) -> list[Found]:
    known = mappings(statement)
    found = [Found(*each, member=sheet.member) for sheet in sheets if (each := _read(sheet, known))]
    within_limit([each.table for each in found])
    return found


def _read(sheet: Sheet, by_signature: dict[str, Mapping]) -> tuple[Table, Mapping] | None:
    for index, line in enumerate(sheet.rows[:HEADER_WITHIN] if by_signature else ()):
        if mapping := by_signature.get(signature(line)):
            layout = layout_of(line)
            known = layout if layout and layout.source.value == mapping.source.value else None
            columns = columns_of(line) | mapping.columns if known else mapping.columns
            return read_table(sheet, index, columns, known), mapping
    header = labelled_header(sheet)
    if header is None or (layout := layout_of(sheet.rows[header])) is None:
        return None
    columns = columns_of(sheet.rows[header])
    return read_table(sheet, header, columns, layout), Mapping(
        signature="", source=Source(layout.source.value), columns=columns
    )
