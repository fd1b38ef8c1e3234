"""An uploaded file as unsaved rows, read by a known layout or by the owner's mapping."""

from collections import Counter
from dataclasses import dataclass, field

from django.utils import timezone

from bookkeeping.statements import row_values, wording
from bookkeeping.statements.mapping import Mapping as Mapping
from bookkeeping.statements.mapping import digest
from bookkeeping.statements.models import Source, Statement, StatementRow
from extraction.errors import BadFileError
from extraction.statements import Problem, Sheet, Table, load_sheets
from extraction.statements.layouts import columns_of, label, layout_of
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.reading import labelled_header, read_table, within_limit


@dataclass
class Parsed:
    layout_name: str = ""
    source: str = ""  # empty: the layout is unknown
    channel: str = ""
    rows: list[StatementRow] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def sheets_of(data: bytes) -> list[Sheet]:
    try:
        return load_sheets(data)
    except BadFileError as error:
        raise wording.refusal(error) from None


def signature(header: list[str]) -> str:
    return digest("\t".join(map(label, header)).rstrip())


def mappings(statement: Statement) -> dict[str, Mapping]:
    """The shop's, by signature; the file's own comes before a remembered one."""
    saved = statement.shop.saved_mappings.values_list("mapping", flat=True)
    return {each["signature"]: Mapping(**each) for each in [*saved, statement.mapping] if each}


def parse(statement: Statement) -> Parsed:
    known = mappings(statement)
    found = [each for sheet in sheets_of(statement.read_bytes()) if (each := _read(sheet, known))]
    try:
        within_limit([table for table, _mapping in found])
    except BadFileError as error:
        raise wording.refusal(error) from None
    parsed = Parsed()
    seen = Counter[str]()
    today = timezone.localdate()
    for table, mapping in found:
        parsed.layout_name = table.layout.name if table.layout else ""
        parsed.source = mapping.source
        parsed.channel = mapping.channel
        parsed.problems += table.problems
        for row in table.rows:
            if row.date > today:
                parsed.problems.append(Problem(row.number, "future", row.date.isoformat()))
            elif mapping.source != Source.SALES and row.business_number == statement.shop.business_number:
                parsed.problems.append(Problem(row.number, "own_sale", row.merchant))
            elif row.amount_krw and (stored := _keyed(row_values.stored(row, table, mapping), seen)):
                stored.shop_id = statement.shop_id
                parsed.rows.append(stored)
    return parsed


def _keyed(row: StatementRow, seen: Counter[str]) -> StatementRow | None:
    """Identical rows are separate purchases, so a row's key is its identity and its place among those like it.

    The exception is a numbered invoice, which a list repeats for each of its items.
    """
    identity = _identity(row)
    seen[identity] += 1
    if seen[identity] > 1 and row.source == Source.INVOICE and row.approval_number:
        return None
    row.key = digest(f"{identity}\t{seen[identity]}")
    return row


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


def _identity(row: StatementRow) -> str:
    """What stays the same when a list is downloaded again, or opened and saved in a spreadsheet."""
    mark = row.facts.approval or f"{row.business_number or label(row.merchant)}\t{row.time}\t{row.card_last4}"
    return f"{row.channel or row.layout}\t{row.day}\t{row.amount_krw}\t{mark}"
