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

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.suggesting.knowledge import (
    BRANCH_ENDINGS,
    HINTS,
    INDUSTRIES,
    ITEM_ENDINGS,
    ITEMS,
    LEGAL_FORMS,
    NAME_ENDINGS,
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
_LIST_SEPARATOR = re.compile(r"[,+]| 및 ")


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

    def rest_of_word(self, match: Match) -> str:
        next_edge = min(edge for edge in self._edges if edge >= match.end)
        return self.letters[match.end : next_edge]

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
    nouns = _outermost(names, payees + names)
    if payee is None:
        return None, _head_noun(nouns, text)
    if not payee.kind.is_vague:
        nouns = [match for match in nouns if match.start >= payee.end]
    return Evidence(Source.PAYEE, payee.kind, payee.word, _is_whole_payee(payee, text)), _head_noun(nouns, text)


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
    return _is_whole_payee(match, text) or (text.begins_word(match) and _is_distinct(match))


def _is_whole_payee(match: Match, text: _Text) -> bool:
    """A short payee may be only the start of another's name: 삼천리 sells gas, and 삼천리상사 does not."""
    if match.end - match.start > _DISTINCT_LETTERS:
        return True
    return text.begins_word(match) and (text.ends_word(match) or text.letters.endswith(BRANCH_ENDINGS))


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
    """The last word that tells something. A vague noun leaves that to the word before it: 철물마트, 포장상사."""
    vague_starts = {match.start for match in matches if match.kind.is_vague}

    def narrows_vague_noun(match: Match) -> bool:
        is_food = match.kind.stock_for or match.kind.if_supplier  # 치킨유통 is a 유통 like any other
        return match.end in vague_starts and not is_food

    def is_firm(match: Match) -> bool:
        ends_name = text.rest_of_word(match) in ("", *NAME_ENDINGS) or narrows_vague_noun(match)
        return match.word not in HINTS and not is_branch(match) and (ends_name or _is_distinct(match))

    def is_branch(match: Match) -> bool:
        return text.letters[match.end :] in BRANCH_ENDINGS

    def rank(match: Match) -> tuple[int, ...]:
        tells = not match.kind.is_vague and (is_firm(match) or narrows_vague_noun(match))
        return (not is_branch(match), tells, is_firm(match), match.end)

    if not matches:
        return None
    head = max(matches, key=rank)
    rivals = [match for match in matches if not is_branch(match) and _contradicts(match, head)]
    return Evidence(Source.NAME, head.kind, head.word, is_firm(head) and not rivals)


def _contradicts(other: Match, head: Match) -> bool:
    if other.kind.account == head.kind.account or other.kind.is_vague:
        return False
    if other.end > head.end:
        return other.word not in NAME_ENDINGS
    # Eating places like to borrow a name: a 떡볶이학원 teaches nothing.
    return head.kind.account == Account.PRIVATE and _is_distinct(other)


@lru_cache(maxsize=_CACHED_TEXTS)
def read_industry(industry: str) -> Evidence | None:
    phrases = _plain(industry).split(",")  # not at 및: in 냉장고 및 에어컨 수리업, the last word is of both
    return _majority(_read_phrase(phrase, Source.INDUSTRY) for phrase in phrases)


def read_items(items: Iterable[str]) -> Evidence | None:
    return _majority(evidence for item in items for evidence in _read_item(item))


@lru_cache(maxsize=_CACHED_TEXTS)
def _read_item(item: str) -> tuple[Evidence | None, ...]:
    phrases = _LIST_SEPARATOR.split(_INCLUDED_EXTRA.sub(" ", _plain(item)))
    return tuple(_read_phrase(phrase, Source.ITEM) for phrase in phrases)


def _read_phrase(phrase: str, source: Source) -> Evidence | None:
    text = _Text(_WORD.findall(phrase))

    def is_firm(match: Match) -> bool:
        if source is Source.INDUSTRY or text.rest_of_word(match) in ("", *ITEM_ENDINGS):
            return True
        return _is_distinct(match) and not match.kind.asset  # a 냉장고 is an asset, and a 냉장고손잡이 is not

    found = text.matches(ITEMS if source is Source.ITEM else INDUSTRIES)
    matches = [match for match in _outermost(found, found) if len(match.word) > 1 or text.is_whole_word(match)]
    if source is Source.ITEM and any(match.kind.is_service and is_firm(match) for match in matches):
        matches = [match for match in matches if not match.kind.asset]  # 수리비(냉장고) buys no 냉장고
    if not matches:
        return None
    head = max(matches, key=lambda match: (not match.kind.is_vague, is_firm(match), match.end))
    return Evidence(source, head.kind, head.word, is_firm(head))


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
