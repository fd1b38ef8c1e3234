"""A PDF's text as lines of phrases, with what lies between the lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from extraction.statements.limits import MAX_PDF_PAGES
from extraction.statements.opening.watched import run_child

_CHILD = Path(__file__).with_name("pdf_child.py")

# In heights of the type.
_WIDEST_IN_A_PHRASE = 0.3
_SAME_LINE = 0.25
_ASCENT = 0.85

_RULE_SHARE = 0.6  # of the width of the text, for a line that divides rows
_MOST_UNMAPPED = 0.05  # of letters, in a font that does not say what they are
_MARGIN = 45  # points
_PRINTED_BY_A_BROWSER = re.compile(
    r"://|about:blank|\d:\d\d|^\W*(page)? ?\d{1,2}( ?(/|of) ?\d{1,2})? ?(쪽|페이지)?\W*$", re.I
)


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


class Rule(NamedTuple):
    place: float  # the y of one that runs across, or the x of one that runs down
    start: float
    end: float


class Phrase(NamedTuple):
    """Letters that were written in one go: a cell, or one line of a cell that wraps."""

    text: str
    left: float
    right: float
    baseline: float
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(frozen=True)
class Line:
    phrases: list[Phrase]
    page: int
    gap: float  # to the line above, in heights of the type; infinite at a rule and at the top of a page
    dividers: list[float]  # where rules that run down cross it

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


class Text(NamedTuple):
    lines: list[Line]
    pictured_pages: list[int]  # those that show something, but hold no text


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def text_of(data: bytes, password: str = "", pages_to_read: int = MAX_PDF_PAGES) -> Text:
    text = Text([], [])
    for number, page in enumerate(run_child(_CHILD, data, password, MAX_PDF_PAGES, pages_to_read), 1):
        lines = list(_lines(page, number))
        text.lines.extend(lines)
        if not lines and page["has_drawing"]:
            text.pictured_pages.append(number)
    return text


def _lines(page: dict[str, Any], number: int) -> Iterator[Line]:
    letters = list(map(Letter._make, page["letters"]))
    if sum(letter.text == "\ufffd" for letter in letters) > _MOST_UNMAPPED * len(letters):
        return
    down = list(map(Rule._make, page["down"]))
    rows = _without_margins(_rows(_phrases(_printed_once(letters))), page["height"])
    if not rows:
        return
    width = max(row[-1].right for row in rows) - min(row[0].left for row in rows)
    across = _wide_rules(map(Rule._make, page["across"]), _RULE_SHARE * width)
    above = None
    for row in rows:
        middle = _middle(row)
        is_set_apart = above is None or any(_middle(above) < place < middle for place in across)
        gap = inf if above is None or is_set_apart else (middle - _middle(above)) / _size(row) - 1
        dividers = sorted({rule.place for rule in down if rule.start < middle < rule.end})
        yield Line(row, number, gap, dividers)
        above = row


def _printed_once(letters: list[Letter]) -> list[Letter]:
    """Some programs make type bold by printing it again, a hair to the side."""
    seen: set[tuple[str, int, int]] = set()
    kept = []
    for letter in letters:
        left, baseline = round(letter.left * 2), round(letter.baseline * 2)
        if letter.size > 0 and (letter.text, left, baseline) not in seen:
            kept.append(letter)
            seen.update((letter.text, left + x, baseline + y) for x in (-1, 0, 1) for y in (-1, 0, 1))
    return kept


def _phrases(letters: list[Letter]) -> Iterator[Phrase]:
    """In the order of writing, which keeps a name that runs under the next cell out of that cell."""
    run: list[Letter] = []
    for letter in letters:
        if run and not _follows(run[-1], letter):
            yield from _phrase(run)
            run = []
        run.append(letter)
    yield from _phrase(run)


def _follows(last: Letter, letter: Letter) -> bool:
    is_padding = last.text.isspace() and letter.text.isspace()
    is_level = abs(letter.baseline - last.baseline) < _SAME_LINE * letter.size
    return is_level and abs(letter.left - last.right) < _WIDEST_IN_A_PHRASE * letter.size and not is_padding


def _phrase(run: list[Letter]) -> Iterator[Phrase]:
    if inked := [letter for letter in run if letter.text.strip()]:
        text = "".join(letter.text for letter in run).strip()
        yield Phrase(text, inked[0].left, inked[-1].right, inked[0].baseline, inked[0].size)


def _rows(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda each: each.baseline):
        if rows and phrase.baseline - rows[-1][0].baseline < _SAME_LINE * phrase.size:
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _without_margins(rows: list[list[Phrase]], height: float) -> list[list[Phrase]]:
    """The time of printing, a web address and a page's number are no part of the list."""

    def is_furniture(row: list[Phrase]) -> bool:
        is_in_margin = not _MARGIN < _middle(row) < height - _MARGIN
        return is_in_margin and len(row) <= 2 and any(_PRINTED_BY_A_BROWSER.search(phrase.text) for phrase in row)

    outermost = (0, len(rows) - 1)
    return [row for index, row in enumerate(rows) if not (index in outermost and is_furniture(row))]


def _wide_rules(rules: Iterable[Rule], least_width: float) -> list[float]:
    """A rule between two rows is often drawn in pieces, one for each cell."""
    levels = defaultdict(list)
    for rule in rules:
        levels[round(rule.place)].append((rule.start, rule.end))
    return [place for place, spans in levels.items() if sum(end - start for start, end in merged(spans)) >= least_width]


def merged(spans: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """From left to right, with those that overlap made one."""
    result: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def _size(row: list[Phrase]) -> float:
    return max(phrase.size for phrase in row)


def _middle(row: list[Phrase]) -> float:
    return row[0].baseline - (_ASCENT - 0.5) * _size(row)
