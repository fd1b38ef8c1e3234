"""Every date that a receipt prints, each with the days that its digits could stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from extraction.ocr.types import Char
from extraction.reader.figures import digits_in
from extraction.reader.labels import VOCABULARY
from extraction.reader.rows import Row
from extraction.reader.wording import Words

_SEPARATOR = r"\s?[-./,_]\s?"
_YEAR, _TWO = r"(?P<y>20[0-9]{2}|[0-9]{2})", r"[0-9]{1,2}"
_SPELT = (
    re.compile(rf"(?<![0-9])(?P<y>20[0-9]{{2}})\s?[가-힣]\s?(?P<m>{_TWO})\s?[가-힣]\s?(?P<d>{_TWO})(?:\s?일)?"),
    re.compile(rf"(?<![0-9]){_YEAR}\s?[년넌]\s?(?P<m>{_TWO})\s?[가-힣]\s?(?P<d>{_TWO})(?:\s?일)?"),
    re.compile(rf"(?<![0-9])(?P<y>20[0-9]{{2}}){_SEPARATOR}(?P<m>{_TWO}){_SEPARATOR}(?P<d>{_TWO})(?![0-9])"),
    # The space before the time may be lost, or one separator.
    re.compile(rf"(?<![0-9]){_YEAR}{_SEPARATOR}(?P<m>[0-9]{{2}}){_SEPARATOR}(?P<d>[0-9]{{2}})(?=[0-9]{{2}}:)"),
    re.compile(r"(?<![0-9])(?P<y>20[0-9]{2})[-./\s]{1,2}(?P<m>[0-9]{2})[-./\s]{1,2}(?P<d>[0-9]{2})(?![0-9,])"),
    re.compile(r"(?<![0-9])(?P<y>[0-9]{2})[-./ ](?P<m>[01][0-9])[-./ ](?P<d>[0-3][0-9])(?= ?[0-9]{1,2}:[0-9]{2})"),
    re.compile(
        rf"(?<![0-9])(?<![0-9][-./])(?P<y>[0-9]{{2}})(?P<s>[-./])\s?(?P<m>{_TWO})(?P=s)\s?(?P<d>{_TWO})(?![0-9]|-[0-9])"
    ),
)
_YEAR_LAST = re.compile(rf"(?<![0-9])(?<![0-9][-./])(?P<m>{_TWO})[-./](?P<d>{_TWO})[-./](?P<y>20[0-9]{{2}})(?![0-9])")
# As 1/14/22: tried only where the year cannot come first.
_SHORT_YEAR_LAST = re.compile(rf"(?<![0-9/])(?P<m>{_TWO})/(?P<d>{_TWO})/(?P<y>[0-9]{{2}})(?![0-9/])")
_PACKED = re.compile(rf"(?<![0-9])(?<![0-9]-){_YEAR}(?P<m>[01][0-9])(?P<d>[0-3][0-9])")
_TIME = re.compile(r"(오전|오후|AM|PM)?\s?(?<![0-9:])([0-2]?[0-9])\s?[:시]\s?([0-5][0-9])(?::[0-9]{2})?\s?(AM|PM)?")
_REST_OF_A_TIME = re.compile(r" ?: ?[0-5][0-9](?!:[0-9]{2}:)")
_WEEKDAY = re.compile(r"\.?\s?[(\[]([월화수목금토일])[)\]요]")
_LOOKALIKE = re.compile(r"(?<=[0-9./-])[OoDIlSBGZ](?=[0-9./-])|(?<=[-./][0-9]{2}[-./][0-3])[OoDIlSBGZ/|!](?=\s)")
_AS_DIGIT = str.maketrans("OoDIl/|!SBGZ", "000111115862")
_WORDS = {name: Words(words) for name, words in VOCABULARY["dates"].items()}
_OLDEST_YEAR = 2000
_DIGITS = "0123456789"

# The chance that a date is the purchase's, by what stands beside it.
_OWN_DATE = {
    "paid": 0.985,
    "dated": 0.95,
    "timed": 0.95,
    "bare": 0.5,
    "serial": 0.6,
    "stamped": 0.2,
    "short": 0.15,  # 26.03.04 with no time and no label may be a code
    "reprinted": 0.05,
    "other": 0.0,
}
_CLEAR_SLIP = 0.0001  # the chance that a clear digit is some given other one
_UNOFFERED_SHARE = 0.05  # and what each such digit gets of the recogniser's unexplained doubt
# The odds that a month or day of one digit has lost the other.
_LOST_DIGIT = {"padded": 3.0, "till": 0.2, "spelt": 0.01}


@dataclass(frozen=True)
class Sighting:
    day: date
    row: Row
    start: int
    stop: int
    weight: float  # the chance that this is the purchase's date and not another
    confidence: float
    others: frozenset[date]  # what else its digits might say
    time: str | None
    weekday_fits: bool | None
    spelt: bool  # printed as a date, not as the start of a serial number
    chances: dict[date, float] = field(default_factory=dict)  # of ``day`` and each of the others
    weekday: int | None = None  # as printed; Monday is 0
    label: str = ""  # the text before it, or above it in a form

    @property
    def text(self) -> str:
        return self.row.text[self.start : self.stop]


def has_date(row: Row) -> bool:
    return any(pattern.search(row.text) for pattern in _SPELT)


def names_another_date(text: str) -> bool:
    """A deadline, a period, a delivery or the like."""
    return "~" in text or bool(_WORDS["other"].within(text))


def _as_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(_OLDEST_YEAR + int(year[-2:]), int(month), int(day)) if year[:-2] in ("", "20") else None
    except ValueError:
        return None


def time_in(text: str) -> str | None:
    if not (match := _TIME.search(text)) or (hour := int(match[2])) > 23:
        return None
    if half := match[1] or match[4]:
        hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
    return f"{hour:02}:{match[3]}"


def find_sightings(rows: Sequence[Row]) -> list[Sighting]:
    return [each for above, row in zip([None, *rows], rows, strict=False) for each in _sightings(row, above)]


def _sightings(row: Row, above: Row | None) -> Iterator[Sighting]:
    text = _LOOKALIKE.sub(lambda match: match[0].translate(_AS_DIGIT), row.text)
    taken: list[range] = []
    for pattern in (*_SPELT, _YEAR_LAST, _SHORT_YEAR_LAST, _PACKED):
        for match in pattern.finditer(text):
            if any(match.start() in span or match.end() - 1 in span for span in taken):
                continue
            if _REST_OF_A_TIME.match(text, match.end()):  # the day is lost, and the hour would pass for it
                continue
            before = text[max([0, *(span.stop for span in taken if span.stop <= match.start())]) : match.start()]
            if above and not (taken or re.search("[가-힣]", before)) and _labels_date_below(above):
                before = above.text
            if sighting := _sighting(row, text, match, before):
                taken.append(range(*match.span()))
                yield sighting


def _labels_date_below(row: Row) -> bool:
    is_label = bool(_WORDS["paid"].within(row.text)) or "원거래" in row.packed
    return is_label and len(row.packed) < 25 and not re.search("[0-9]", row.text)


def _sighting(row: Row, text: str, match: re.Match[str], before: str) -> Sighting | None:
    year, month, day = (digits_in(row, *match.span(name), text) for name in "ymd")
    chances = _possible_days(match, year, month, day)
    if not chances:
        return None
    after = text[match.end() :]
    spelt = match.re is not _PACKED or _is_packed_date(before, after)
    time = _time_after(after) if spelt else None
    kind = _kind(before, after, has_time=bool(time), is_short=len(year) == 2) if spelt else "serial"
    if names_another_date(_context(before, after)):
        kind = "other"
    likeliest = _as_date(match["y"], match["m"], match["d"]) or max(chances, key=chances.__getitem__)
    printed_weekday = _WEEKDAY.match(after)
    weekday = "월화수목금토일".index(printed_weekday[1]) if printed_weekday else None
    return Sighting(
        likeliest,
        row,
        *match.span(),
        weight=_OWN_DATE[kind],
        confidence=chances[likeliest],
        others=frozenset(chances) - {likeliest},
        time=time,
        weekday_fits=None if weekday is None else likeliest.weekday() == weekday,
        spelt=spelt,
        chances=chances,
        weekday=weekday,
        label=before,
    )


def _is_packed_date(before: str, after: str) -> bool:
    """20260304 is a date after a date's label or before a time, and otherwise the start of a serial number."""
    is_labelled = bool(_WORDS["paid"].within(before) or _WORDS["dated"].within(before)) and "번호" not in before
    return is_labelled or bool(re.match(r"\s[0-9]{2}:", after))


