"""What the lines above a table say: its period, its account and its year."""

import calendar
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from extraction.statements import cells
from extraction.statements.labels import label

Lines = Sequence[Sequence[str]]
Period = tuple[date, date]

_DAY = r"(?<!\d)(?:(?:20)?\d\d ?[-./년] ?\d{1,2} ?[-./월] ?\d{1,2}|20\d{6})"
_PERIOD = re.compile(rf"({_DAY})[일. ]*(?:\(.\) ?)?(?:[\d:]{{5,8}} ?)?(?:[~∼〜–-]|부터) ?({_DAY})")
_MONTHS = re.compile(r"(?<!\d)(20\d\d)[-./]?(\d\d) ?[~∼〜] ?(20\d\d)[-./]?(\d\d)(?![-./]?\d)")
_UNTIL = "(?:[~∼〜–-]|부터)"
_SPELT_MONTHS = re.compile(
    rf"(20\d\d) ?년 ?(\d\d?) ?월? ?{_UNTIL} ?(?:(20\d\d) ?년 ?)?(\d\d?) ?월(?! ?\d+ ?일)"  # 2026년 12월~1월
)
_ANOTHER_MONTH = rf" ?(?:{_UNTIL}|[,·]) ?(?:20\d\d ?년 ?)?\d\d? ?월"
_MONTH = re.compile(
    rf"(20\d\d) ?년 ?(\d\d?) ?월(?! ?\d+ ?일|{_ANOTHER_MONTH})|결제일\D{{0,4}}(20\d\d) ?[-./년] ?(\d\d?)"
)
_ACCOUNT = re.compile(r"계좌(?: ?번호)?[^\d*]{0,20}([\d*][-\d*]{6,}\d)")
_TOTAL = re.compile(r".*(합계|소계|총계|누계|총액|총(사용|이용)?금액|total)(금액)?([\W\d].*)?|\W*총:?[\d,]+건.*|계|sum")
_UNIT = re.compile(r"(?:단위|통화(?: ?코드| ?구분)?)[ :]+([^\s,)\]]+)(?![^)\]]*원)")
_SUBJECT = re.compile("취소|환불|수입|매출|입금|현금서비스|카드대출|카드론")
_LONGEST_HEADING = 30
_STARTS_WITH_DAY = re.compile(rf"{_DAY}(?![^~]*~)|\d\d[./]\d\d\b")
_LABEL_OF_A_DAY = re.compile(r".*(일|일자|일시|기간|시간|기준)\W*")


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(label(cell)))


def day_in(line: Sequence[str]) -> str:
    """The date of a line that looks like a transaction, as "조회일 | 2026.04.01" does not."""
    filled = [cell for cell in line if cell]
    for before, cell in zip(["", *filled], filled, strict=False):
        if _STARTS_WITH_DAY.match(cell) and not _LABEL_OF_A_DAY.fullmatch(before):
            return cell if len(filled) >= 3 else ""
    return ""


def lines_above(lines: Lines, *, is_first: bool) -> list[list[str]]:
    """Between two tables, the titles of the second are what follows the last row of the first."""
    last_row = -1 if is_first else max((index for index, line in enumerate(lines) if day_in(line)), default=-1)
    return [list(line) for line in lines[last_row + 1 :] if any(line)]


def period(lines: Lines) -> Period | None:
    for text in _texts(lines):
        with suppress(ValueError):
            if days := _PERIOD.search(text):
                first, last = (cells.parse_moment(each)[0] for each in days.groups())
                return min(first, last), max(first, last)
            if months := _MONTHS.search(text):
                first_year, first_month, last_year, last_month = map(int, months.groups())
                return date(first_year, first_month, 1), month_end(last_year, last_month)
            if months := _SPELT_MONTHS.search(text):
                first_year, first_month, last_month = map(int, months.group(1, 2, 4))
                crosses_new_year = last_month < first_month
                last_year = int(months[3] or first_year + crosses_new_year)
                return date(first_year, first_month, 1), month_end(last_year, last_month)
    return None


def last_day(lines: Lines) -> date | None:
    """The end of the month that a bill names. The day of printing says nothing about its rows' year."""
    for text in _texts(lines):
        if match := _MONTH.search(text):
            with suppress(ValueError):
                return month_end(*(int(part) for part in match.groups() if part))
    return None


def account(lines: Lines) -> str:
    """The last four digits of the account's number."""
    for text in _texts(lines):
        if (match := _ACCOUNT.search(text)) and (last := match[1].replace("-", "")[-4:]).isdecimal():
            return last
    return ""


def other_unit(lines: Lines) -> str:
    """What the amounts are in, if a title says that it is not won: "(단위: 천원)", "통화 | USD"."""
    for text in _texts(lines):
        unit = match[1] if (match := _UNIT.search(text)) else ""
        if unit in ("천원", "만원", "백만원") or cells.foreign_currency(unit):
            return unit
    return ""


def heading(lines: Lines) -> str:
    """The line just above a header, if it is one short text."""
    texts = set(filter(None, lines[-1])) if lines else set()
    text = texts.pop() if len(texts) == 1 else ""
    return text if len(text) <= _LONGEST_HEADING else ""


def subject(lines: Lines) -> str:
    """The word by which a heading sets its table apart from one of purchases with the same header."""
    match = _SUBJECT.search(heading(lines))
    return match[0] if match else ""


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def _texts(lines: Lines) -> Iterator[str]:
    return (cells.plain(" ".join(filter(None, line)))[:500] for line in lines)
