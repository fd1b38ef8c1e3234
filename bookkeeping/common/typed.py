"""Amounts, dates and text as people type them. A parser of one value raises ValueError."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

_MINUS = str.maketrans("−–—△▲", "-----")
_WON = re.compile(r"(-?)[₩\\]?(-?)([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.00?)?(?:원|won|krw)?", re.IGNORECASE)
_FOREIGN_AMOUNT = re.compile(r"[$€£¥]?((?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12})(?:\.[0-9]{1,2})?)")
_ID = re.compile(r"[0-9]{1,18}")  # any longer might not fit the database's integers
_DATES = (
    re.compile(r"([0-9]{4}|[0-9]{2}) ?[-./년 ] ?([0-9]{1,2}) ?[-./월 ] ?([0-9]{1,2}) ?[.일]?(?: ?\(.\))?"),
    re.compile(r"([0-9]{4}|[0-9]{2})([0-9]{2})([0-9]{2})"),
)

_MONTH_AND_DAY = re.compile(r"([0-9]{2})([0-9]{2})|([0-9]{1,2}) ?[-./월 ] ?([0-9]{1,2}) ?[.일]?(?: ?\(.\))?")
_LEAP_YEARS_APART = 4
_ELEVEN_MONTHS = timedelta(days=334)
_HALF_A_YEAR = timedelta(days=183)


def clean_text(text: str) -> str:
    """One line in NFC: macOS writes Hangul as separate letters, which no search would find."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


def squeezed(name: str) -> str:
    """A name with nothing but its letters and digits, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def plain(text: str) -> str:
    """Full-width digits and signs as their ASCII forms."""
    return unicodedata.normalize("NFKC", clean_text(text))


def parse_won(text: str) -> int:
    """``12.000`` and ``1,20`` are refused: either could be meant two ways."""
    match = _WON.fullmatch(plain(text).translate(_MINUS).replace(" ", ""))
    if not match or (match[1] and match[2]):
        raise ValueError(f"not an amount in won: {text!r}")
    return int(match[1] + match[2] + match[3].replace(",", ""))


def parse_foreign_amount(text: str) -> Decimal:
    """``22,50`` is refused: in Korea a comma marks thousands."""
    match = _FOREIGN_AMOUNT.fullmatch(plain(text).replace(" ", ""))
    if not match:
        raise ValueError(f"not an amount: {text!r}")
    return Decimal(match[1].replace(",", ""))


def parse_date(text: str) -> date:
    """The year comes first, as everywhere in Korea."""
    for pattern in _DATES:
        if match := pattern.fullmatch(plain(text)):
            year, month, day = map(int, match.groups())
            return date(year + 2000 if len(match[1]) == 2 else year, month, day)
    raise ValueError(f"not a date: {text!r}")


def parse_recent_date(text: str, today: date) -> date:
    """With no year, the latest such day that is not in the future: on 3 January 2027, ``1220`` is in 2026."""
    match = _MONTH_AND_DAY.fullmatch(plain(text))
    if not match:
        return parse_date(text)
    month, day = (int(number) for number in match.groups() if number)
    for year in range(today.year, today.year - _LEAP_YEARS_APART - 1, -1):
        with suppress(ValueError):
            if date(year, month, day) <= today:
                return date(year, month, day)
    raise ValueError(f"not a date: {text!r}")


def is_year_unclear(text: str, today: date, stored_day: date | None = None) -> bool:
    """Whether a date with no year could as well be meant for another year than ``parse_recent_date`` gives it.

    On 10 January 2027, ``0111`` is as likely tomorrow as a day in 2026. And ``0106``, typed to correct a stored day of
    5 January 2026, is as likely the day after that one as a day of last week.
    """
    if not _MONTH_AND_DAY.fullmatch(plain(text)):
        return False
    day = parse_recent_date(text, today)
    if stored_day:
        return abs(day - stored_day) > _HALF_A_YEAR
    return today - day > _ELEVEN_MONTHS


def ids(texts: Iterable[str]) -> list[int]:
    """Row ids from a form or a query string, in their order. What cannot be an id is left out."""
    return [int(text) for text in texts if _ID.fullmatch(text)]
