"""The cells of a printed row, whose text may wrap anywhere, even inside a date or a number."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.statements.opening.pdf_lines import Line, Phrase, merged

_DAY = r"(?:(?:20)?\d\d ?[-./년] ?\d\d? ?[-./월] ?\d\d?[.일]?|20\d\d[01]\d[0-3]\d|[01]\d[-./][0-3]\d)"
_DATE_WITH_YEAR = re.compile(r"20\d\d[-./]\d\d[-./]\d\d")
_MOMENT = re.compile(rf"{_DAY} ?(?:\(.\))? ?(?:오[전후])? ?(?:\d\d?:\d\d(?::\d\d)?|\d{{6}})?")
_START_OF_A_DATE = re.compile(rf"{_DAY}|20\d\d[-./년]")
_GROUPED_AMOUNT = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)? ?원?")
_FOREIGN_AMOUNT = re.compile(r"\(?[A-Z]{3} ?[\d,.]+\)?")
_TIME_AGAINST_ITS_DATE = re.compile(r"(?<=\d[-./]\d\d)(?=\d\d?:\d\d)")
_FIGURE = re.compile(r"[-+₩\\]? ?[\d,]*\d[\d,.]* ?원?")
_FEWEST_CELLS = 3


@dataclass(frozen=True)
class Cell:
    phrases: Sequence[Phrase]  # from the top

    @property
    def left(self) -> float:
        return min(phrase.left for phrase in self.phrases)

    @property
    def right(self) -> float:
        return max(phrase.right for phrase in self.phrases)

    @property
    def text(self) -> str:
        """``2026.03.`` over ``04`` over ``12:05`` is ``2026.03.04 12:05``."""
        text = ""
        for index, phrase in enumerate(self.phrases):
            is_beside = index and abs(phrase.baseline - self.phrases[index - 1].baseline) < phrase.size / 2
            text += (" " if is_beside or _FOREIGN_AMOUNT.fullmatch(phrase.text) else "") + phrase.text
        return _TIME_AGAINST_ITS_DATE.sub(" ", text.strip())

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text))

    @property
    def holds_two_values(self) -> bool:
        """A whole date or amount shares it with something else. An amount abroad may stand below its won."""
        parts = [phrase.text for phrase in self.phrases if not _FOREIGN_AMOUNT.fullmatch(phrase.text)]
        if len(parts) < 2:
            return False
        if _MOMENT.fullmatch(parts[0]):
            return not (_MOMENT.fullmatch(self.text) or "~" in self.text)
        if any(map(_DATE_WITH_YEAR.fullmatch, parts)):
            return "~" not in self.text
        return any(map(_GROUPED_AMOUNT.fullmatch, parts)) and not _GROUPED_AMOUNT.fullmatch("".join(parts))


def phrases_of(lines: Iterable[Line]) -> list[Phrase]:
    return [phrase for line in lines for phrase in line.phrases]


def cells_of(phrases: Sequence[Phrase]) -> list[Cell]:
    """From left to right. Phrases that stand above one another are one cell."""
    starts = [left for left, _right in merged((phrase.left, phrase.right) for phrase in phrases)]
    stacks: list[list[Phrase]] = [[] for _start in starts]
    for phrase in phrases:
        stacks[bisect(starts, phrase.left) - 1].append(phrase)
    return list(map(Cell, stacks))


def is_record(lines: Sequence[Line]) -> bool:
    """Whether these lines look like a row of a list: a date, a figure and something more."""
    phrases = phrases_of(lines)
    cells = cells_of(phrases)
    has_date = any(_START_OF_A_DATE.match(cell.text) and "~" not in cell.text for cell in cells)
    has_figure = any(_FIGURE.fullmatch(each.text) and not _START_OF_A_DATE.match(each.text) for each in phrases)
    return len(cells) >= _FEWEST_CELLS and has_date and has_figure
