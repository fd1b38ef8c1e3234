"""The roles that a row can have, and how like each role's words a label is."""

import re
import tomllib
from enum import Enum, auto
from functools import lru_cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extraction.reader.wording import Words, hangul, jamo, letters

SURE = 0.8
_GUESS = 0.6


class Role(Enum):
    DUE = auto()  # what is to be paid, after discounts
    TOTAL = auto()  # may be before discounts
    SUBTOTAL = auto()  # before discounts and fees
    AMOUNT = auto()  # a bare 금액: the total, or on a card slip the taxable base
    APPROVED = auto()
    TENDERED = auto()
    CHANGE = auto()
    CARD = auto()
    CASH = auto()
    OTHER_TENDER = auto()
    POINTS = auto()  # a discount or a tender; the sums tell which
    SUPPLY = auto()
    VAT = auto()
    EXEMPT = auto()
    DISCOUNT = auto()
    FEE = auto()
    DEPOSIT = auto()
    ROUNDING = auto()
    COUNT = auto()
    IGNORED = auto()  # a balance of points or the like
    UNKNOWN = auto()
    COLUMNS = auto()  # the heading of the table of items
    ITEM = auto()  # the row with an item's amount
    ITEM_NAME = auto()  # an item whose figures are on the next row
    ITEM_NOTE = auto()  # a barcode, a free option or a price again
    ITEM_DISCOUNT = auto()
    CARD_DETAIL = auto()  # a card's number, issuer or approval
    REFUND_TITLE = auto()
    NOTICE = auto()  # terms and adverts
    SHOP = auto()  # the seller, the till and the date


class Meaning(NamedTuple):
    role: Role
    likeness: float  # SURE or more where the role is not in doubt
    term: str = ""


VOCABULARY = tomllib.loads(files("extraction.reader").joinpath("vocabulary.toml").read_text("utf-8"))
TERMS = {Role[name.upper()]: terms.split() for name, terms in VOCABULARY["labels"].items()}
_ROLE_OF = {term: role for role, terms in TERMS.items() for term in terms}
LABELS = Words(_ROLE_OF)

_TO_SHAPE = {ord(each): group[0] for group in VOCABULARY["lookalikes"] for each in group}


def _shape(text: str) -> str:
    """The jamo of a text, with all lookalikes of a group made one: 합계 and 압게 have the same shape."""
    return jamo(text).translate(_TO_SHAPE)


_SPELLINGS = [jamo(term) for terms in TERMS.values() for term in terms]
_SHAPES = [_shape(spelling) for spelling in _SPELLINGS]
_FIRST_OF_ROLE = [0, *accumulate(len(terms) for terms in TERMS.values())][:-1]
_CUES = {
    name: (re.compile("|".join(words.split())), re.compile("|".join(map(_shape, words.split()))))
    for name, words in VOCABULARY["cues"].items()
}


@lru_cache(maxsize=8192)
def likeness_by_role(text: str) -> NDArray[np.float32]:
    """For each role of ``TERMS``, the likeness of its nearest label to these letters, from 0 to 1."""
    scorer = Levenshtein.normalized_similarity
    by_jamo = process.cdist([jamo(text)], _SPELLINGS, scorer=scorer)[0]
    by_shape = process.cdist([_shape(text)], _SHAPES, scorer=scorer)[0]
    best: NDArray[np.float32] = np.maximum.reduceat((by_jamo + by_shape) / 2, _FIRST_OF_ROLE)
    return best


@lru_cache(maxsize=8192)
def cues_in(text: str) -> dict[str, float]:
    """For each group of cues: 1 if these letters hold one, a half if they hold only its shape, else 0."""
    shape = _shape(text)
    return {
        name: 1.0 if exact.search(text) else 0.5 if alike.search(shape) else 0.0
        for name, (exact, alike) in _CUES.items()
    }


def spellings_of(label: str) -> set[str]:
    """The label's letters, with and without what is in brackets or in Latin letters."""
    outside_brackets = re.sub(r"\([^)]*\)?", "", label)
    return {letters(label), letters(outside_brackets), hangul(outside_brackets)} - {""}


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning:
    """The nearest label, by its text alone. ``labeller.label_rows`` also weighs its place and neighbours."""
    nearest = [LABELS.nearest(text) for text in sorted(spellings_of(label))]
    term, likeness = max(nearest, key=lambda found: found[1], default=("", 0.0))
    if likeness < _GUESS:
        return Meaning(Role.UNKNOWN, 0.0)
    return Meaning(_ROLE_OF[term], likeness, term)
