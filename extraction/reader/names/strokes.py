"""The syllables that are one stroke away from a syllable, as 삼 is from 상."""

import unicodedata
from functools import cache

from extraction.reader.names.vocabulary import STROKES

# In the order of a syllable's parts, each with the name that Unicode gives to a jamo in that place.
_PARTS = (("initials", "CHOSEONG"), ("vowels", "JUNGSEONG"), ("finals", "JONGSEONG"))


def _in_place(letter: str, place: str) -> str:
    return unicodedata.lookup(unicodedata.name(letter).replace("LETTER", place))


_PAIRS = [[_in_place(letter, place) for letter in pair] for section, place in _PARTS for pair in STROKES[section]]


@cache
def lookalikes(syllable: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFD", syllable)
    swaps = [(one, other) for pair in _PAIRS for one, other in (pair, reversed(pair)) if one in parts]
    return tuple(unicodedata.normalize("NFC", parts.replace(one, other)) for one, other in swaps)
