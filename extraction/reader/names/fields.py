"""Cut a row into its labels, its numbers and the free text between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from extraction.reader.names.vocabulary import CUES, NAME_WORDS, PLACES
from extraction.reader.rows import Row
from extraction.reader.wording import Words, jamo, letters


class Field(Enum):
    """What a label announces. The values are headings of ``cues.txt``."""

    NAME = "name label"
    LOOSE_NAME = "loose name label"  # sometimes the seller's name, and sometimes a person's or a gateway's
    PERSON = "person label"
    BUYER = "buyer label"
    ADDRESS = "address label"
    PHONE = "phone label"
    NUMBER = "number label"
    OTHER = "other label"


@dataclass(frozen=True)
class Label:
    field: Field
    likeness: float  # 0 for a word that only its colon shows to be a label
    start: int
    stop: int
    is_closed: bool  # by a colon or a bracket; an open label may be a word of a name instead


_FIELD_OF = {word: field for field in Field for word in CUES[field.value]}
_LABELS = Words(_FIELD_OF)
_LONGEST_LABEL = 12  # letters
_CLOSED_LIKENESS = 0.62
_OPEN_LIKENESS = 0.78

_WORD = re.compile("[가-힣]+|[A-Za-z]+")
_WITHIN_A_LABEL = re.compile(r"[\s(.]*")
_CLOSER = re.compile(r"\)?\s*[:;\]]")
_WORD_BEFORE_A_COLON = re.compile(r"(?:(?<!\S)[가-힣]\s+)*[가-힣A-Za-z]+\s*:")

PHONE = re.compile(
    r"(?:\bT\s?[.:)]\s?|☎\s?)?(?:\(?0[0-9]{1,2}\s?[-)\s]\s?[0-9]{3,4}[-\s]?[0-9]{4}|\b1[5-8][0-9]{2}-[0-9]{4})"
)
# Print that is no part of a name, whatever stands beside it.
_NOT_TEXT = re.compile(
    rf"""{PHONE.pattern}
    | \(?[0-9][-0-9*./:,)]{{4,}}[0-9*]\)?   # a long number, a date or an amount
    | [0-9]{{1,2}}:[0-9]{{2}} | [0-9]+년\s?[0-9]+월\s?[0-9]+일
    | (?:https?:|www)\S* | \S+\.(?:com|co\.kr|net)\S*
    | \#\s?[0-9]+                           # a chain's number for the shop
    | (?<!\S)/ | /(?!\S) | \|
    """,
    re.VERBOSE,
)
_PROVINCE = "|".join(PLACES["provinces"])
_ADDRESS = re.compile(
    rf"""(특별|광역|자치)[시도]
    | [가-힣]+[시도구군]\s.*[가-힣0-9](로|길|동|읍|면|리)\s?[0-9]
    | [가-힣](로|길)\s?[0-9]+(?![0-9]*호?점)
    | [0-9]+\s?[층호]\b
    | [가-힣][시군]\s[가-힣]+[읍면동구]\s
    | ^({_PROVINCE})[시도]?\s\S+[시구군]\b
    """,
    re.VERBOSE,
)


def is_like_an_address(text: str) -> bool:
    return bool(_ADDRESS.search(text))


def label_likeness(text: str) -> float:
    return _LABELS.nearest(letters(text))[1]


@lru_cache(maxsize=512)
def labels_in(row: Row) -> tuple[Label, ...]:
    """From left to right. Where two overlap, the one that explains more print wins: 가맹점 번호 is not 가맹점."""
    chosen: list[Label] = []
    for label in sorted(_possible_labels(row.text), key=lambda each: -_print_explained(row.text, each)):
        if all(label.stop <= other.start or other.stop <= label.start for other in chosen):
            chosen.append(label)
    return tuple(sorted(chosen, key=lambda label: label.start))


def _print_explained(text: str, label: Label) -> float:
    """Its jamo that fit, less those that do not."""
    if not label.likeness:
        return 0
    return len(jamo(letters(text[label.start : label.stop]))) * (2 * label.likeness - 1)


def _possible_labels(text: str) -> Iterator[Label]:
    words = list(_WORD.finditer(text))
    for first, first_word in enumerate(words):
        spelling = ""
        previous_end = first_word.start()
        for word in words[first:]:
            spelling += word[0].lower()
            if len(spelling) > _LONGEST_LABEL or not _WITHIN_A_LABEL.fullmatch(text, previous_end, word.start()):
                break
            previous_end = word.end()
            if label := _as_label(text, spelling, first_word.start(), word.end()):
                yield label
    for match in _WORD_BEFORE_A_COLON.finditer(text):
        yield Label(Field.OTHER, 0, *match.span(), is_closed=True)


def _as_label(text: str, spelling: str, start: int, stop: int) -> Label | None:
    word, likeness = _LABELS.nearest(spelling)
    closer = _CLOSER.match(text, stop)
    is_a_name_word = likeness < 1 and spelling in NAME_WORDS  # 상회 is not a misread 상호
    if likeness < (_CLOSED_LIKENESS if closer else _OPEN_LIKENESS) or (is_a_name_word and not closer):
        return None
    return Label(_FIELD_OF[word], likeness, start, closer.end() if closer else stop, is_closed=bool(closer))


def free_text(row: Row) -> list[tuple[int, int]]:
    """The stretches of a row that are neither a closed label nor a number."""
    taken = [match.span() for match in _NOT_TEXT.finditer(row.text)]
    taken += [(label.start, label.stop) for label in labels_in(row) if label.is_closed]
    stretches = []
    start = 0
    for taken_start, taken_stop in [*sorted(taken), (len(row.text), len(row.text))]:
        if len(letters(row.text[start:taken_start])) >= 2:
            stretches.append((start, taken_start))
        start = max(start, taken_stop)
    return stretches


def label_before(row: Row, position: int) -> Label | None:
    """The label of the field that a position lies in. A number ends a field."""
    label = next((each for each in reversed(labels_in(row)) if each.stop <= position), None)
    if label is None or _NOT_TEXT.search(row.text, label.stop, position):
        return None
    return label


def label_above(above: Row, x: float) -> Label | None:
    """The label over a place in the row below, in a form that prints each value under its label."""
    labels = labels_in(above)
    stops = [*(label.start for label in labels[1:]), len(above.text)]
    for label, stop in zip(labels, stops, strict=False):
        has_value = re.search("[가-힣0-9]", above.text[label.stop : stop])
        if not has_value and abs(above.marks[label.start].x - x) < 3 * above.height:
            return label
    return None
