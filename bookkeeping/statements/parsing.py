"""An uploaded file as unsaved rows, read by a known layout or by the owner's mapping."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from django.utils import timezone
from pydantic import BaseModel

from bookkeeping.statements import wording
from bookkeeping.statements.models import Source, Statement, StatementRow
from extraction.errors import BadFileError
from extraction.statements import Problem, Row, Sheet, Table, load_sheets
from extraction.statements.layouts import columns_of, label, layout_of
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.reading import labelled_header, read_table, within_limit
from extraction.statements.rows import Cancelled


class Mapping(BaseModel):
    """Stored, so a new field needs a default."""

    signature: str
    source: Source
    channel: str = ""
    columns: dict[str, int]

    @cached_property
    def layout(self) -> str:
        """Rows read through other columns are not recognised as repeats, so they are matched as another list's."""
        return _digest(f"{self.signature}{sorted(self.columns.items())}")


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
    return _digest("\t".join(map(label, header)).rstrip())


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
            elif row.amount_krw and (stored := _keyed(_stored(row, table, mapping), seen)):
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
    row.key = _digest(f"{identity}\t{seen[identity]}")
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


def _stored(row: Row, table: Table, mapping: Mapping) -> StatementRow:
    """As the list has it. Figures that do not fit the amount are passed over when an entry is derived."""
    vat = row.vat_krw
    exempt = row.tax_free_krw or None
    evidence = _evidence(row, mapping)
    is_hometax = table.layout is not None and mapping.source not in (Source.CARD, Source.SALES)
    if evidence == "exempt_invoice" or (vat == 0 and "면세" in row.seller_type):
        exempt = abs(row.amount_krw)
    return StatementRow(
        source=mapping.source.value,
        layout=table.layout.key if table.layout else mapping.layout,
        in_hometax=is_hometax,
        channel=mapping.channel,
        day=row.date,
        time=row.time,
        merchant=row.merchant[:200],
        amount_krw=row.amount_krw,
        supply_krw=row.supply_krw if vat else None,
        vat_krw=vat,
        tax_free_krw=exempt,
        evidence=evidence,
        business_number=row.business_number or "",
        approval_number=row.approval_number or "",
        card_last4=row.card_last4 or "",
        currency=row.currency,
        foreign_total=row.foreign_total,
        is_only_marked=row.cancelled in (Cancelled.DATED, Cancelled.MARKED) and not is_hometax,
        **{name: getattr(row, name)[:200] for name in ("deductible", "note", "seller_type", "trade", "item")},
    )


def _evidence(row: Row, mapping: Mapping) -> str:
    if mapping.source == Source.INVOICE:
        is_taxed = row.vat_krw or "세금" in row.invoice_kind
        return "tax_invoice" if is_taxed else "exempt_invoice"
    return {Source.CASH_RECEIPT: "cash_receipt", Source.SALES: "plain"}.get(mapping.source, "card_slip")


def _identity(row: StatementRow) -> str:
    """What stays the same when a list is downloaded again, or opened and saved in a spreadsheet."""
    mark = row.facts.approval or f"{row.business_number or label(row.merchant)}\t{row.time}\t{row.card_last4}"
    return f"{row.channel or row.layout}\t{row.day}\t{row.amount_krw}\t{mark}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
