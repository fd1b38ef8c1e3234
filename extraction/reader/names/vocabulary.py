"""The word lists beside this file, and the ways of looking into them."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain

from extraction.reader.wording import letters

_LATIN = re.compile("[a-z]+")


def sections(text: str) -> dict[str, list[str]]:
    """The words under each ``[heading]`` of a list."""
    return {name: words.split() for name, words in re.findall(r"^\[(.+)\]$([^\[]*)", text, re.MULTILINE)}


def _load(file_name: str) -> dict[str, list[str]]:
    return sections(files("extraction.reader.names").joinpath(file_name).read_text("utf-8"))


def every_word(lists: dict[str, list[str]]) -> frozenset[str]:
    return frozenset(chain.from_iterable(lists.values()))


CUES = _load("cues.txt")
CHAINS = _load("chains.txt")
SHOP_WORDS = _load("shop_words.txt")
PLACES = _load("places.txt")
PEOPLE = _load("people.txt")
CATEGORY_CUES = _load("category_cues.txt")
STROKES = _load("strokes.txt")

ALL_CHAINS = every_word(CHAINS)
ALL_PLACES = every_word(PLACES)
NAME_WORDS = ALL_CHAINS | ALL_PLACES | every_word(SHOP_WORDS)


class WordSet:
    """Finds a long list's words inside a name, which Korean writes with or without spaces."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        # Each beginning of a word, from "" to the whole, with the letters that can come next.
        self.beginnings: dict[str, set[str]] = {"": set()}
        for word in self.words:
            for size in range(len(word) + 1):
                self.beginnings.setdefault(word[:size], set()).update(word[size : size + 1])

    def spans(self, packed: str) -> Iterator[tuple[int, int]]:
        """The longest word at each place, from left to right and without overlaps."""
        start = 0
        while start < len(packed):
            longest = start
            for stop in range(start + 1, len(packed) + 1):
                if packed[start:stop] not in self.beginnings:
                    break
                if packed[start:stop] in self.words:
                    longest = stop
            if longest > start:
                yield start, longest
            start = max(longest, start + 1)

    def within(self, text: str) -> list[str]:
        """A short Latin word must stand alone: "CU" is a chain, but not in "Cucina"."""
        packed = letters(text)
        found = [packed[start:stop] for start, stop in self.spans(packed)]
        return [word for word in found if not word.isascii() or len(word) > 4 or word in _LATIN.findall(text.lower())]

    def share(self, text: str) -> float:
        """How much of the text is made of these words, from 0 to 1."""
        return sum(map(len, self.within(text))) / max(len(letters(text)), 1)


_CHAINS = WordSet(ALL_CHAINS)


def chains_in(text: str) -> list[str]:
    """A chain of two syllables must begin a word: 공차 is a chain, but not in 항공차량."""
    return [word for word in _CHAINS.within(text) if len(word) > 2 or re.search(rf"(?<![가-힣]){word}", text.lower())]


def is_like_a_person(text: str) -> bool:
    """A surname and two syllables that given names have. Some shops are called so too, so this is only a hint."""
    name = re.sub(r"\s|(외\s?[0-9]+\s?[명인]|님|귀하)$", "", text)
    return (
        len(name) == 3
        and name not in NAME_WORDS
        and name[0] in PEOPLE["surnames"]
        and all(syllable in PEOPLE["given"] or syllable == "*" for syllable in name[1:])
    )
