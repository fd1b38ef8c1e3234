"""A PDF's letters, each with its place, put together into lines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from extraction.ocr.types import Char, TextLine

# Gaps, in heights of a letter.
_TOUCHING = 0.04
_SPACE = 0.14
_COLUMN_GAP = 1.0
_WIDEST_LETTER_SPACING = 1.5
_WIDEST_PITCH = 1.6
_WORD_GAP_RATIO = 1.6  # in letter-spaced print, how much wider a gap is between words than within one


class Letter(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0.1)


def rows_of(letters: Sequence[Letter]) -> list[list[Letter]]:
    """Letters that follow each other from left to right at one height."""
    rows: list[list[Letter]] = []
    for letter in letters:
        if rows and _follows(rows[-1][-1], letter):
            rows[-1].append(letter)
        else:
            rows.append([letter])
    return rows


def lines_of(row: Sequence[Letter]) -> Iterator[TextLine]:
    """One line for each of the row's columns, with a space between its words."""
    spacing = _letter_spacing(row)
    words = [[row[0]]]
    for before, letter in pairwise(row):
        gap = _gap(before, letter)
        usual = spacing.get(_are_narrow(before, letter), 0)
        within_word = max(usual + _SPACE, usual * _WORD_GAP_RATIO)
        if gap <= within_word:
            words[-1].append(letter)
        elif gap < _COLUMN_GAP + 2 * usual:
            words.append([letter])
        else:
            yield _line(words)
            words = [[letter]]
    yield _line(words)


def _follows(before: Letter, letter: Letter) -> bool:
    return abs(letter.bottom - before.bottom) < letter.height / 2 and _gap(before, letter) > -0.5


def _gap(before: Letter, letter: Letter) -> float:
    return (letter.left - before.right) / letter.height


def _are_narrow(before: Letter, letter: Letter) -> bool:
    return before.text.isascii() and letter.text.isascii()


def _letter_spacing(row: Sequence[Letter]) -> dict[bool, float]:
    """The usual gap inside a word, for narrow pairs of letters (True) and for the others; nothing for ordinary print.

    Some programs set every letter apart: ``합 계   5 5 , 0 0 0``. No two digits touch in such a row, while in
    ``무 2 3,000`` some do, so its spaces are real. Narrow letters are measured apart from syllables because,
    set at one pitch, they leave wider gaps.
    """
    gaps: dict[bool, list[float]] = {}
    for before, letter in pairwise(row):
        if (gap := _gap(before, letter)) < _WIDEST_LETTER_SPACING:
            gaps.setdefault(_are_narrow(before, letter), []).append(gap)
    telling = gaps.get(True, [])
    if len(telling) < 2:
        telling = [gap for kind in gaps.values() for gap in kind]
    if not telling or min(telling) <= _TOUCHING:
        return {}
    return {narrow: median_low(kind) for narrow, kind in gaps.items()}


def _line(words: list[list[Letter]]) -> TextLine:
    letters = [letter for word in words for letter in word]
    left = letters[0].left
    right = max(letters[-1].right, left + 1)
    top = min(letter.top for letter in letters)
    bottom = max(letter.bottom for letter in letters)
    # Rows are parted into columns where letters stand far apart for their height, so spaced print gets a taller box.
    pitch = max((letter.left - before.left for word in words for before, letter in pairwise(word)), default=0)
    growth = max(pitch / _WIDEST_PITCH - (bottom - top), 0) / 2
    top -= growth
    bottom += growth
    chars: list[Char] = []
    for word in words:
        for letter in word:
            middle = ((letter.left + letter.right) / 2 - left) / (right - left)
            chars.extend(Char(char, middle, 1.0) for char in letter.text)
        chars.append(Char(" ", (word[-1].right - left) / (right - left), 1.0))
    return TextLine(chars=tuple(chars[:-1]), corners=((left, top), (right, top), (right, bottom), (left, bottom)))
