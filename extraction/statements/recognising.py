"""Which layout a section has: the owner's mapping, a declared one, or a guess."""

import re
from dataclasses import replace

from extraction.statements import cells, doubts, guessing, layouts, released
from extraction.statements.headers import Section
from extraction.statements.labels import Columns
from extraction.statements.layouts import REQUIRED, Layout, Marked, Source
from extraction.statements.problems import UNNAMED_KIND
from extraction.statements.samples import Sample
from extraction.statements.tables import Table

_PURCHASES_OR_SALES = re.compile(r"\W*(매입|매출)(?! ?/|매출)")


def table_for(section: Section) -> Table | None:
    """An empty table with the layout and columns that the section is to be read by."""
    table = _declared(section)
    if section.mapping:
        return _mapped(section, section.mapping, table)
    if table and _is_of_unmarked_refunds(section, table):
        table.layout, table.doubt = None, "unsure_sign"
    if table is None and (guess := guessing.guess(section)):
        is_readable = guess.doubt in ("", UNNAMED_KIND)
        table = _table(section, guess.layout if is_readable else None, guess.columns)
        table.doubt = guess.doubt
    return table


def _table(section: Section, layout: Layout | None, columns: Columns) -> Table:
    return Table(section.sheet.name, section.header, layout, columns=columns, member=section.sheet.member)


def _declared(section: Section) -> Table | None:
    layout = layouts.declared(section.names)
    if layout is None:
        return None
    if layout is layouts.RECEIVED_INVOICES and _is_of_issued_invoices(section):
        layout = layouts.ISSUED_INVOICES
    columns = layout.columns_in(section.names)
    if layout.problem:
        return _table(section, layout, columns)
    if "date" not in columns:
        return None
    if layout.source == Source.BANK:
        layout = guessing.with_sign_of_withdrawals(Sample(section, columns["date"]), layout, columns)
        return _table(section, layout, _with_direction(section, columns))
    if layout.source == Source.SALES:
        has_its_amount = "amount" in columns or "amount" not in layout.columns
        columns = _with_names_in_order(section, _without_sales_among_fees(columns))
        return _table(section, layout, columns) if has_its_amount else None
    if key := released.key_of(section.header):
        layout = replace(layout, released_key=key)
        columns = released.with_its_key_columns(columns, section.header)
    columns = _with_names_in_order(section, columns)
    if layout.source == Source.CARD:
        columns = guessing.with_marks_anywhere(section, columns)
    if layout.source == Source.CARD and layout.marked == Marked.VOID and "approval_number" not in columns:
        layout = guessing.with_meaning_of_marks(section, layout, columns)  # another list with the same few marks
    return _table(section, layout, columns) if all(role in columns for role in REQUIRED) else None


def _mapped(section: Section, mapping: Columns, known: Table | None) -> Table:
    """The owner's columns. A known layout adds what it knows if it is about the same amounts, but changes no key."""
    table = _table(section, None, dict(mapping))
    table.is_mapped = True
    if known and known.layout and known.layout.released_key:
        table.layout, table.columns = known.layout, known.columns | mapping
    elif known and known.layout and "amount" in mapping and known.columns.get("amount") == mapping["amount"]:
        table.layout, table.columns = known.layout, released.without_key_roles(known.columns) | mapping
    return table


def _is_of_unmarked_refunds(section: Section, table: Table) -> bool:
    """Under 취소내역, a card's usual header may have lines that look just like purchases."""
    if not (table.layout and table.layout.source == Source.CARD and doubts.has_title_of_refunds(section)):
        return False
    sample = Sample(section, table.columns["date"])
    can_mark = any(role.startswith(("status", "remark", "cancelled")) for role in table.columns)
    return not can_mark and min(sample.figures(table.columns["amount"]), default=0) > 0


def _is_of_issued_invoices(section: Section) -> bool:
    """By the title; else by the shop that the first row names; else by one supplier to several buyers."""
    title = [cell for line in section.above for cell in line]
    if said := next(filter(None, map(_PURCHASES_OR_SALES.match, title)), None):
        return said[1] == "매출"
    columns = layouts.RECEIVED_INVOICES.columns_in(section.names)
    sample = Sample(section, columns["date"])
    suppliers, buyers = (
        set(filter(None, map(cells.business_number, sample.texts(columns.get(role)))))
        for role in ("business_number", "holder_number")
    )
    return len(suppliers) == 1 and (len(buyers) > 1 or suppliers <= set(map(cells.business_number, title)))


def _with_names_in_order(section: Section, columns: Columns) -> Columns:
    """Both of an invoice's parties are called 상호, and they come in the order of their business numbers."""
    if not {"merchant", "holder", "business_number", "holder_number"} <= columns.keys():
        return columns
    merchant, holder = columns["merchant"], columns["holder"]
    is_in_order = (merchant < holder) == (columns["business_number"] < columns["holder_number"])
    if is_in_order or section.names[merchant] != section.names[holder]:
        return columns
    return columns | {"merchant": holder, "holder": merchant}


def _without_sales_among_fees(columns: Columns) -> Columns:
    """A platform puts the order's amount in the same group of columns as its commission."""
    sales = {index for role, index in columns.items() if role.startswith(("amount", "other_sales"))}
    return {role: index for role, index in columns.items() if not (role.startswith("fees:") and index in sales)}


def _with_direction(section: Section, columns: Columns) -> Columns:
    """A list that should write withdrawals as negative may have lost its signs, and still say 출금."""
    if "withdrawal" in columns or "deposit" in columns:
        return {role: index for role, index in columns.items() if role != "amount"}
    sample = Sample(section, columns["date"])
    direction = guessing.direction_column(sample)
    if direction is not None and "출금" in sample.texts(direction) and min(sample.figures(columns["amount"])) >= 0:
        return columns | {"direction": direction}
    return columns
