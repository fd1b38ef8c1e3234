"""An invoice is laid out in columns, so a label's value may stand beside it or under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.geometry import Box
from extraction.reader.rows import GAP, Row

WORD = re.compile(r"[^\W\d] ?[^\W\d]")  # a lone letter is often a misread currency sign
_CELL = re.compile(f"[^{GAP}]+")


@dataclass(frozen=True)
class Cell:
    """A stretch of one row."""

    row: Row
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.row.text[self.start : self.stop]

    def box(self) -> Box:
        return self.row.box(self.start, self.stop)

    def shares_column_with(self, other: "Cell") -> bool:
        return self._left <= other._right and other._left <= self._right

    @property
    def _left(self) -> float:
        return self.row.marks[self.start].x

    @property
    def _right(self) -> float:
        return self.row.marks[self.stop - 1].x


def cells_of(row: Row) -> list[Cell]:
    return [Cell(row, *match.span()) for match in _CELL.finditer(row.text)]


def cells_below(cell: Cell, rows: Sequence[Row], depth: int = 1) -> list[Cell]:
    """Those in its column, in the next ``depth`` rows of its page."""
    following = rows[rows.index(cell.row) + 1 :][:depth]
    on_its_page = [row for row in following if row.page_index == cell.row.page_index]
    return [other for row in on_its_page for other in cells_of(row) if other.shares_column_with(cell)]


def label_before(row: Row, start: int, rows: Sequence[Row], since: int = 0) -> str:
    """What names the value at ``start``: the words before it, or else the cell above it.

    ``since`` is where the row's previous value of the same kind ends.
    """
    beside = [text for text in row.text[since:start].split(GAP) if WORD.search(text)]
    if beside:
        return beside[-1]
    position = rows.index(row)
    own = next(cell for cell in cells_of(row) if start < cell.stop)
    above = cells_of(rows[position - 1]) if position else []
    headings = [cell for cell in above if cell.shares_column_with(own) and not re.search("[0-9]", cell.text)]
    # A label with a colon has its value beside it, if anything stands there.
    return " ".join(cell.text for cell in headings if cell is above[-1] or not cell.text.endswith(":"))
