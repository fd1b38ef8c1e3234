"""Cut rows into fields: a label with its figure, which stands to its right or, in a form or an app, below it.

``[금액] 10,800원 [부가세] 981원`` has two fields. A row with no figure is one field, so every row has at least one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.reader.figures import Figure, figures_in
from extraction.reader.labels import SURE, Role, meaning_of
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import letters


@dataclass(frozen=True, eq=False)
class Field:
    row: Row
    label: str
    figure: Figure | None = None
    label_is_above: bool = False


def find_fields(rows: Sequence[Row]) -> list[Field]:
    found: list[Field] = []
    for at, row in enumerate(rows):
        in_row: list[Field] = []
        for label, run in _runs(row):
            if not letters(label) and (headings := _headings_above(rows, at)):
                in_row.extend(_under_headings(run, headings))
            elif figure := _amount_in(run):
                in_row.append(Field(row, label, figure))
        found.extend(in_row or [Field(row, row.text)])
    return found


def _runs(row: Row) -> Iterator[tuple[str, list[Figure]]]:
    """Each stretch of text with the figures that follow it."""
    label, position = "", 0
    run: list[Figure] = []
    for figure in figures_in(row):
        between = row.text[position : figure.start]
        if letters(between):
            # A small number inside a label, such as the 1 of 1+1, does not end it.
            if any(each.looks_like_money or each.is_code or each.value == 0 for each in run):
                yield label, run
                label = ""
            label, run = f"{label} {between}", []
        run.append(figure)
        position = figure.stop
    if run:
        yield label, run


def _amount_in(run: list[Figure]) -> Figure | None:
    money = [figure for figure in run if figure.looks_like_money] or [figure for figure in run if figure.is_money]
    return money[-1] if money else None


def names_columns(row: Row) -> bool:
    """A form's row of labels for the amounts underneath, led by the total's."""
    cells = [meaning_of(label) for _, label in _headings(row)]
    return len(cells) > 2 and cells[0].role in (Role.TOTAL, Role.DUE) and cells[0].likeness >= SURE


def _headings_above(rows: Sequence[Row], at: int) -> list[tuple[float, str]]:
    """The text of a cell that spans both rows may come between the labels and their amounts."""
    if at > 1 and not figures_in(rows[at - 1]) and names_columns(rows[at - 2]):
        return _headings(rows[at - 2])
    headings = _headings(rows[at - 1]) if at and rows[at - 1].page is rows[at].page else []
    return headings if any(meaning_of(label).likeness >= SURE for _, label in headings) else []


def _headings(row: Row) -> list[tuple[float, str]]:
    """The cells of a row of labels with no amounts of their own, each with its middle."""
    if any(figure.looks_like_money or figure.value == 0 for figure in figures_in(row)):
        return []
    if meaning_of(row.text).likeness >= SURE:
        return [(row.marks[0].x, row.text)]
    return [
        ((row.marks[cell.start()].x + row.marks[cell.end() - 1].x) / 2, cell[0])
        for cell in re.finditer(f"[^{GAP}]+", row.text)
    ]


def _under_headings(run: list[Figure], headings: list[tuple[float, str]]) -> Iterator[Field]:
    figures = [figure for figure in run if figure.is_money]
    if len(headings) == 1 and (amount := _amount_in(run)):
        figures = [amount]
    for figure in figures:
        label = min(headings, key=lambda heading: abs(heading[0] - figure.x))[1]
        yield Field(figure.row, label, figure, label_is_above=True)
