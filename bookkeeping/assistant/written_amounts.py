"""Reads the amounts of won in a sentence: 12,000원, ₩12,000, 120만 원, 1억 2천만 원, 1.2만, 백이십만 원."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_HANGUL_DIGITS = {digit: value for value, digit in enumerate("일이삼사오육칠팔구", start=1)}
_SMALL_UNITS = {"십": 10, "백": 100, "천": 1000}
_LARGE_UNITS = {"만": 10**4, "억": 10**8, "조": 10**12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_UNITS = _SMALL_UNITS | _LARGE_UNITS

_NUMBER = r"[0-9]{1,20}(?:,[0-9]{3}){0,6}(?:\.[0-9]{1,6})?"
_DIGIT = f"[{''.join(_HANGUL_DIGITS)}]"
_UNIT = f"(?:{'|'.join(_UNITS)})"
_TERM = f"(?:{_NUMBER} ?|{_DIGIT})?{_UNIT}"  # 120만, 이천, 백
_NO_ARTICLE = r"(?!(?<=제)[0-9]+조)"  # 제46조 is an article of a law
# A numeral begins neither inside a number or a word, nor as an entry's #1042. 조원 is a member of a team.
_START = _NO_ARTICLE + r"(?:(?<![0-9#])(?<![0-9][.,])(?=[0-9])|(?<![가-힣0-9a-z])(?=[가-힣])(?!조))"
_WITH_UNITS = f"{_START}{_TERM}(?: ?{_TERM}){{0,15}}"
_NUMERAL = f"{_WITH_UNITS}(?: ?(?:{_NUMBER}|{_DIGIT}))?|{_START}{_NUMBER}"
_WON = r"여? ?(?:원(?!칙|천|본|래|장|재료|가(?!량|까이))|won\b|KRW)"  # but not 원천징수, 원가 and the like
_COUNTER = r" ?(?:명|건|개|장|회|번|점|병|달러|엔|km|kg)"
_AMOUNT = re.compile(
    f"(?P<before_won>{_NUMERAL}){_WON}"
    f"|(?:₩|KRW) ?-?(?P<after_sign>{_WITH_UNITS}|{_NUMBER})"
    f"|(?={_NUMBER}[십백천]?[만억])(?P<bare>(?>{_WITH_UNITS}))(?!여?{_COUNTER})"
)
_PIECE = re.compile(f"{_NUMBER}|{_DIGIT}|{_UNIT}")
_HEDGE_BEFORE = re.compile(r"(?:\b약|대략|거의|about|around|roughly|nearly|over) ?-?$", re.IGNORECASE)
_HEDGE_AFTER = re.compile(r"여|[이을은]? ?(?:정도|쯤|가량|남짓|안팎|가까이|(?:조금 )?넘|대(?![가-힣])|대[예에로])")
_HEDGE_CHARS = 10


class Written(NamedTuple):
    won: int
    last_unit: int  # 10,000 for 120만 원, and 1 for 1,200,000원
    is_hedged: bool  # by 약, 정도 or the like


def amounts_in(text: str) -> list[Written]:
    """Without 원 or ₩, only digits with 만 or 억 count, and not where they count something else, as in 3만 건."""
    text = unicodedata.normalize("NFKC", text).replace("**", "")  # models write bold though told not to
    found = []
    for match in _AMOUNT.finditer(text):
        form = str(match.lastgroup)
        pieces = _PIECE.findall(match[form])
        is_hedged = (
            _HEDGE_BEFORE.search(text, max(match.start() - _HEDGE_CHARS, 0), match.start())
            or _HEDGE_AFTER.match(text, match.end(form))
            or _HEDGE_AFTER.match(text, match.end())
        )
        found.append(Written(_value(pieces), _UNITS.get(pieces[-1], 1), bool(is_hedged)))
    return found


def _value(pieces: list[str]) -> int:
    """A small unit multiplies the number before it, and a large one all that came since the last large one.

    In 1억 2천5백만, 억 closes the group 1. Then 2천 and 5백 make the group 2,500, which 만 closes. A unit with nothing
    before it counts once, as in 만 원.
    """
    total = group = Decimal(0)
    number: Decimal | None = None
    for piece in pieces:
        if piece in _SMALL_UNITS:
            group += (1 if number is None else number) * _SMALL_UNITS[piece]
            number = None
        elif piece in _LARGE_UNITS:
            stands_alone = number is None and not group
            total += (1 if stands_alone else group + (number or 0)) * _LARGE_UNITS[piece]
            group, number = Decimal(0), None
        else:
            number = Decimal(_HANGUL_DIGITS.get(piece) or piece.replace(",", ""))
    return round(total + group + (number or 0))
