"""Amounts, dates and numbers as issuers and spreadsheets spell them. Each parser raises ValueError."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser

_KOREA = ZoneInfo("Asia/Seoul")
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=_KOREA)
_EARLIEST_SHORT_YEAR = 2015
_YEARS_BOOKS_ARE_KEPT = 5
_LONG_LIST_DAYS = 300
_MINUS = str.maketrans("−–—△▲", "-----")
_CURRENCY = re.compile(r"[₩\\원 '’]|krw|won", re.IGNORECASE)
_USUAL_WON = re.compile(r"-?(?:\d{1,12}|\d{1,3}(?:,\d{3}){1,3})", re.ASCII)  # tried first, for speed
_WON = re.compile(
    r"(?P<plain>\d{1,3}(?:,\d{3})+|\d{4,})(?:\.0*|,00?)?|(?P<small>\d{1,3})(?:[.,]00?)?"
    r"|(?P<dotted>\d{1,3}(?:\.\d{3})+(?=,)|\d{1,3}(?:\.\d{3}){2,})(?:,00?)?",
    re.ASCII,
)
_THREE_PARTS = re.compile(r"(\d{1,4}) ?[-./년] ?(\d{1,2}) ?[-./월] ?(\d{4}|\d{1,2})(?!\d) ?[.일]?([^~]*)", re.ASCII)
_USUAL_MOMENT = re.compile(r"(20\d\d)[-./](\d\d)[-./](\d\d)(?: (\d\d:\d\d)(?::\d\d)?)?", re.ASCII)  # for speed too
_PACKED = re.compile(r"(20\d\d)(\d\d)(\d\d)(\d{4}|\d{6}|[ T].*)?", re.ASCII)
_CLOCK = re.compile(r"(\d{1,2}) ?[:시] ?(\d{1,2})", re.ASCII)
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_WITH_ZONE = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[-+]\d\d:?\d\d)")
_CURRENCY_CODE = re.compile(r"(?<![A-Z])[A-Z]{3}(?![A-Z])")
_CURRENCY_NAMES = {
    "USD": r"^(미국 ?|미화 ?)?(달러|불)$|^미화$|^(US)?\$$",
    "JPY": "엔",
    "EUR": "유로|€",
    "CNY": "위안",
    "GBP": "파운드|£",
    "VND": "^(베트남 ?)?동$",
    "THB": "바트",
    "XXX": "달러|페소|외화|¥",  # ISO's code for one that is not known
}
_ORDERS = ("ymd", "mdy", "dmy")


class UnclearYearError(ValueError):
    """A date with no year fits its list's period twice."""


class AmbiguousError(ValueError):
    """The text could be meant two ways."""


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def is_blank(text: str) -> bool:
    return text.casefold() in ("", "-", "--", "null", "none", "n/a", "na", "nan", "#n/a")


def parse_won(text: str) -> int:
    if _USUAL_WON.fullmatch(text):
        return int(text.replace(",", ""))
    text = _CURRENCY.sub("", plain(text).translate(_MINUS))
    signed = re.fullmatch(r"-(.+)|(.+)-|\(-?(.+)\)", text)
    digits = signed[signed.lastindex or 0] if signed else text.removeprefix("+")
    if re.fullmatch(r"\d{1,3}\.\d{3}", digits):
        raise AmbiguousError(text)
    if not (match := _WON.fullmatch(digits)) or len(number := re.sub(r"\D", "", match[match.lastindex or 0])) > 12:
        raise ValueError(text)
    return -int(number) if signed else int(number)


@lru_cache(maxsize=256)
def foreign_currency(text: str) -> str:
    """The code for "usd", "USD(미국)" or "달러". Empty for won, and for what names no currency."""
    if is_blank(text):
        return ""
    if code := _CURRENCY_CODE.search(text.upper()):
        return "" if code[0] in ("KRW", "WON") else code[0]
    return next((code for code, names in _CURRENCY_NAMES.items() if re.search(names, plain(text))), "")


def date_orders(texts: Iterable[str]) -> tuple[str, ...]:
    """How a column spells dates that have no four-digit year in front: the orders that explain most of them."""
    unclear = [match for text in set(texts) if (match := _THREE_PARTS.fullmatch(plain(text))) and len(match[1]) < 4]
    fits = {order: sum(bool(_in_order(match, order)) for match in unclear) for order in _ORDERS}
    best = tuple(order for order in _ORDERS if fits[order] == max(fits.values()))
    return _year_first_unless_spread_out(unclear, best) if "ymd" in best else best


