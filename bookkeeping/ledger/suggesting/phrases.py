"""Reads items and industries.

Each is a list of phrases. In a phrase the last known word decides, so 냉장고 수리 is a 수리. Then the phrases vote:
대파, 두부, 양파 and 수세미 are food, while 대파 and 수세미 alone leave it in doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from bookkeeping.ledger.suggesting.knowledge import INDUSTRIES, ITEM_ENDINGS, ITEMS, Kind, Match
from bookkeeping.ledger.suggesting.words import (
    CACHED_TEXTS,
    Evidence,
    Source,
    Text,
    folded,
    is_distinct,
    outermost,
    words_of,
)

_CLEAR_MAJORITY = 2 / 3
_INCLUDED_EXTRA = re.compile(r"[가-힣a-z]+ ?(포함|별도)")  # 냉장고(배송비 포함) is no 배송비
_LIST_SEPARATOR = re.compile(r"[,+]| 및 ")


@lru_cache(maxsize=CACHED_TEXTS)
def read_industry(industry: str) -> Evidence | None:
    phrases = folded(industry).split(",")  # not at 및: in 냉장고 및 에어컨 수리업, the last word is of both
    return _majority(_read_phrase(phrase, Source.INDUSTRY) for phrase in phrases)


def read_items(items: Iterable[str]) -> Evidence | None:
    return _majority(evidence for item in items for evidence in _read_item(item))


@lru_cache(maxsize=CACHED_TEXTS)
def _read_item(item: str) -> tuple[Evidence | None, ...]:
    phrases = _LIST_SEPARATOR.split(_INCLUDED_EXTRA.sub(" ", folded(item)))
    return tuple(_read_phrase(phrase, Source.ITEM) for phrase in phrases)


def _read_phrase(phrase: str, source: Source) -> Evidence | None:
    text = Text(words_of(phrase))
    found = text.matches(ITEMS if source is Source.ITEM else INDUSTRIES)
    vague_starts = {match.start for match in found if match.kind.is_vague}

    def is_firm(match: Match) -> bool:
        if source is Source.INDUSTRY or text.rest_of_word(match) in ("", *ITEM_ENDINGS):
            return True
        if match.end in vague_starts:  # 기장수수료
            return True
        return is_distinct(match) and not match.kind.asset  # a 냉장고 is an asset, and a 냉장고손잡이 is not

    matches = [match for match in outermost(found, found) if len(match.word) > 1 or text.is_whole_word(match)]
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
