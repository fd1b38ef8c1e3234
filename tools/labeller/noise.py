"""What recognition does to printed rows: wrong strokes, lost boxes, stray marks, and a photo that is cut off."""

import random
import re
import unicodedata

from extraction.ocr.types import OcrPage, TextLine, evenly_spaced
from extraction.reader.labels import VOCABULARY, Role
from tools.labeller.phrases import SYLLABLES
from tools.labeller.till import Cell, columns_of

_COLUMN_PX = 12
_PITCH_PX = 32
_WEAR = (0.0, 0.01, 0.02, 0.04, 0.08, 0.16)  # the share of a receipt's syllables that are misread
_LOOKALIKES = {each: group for group in VOCABULARY["lookalikes"] for each in group}
_SPECKS = ("-", ".", "I", "1", "0", "8", "*", ":", "o", "그", "으", "--", "11")


def recognise(rows: list[list[Cell]], rng: random.Random, *, may_cut: bool = True) -> tuple[OcrPage, dict[int, Role]]:
    """The page as a recogniser might give it, and the true role of each of its lines, by the line's ``id``."""
    wear = rng.choice(_WEAR)
    height = rng.uniform(24, 34)
    lines, roles = [], {}
    shown = _in_frame(rows, rng) if may_cut else [*rows, [], [], []]
    for number, row in enumerate(shown):
        row_wear = 0.5 if rng.random() < wear else wear  # a fold or a stain spoils one row
        if rng.random() < wear / 6:
            continue
        for cell in _with_specks(_boxes(row), rng, wear):
            if rng.random() < (0.03 + row_wear if len(cell.text) == 1 else 0.002 + 0.1 * row_wear):
                continue
            read = _misread(cell.text, rng, row_wear)
            top = number * _PITCH_PX + rng.gauss(0, 1 + 30 * wear)
            if any(char != " " for char, _ in read):
                lines.append(_line(read, cell, top, height * rng.uniform(0.92, 1.08)))
                roles[id(lines[-1])] = cell.role
    return OcrPage.model_construct(width=700, height=len(shown) * _PITCH_PX, lines=tuple(lines)), roles


def _in_frame(rows: list[list[Cell]], rng: random.Random) -> list[list[Cell]]:
    start = rng.randrange(len(rows) * 2 // 3 + 1) if rng.random() < 0.12 else 0
    stop = rng.randint((start + len(rows)) // 2, len(rows)) if rng.random() < 0.25 else len(rows)
    return rows[start:stop]


def _boxes(row: list[Cell]) -> list[Cell]:
    """The detector parts a letter-spaced label where its gaps are wide."""
    return [
        Cell(part[0], cell.column + columns_of(cell.text[: part.start()]), cell.role)
        for cell in row
        for part in re.finditer(r"\S+(?: {1,2}\S+)*", cell.text)
    ]


def _with_specks(row: list[Cell], rng: random.Random, wear: float) -> list[Cell]:
    if not row or rng.random() > 0.01 + wear:
        return row
    column = rng.choice([-4, 20, 24, row[-1].column + columns_of(row[-1].text) + 3])
    return [*row, Cell(rng.choice([*_SPECKS, rng.choice(SYLLABLES)]), column, row[0].role)]


def _misread(text: str, rng: random.Random, wear: float) -> list[tuple[str, float]]:
    """Each character as read, with its confidence. Most wrong ones are doubted, and a few right ones."""
    read = []
    for char in text:
        is_wrong = rng.random() < _risk(char) * wear
        is_doubted = rng.random() < (0.8 if is_wrong else wear)
        confidence = rng.uniform(0.35, 0.85) if is_doubted else 1 - rng.uniform(0, 0.02 + wear / 2) * _risk(char)
        if seen := _misread_char(char, rng) if is_wrong else char:
            read.append((seen, confidence))
    return read


def _risk(char: str) -> float:
    return 0.15 if char.isdigit() else 1.0


def _misread_char(char: str, rng: random.Random) -> str:
    if char.isdigit():
        return rng.choice([*"0368", "", "U"])
    if char == ",":
        return rng.choice([".", ".", " ", ""])
    if char < "가":
        return rng.choice(["", char, "I"])
    if rng.random() < 0.35:
        return rng.choice(["", rng.choice(SYLLABLES), rng.choice(SYLLABLES)])
    strokes = list(unicodedata.normalize("NFD", char))
    at = rng.randrange(len(strokes))
    strokes[at] = rng.choice(_LOOKALIKES.get(strokes[at], strokes[at]))
    return unicodedata.normalize("NFC", "".join(strokes))[0]


def _line(read: list[tuple[str, float]], cell: Cell, top: float, height: float) -> TextLine:
    left = cell.column * _COLUMN_PX
    right = left + columns_of(cell.text) * _COLUMN_PX
    corners = ((left, top), (right, top), (right, top + height), (left, top + height))
    placed = evenly_spaced("".join(char for char, _ in read), 1)
    chars = tuple(char._replace(confidence=confidence) for char, (_, confidence) in zip(placed, read, strict=True))
    return TextLine.model_construct(chars=chars, corners=corners)
