"""Finds the words that tell a kind of spending in a seller's name, an item or an industry.

A Korean phrase ends in its head noun, so the last known word decides: 고속주유소 is a 주유소, and 냉장고 수리 is a
수리. A word that lies inside a longer known word does not count, so 돈가스 is no 가스. The shorter a word is, the
more easily it turns up by chance, and the more exactly it has to stand where a word of the text begins or ends.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bookkeeping.ledger.suggesting.knowledge import (
    BRANCH_ENDINGS,
    INDUSTRIES,
    ITEMS,
    LEGAL_FORMS,
    NAMES,
    PAYEES,
    Kind,
    Match,
    Vocabulary,
)

_CACHED_TEXTS = 20_000
_LONGEST_TEXT = 200
_DISTINCT_LETTERS = 3  # a Korean word this long is rarely a part of another by chance
_DISTINCT_LATIN_LETTERS = 7
_SHORTEST_CUT_NAME = 5
_CLEAR_MAJORITY = 2 / 3

_LEGAL_FORM = re.compile("|".join(map(re.escape, sorted(LEGAL_FORMS, key=len, reverse=True))))
_WORD = re.compile(r"[가-힣]+|[a-z]+|[0-9]+")
_INCLUDED_EXTRA = re.compile(r"[가-힣a-z]+ ?(포함|별도)")  # 냉장고(배송비 포함) is no 배송비
_LIST_SEPARATOR = re.compile(r"[,/]")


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


class _Text:
    """Text without spaces or signs, which remembers where its words began and ended."""

    def __init__(self, words: list[str]) -> None:
        self.letters = "".join(words)
        self._edges = {0, *accumulate(map(len, words))}

    def begins_word(self, match: Match) -> bool:
        return match.start in self._edges

    def ends_word(self, match: Match) -> bool:
        return match.end in self._edges

    def is_whole_word(self, match: Match) -> bool:
        return self.begins_word(match) and self.ends_word(match)

    def matches(self, vocabulary: Vocabulary) -> list[Match]:
        return [match for match in vocabulary.matches(self.letters) if self._can_be_meant(match)]

    def _can_be_meant(self, match: Match) -> bool:
        if match.word.isascii():
            return _is_distinct(match) or self.is_whole_word(match)
        return len(match.word) > 1 or self.ends_word(match)


def _is_distinct(match: Match) -> bool:
    return match.end - match.start >= (_DISTINCT_LATIN_LETTERS if match.word.isascii() else _DISTINCT_LETTERS)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold()


def _outermost(matches: list[Match], among: list[Match]) -> list[Match]:
    """Without the words that lie inside a longer one, and those that are known only to hide what is in them."""
    return [match for match in matches if match.kind.account and not any(_covers(other, match) for other in among)]


def _covers(outer: Match, inner: Match) -> bool:
    is_longer = outer.end - outer.start > inner.end - inner.start
    return is_longer and outer.start <= inner.start and inner.end <= outer.end


@lru_cache(maxsize=_CACHED_TEXTS)
def read_merchant(merchant: str) -> tuple[Evidence | None, Evidence | None]:
    """The national payee in a seller's name, and the name's own head noun."""
    words = _WORD.findall(_LEGAL_FORM.sub(" ", _plain(merchant)))
    text = _Text(_without_branch(words))
    payees = [match for match in text.matches(PAYEES) if _stands_as_payee(match, text)]
    names = text.matches(NAMES)
    payee = _first_payee(_outermost(payees, payees + names)) or _cut_payee(text)
    if payee:
        names = [match for match in names if match.start >= payee.end or payee.kind.is_vague]
    head = _head_noun(_outermost(names, payees + names), text)
    return (Evidence(Source.PAYEE, payee.kind, payee.word) if payee else None), head


def _without_branch(words: list[str]) -> list[str]:
    """A branch is named after its place: 행복김밥 한빛병원점 is no hospital. A 정육점 is no branch."""
    if len(words) < 2 or not words[-1].endswith(BRANCH_ENDINGS):
        return words
    last = words[-1]
    known = [*NAMES.matches(last), *PAYEES.matches(last)]
    if any(match.end == len(last) and match.kind.account for match in known):
        return words
    before = _Text(words[:-1])
    return words[:-1] if before.matches(NAMES) or before.matches(PAYEES) else words


def _stands_as_payee(match: Match, text: _Text) -> bool:
    if match.end - match.start > _DISTINCT_LETTERS:
        return True
    is_followed_by_branch = text.letters.endswith(BRANCH_ENDINGS)
    return text.begins_word(match) and (_is_distinct(match) or text.ends_word(match) or is_followed_by_branch)


def _first_payee(matches: list[Match]) -> Match | None:
    """In "gateway_seller", the seller."""
    return min(matches, key=lambda match: (match.kind.is_vague, match.start), default=None)


def _cut_payee(text: _Text) -> Match | None:
    """Card companies cut long names short."""
    if len(text.letters) < (_DISTINCT_LATIN_LETTERS if text.letters.isascii() else _SHORTEST_CUT_NAME):
        return None
    candidates = [PAYEES.words[key] for key in PAYEES.by_beginning.get(text.letters, ())]
    if len({kind for _, kind in candidates}) != 1:
        return None
    return Match(0, len(text.letters), *candidates[0])


def _head_noun(matches: list[Match], text: _Text) -> Evidence | None:
    def is_place(match: Match) -> bool:
        return text.letters[match.end :] in BRANCH_ENDINGS

    def is_firm(match: Match) -> bool:
        return text.ends_word(match) or _is_distinct(match)

    if not matches:
        return None
    head = max(matches, key=lambda match: (not match.kind.is_vague, not is_place(match), is_firm(match), match.end))
    is_contradicted = any(
        other.end > head.end and other.kind.account != head.kind.account and not other.kind.is_vague
        for other in matches
    )
    return Evidence(Source.NAME, head.kind, head.word, is_firm(head) and not is_contradicted)


@lru_cache(maxsize=_CACHED_TEXTS)
def read_industry(industry: str) -> Evidence | None:
    phrases = _LIST_SEPARATOR.split(_plain(industry))
    return _majority(_read_phrase(phrase, Source.INDUSTRY) for phrase in phrases)


def read_items(items: Iterable[str]) -> Evidence | None:
    return _majority(map(_read_item, items))


@lru_cache(maxsize=_CACHED_TEXTS)
def _read_item(item: str) -> Evidence | None:
    return _read_phrase(_INCLUDED_EXTRA.sub(" ", _plain(item)), Source.ITEM)


def _read_phrase(phrase: str, source: Source) -> Evidence | None:
    """A service beats the thing that it is done to, wherever it stands: 수리비(냉장고)."""
    text = _Text(_WORD.findall(phrase))
    found = text.matches(ITEMS if source is Source.ITEM else INDUSTRIES)
    matches = [match for match in _outermost(found, found) if len(match.word) > 1 or text.is_whole_word(match)]
    if not matches:
        return None
    head = max(matches, key=lambda match: (not match.kind.is_vague, match.kind.is_service, match.end))
    # An unknown ending may be the real head: a 냉장고 is an asset, a 냉장고선반 is not.
    is_firm = text.ends_word(head) or source is Source.INDUSTRY or (_is_distinct(head) and not head.kind.asset)
    return Evidence(source, head.kind, head.word, is_firm)


def _majority(readings: Iterable[Evidence | None]) -> Evidence | None:
    """What most of a list's known phrases say. It is firm only if few of them name another account."""
    known = [each for each in readings if each]
    telling = [each for each in known if not each.kind.is_vague] or known
    if len(telling) <= 1:
        return telling[0] if telling else None
    kind, _ = Counter(each.kind for each in telling).most_common(1)[0]
    best = max((each for each in telling if each.kind is kind), key=lambda each: each.is_firm)
    agreeing = sum(_are_booked_alike(each.kind, kind) for each in telling)
    return best._replace(is_firm=best.is_firm and agreeing >= _CLEAR_MAJORITY * len(telling))


def _are_booked_alike(one: Kind, other: Kind) -> bool:
    return (one.account, one.stock_for, one.asset) == (other.account, other.stock_for, other.asset)
