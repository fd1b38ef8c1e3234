"""Propose every stretch of print that could be the seller's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from extraction.ocr.types import Char
from extraction.reader.names.fields import Field, Label, free_text, label_above, label_before, labels_in
from extraction.reader.names.vocabulary import chains_in, is_like_a_person
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import letters

_MOST_PIECES = 4
_FOOT_ROWS = 4
_LONGEST_NAME = 40  # letters
_PEOPLE = (Field.PERSON, Field.BUYER)
_SURE_LABEL = 0.8
# From the first letter, digit or round bracket to the last.
_TRIMMED = re.compile(r"(?:[^\W_]|[(㈜]).*(?:[^\W_]|[)㈜])", re.DOTALL)
_BETWEEN_SPACED_SYLLABLES = re.compile(r"(?<=(?<![가-힣])[가-힣])\t(?=[가-힣](?![가-힣]))")


@dataclass(frozen=True, eq=False)
class Candidate:
    row: Row
    start: int
    stop: int
    stretch: tuple[int, int]  # the free text that it is cut from
    label: Label | None  # of the field that it lies in
    label_above: Label | None

    @cached_property
    def chars(self) -> list[Char]:
        return without_letter_spacing([mark.char for mark in self.row.marks[self.start : self.stop]])

    @cached_property
    def text(self) -> str:
        return "".join(char.text for char in self.chars)

    @cached_property
    def letters(self) -> str:
        return letters(self.text)

    @property
    def follows_its_label(self) -> bool:
        return self.label is not None and not letters(self.row.text[self.label.stop : self.start])


def without_letter_spacing(chars: Sequence[Char]) -> list[Char]:
    """As "달 토 끼 분 식" is 달토끼분식. A wide gap between two words becomes a space."""
    text = "".join(char.text for char in chars)
    words = text.split()
    lone_letters = sum(len(word) == 1 for word in words)
    if lone_letters < 3 or lone_letters < len(words) / 2:
        dropped = ""
    elif all(len(letters(cell)) > 1 for cell in text.split(GAP)):
        dropped = " "
    else:
        dropped = " " + GAP
    return [char._replace(text=" ") if char.text == GAP else char for char in chars if char.text not in dropped]


def propose(rows: Sequence[Row], among: Sequence[Row]) -> list[Candidate]:
    """The candidates in some of the rows.

    The one veto: what the paper itself labels as a person or as the buyer is left out, and so is any other print of
    that person's name.
    """
    candidates = [candidate for row in among for candidate in _in_row(rows, row)]
    people = {each.letters for each in candidates if _is_someone_else(each) and is_like_a_person(each.text)}
    return [each for each in candidates if not _is_someone_else(each) and each.letters not in people]


def _is_someone_else(candidate: Candidate) -> bool:
    label = candidate.label if candidate.follows_its_label else None
    return label is not None and label.field in _PEOPLE and label.likeness >= _SURE_LABEL


def _in_row(rows: Sequence[Row], row: Row) -> Iterator[Candidate]:
    for stretch in free_text(row):
        cuts = _cuts(row, *stretch)
        runs = [
            (cuts[first], cuts[last])
            for first, last in combinations(range(len(cuts)), 2)
            if last - first <= _MOST_PIECES
        ]
        spans = [_trimmed(row.text, *run) for run in (stretch, *runs)]
        if row.index >= len(rows) - _FOOT_ROWS:
            spans += _chains_mentioned(row.text, *stretch)
        for start, stop in dict.fromkeys(spans):
            if 2 <= len(letters(row.text[start:stop])) <= _LONGEST_NAME:
                above = label_above(rows[row.index - 1], row.marks[start].x) if row.index else None
                yield Candidate(row, start, stop, stretch, label_before(row, start), above)


def _chains_mentioned(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    """With the head out of view, a chain's name may still be in an advertisement at the foot."""
    if "점" in text[start:stop]:  # a name with its branch, which stays whole
        return []
    places = {chain: text.find(chain, start, stop) for chain in chains_in(text[start:stop]) if len(chain) > 2}
    return [(at, at + len(chain)) for chain, at in places.items() if at > start]


def _cuts(row: Row, start: int, stop: int) -> list[int]:
    """Where a name may begin or end: at a wide gap, a slash, a square bracket, an open label or a person's name."""
    text = row.text
    cuts = {at for at in range(start, stop) if text[at] in "\t/[]<>" and not _BETWEEN_SPACED_SYLLABLES.match(text, at)}
    for label in labels_in(row):
        cuts |= {label.start, label.stop}
    for word in re.finditer(r"\S+", text):
        if is_like_a_person(word[0]):
            cuts |= set(word.span())
    return [start, *sorted(at for at in cuts if start < at < stop), stop]


def _trimmed(text: str, start: int, stop: int) -> tuple[int, int]:
    """Without the rules, stars and brackets around it."""
    while match := _TRIMMED.search(text, start, stop):
        start, stop = match.span()
        name = match[0]
        is_opened_only = name.startswith("(") and ")" not in name[:-1]
        if not is_opened_only:
            return start, stop
        start += 1
        stop -= name.endswith(")")
    return start, start
