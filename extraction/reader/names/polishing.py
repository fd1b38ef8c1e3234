"""Spell the chosen name with all that the paper and the word lists tell of it."""

import re
from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from extraction.ocr.types import Char
from extraction.reader.names import vocabulary
from extraction.reader.names.candidates import Candidate
from extraction.reader.names.fields import is_like_an_address
from extraction.reader.rows import Row
from extraction.reader.spelling import Speller, is_syllable, options
from extraction.reader.wording import LEXICON

# 역삼 in 역삼동, 역삼1동 and 역삼로: a branch is often named after its own address.
_PLACE_IN_AN_ADDRESS = re.compile(r"(?<![가-힣])([가-힣]{2,4}?)[0-9]?(?:시|군|구|읍|면|동|리|대?로|길)(?![가-힣])")
_UNSEEN_IN_THE_OTHER_PRINT = 0.0005  # the chance of a syllable that is none of that print's options


class Polished(NamedTuple):
    text: str
    certainty: float  # roughly the chance that no character is wrong


@cache
def _speller() -> Speller:
    branches = (f"{place}점" for place in vocabulary.ALL_PLACES)
    common = (*vocabulary.ALL_CHAINS, *vocabulary.SHOP_WORDS["branch"])
    return Speller({*vocabulary.NAME_WORDS, *branches, *LEXICON}, common_words=common)


def polish(chars: Sequence[Char], other_prints: Sequence[Candidate], rows: Sequence[Row]) -> Polished:
    """달토끼 역상점 becomes 달토끼 역삼점, since 역삼 is a place, and the more readily if the address is in 역삼동."""
    places = [at for at, char in enumerate(chars) if char.text != " "]
    choices = [options(chars[at]) for at in places]
    read = "".join(chars[at].text for at in places)
    for other in other_prints[:1]:
        choices = _with_another_print(choices, read, [char for char in other.chars if char.text != " "])
    spelling = _speller().spell(choices, likely_words=_words_on_the_paper(rows))

    text = [char.text for char in chars]
    for at, spelt in zip(places, spelling, strict=True):
        text[at] = spelt.text
    certainty = prod(
        chances[spelt.text] / max(1, sum(chances.values())) if is_syllable(spelt.text) else chars[at].confidence
        for at, chances, spelt in zip(places, choices, spelling, strict=True)
        if not spelt.is_in_a_word and spelt.text.isalnum()
    )
    return Polished("".join(text), certainty)


def _words_on_the_paper(rows: Sequence[Row]) -> list[str]:
    """The places in its address, and the chains that it mentions."""
    addresses = [row.text for row in rows if is_like_an_address(row.text)]
    places = [place for address in addresses for place in _PLACE_IN_AN_ADDRESS.findall(address)]
    return places + [chain for row in rows for chain in vocabulary.chains_in(row.text)]


def _with_another_print(choices: list[dict[str, float]], read: str, other: Sequence[Char]) -> list[dict[str, float]]:
    """Each syllable's chances, given that two prints of it were read."""
    merged = list(choices)
    for step in Levenshtein.opcodes(read, "".join(char.text for char in other)):
        for at, char in zip(range(step.src_start, step.src_end), other[step.dest_start : step.dest_end], strict=False):
            if is_syllable(read[at]) and is_syllable(char.text):
                merged[at] = _agreed(choices[at], options(char))
    return merged


def _agreed(one: dict[str, float], other: dict[str, float]) -> dict[str, float]:
    products = {
        text: one.get(text, _UNSEEN_IN_THE_OTHER_PRINT) * other.get(text, _UNSEEN_IN_THE_OTHER_PRINT)
        for text in one | other
    }
    total = sum(products.values())
    return {text: product / total for text, product in products.items()}
