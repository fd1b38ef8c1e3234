"""Whether the picture shows all of the receipt, which tells a hidden total from one that was never printed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from extraction.reader.amounts import Amount
from extraction.reader.item_table import Table, is_misread_label
from extraction.reader.labeller import label_by_row
from extraction.reader.labels import Role
from extraction.reader.rows import Row

_FAREWELL = re.compile("감사|고맙|니다|세요|thank", re.IGNORECASE)
_LIKELY = 0.5
_ROWS_TO_A_DISCOUNT = 1
_NAMES_A_TOTAL = (Role.DUE, Role.TOTAL, Role.APPROVED, Role.SUBTOTAL)


def _extent(row: Row) -> tuple[float, float, float, float]:
    xs, ys = zip(*(corner for mark in row.marks for corner in mark.line.corners), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def bare_labels(rows: Sequence[Row], amounts: Sequence[Amount], *roles: Role) -> list[Row]:
    """Rows that name one of these amounts and show none."""
    used = {amount.row.index - back for amount in amounts if amount.role in roles for back in (0, 1)}
    return [
        row
        for row, labelled in label_by_row(rows).items()
        if row.index not in used and labelled.chance(*roles) >= _LIKELY
    ]


def total_labels(rows: Sequence[Row], amounts: Sequence[Amount]) -> list[Row]:
    return bare_labels(rows, amounts, *_NAMES_A_TOTAL)


def cut_off_above(table: Table) -> bool:
    first = table.rows[0]
    return table.header is None and _extent(first)[1] < 2 * first.height and first.page_index == 0


def ends_right_below(rows: Sequence[Row], prints: Sequence[Amount]) -> bool:
    """Whether the frame cuts the paper within a row or two of the last of these figures."""
    last = rows[-1]
    rows_below = last.index - max(each.row.index for each in prints)
    touches_frame = last.page.height - _extent(last)[3] < last.height / 2
    return not last.page.exact and touches_frame and rows_below <= _ROWS_TO_A_DISCOUNT


def hidden_within(rows: Sequence[Row]) -> bool:
    """Whether something unreadable lies among these rows, on the side where amounts are printed."""
    return any(_blot_between(upper, lower, _extent(upper)[1]) for upper, lower in pairwise(rows))


def _blot_between(row: Row, below: Row | None, top: float) -> bool:
    page = row.page
    xs = [x for line in page.lines for x, _ in line.corners]
    left, right = min(xs) + 0.55 * (max(xs) - min(xs)), max(xs) - row.height
    bottom = _extent(below)[3] if below and below.page is page else _extent(row)[3] + 4 * row.height
    return any(x0 < right and x1 > left and y0 < bottom and y1 > top + row.height / 2 for x0, y0, x1, y1 in page.blots)


def ends_without_total(rows: Sequence[Row], table: Table, amounts: Sequence[Amount]) -> bool:
    """The items are followed by a footer or by clean paper, with no room for a total between."""
    if not table.rows or bare_labels(rows, amounts, *_NAMES_A_TOTAL, Role.CARD, Role.VAT):
        return False
    # Any other figure below the items belongs to a block of totals.
    if any(amount.row.index > table.rows[-1].index and (amount.sure or amount.figure.grouped) for amount in amounts):
        return False
    if any(is_misread_label(line) for line in table.lines):
        return False
    last = table.rows[-1]
    after = rows[rows.index(last) + 1 :]
    if last.page.exact:
        return True
    pitch = median([lower.y - upper.y for upper, lower in pairwise(rows) if lower.page is upper.page] or [last.height])
    if any(row.confidence() < 0.8 for row in after[:2]) or _blot_between(
        last, after[0] if after else None, _extent(last)[3]
    ):
        return False
    signs_off = any(_FAREWELL.search(row.packed) for row in after)
    if not signs_off and last.page.height - _extent(rows[-1])[3] < 2.2 * pitch:
        return False
    return not after or after[0].y - last.y < 4.2 * pitch
