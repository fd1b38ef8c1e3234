"""Whether a name that was read from a photo may stand for one that is known from elsewhere."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from extraction.reader.names.vocabulary import ALL_PLACES, CUES, WordSet
from extraction.reader.wording import jamo

_PLACES = WordSet(ALL_PLACES)
_AGENTS = WordSet([*CUES["agent"], *CUES["marketplace"]])
_NOT_THE_NAME = re.compile(r"주식회사|유한회사|\([주유]\)|[\W_]")
_BRANCH = re.compile(r"\s+\S+점$|\s*\([^(]+점\)$")
_JAMO_TO_A_SLIP = 6  # a clear reading may have one wrong in so many
_MOST_SLIPS = 2
_BADLY_MISREAD = 60  # per cent of jamo
_ONE_SELLER = 85


def _spelling(name: str) -> str:
    return jamo(_NOT_THE_NAME.sub("", name.lower()))


def is_agent(name: str) -> bool:
    """A gateway, a card company or a marketplace, which a list names in place of the shop."""
    return bool(_AGENTS.within(name))


def is_another_branch(known: str, read: str) -> bool:
    """달토끼 청주점 is one stroke from 달토끼 충주점, but 청주 is a place too."""
    if not (known.rstrip(")").endswith("점") and read.rstrip(")").endswith("점")):
        return False
    return not set(_PLACES.within(read)) <= set(_PLACES.within(known))


def may_be_misread_as(known: str, read: str, *, badly: bool) -> bool:
    """By a stroke or two or, if the reading is known to be bad, by much more."""
    if not read or is_another_branch(known, read):
        return False
    if badly:
        return fuzz.ratio(_spelling(known), _spelling(read)) >= _BADLY_MISREAD
    slips = Levenshtein.distance(_spelling(known), _spelling(read))
    return slips <= min(_MOST_SLIPS, len(_spelling(known)) // _JAMO_TO_A_SLIP)


def sole_seller(known: Sequence[str], read: str) -> str | None:
    """The first name, if all are one seller's and none is a gateway's.

    Nothing tells which of a chain's branches this is, so the branch is left off. A reading that does name another
    branch says more than that, and is left to stand.
    """
    if not known or any(is_agent(name) or is_another_branch(name, read) for name in known):
        return None
    first, *others = (_BRANCH.sub("", name) for name in known)
    is_one_seller = all(fuzz.partial_ratio(_spelling(first), _spelling(other)) >= _ONE_SELLER for other in others)
    return first if is_one_seller else None
