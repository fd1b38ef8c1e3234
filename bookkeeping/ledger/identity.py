"""When two spellings name one seller, and when two approval numbers are one."""

import re
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple, Protocol

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from bookkeeping.common.typed import plain

_SAME_NAME_SCORE = 85
_ALIKE_NAME_SCORE = 60  # two readings of one printed name
_SHORTEST_TELLING_NAME = 3  # a shorter one is inside too many others
_LONGEST_CARD_APPROVAL = 12
_NOT_THE_NAME = re.compile(r"주식회사|유한회사|\([주유]\)|[\W_]")
_LEGAL_FORM = re.compile(r"[ ,]+(inc|llc|ltd|limited|corp|corporation|co|pte|pty|gmbh|pbc|plc)\b.*", re.IGNORECASE)
_SHORTEST_BRAND = 4
_INITIALS = re.compile(r"(?<![a-z])[a-z]{2,3}(?![a-z])")
_LETTER_NAMES = (
    "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트"
)
_IN_HANGUL = str.maketrans(dict(zip(ascii_lowercase, _LETTER_NAMES.split(), strict=True)))


class NamesSeller(Protocol):
    @property
    def merchant(self) -> str: ...

    @property
    def business_number(self) -> str: ...


class Seller(NamedTuple):
    merchant: str
    business_number: str


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """Without the legal form, spaces, punctuation and case."""
    return _NOT_THE_NAME.sub("", plain(name).casefold())


@lru_cache(maxsize=20_000)
def _spoken(name: str) -> str:
    """A company is registered in Hangul and trades under its initials: "KT통신" is spoken "케이티통신"."""
    return _INITIALS.sub(lambda initials: initials[0].translate(_IN_HANGUL), name_key(name))


def are_other_businesses(first: NamesSeller, second: NamesSeller) -> bool:
    return bool(first.business_number and second.business_number) and first.business_number != second.business_number


def same_seller(first: NamesSeller, second: NamesSeller) -> bool:
    """By business number if both have one. Otherwise one name holds the other, or nearly equals it."""
    if first.business_number and second.business_number:
        return first.business_number == second.business_number
    shorter, longer = sorted((_spoken(first.merchant), _spoken(second.merchant)), key=len)
    if len(shorter) < _SHORTEST_TELLING_NAME:
        return bool(shorter) and shorter == longer
    return shorter in longer or fuzz.ratio(shorter, longer) >= _SAME_NAME_SCORE


def may_be_same_seller(first: NamesSeller, second: NamesSeller) -> bool:
    """Nothing tells them apart: a name is missing, or the two could be readings of one."""
    if are_other_businesses(first, second):
        return False
    if same_seller(first, second) or not (first.merchant and second.merchant):
        return True
    return fuzz.partial_ratio(name_key(first.merchant), name_key(second.merchant)) >= _ALIKE_NAME_SCORE


def same_seller_abroad(paper: NamesSeller, charge: NamesSeller) -> bool:
    """A card network drops the legal form and cuts the rest short: "Harbor Pixel, Inc." is "HARBOR PIXEL *PRO"."""
    shorter, longer = sorted((name_key(_LEGAL_FORM.sub("", each.merchant)) for each in (paper, charge)), key=len)
    return len(shorter) >= _SHORTEST_BRAND and shorter in longer


def resemble_abroad(paper: NamesSeller, charge: NamesSeller) -> bool:
    """Often only the first word survives: "Harbor Web Services" is "HARBORHOST.IO"."""
    brand = name_key(next(iter(paper.merchant.split()), ""))
    has_brand = len(brand) >= _SHORTEST_BRAND and brand in name_key(charge.merchant)
    return has_brand or same_seller_abroad(paper, charge) or same_seller(paper, charge)


def approval_key(number: str) -> str:
    """Spreadsheets drop leading zeros, and invoices are numbered with or without hyphens."""
    return number.replace("-", "").lstrip("0").casefold()


def is_one_digit_off(first: str, second: str) -> bool:
    """Whether one approval number could be a misreading of the other."""
    return Levenshtein.distance(approval_key(first), approval_key(second)) == 1


def approval_spellings(number: str) -> set[str]:
    """The ways in which a card's approval number may have been stored, for an indexed query."""
    key = approval_key(number)
    if not key:
        return set()
    return {number, key, *(key.zfill(length) for length in range(len(key), _LONGEST_CARD_APPROVAL + 1))}
