"""The day of each line of a table, whose cells may lack a year, or hold a month or a span of days."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import pairwise

from extraction.statements import cells, titles
from extraction.statements.limits import refusal
from extraction.statements.titles import Period

# "3.1" is left out: a spreadsheet makes that of both 03.01 and 03.10.
_YEARLESS = re.compile(r"(\d{1,2})(?: ?[-/월] ?(\d{1,2})|\. ?(\d\d))(?: ?일|\.(?! ?\d))?((?:[ (].*)?)", re.ASCII)
_MONTH = re.compile(r"(20\d\d) ?[-./년]? ?(\d\d|\d(?= ?월))(?: ?월|[-./]01(?: 00:00:00)?)?", re.ASCII)
_LEAP_YEAR = 2024  # in which every month and day exists
_YEAR, _HALF_A_YEAR, _MONTH_LONG = timedelta(days=364), timedelta(days=183), timedelta(days=30.4)


@dataclass(frozen=True)
class Calendar:
    """How one table's dates are read."""

    orders: tuple[str, ...] = ("ymd",)
    period: Period | None = None  # in which dates with no year fall
    is_monthly: bool = False
    has_spans: bool = False

    def moment(self, text: str, instalments_paid: int = 0) -> tuple[date, time | None]:
        if self.is_monthly and (month := _MONTH.fullmatch(text)):
            return titles.month_end(int(month[1]), int(month[2])), None
        if self.has_spans:
            text = text.rpartition("~")[2].strip()
        if self.period and (match := _YEARLESS.fullmatch(cells.plain(text))):
            return _in_period(_month_and_day(match), self.period, instalments_paid), cells.parse_time(match[4])
        return cells.parse_moment(text, self.orders)

    def first_day(self, text: str, last: date) -> date | None:
        """Of a span such as "2026-03-04~2026-03-06"."""
        if not (self.has_spans and "~" in text):
            return None
        first = cells.parse_moment(text.partition("~")[0].strip(), self.orders)[0]
        return first if first < last else None


def instalments_paid(fields: Mapping[str, str]) -> int:
    """A bill lists a purchase again in each month that it is being paid off."""
    text = fields.get("round", "")
    return max(int(text) - 1, 0) if text.isdecimal() and len(text) <= 2 else 0


def period_for(texts: Iterable[str], above: titles.Lines, year: int | None) -> Period | None:
    """The period in which a column's dates fall if they have no year: the title's, or the one that ends in ``year``."""
    days = []
    dated = 0
    for text in texts:
        if match := _YEARLESS.fullmatch(text):
            with suppress(ValueError):
                days.append(_month_and_day(match))
        else:
            dated += text[:1].isdecimal()
    if stated := titles.period(above):
        return stated
    if bills_end := titles.last_day(above):
        # Under "2026년 12월", 01.02 may be eleven months old or a little late. So it fits this period twice.
        next_month = bills_end + timedelta(days=1)
        return bills_end - _YEAR, titles.month_end(next_month.year, next_month.month)
    if len(days) <= dated:
        return None
    if year is None:
        raise refusal("needs_year")
    last = _with_year(_latest(days), year) or date(year, 2, 28)
    return last - _YEAR, last


def _latest(days: Sequence[date]) -> date:
    """The latest of some days that have no year, which is not the highest if the list crosses New Year.

    12.28, 12.30, 01.02 cross it, since they would otherwise leave more than half a year empty. So does a longer list
    that is in order but for one jump, such as 06.01, 09.15, 12.20, 03.02.
    """
    for before, after in pairwise(sorted(set(days))):
        if after - before > _HALF_A_YEAR:
            return before
    for in_order in (days, days[::-1]):
        jumps = [earlier - later for earlier, later in pairwise(in_order) if later < earlier]
        if len(jumps) == 1 and jumps[0] > _HALF_A_YEAR and in_order[-1] < in_order[0]:
            return in_order[-1]
    return max(days)


def _in_period(day: date, period: Period, months_before: int) -> date:
    """That day in the period, or else in the year that brings it nearest."""
    first, last = period
    if months_before:
        first = last = last - (months_before + 1) * _MONTH_LONG
    possible = [each for year in range(first.year - 1, last.year + 2) if (each := _with_year(day, year))]
    if sum(first <= each <= last for each in possible) > 1:
        raise cells.UnclearYearError(day)
    nearest = min(possible, key=lambda each: max(first - each, each - last), default=None)
    if nearest is None or max(first - nearest, nearest - last) > _HALF_A_YEAR:
        raise ValueError(day)
    return nearest


def _month_and_day(match: re.Match[str]) -> date:
    return date(_LEAP_YEAR, int(match[1]), int(match[2] or match[3]))


def _with_year(day: date, year: int) -> date | None:
    with suppress(ValueError):
        return day.replace(year=year)
    return None
