"""Gather the rows that the labeller takes for items into a table, before any sum is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from extraction.reader.amounts import Amount
from extraction.reader.figures import figures_in
from extraction.reader.item_lines import Line, read_line, with_price_from
from extraction.reader.labeller import IN_TABLE, Labelled, label_by_row
from extraction.reader.labels import SURE, Role, cues_in, meaning_of
from extraction.reader.rows import Row
from extraction.reader.wording import letters

__all__ = ["Line", "Table", "find_table", "is_header", "is_misread_label"]

PRICED = (Role.ITEM, Role.ITEM_DISCOUNT)
_LIKELY = 0.5
_POSSIBLE = 0.02


@dataclass
class Table:
    lines: list[Line] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None
    # Rows that seem to be items whose amounts were not read.
    gaps: list[Row] = field(default_factory=list)
    # Rows that are likelier to be something else, but that the sum may show to be items.
    spare_lines: list[Line] = field(default_factory=list)


def find_table(rows: Sequence[Row], amounts: Sequence[Amount] = ()) -> Table:
    labels = label_by_row(rows)
    table = Table(header=next((row for row in rows if labels[row].chance(Role.COLUMNS) > _LIKELY), None))
    unpriced: list[Labelled] = []  # the rows since the last line, one of which may name the next
    for row in rows:
        labelled = labels[row]
        chance = labelled.chance(*PRICED)
        line = read_line(labelled, _name_row(unpriced), table.header) if chance > _POSSIBLE else None
        if labelled.chance(*IN_TABLE) > _LIKELY:
            table.rows.append(row)
        if line and chance > _LIKELY:
            table.gaps.extend(_unused_names(unpriced, line))
            table.lines.append(line)
            unpriced = []
            continue
        if line:
            table.spare_lines.append(line)
        if chance > _LIKELY:
            table.gaps.append(row)
        elif labelled.role is Role.ITEM_NOTE and table.lines and table.lines[-1].rows[-1].index == row.index - 1:
            table.lines[-1] = with_price_from(table.lines[-1], row)
        unpriced.append(labelled)
    table.gaps.extend(_unused_names(unpriced, None))
    return table if table.lines else replace(table, rows=[], spare_lines=[], gaps=table.gaps if table.header else [])


def _name_row(unpriced: Sequence[Labelled]) -> Labelled | None:
    named = [each for each in unpriced[-6:] if letters(each.field.row.text)]
    return max(named, key=lambda each: each.chance(Role.ITEM_NAME, Role.ITEM), default=None)


def _unused_names(unpriced: Sequence[Labelled], line: Line | None) -> list[Row]:
    names = [each.field.row for each in unpriced if each.chance(Role.ITEM_NAME) > SURE]
    return [row for row in names if line is None or row not in line.rows]


def is_header(row: Row) -> bool:
    """By its words alone; ``find_table`` also weighs the rows around it."""
    cues = cues_in(letters(row.text))
    columns = sum(cues[name] > 0 for name in ("name_column", "price_column", "quantity_column", "money"))
    return columns > 1 and not any(figure.looks_like_money for figure in figures_in(row))


def is_misread_label(line: Line) -> bool:
    """Whether a line with one figure might be a sum, whose label was lost or misread."""
    label_like = len(letters(line.name)) < 2 or meaning_of(line.name).role in (Role.TOTAL, Role.DUE, Role.SUBTOTAL)
    return (label_like or line.chance < SURE) and line.price is None and line.quantity is None
