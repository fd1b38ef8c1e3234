"""Whose details a part of the paper gives: the seller's, or those of a gateway, a card company or the buyer."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from extraction.reader.names.vocabulary import CUES, WordSet
from extraction.reader.rows import Row
from extraction.reader.wording import Words, letters

AGENTS = WordSet(CUES["agent"])
_SELLER_HEADINGS = Words(CUES["seller heading"])
_OTHER_HEADINGS = Words(CUES["other party heading"])
_HEADING_LIKENESS = 0.85
_LONGEST_HEADING = 8  # letters
_ROWS_UNDER_A_HEADING = 5


class Party(IntEnum):
    OTHER = -1
    UNSTATED = 0
    SELLER = 1


def party_at(rows: Sequence[Row], row: Row, position: int) -> Party:
    """By the words to the left of the position, or else by the nearest heading above.

    A form with "공급자   공급받는자" over two columns has two headings in a row, and the nearer one counts.
    """
    if party := _party_named_first(letters(row.text[:position])):
        return party
    x = row.marks[position].x
    for above in reversed(rows[max(0, row.index - _ROWS_UNDER_A_HEADING) : row.index]):
        if headings := _headings(above):
            return min(headings, key=lambda heading: abs(heading[0] - x))[1]
    return Party.UNSTATED


def _party_named_first(packed: str) -> Party:
    """As in 결제대행사 사업자번호, or 판매자상호."""
    beginnings = (packed[:size] for size in range(min(len(packed), _LONGEST_HEADING), 2, -1))
    return next(filter(None, map(_party_named, beginnings)), Party.UNSTATED)


@lru_cache(maxsize=2048)
def _party_named(text: str) -> Party:
    if _OTHER_HEADINGS.has(text, _HEADING_LIKENESS):
        return Party.OTHER
    return Party.SELLER if _SELLER_HEADINGS.has(text, _HEADING_LIKENESS) else Party.UNSTATED


@lru_cache(maxsize=512)
def _headings(row: Row) -> list[tuple[float, Party]]:
    """The place and party of each heading, if the row has nothing else."""
    if party := _party_named(row.text):
        return [(row.marks[0].x, party)]
    headings = []
    start = 0
    for cell in row.text.split("\t"):
        headings.append((row.marks[start].x, _party_named(cell)))
        start += len(cell) + 1
    return headings if all(party for _, party in headings) else []