def _time_after(after: str) -> str | None:
    packed = re.match(r"([01][0-9]|2[0-3])([0-5][0-9])", after)
    return time_in(after[:26]) or (f"{packed[1]}:{packed[2]}" if packed else None)


def _context(before: str, after: str) -> str:
    return before[-24:] + re.split(r"[0-9\t]", after)[0][:8]


def _kind(before: str, after: str, *, has_time: bool, is_short: bool) -> str:
    for kind in ("reprinted", "stamped"):
        if _WORDS[kind].within(_context(before, after)):
            return kind
    for kind in ("paid", "dated"):
        if _WORDS[kind].within(before):
            return kind
    if has_time:
        return "timed"
    return "short" if is_short else "bare"


def _possible_days(
    match: re.Match[str], year: Sequence[Char], month: Sequence[Char], day: Sequence[Char]
) -> dict[date, float]:
    """The days that this print could stand for, with chances that add up to 1; none if it is no date.

    One field at a time may be misread. So 26/ 1/05, whose day has a leading zero and whose month has none, is the
    5th of January, or of October, November or December with a digit lost.
    """
    as_read = (match["y"][-2:], match["m"], match["d"])
    lost = _LOST_DIGIT[_style(match)]
    readings = {as_read: 1.0}
    for at, digits in enumerate((year[-2:], month, day)):
        for text, odds in _other_readings(digits, lost):
            readings[_with_field(as_read, at, text)] = odds
    if match.re in (_YEAR_LAST, _SHORT_YEAR_LAST):
        readings |= {(y, d, m): odds for (y, m, d), odds in readings.items() if odds == 1}
    chances: dict[date, float] = {}
    for reading, odds in readings.items():
        if found := _as_date(*reading):
            chances[found] = chances.get(found, 0) + odds
    is_date = any(odds >= 0.01 for odds in chances.values())
    if not is_date or (match.re is _PACKED and _as_date(*as_read) is None):
        return {}
    return {found: odds / sum(chances.values()) for found, odds in chances.items()}


