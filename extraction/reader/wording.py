"""Compare Korean words as OCR garbles them: a misread syllable usually keeps two of its three jamo."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

_NOT_LETTER = re.compile("[^가-힣a-z]")
_NOT_HANGUL = re.compile("[^가-힣]")


_LEXICON_TEXT = files("extraction.reader").joinpath("lexicon.txt").read_text("utf-8")
# Goods, trades, chains and places, each with its section: never a misread label, and what a misread name may be.
LEXICON = {
    word: section for section, words in re.findall(r"\[(\w+)\]([^\[]*)", _LEXICON_TEXT) for word in words.split()
}


def jamo(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def letters(text: str) -> str:
    return _NOT_LETTER.sub("", text.lower())


def hangul(text: str) -> str:
    return _NOT_HANGUL.sub("", text)


class Words:
    """A small word list to look up misread words in."""

    def __init__(self, words: str | Iterable[str]) -> None:
        self.words = words.split() if isinstance(words, str) else list(words)
        self._spellings = [jamo(word) for word in self.words]
        self.nearest = lru_cache(maxsize=4096)(self._nearest)

    def _nearest(self, text: str) -> tuple[str, float]:
        """The closest word and its likeness, from 0 to 1."""
        found = process.extractOne(jamo(text), self._spellings, scorer=Levenshtein.normalized_similarity)
        assert found is not None
        return self.words[found[2]], float(found[1])

    def has(self, text: str, likeness: float = 0.8) -> bool:
        return self.nearest(letters(text))[1] >= likeness

    def within(self, text: str) -> list[str]:
        """The words that the text contains; a long one may have a jamo wrong."""
        packed = letters(text)
        spelling = jamo(packed)
        return [
            word
            for word, spelt in zip(self.words, self._spellings, strict=True)
            if word in packed or (len(spelling) >= len(spelt) >= 9 and fuzz.partial_ratio(spelt, spelling) >= 88)
        ]
