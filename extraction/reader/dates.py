"""The date of purchase, among return-by dates, reprint stamps and coupon periods."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from extraction.findings import Finding, finding
from extraction.reader.figures import CLEAR, digit_readings, digits_in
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
    re.compile(
        rf"(?<![0-9])(?<![0-9][-./])(?P<y>[0-9]{{2}})(?P<s>[-./])\s?(?P<m>{_TWO})(?P=s)\s?(?P<d>{_TWO})(?![0-9]|-[0-9])"
    ),
)
_YEAR_LAST = re.compile(rf"(?<![0-9])(?P<m>{_TWO})[-./](?P<d>{_TWO})[-./](?P<y>20[0-9]{{2}})(?![0-9])")
_PACKED = re.compile(rf"(?<![0-9])(?<![0-9]-){_YEAR}(?P<m>[01][0-9])(?P<d>[0-3][0-9])")
_TIME = re.compile(r"(오전|오후|AM|PM)?\s?(?<![0-9:])([0-2]?[0-9])\s?[:시]\s?([0-5][0-9])(?::[0-9]{2})?\s?(AM|PM)?")
_WEEKDAY = re.compile(r"\.?\s?[(\[]([월화수목금토일])[)\]요]")
_PAID = Words(
    "거래일 승인일 결제일 판매일 매출일 구매 계산일 작성일 판매시간 계산시간 영업일 "
    "취소일 반품일 환불일 조제일 발매일 수납일 이용일"
)
_DATED = Words("일시 일자 날짜 등록 판매 주문일 발행일 date")
_OTHER = re.compile(
    r"까지|이내|유효|기간|만료|소멸|교환|시행|원거래|원승인|원매출|원판매|"
    r"예정|도착|출발|입차|입실|체크인|배송|재발행|재출력|유통|생년|가입|다음|~"
)
_CANCELLED_ON = re.compile(r"(취소|반품|환불)(일|날짜)")
_STAMPED = re.compile(r"[출졸]력|인쇄|발급일|전송일|조회")
_OLDEST_YEAR = 2000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass(frozen=True)
class Sighting:
    day: date
    row: Row
    start: int
    stop: int
    weight: float  # how likely this is the purchase's date and not another
    confidence: float
    others: frozenset[date]  # what else its digits might say
    time: str | None
    weekday_fits: bool | None
    spelt: bool  # printed as a date, not as the start of a serial number

    @property
    def text(self) -> str:
        return self.row.text[self.start : self.stop]


@dataclass(frozen=True)
class PurchaseDate:
    sighting: Sighting | None = None
    time: str | None = None
    doubt: Finding | None = None


def has_date(row: Row) -> bool:
    return any(pattern.search(row.text) for pattern in _SPELT)


def _as_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(_OLDEST_YEAR + int(year[-2:]), int(month), int(day)) if year[:-2] in ("", "20") else None
    except ValueError:
        return None


def _time_in(text: str) -> str | None:
    if not (match := _TIME.search(text)) or (hour := int(match[2])) > 23:
        return None
    if half := match[1] or match[4]:
        hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
    return f"{hour:02}:{match[3]}"


def _sightings(row: Row, above: Row | None) -> Iterator[Sighting]:
    text = re.sub(r"(?<=[0-9./-])[OoIl](?=[0-9./-])", lambda match: "0" if match[0] in "Oo" else "1", row.text)
    text = re.sub(r"(?<=20[0-9]{2}[-.][0-9]{2}[-.][0-3])[/|!lI](?=\s)", "1", text)
    taken: list[range] = []
    for pattern in (*_SPELT, _YEAR_LAST, _PACKED):
        for match in pattern.finditer(text):
            if any(match.start() in span or match.end() - 1 in span for span in taken):
                continue
            before = text[max([0, *(span.stop for span in taken if span.stop <= match.start())]) : match.start()]
            if above and not re.search("[가-힣]", before) and not has_date(above) and len(above.packed) < 25:
                before = above.text if _PAID.within(above.text) or "원거래" in above.packed else before
            if sighting := _sighting(row, text, match, before):
                taken.append(range(*match.span()))
                yield sighting


def _sighting(row: Row, text: str, match: re.Match[str], before: str) -> Sighting | None:
    fields = [digits_in(row, *match.span(name), text) for name in "ymd"]
    year_length, month_length = len(fields[0]), len(fields[1])
    digits = [char for field in fields for char in field]
    readings = [
        (_as_date(read[:year_length], read[year_length:][:month_length], read[year_length + month_length :]), chance)
        for read, chance in digit_readings(digits)
    ]
    if match.re is _YEAR_LAST:
        readings.append((_as_date(match["y"], match["d"], match["m"]), 1.0))
    days = [day for day, _ in readings if day]
    if not days or (match.re is _PACKED and readings[0][0] is None):
        return None
    after = text[match.end() :]
    # The century's digits cannot be anything else.
    confidence = min(char.confidence for char in digits[year_length - 2 :])
    if (len(set(days)) > 1 and match.re is _YEAR_LAST) or (
        len(fields[2]) == 1 and month_length == 2 and fields[1][0].text == "0"
    ):
        confidence = min(confidence, 0.5)  # day and month in either order, or the day's last digit lost
    if match.re is _SPELT[0] and after[:1].isdigit() and not match[0].endswith("일"):
        confidence = min(confidence, 0.5)  # 일 was read as a digit
    time = _time_in(after[:26])
    labelled = 2.0 if _PAID.within(before) else 1.0 if _DATED.within(before) else 0.0
    spelt = (
        match.re is not _PACKED or (bool(labelled) and "번호" not in before) or bool(re.match(r"\s[0-9]{2}:", after))
    )
    if not spelt:
        time = None
    elif time is None and (packed := re.match(r"([01][0-9]|2[0-3])([0-5][0-9])", after)):
        time = f"{packed[1]}:{packed[2]}"
    weight = 1 + labelled + 1.5 * bool(time) - (0.6 if year_length == 2 and not (time or labelled) else 0)
    context = "".join((before[-24:] + re.split(r"[0-9\t]", after)[0][:8]).split())
    if _OTHER.search(context):
        weight = -1.0
    elif _STAMPED.search(context):
        weight = 0.8
    weekday = _WEEKDAY.match(after)
    fits = "월화수목금토일"[days[0].weekday()] == weekday[1] if weekday else None
    return Sighting(days[0], row, *match.span(), weight, confidence, frozenset(days[1:]), time, fits, spelt)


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
            and not _OTHER.search(row.packed)
            and all(char.confidence >= CLEAR for char in digits_in(row, *match.span()))
        ):
            return row
    return None


def find_date(rows: Sequence[Row], today: date, refund: bool = False) -> PurchaseDate:
    sightings = [each for above, row in zip([None, *rows], rows, strict=False) for each in _sightings(row, above)]
    if refund:  # it is booked on the day of the cancellation, though the purchase's may be printed too
        sightings = [
            each for each in sightings if _CANCELLED_ON.search(each.row.packed) and each.weight > 0
        ] or sightings
    by_day: dict[date, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.weight > 0:
            by_day[sighting.day].append(sighting)

    def score(day: date) -> float:
        seen = by_day[day]
        strongest = max(each.weight * (0.5 + each.confidence / 2) if each.spelt else 0 for each in seen)
        return strongest + 0.8 * min(len(seen) - 1, 3) - 2 * (day > today) - 2 * (seen[0].weekday_fits is False)

    spelt_days = [day for day, seen in by_day.items() if any(each.spelt for each in seen)]
    # With no date in view, a receipt number such as 20260106-01-0026 still offers one to confirm.
    days = spelt_days or [day for day, seen in by_day.items() if day <= today and _heads_serial(seen[0])]
    if not days:
        return PurchaseDate()
    day = max(days, key=score)
    seen = sorted(by_day[day], key=lambda each: (not each.spelt, -each.weight))
    nearby = (_time_in(row.text) for row in rows if abs(row.index - seen[0].row.index) <= 1)
    time = next((each.time for each in seen if each.time), None) or next(filter(None, nearby), None)
    rivals = [each for other in by_day if other != day for each in by_day[other]]
    return PurchaseDate(seen[0], time, _doubt(seen, rivals, today))


def _heads_serial(sighting: Sighting) -> bool:
    return len(sighting.text) == 8 or sighting.row.text[sighting.stop :].startswith("-")


def _doubt(seen: list[Sighting], rivals: list[Sighting], today: date) -> Finding | None:
    best = seen[0]
    witnesses = len(seen) + sum(best.day in rival.others for rival in rivals) / 2 + (best.weekday_fits is True)
    for rival in rivals:
        one_digit_apart = sum(a != b for a, b in zip(str(best.day), str(rival.day), strict=True)) == 1
        if rival.confidence < (0.5 if one_digit_apart else CLEAR) or rival.day > today:
            continue
        as_likely = rival.spelt and rival.weight >= best.weight - 0.5
        misread = one_digit_apart and witnesses < 2 and (rival.time or not rival.spelt) and rival.weight >= 1
        if (as_likely and witnesses < 3) or misread:
            return finding("date_ambiguous", date=str(best.day), other_date=str(rival.day))
    clear = max(each.confidence for each in seen) >= (0.6 if witnesses >= 2 else CLEAR)
    if not clear or not best.spelt or best.weight < 0.7 or (best.weekday_fits is False and len(seen) < 2):
        return finding("date_unclear", date=str(best.day))
    return None
