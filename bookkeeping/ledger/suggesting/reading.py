"""Reads a seller's name.

The legal form and the branch are taken off first: (주)고속주유소 청주점 is read as 고속주유소. A national payee is
looked for at the start of a word. Apart from that, a Korean name ends in its head noun, so the last known word
decides: this is a 주유소, and 고속 does not make it a fare.
"""

import re
from functools import lru_cache

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.suggesting.knowledge import (
    BRANCH_ENDINGS,
    HINTS,
    LEGAL_FORMS,
    NAME_ENDINGS,
    NAMES,
    PAYEES,
    SHORT_LEGAL_FORMS,
    TELLING_ANYWHERE,
    Match,
)
from bookkeeping.ledger.suggesting.words import (
    CACHED_TEXTS,
    DISTINCT_LATIN_LETTERS,
    DISTINCT_LETTERS,
    Evidence,
    Source,
    Text,
    folded,
    is_distinct,
    outermost,
    words_of,
)

_SHORTEST_CUT_NAME = 5
_LEGAL_FORM = re.compile("|".join(map(re.escape, sorted(LEGAL_FORMS, key=len, reverse=True))))


@lru_cache(maxsize=CACHED_TEXTS)
def read_merchant(merchant: str) -> tuple[Evidence | None, Evidence | None]:
    """The national payee in a seller's name, and the name's own head noun."""
    words = words_of(_LEGAL_FORM.sub(" ", folded(merchant)))
    text = Text(_without_branch([word for word in words if word not in SHORT_LEGAL_FORMS]))
    payees = [match for match in text.matches(PAYEES) if _stands_as_payee(match, text)]
    names = text.matches(NAMES)
    payee = _first_payee(outermost(payees, payees + names)) or _cut_payee(text)
    nouns = outermost(names, payees + names)
    if payee is None:
        return None, _head_noun(nouns, text)
    if not payee.kind.is_vague:
        nouns = [match for match in nouns if match.start >= payee.end]
        if text.letters.endswith(BRANCH_ENDINGS):  # the rest is a place: 스타벅스터미널역점
            nouns = [match for match in nouns if match.end == len(text.letters)]
    return Evidence(Source.PAYEE, payee.kind, payee.word, _is_whole_payee(payee, text)), _head_noun(nouns, text)


def _without_branch(words: list[str]) -> list[str]:
    """A branch is named after its place: 행복김밥 한빛병원점 is no hospital. A 정육점 is no branch."""
    if len(words) < 2 or not words[-1].endswith(BRANCH_ENDINGS):
        return words
    last = words[-1]
    known = [*NAMES.matches(last), *PAYEES.matches(last)]
    if any(match.end == len(last) for match in outermost(known, known)):
        return words
    before = Text(words[:-1])
    return words[:-1] if before.matches(NAMES) or before.matches(PAYEES) else words


def _stands_as_payee(match: Match, text: Text) -> bool:
    return _is_whole_payee(match, text) or (text.begins_word(match) and is_distinct(match))


def _is_whole_payee(match: Match, text: Text) -> bool:
    """A short payee may be only the start of another's name: 삼천리 sells gas, and 삼천리상사 does not."""
    if match.end - match.start > DISTINCT_LETTERS:
        return True
    return text.begins_word(match) and (text.ends_word(match) or text.letters.endswith(BRANCH_ENDINGS))


def _first_payee(matches: list[Match]) -> Match | None:
    """In "gateway_seller", the seller."""
    return min(matches, key=lambda match: (match.kind.is_vague, match.start), default=None)


def _cut_payee(text: Text) -> Match | None:
    """Card companies cut long names short."""
    if len(text.letters) < (DISTINCT_LATIN_LETTERS if text.letters.isascii() else _SHORTEST_CUT_NAME):
        return None
    candidates = [PAYEES.words[key] for key in PAYEES.by_beginning.get(text.letters, ())]
    if len({kind for _, kind in candidates}) != 1:
        return None
    return Match(0, len(text.letters), *candidates[0])


def _head_noun(matches: list[Match], text: Text) -> Evidence | None:
    """The last word that tells something. A vague noun leaves that to the word before it: 철물마트, 포장상사."""
    vague_starts = {match.start for match in matches if match.kind.is_vague}

    def narrows_vague_noun(match: Match) -> bool:
        is_food = match.kind.stock_for or match.kind.if_supplier  # 치킨유통 is a 유통 like any other
        return match.end in vague_starts and not is_food

    def is_firm(match: Match) -> bool:
        if match.word in HINTS or is_branch(match):
            return False
        ends_name = text.rest_of_word(match) in ("", *NAME_ENDINGS) or narrows_vague_noun(match)
        tells_alone = len(matches) == 1 and match.word in TELLING_ANYWHERE
        return ends_name or tells_alone or is_distinct(match)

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
    return head.kind.account == Account.PRIVATE and is_distinct(other)
