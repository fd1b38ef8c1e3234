"""The date of purchase, among return-by dates, reprint stamps and coupon periods.

Each day that some print could stand for is tried as the explanation of all of them. A print that can be read as that
day makes it far likelier; one that cannot counts against it as much as it seemed to be the purchase's own date.
With 05/11/2026 (May 11th or November 5th) and 26/ 1/05 (January 5th, or a month that lost a digit), only November 5th
explains both. The date is asked about unless the best day has nearly all of the chance.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import prod

from extraction.findings import Finding, finding
from extraction.reader.date_prints import Sighting, find_sightings, has_date, names_another_date, time_in
from extraction.reader.figures import CLEAR, digits_in
from extraction.reader.foreign import dates as foreign_dates
from extraction.reader.labeller import IN_TABLE, label_by_row
from extraction.reader.rows import Row
from extraction.reader.wording import letters

__all__ = ["PurchaseDate", "Sighting", "find_date", "has_date", "row_printing"]

_LIKELY = 0.5
_SURE = 0.97
_POSSIBLE_DAYS = 1000  # a print that is not the purchase's date could be any of about this many
_IN_A_BARCODE = 30  # how much likelier a day is that stands inside some long number
_IN_THE_FUTURE = 0.001
_WRONG_WEEKDAY = 0.02
_OWN_DATE = 0.2  # a day needs one print that is at least this likely to be the purchase's
_NIGHT_ENDS = "06:00"  # until then a till may still number its receipts by the day before
_CANCELLED_ON = re.compile(r"(취소|반품|환불|반환)(완료|처리)?(일|날짜)")
_DRAWN_UP_ON = re.compile(r"(?<!당초)(?<!원)작성(일|년월일)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass(frozen=True)
class PurchaseDate:
    sighting: Sighting | None = None
    time: str | None = None
    doubt: Finding | None = None


def find_date(rows: Sequence[Row], today: date, refund: bool = False) -> PurchaseDate:
    sightings = [each for each in find_sightings(rows) if each.weight and not _is_product_code(each, rows)]
    if refund:  # it is booked on the day of the cancellation, though the purchase's may be printed too
        sightings = _labelled(sightings, _CANCELLED_ON) or sightings
    # An invoice belongs to the day for which it was drawn up. Its number and its issue may be days later.
    sightings = _labelled(sightings, _DRAWN_UP_ON) or sightings
    # With no date in view, a receipt number such as 20260106-01-0026 still offers one to confirm.
    proposing = [each for each in sightings if each.spelt and each.weight > 0.1]
    proposing = proposing or [
        each for each in sightings if not each.spelt and each.day <= today and _heads_serial(each)
    ]
    if not proposing:
        return _spelt_in_english(rows, today)
    chances = _chances(rows, sightings, proposing, today)
    day = max(chances, key=chances.__getitem__)
    seen = [each for each in sightings if each.chances.get(day, 0) > 0.01] or proposing
    best = max(seen, key=lambda each: (each.spelt, each.weight * each.chances.get(day, 0)))
    nearby = (time_in(row.text) for row in rows if abs(row.index - best.row.index) <= 1)
    time = best.time or next((each.time for each in seen if each.time), None) or next(filter(None, nearby), None)
    return PurchaseDate(replace(best, day=day), time, _doubt(day, chances, seen, sightings))


def _is_product_code(sighting: Sighting, rows: Sequence[Row]) -> bool:
    return not sighting.spelt and label_by_row(rows)[sighting.row].chance(*IN_TABLE) > _LIKELY


def _labelled(sightings: Sequence[Sighting], label: re.Pattern[str]) -> list[Sighting]:
    return [each for each in sightings if label.search(letters(each.label))]


def _spelt_in_english(rows: Sequence[Row], today: date) -> PurchaseDate:
    """A seller abroad may bill in won, on November 5, 2026."""
    found = (
        foreign_dates.find_date(rows, today) if re.search("|".join(_MONTHS), _text_of(rows), re.IGNORECASE) else None
    )
    row = next((row for row in rows if found and found.text in row.text), None)
    if not (found and row and re.search("[A-Za-z]", found.text)):
        return PurchaseDate()
    start = row.text.index(found.text)
    sighting = Sighting(found.day, row, start, start + len(found.text), 1, 1, frozenset(), None, None, spelt=True)
    return PurchaseDate(sighting, doubt=found.doubt)


def _text_of(rows: Iterable[Row]) -> str:
    return " ".join(row.text for row in rows)


def _chances(
    rows: Sequence[Row], sightings: Sequence[Sighting], proposing: Sequence[Sighting], today: date
) -> dict[date, float]:
    dated_rows = {each.row for each in sightings}
    numbers = " ".join(re.findall("[0-9]{10,}", _text_of(row for row in rows if row not in dated_rows)))
    is_night = any(each.time and each.time < _NIGHT_ENDS for each in proposing)
    days = {day for each in proposing for day in each.chances}
    # A lone print that is clearly in the future is reported as such, not bent into the past.
    future = (
        _IN_THE_FUTURE
        if any(day <= today and each.chances[day] > 0.01 for each in proposing for day in each.chances)
        else 1
    )
    odds = {
        day: prod(_fit(each, day, is_night) for each in sightings)
        * (_IN_A_BARCODE if f"{day:%y%m%d}" in numbers else 1)
        * (future if day > today else 1)
        for day in sorted(days)
    }
    return {day: each / sum(odds.values()) for day, each in odds.items()}


def _fit(sighting: Sighting, day: date, is_night: bool) -> float:
    chance = sighting.chances.get(day, 0)
    if is_night and not sighting.spelt:
        chance += sighting.chances.get(day - timedelta(days=1), 0)
    if sighting.weekday not in (None, day.weekday()):
        chance *= _WRONG_WEEKDAY
    return 1 - sighting.weight + sighting.weight * chance * _POSSIBLE_DAYS


def _heads_serial(sighting: Sighting) -> bool:
    return len(sighting.text) == 8 or sighting.row.text[sighting.stop :].startswith("-")


def _doubt(
    day: date, chances: dict[date, float], seen: Sequence[Sighting], sightings: Sequence[Sighting]
) -> Finding | None:
    if chances[day] < _SURE:
        rivals = {each.day for each in sightings if each not in seen and each.day in chances}
        rival = max(rivals, key=chances.__getitem__, default=None)
        if rival and chances[rival] > (1 - chances[day]) / 2:
            return finding("date_ambiguous", date=str(day), other_date=str(rival))
        return finding("date_unclear", date=str(day))
    is_own = any(each.spelt and (each.weight >= _OWN_DATE or len(seen) > 1) for each in seen)
    wrong_weekday = len(seen) == 1 and seen[0].weekday not in (None, day.weekday())
    return finding("date_unclear", date=str(day)) if wrong_weekday or not is_own else None


def row_printing(rows: Sequence[Row], day: date) -> Row | None:
    """A row that clearly prints this date in any spelling, and not as a deadline or the like."""
    year, month, number = (
        f"(?:20)?{day.year % 100:02}",
        f"(?:0?{day.month}|{_MONTHS[day.month - 1]}[a-z]*)",
        f"0?{day.day}",
    )
    orders = [(year, month, number)] + [(month, number, year), (number, month, year)] * (day.day > 12)
    spellings = [r"[^0-9]{1,3}".join(order) for order in orders]
    spellings += [
        rf"{_MONTHS[day.month - 1]}[a-z. ]*{number}\W+{year}",
        rf"{number}\W*{_MONTHS[day.month - 1]}[a-z]*\W*{year}",
    ]
    for row in rows:
        match = re.search(f"(?<![0-9])(?:{'|'.join(spellings)})(?![0-9])", row.text, re.IGNORECASE)
        if (
            match
            and not names_another_date(row.text)
            and all(char.confidence >= CLEAR for char in digits_in(row, *match.span()))
        ):
            return row
    return None
