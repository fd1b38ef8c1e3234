"""The date of an invoice in English."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from extraction.findings import Finding, finding
from extraction.geometry import Box
from extraction.reader.foreign.cells import Cell, label_before
from extraction.reader.foreign.money import US_ADDRESS
from extraction.reader.rows import Row

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>20[0-9]{2})"
_ANY_YEAR = r"'?(?P<year>(?:20)?[0-9]{2})(?!:)"
_SPELLINGS = [
    re.compile(rf"(?<![0-9#])(?<![0-9][-./]){pattern}(?![0-9]|-[0-9])", re.IGNORECASE)
    for pattern in (
        rf"{_MONTH}[- ]?{_DAY}(?: ?[-,.] ?| ){_YEAR}",
        rf"{_DAY}[-./ ]{{0,2}}(?:of )?{_MONTH}[-,/ ]{{0,2}}{_ANY_YEAR}",
        rf"{_YEAR} ?[-./년] ?(?P<month>[01]?[0-9]) ?[-./월] ?{_DAY}일?",
        rf"(?P<first>[0-3]?[0-9])(?P<mark>[-./])(?P<second>[0-3]?[0-9])(?P=mark){_ANY_YEAR}",
    )
]
_RANGE_MARK = re.compile(r"\s?(?:[-–—~]|to|through)\s?", re.IGNORECASE)
_NOT_THE_DAY = re.compile(
    r"\bdue\b|period|next|renew|expir|valid|until|\bby\b|deliver|ship|check.?in|arriv|original|since|cycle|기한",
    re.IGNORECASE,
)
# The best label first: the card is charged on the day of payment.
_LABELS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"refund|credit",
        r"\bpaid\b|payment|charged|transaction|결제",
        r"invoice|issue|receipt|order|purchase|bill|발행",
        r"\bdate",
        "",
    )
]
_CLEAR = 0.8  # the recogniser's confidence in each digit


@dataclass(frozen=True)
class Sighting(Cell):
    days: tuple[date, ...]  # 03/04/2026 has two: month first, then day first
    order: str  # "month" or "day", if the spelling shows which comes first
    label: str

    @property
    def is_clear(self) -> bool:
        marks = self.row.marks[self.start : self.stop]
        return all(mark.char.confidence >= _CLEAR for mark in marks if mark.char.text.isdigit())


@dataclass(frozen=True)
class Dated:
    day: date
    text: str
    box: Box
    doubt: Finding | None


def find_date(rows: Sequence[Row], today: date) -> Dated | None:
    """The day of payment or else of issue; never a due date, or an end of the period that is billed."""
    seen = [sighting for row in rows for sighting in _sightings(row, rows)]
    usable = [each for each in seen if not _NOT_THE_DAY.search(each.label) and not _is_in_range(each)]
    best = next((each for label in _LABELS for each in usable if label.search(each.label)), None)
    if best is None:
        return None
    day, *others = _narrowed(best, seen, rows, today)
    doubt = None
    if others:
        doubt = finding("date_ambiguous", date=day.isoformat(), other_date=others[0].isoformat())
    elif not any(each.is_clear and day in each.days for each in seen):
        doubt = finding("date_unclear", date=day.isoformat())
    return Dated(day, best.text, best.box(), doubt)


def _narrowed(best: Sighting, seen: Sequence[Sighting], rows: Sequence[Row], today: date) -> tuple[date, ...]:
    """03/04/2026 is settled by a second print, by a date such as 03/18/2026, by a US address, or by the calendar."""
    if len(best.days) == 1:
        return best.days
    month_first, day_first = best.days
    if len(reprinted := {each.days[0] for each in seen if len(each.days) == 1} & set(best.days)) == 1:
        return tuple(reprinted)
    orders = {each.order for each in seen} - {""}
    if not orders and any(US_ADDRESS.search(row.text) for row in rows):
        orders = {"month"}
    if len(orders) == 1:
        return (month_first if "month" in orders else day_first,)
    return tuple(day for day in best.days if day <= today) or best.days[:1]


def _sightings(row: Row, rows: Sequence[Row]) -> Iterator[Sighting]:
    matches = [match for spelling in _SPELLINGS for match in spelling.finditer(row.text)]
    since = 0
    for match in sorted(matches, key=lambda match: match.start()):
        days, order = _read(match)
        if days and match.start() >= since:
            yield Sighting(row, *match.span(), days, order, label_before(row, match.start(), rows, since))
            since = match.end()


def _read(match: re.Match[str]) -> tuple[tuple[date, ...], str]:
    year = 2000 + int(match["year"]) % 100
    if "month" in match.groupdict():
        name = match["month"].casefold()
        return _real(year, _MONTHS.index(name) + 1 if name in _MONTHS else int(name), int(match["day"])), ""
    first, second = int(match["first"]), int(match["second"])
    month_first, day_first = _real(year, first, second), _real(year, second, first)
    if first == second:
        return day_first, ""
    if day_first and (match["mark"] == "." or not month_first):  # dots are Europe's spelling
        return day_first, "day"
    return month_first + day_first, "" if day_first else "month"


def _real(year: int, month: int, day: int) -> tuple[date, ...]:
    with suppress(ValueError):
        return (date(year, month, day),)
    return ()


def _is_in_range(sighting: Sighting) -> bool:
    """As in "Mar 3 – Apr 3, 2026". A dash after a label or before a time makes no range."""
    text = sighting.row.text
    after = _RANGE_MARK.match(text, sighting.stop)
    ends_one = re.search(rf"[0-9]{_RANGE_MARK.pattern}$", text[: sighting.start], re.IGNORECASE)
    return bool(ends_one or (after and any(spelling.match(text[after.end() :]) for spelling in _SPELLINGS)))
