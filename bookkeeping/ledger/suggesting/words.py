"""Finds known words in a text, and what they are evidence of.

A word that lies inside a longer known word does not count, so 돈가스 is no 가스. The shorter a word is, the more
easily it turns up by chance, and the more exactly it has to stand where a word of the text begins or ends.
"""

import re
import unicodedata
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from bookkeeping.ledger.suggesting.knowledge import Kind, Match, Vocabulary

CACHED_TEXTS = 20_000
_LONGEST_TEXT = 200
DISTINCT_LETTERS = 3  # a Korean word this long is rarely a part of another by chance
DISTINCT_LATIN_LETTERS = 7
_WORD = re.compile(r"[가-힣]+|[a-z]+|[0-9]+")


class Source(Enum):
    ITEM = auto()
    PAYEE = auto()
    INDUSTRY = auto()
    NAME = auto()
    PAPER = auto()  # the receipt's category, or that it is exempt


class Evidence(NamedTuple):
    source: Source
    kind: Kind
    word: str
    is_firm: bool = True  # false if the word may be there by chance, or other words disagree


class Text:
    """Text without spaces or signs, which remembers where its words began and ended."""

    def __init__(self, words: list[str]) -> None:
        self.letters = "".join(words)
        self._edges = {0, *accumulate(map(len, words))}

    def begins_word(self, match: Match) -> bool:
        return match.start in self._edges

    def ends_word(self, match: Match) -> bool:
        return match.end in self._edges

    def rest_of_word(self, match: Match) -> str:
        next_edge = min(edge for edge in self._edges if edge >= match.end)
        return self.letters[match.end : next_edge]

    def is_whole_word(self, match: Match) -> bool:
        return self.begins_word(match) and self.ends_word(match)

    def matches(self, vocabulary: Vocabulary) -> list[Match]:
        return [match for match in vocabulary.matches(self.letters) if self._can_be_meant(match)]

    def _can_be_meant(self, match: Match) -> bool:
        if match.word.isascii():
            return is_distinct(match) or self.is_whole_word(match)
        return len(match.word) > 1 or self.ends_word(match)


def is_distinct(match: Match) -> bool:
    return match.end - match.start >= (DISTINCT_LATIN_LETTERS if match.word.isascii() else DISTINCT_LETTERS)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold()


def words_of(folded_text: str) -> list[str]:
    """A change of script ends a word too: 쌀20kg has three."""
    return _WORD.findall(folded_text)


def outermost(matches: list[Match], among: list[Match]) -> list[Match]:
    """Without the words that lie inside a longer one, and those that are known only to hide what is in them."""
    return [match for match in matches if match.kind.account and not any(_covers(other, match) for other in among)]


def _covers(outer: Match, inner: Match) -> bool:
    is_longer = outer.end - outer.start > inner.end - inner.start
    return is_longer and outer.start <= inner.start and inner.end <= outer.end
