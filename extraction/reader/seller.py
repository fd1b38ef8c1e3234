"""The seller's name and business number; never the card company's, the payment agent's or the buyer's."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from extraction.geometry import Box
from extraction.ocr.types import Char
from extraction.reader.names import numbers
from extraction.reader.names.candidates import Candidate, propose
from extraction.reader.names.features import Paper, is_branch_alone, other_prints
from extraction.reader.names.fields import is_like_an_address
from extraction.reader.names.parties import Party
from extraction.reader.names.polishing import polish
from extraction.reader.names.ranking import Ranked, rank
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import jamo

_LEAST_SCORE = -1.5  # somewhat less likely than that the paper shows no name
_SURE_ENOUGH = 0.5  # the chance that both the line and its spelling are right
_SAME_NAME = 85  # per cent of the shorter one's jamo


@dataclass(frozen=True)
class Found:
    text: str
    row: Row
    start: int
    stop: int
    is_doubtful: bool = False

    def box(self) -> Box:
        return self.row.box(self.start, self.stop)


def is_address(row: Row) -> bool:
    return is_like_an_address(row.text)


def has_business_number(row: Row) -> bool:
    return bool(numbers.HYPHENATED.search(row.text))


def find_business_number(rows: Sequence[Row]) -> tuple[Found | None, bool]:
    """The number, and whether one was seen that fails its checksum."""
    seen = [each for each in numbers.sightings(rows) if each.party is not Party.OTHER]
    best = max((each for each in seen if each.number), key=lambda each: each.merit, default=None)
    if best is None or best.number is None:
        return None, any(each.is_announced for each in seen)
    return Found(best.number, best.row, best.start, best.stop), False


def find_name(rows: Sequence[Row], body: int, number: Found | None) -> Found | None:
    """``body`` is the index of the first row of items or amounts."""
    paper = Paper(rows, body, number.row.index if number else None)
    candidates = propose(rows, paper.rows_worth_a_look())
    ranked = rank(candidates, paper)
    best = next((each.candidate for each in ranked if _is_worth_showing(each)), None)
    if best is None:
        return None
    chars = [*best.chars, *_wrapped_end(best, paper)]
    parts = [best]
    if is_branch_alone(best.text) and (brand := _brand_above(best, ranked)):
        chars = [*brand.chars, Char(" ", 0, 1), *chars]
        parts.append(brand)
    if best.row.page.exact:
        text, certainty = "".join(char.text for char in chars), 1.0
    else:
        text, certainty = polish(chars, other_prints(best, candidates), rows)
    chance = sum(each.chance for each in ranked if any(_agree(each.candidate, part) for part in parts))
    return Found(text, best.row, best.start, best.stop, is_doubtful=chance * certainty < _SURE_ENOUGH)


def _is_worth_showing(ranked: Ranked) -> bool:
    """A guess is better than a blank, since it is marked as doubtful; but not a guess that could be a person."""
    could_be_a_person = len(ranked.candidate.letters) == 3
    return ranked.score > (0 if could_be_a_person else _LEAST_SCORE)


def _agree(one: Candidate, other: Candidate) -> bool:
    """As 달토끼 does with 달토끼 역삼점."""
    return fuzz.partial_ratio(jamo(one.letters), jamo(other.letters)) >= _SAME_NAME


def _wrapped_end(name: Candidate, paper: Paper) -> list[Char]:
    """A long name runs on in the next row, which shows where a bracket stays open: "달토끼(역삼" above "역점)"."""
    below = paper.row(name.row.index + 1)
    if below is None or name.text.count("(") <= name.text.count(")") or name.stop < len(name.row.text):
        return []
    end, bracket, _ = below.text.partition(")")
    if not bracket or "(" in end or GAP in end:
        return []
    return [mark.char for mark in below.marks[: len(end) + 1]]


def _brand_above(branch: Candidate, ranked: Sequence[Ranked]) -> Candidate | None:
    """A chain's till may print its name only as a logo, with no more than 역삼점 underneath."""
    plausible = (each.candidate for each in ranked if each.score > 0)
    return next((each for each in plausible if each.row.index < branch.row.index and not _agree(each, branch)), None)
