"""Find the rows that the end of one photo and the start of the next both show.

The upper photo ends with ``소금, 간장, 간장`` and the lower begins with ``간장, 간장, 식초``. They may share both 간장
rows, or only one, in which case the paper has three. Text cannot tell which, so every overlap that fits is returned,
the likeliest first, and the arithmetic chooses later.

The rows are aligned as two strings are in an edit distance. A pair of like rows scores, and a row with no partner
costs a little, since glare or a fold can hide one from either photo. Rows above the overlap in the upper photo, and
below it in the lower, are free.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

_ALIKE = 0.72  # the least likeness of two readings of one row
_SURELY_ALIKE = 0.85
_FULL_WEIGHT_CHARS = 8  # a shorter row, such as a lone figure, is more easily alike by chance
_NO_PARTNER = 0.25
# Two rows of a heading, or three of items, are not the same by chance.
_TELLING_ROWS = 2
_TELLING_CHARS = 30
_ROWS_IN_THE_FRAME = 3  # at a tilt, the frame cuts more than one
_MAX_ROWS = 150  # of each photo; no overlap reaches further


class Pair(NamedTuple):
    """One printed row, by its place in each photo."""

    upper: int
    lower: int


@dataclass(frozen=True)
class Overlap:
    pairs: tuple[Pair, ...]
    score: float
    is_close: bool  # of several rows, with few between or beyond them that only one photo has
    is_telling: bool  # close, and of so much different print that it cannot be chance


def find_overlaps(upper: Sequence[str], lower: Sequence[str]) -> list[Overlap]:
    """The texts are rows without their spaces. Every overlap runs to the upper photo's end."""
    alignment = _Alignment(upper, lower)
    return alignment.ending_at([Pair(len(upper), column) for column in range(1, alignment.columns + 1)])


def find_within(outer: Sequence[str], inner: Sequence[str]) -> Overlap | None:
    """Where one photo shows all the rows of another, as when a part was photographed twice."""
    alignment = _Alignment(outer, inner)
    ends = [Pair(row, alignment.columns) for row in range(alignment.first_row + 1, len(outer) + 1)]
    return next((each for each in alignment.ending_at(ends) if each.is_telling), None)


class _Alignment:
    """``self._best[row, column]`` is the best alignment of all that comes before that row and column."""

    def __init__(self, upper: Sequence[str], lower: Sequence[str]) -> None:
        self.first_row = max(0, len(upper) - _MAX_ROWS)
        self.columns = min(len(lower), _MAX_ROWS)
        self._upper = upper
        self._likeness = process.cdist(upper, lower[: self.columns], scorer=Indel.normalized_similarity).tolist()
        self._best: dict[tuple[int, int], tuple[float, tuple[Pair, ...]]] = {}
        for row in range(self.first_row, len(upper) + 1):
            for column in range(self.columns + 1):
                self._best[row, column] = self._best_before(row, column)

    def _best_before(self, row: int, column: int) -> tuple[float, tuple[Pair, ...]]:
        if column == 0 or row == self.first_row:
            return -_NO_PARTNER * column, ()
        score, pairs = max(self._best[row - 1, column], self._best[row, column - 1])
        unpaired = (score - _NO_PARTNER, pairs)
        pair = Pair(row - 1, column - 1)
        likeness = self._likeness[pair.upper][pair.lower]
        if likeness < _ALIKE:
            return unpaired
        score, pairs = self._best[pair]
        weight = min(1, len(self._upper[pair.upper]) / _FULL_WEIGHT_CHARS)
        return max(unpaired, (score + weight * likeness**3, (*pairs, pair)))

    def ending_at(self, ends: Sequence[Pair]) -> list[Overlap]:
        found: dict[tuple[Pair, ...], Overlap] = {}
        for (score, pairs), end in sorted(((self._best[end], end) for end in ends), reverse=True):
            if score > 0 and pairs not in found:
                is_close = _is_close(pairs, end)
                found[pairs] = Overlap(pairs, score, is_close, is_close and self._has_much_print(pairs))
        return list(found.values())

    def _has_much_print(self, pairs: Sequence[Pair]) -> bool:
        texts = {self._upper[upper] for upper, lower in pairs if self._likeness[upper][lower] >= _SURELY_ALIKE}
        return len(texts) >= _TELLING_ROWS and sum(map(len, texts)) >= _TELLING_CHARS


def _is_close(pairs: Sequence[Pair], end: Pair) -> bool:
    """Two receipts of one chain share a few rows of their headings, but not the many rows below those."""
    spanned = max(end.upper - pairs[0].upper, end.lower)
    return len(pairs) >= _TELLING_ROWS and spanned - len(pairs) <= max(_ROWS_IN_THE_FRAME, len(pairs) // 2)