def _with_field(fields: tuple[str, str, str], at: int, text: str) -> tuple[str, str, str]:
    year, month, day = (text if index == at else each for index, each in enumerate(fields))
    return year, month, day


def _style(match: re.Match[str]) -> str:
    if match["m"].startswith("0") or match["d"].startswith("0"):
        return "padded"
    is_mixed = len(match["m"]) != len(match["d"])
    return "till" if is_mixed and match.re is not _SHORT_YEAR_LAST and re.search("[-/]", match[0]) else "spelt"


def _other_readings(digits: Sequence[Char], lost: float) -> Iterator[tuple[str, float]]:
    """What else one field might say, with its odds against what was read."""
    text = "".join(char.text for char in digits)
    for at, char in enumerate(digits):
        offered = dict(char.runners_up)
        unexplained = max(1 - char.confidence - sum(chance for other, chance in char.runners_up if other.isdigit()), 0)
        for other in _DIGITS.replace(char.text, ""):
            chance = offered.get(other, _CLEAR_SLIP + _UNOFFERED_SHARE * unexplained**2)
            yield text[:at] + other + text[at + 1 :], min(chance / max(char.confidence, 0.01), 1)
    if len(text) == 1:
        longer = {*(text + other for other in _DIGITS), *(other + text for other in "123")}
        yield from ((each, lost / 4) for each in sorted(longer))
    elif digits[-1].confidence < 0.85 and lost == _LOST_DIGIT["spelt"]:
        yield text[0], 1 - digits[-1].confidence  # 월 or 일 was read as a digit
