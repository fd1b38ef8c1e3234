"""Pair each amount with its label, which stands to its left or, in a form or an app, above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.reader.figures import Figure, figures_in
from extraction.reader.labels import SURE, Meaning, Role, meaning_of
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import letters

_PROSE = re.compile(r"니다|세요|이상|이하|이내|경우|지급|가능|불가|바랍")


@dataclass(frozen=True, eq=False)
class Amount:
    label: str
    meaning: Meaning
    figure: Figure

    @property
    def role(self) -> Role:
        return self.meaning.role

    @property
    def sure(self) -> bool:
        return self.meaning.likeness >= SURE

    @property
    def value(self) -> int:
        return self.figure.value

    @property
    def row(self) -> Row:
        return self.figure.row


def with_role(amounts: Sequence[Amount], *roles: Role) -> list[Amount]:
    return [amount for amount in amounts if amount.role in roles]


def find_amounts(rows: Sequence[Row]) -> list[Amount]:
    found: list[Amount] = []
    for at, row in enumerate(rows):
        if _PROSE.search(row.packed):
            continue
        headings = [] if "**" in row.text else _headings_above(rows, at)
        for label, run in _runs(row):
            if not letters(label) and headings:
                found.extend(_under_headings(run, headings))
            elif amount := _labelled(label, run):
                found.append(amount)
    return found


def _runs(row: Row) -> Iterator[tuple[str, list[Figure]]]:
    """Each stretch of text with the figures that follow it."""
    label, position = "", 0
    run: list[Figure] = []
    for figure in figures_in(row):
        between = row.text[position : figure.start]
        if letters(between):
            if run:
                yield label, run
            # A small number inside a label, such as the 1 of 1+1, does not end it.
            ended = any(each.looks_like_money or each.is_code or each.value == 0 for each in run)
            label, run = between if ended else f"{label} {between}", []
        run.append(figure)
        position = figure.stop
    if run:
        yield label, run


def _labelled(label: str, run: list[Figure]) -> Amount | None:
    money = [figure for figure in run if figure.looks_like_money] or [figure for figure in run if figure.is_money]
    if not money:
        return None
    meaning = _best_meaning(label)
    # A bare number beside a card's name is the end of its number; in brackets, a sequence number.
    is_tender = meaning.role in (Role.CARD, Role.CASH, Role.OTHER_TENDER) and len(money[-1].digits) == 4
    bracketed = money[-1].row.text[money[-1].stop :].startswith("]")
    if bracketed or (is_tender and not money[-1].grouped and not money[-1].unit and money[-1].value % 100):
        return None
    if not money[-1].looks_like_money and (meaning.likeness < SURE or run[-1] is not money[-1]):
        return Amount(label, Meaning(Role.UNKNOWN, 0), money[-1]) if money[-1].value >= 100 else None
    return Amount(" ".join(label.split()).strip(" :[]*-·>"), meaning, money[-1])


def _best_meaning(label: str) -> Meaning:
    """In a form, an unrelated cell may stand to the left of the label."""
    whole = meaning_of(label)
    cells = [cell for cell in re.split(r"[\t\[\]:]", label) if letters(cell)]
    tails = [meaning_of("".join(cells[at:])) for at in range(1, len(cells)) if len(letters(cells[at - 1])) > 1]
    return whole if whole.likeness >= SURE else next((tail for tail in tails if tail.likeness >= 0.9), whole)


def names_columns(row: Row) -> bool:
    """A form's row of labels for the amounts underneath, led by the total's."""
    cells = [meaning_of(label) for _, label in _headings(row)]
    return len(cells) > 2 and cells[0].role in (Role.TOTAL, Role.DUE) and cells[0].likeness >= SURE


def _headings_above(rows: Sequence[Row], at: int) -> list[tuple[float, str]]:
    """The text of a cell that spans both rows may come between the labels and their amounts."""
    if at > 1 and names_columns(rows[at - 2]) and not figures_in(rows[at - 1]):
        return _headings(rows[at - 2])
    return _headings(rows[at - 1]) if at and rows[at - 1].page is rows[at].page else []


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


def _under_headings(run: list[Figure], headings: list[tuple[float, str]]) -> Iterator[Amount]:
    if len(headings) == 1:
        run = [figure for figure in run if figure.looks_like_money][-1:] or run[-1:]
    for figure in run:
        label = min(headings, key=lambda heading: abs(heading[0] - figure.x))[1]
        if amount := _labelled(label if meaning_of(label).likeness >= SURE else "", [figure]):
            yield amount