def _year_first_unless_spread_out(dates: list[re.Match[str]], orders: tuple[str, ...]) -> tuple[str, ...]:
    """Korea writes the year first, but 16/03/26, 18/03/26, 25/03/26 are days of one month and not of ten years."""
    days = {order: {day for match in dates if (day := _in_order(match, order))} for order in orders}
    if len(orders) == 1 or not days["ymd"]:
        return ("ymd",)
    spans = {order: (max(days[order]) - min(days[order])).days for order in orders}
    closer = tuple(order for order in orders if spans[order] * 3 < spans["ymd"] > _LONG_LIST_DAYS)
    if closer:
        return closer if len(days["ymd"]) >= 3 else orders
    oldest_year = datetime.now(_KOREA).year - _YEARS_BOOKS_ARE_KEPT
    return orders if max(days["ymd"]).year < oldest_year and not spans["ymd"] else ("ymd",)


def parse_moment(text: str, orders: tuple[str, ...] = ("ymd",)) -> tuple[date, time | None]:
    """A date in Korea, and its time if the cell has one."""
    if usual := _USUAL_MOMENT.fullmatch(text):
        return date(int(usual[1]), int(usual[2]), int(usual[3])), parse_time(usual[4] or "")
    text = plain(text)
    if _WITH_ZONE.fullmatch(text):
        return _split(datetime.fromisoformat(text).astimezone(_KOREA))
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text):
        return _split(_EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400)))
    if match := _PACKED.fullmatch(text) or _PACKED.fullmatch(_whole(text)):
        return date(*map(int, match.groups()[:3])), parse_time((match[4] or "").strip(" T"))
    if match := _THREE_PARTS.fullmatch(text):
        days = {day for order in (("ymd",) if len(match[1]) == 4 else orders) if (day := _in_order(match, order))}
        if len(days) > 1:
            raise AmbiguousError(text)
        if days:
            return days.pop(), parse_time(match[4])
    elif _MONTH_NAME.search(text) and re.search(r"\b20\d\d\b", text) and len(re.findall(r"\d+", text)) > 1:
        with suppress(OverflowError):
            return _split(parser.parse(text, ignoretz=True))
    raise ValueError(text)


@lru_cache(maxsize=4096)
def parse_time(text: str) -> time | None:
    """None for anything unclear: a time only helps to match. Midnight is how spreadsheets write a bare date."""
    if not text:
        return None
    text = plain(text).upper()
    if re.fullmatch(r"0\.\d+", text):
        hour, minute = divmod(round(float(text) * 86_400) // 60, 60)
    elif (
        match := _CLOCK.search(text) or re.fullmatch(r"(\d\d)(\d\d)", text) or re.fullmatch(r"(\d\d?)(\d\d)\d\d", text)
    ):
        hour, minute = int(match[1]), int(match[2])
        if half := re.search("오전|오후|AM|PM", text):
            hour = hour % 12 + (12 if half[0] in ("오후", "PM") else 0)
    else:
        return None
    return time(hour, minute) if hour < 24 and minute < 60 and (hour or minute) else None


def business_number(text: str) -> str | None:
    if not text:
        return None
    digits = re.sub(r"[- ]", "", _whole(text).translate(_MINUS))
    return digits if re.fullmatch(r"[1-9]\d{9}", digits, re.ASCII) else None


def approval_number(text: str) -> str | None:
    """None too where a spreadsheet has rounded it to 1.2E+23."""
    text = _whole(text)
    return text if re.fullmatch(r"[0-9A-Za-z-]{1,40}", text) and text.strip("0-") and not is_blank(text) else None


def card_last4(text: str) -> str | None:
    match = re.search(r"(?:[*\d][- ]?|^)(\d{4})$", _whole(text))
    return match[1] if match else None


def _whole(text: str) -> str:
    """Undoes a number format that a spreadsheet gave to an identifier."""
    return text and re.sub(r"\.0+$|[, '](?=\d{3})", "", plain(text))


def _in_order(match: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, match.groups(), strict=False))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000
        if not _EARLIEST_SHORT_YEAR <= year <= datetime.now(_KOREA).year + 1:
            return None
    with suppress(ValueError):
        return date(year, int(parts["m"]), int(parts["d"])) if 2000 <= year < 2100 else None
    return None


def _split(moment: datetime) -> tuple[date, time | None]:
    return moment.date(), parse_time(f"{moment:%H:%M}")
