"""Every tax rate and threshold, with the days on which it holds and where it comes from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import Enum
from fractions import Fraction

# The rows were read for these days. Outside them, whatever shows a figure from a row says that the law may differ.
CHECKED_FROM = date(2026, 1, 1)
CHECKED_UNTIL = date(2026, 12, 31)


class Certainty(Enum):
    STATUTE = "statute"
    SECONDARY = "secondary"  # confirmed only in secondary write-ups
    UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Rate:
    key: str
    label: str  # in the law's own words, which stay Korean
    written: str  # "1.3%", "9/109", or won
    source: str
    certainty: Certainty = Certainty.STATUTE
    since: date = date.min
    until: date = date.max

    @property
    def value(self) -> Fraction:
        number = Fraction(self.written.removesuffix("%").replace(",", ""))
        return number / 100 if self.written.endswith("%") else number

    @property
    def won(self) -> int:
        return int(self.value)

    def of(self, amount_krw: int) -> int:
        """Fractions of a won are dropped."""
        return int(amount_krw * self.value)


_SECONDARY = Certainty.SECONDARY
_UNVERIFIED = Certainty.UNVERIFIED

_END_2026 = date(2026, 12, 31)
_START_2027 = date(2027, 1, 1)
_END_2027 = date(2027, 12, 31)
_START_2028 = date(2028, 1, 1)

# Articles of the VAT Act and of its enforcement decree.
_VA42 = "부가가치세법 제42조"
_VA46 = "부가가치세법 제46조"
_VA63 = "부가가치세법 제63조"
_VA69 = "부가가치세법 제69조"
_VD84 = "부가가치세법 시행령 제84조"
_VD88 = "부가가치세법 시행령 제88조"
_VD111 = "부가가치세법 시행령 제111조"

_DEEMED = "의제매입 공제율"
_CAP = "의제매입 한도율"
_RATIO = "간이과세 부가가치율"
_CARD = "신용카드 발행세액공제"

_VAT_RATES = (
    Rate("vat", "부가가치세율", "10%", "부가가치세법 제63조 제2항, 제29조 제7항"),
    Rate("deemed.small_restaurant", f"{_DEEMED}: 음식점, 기준 이하", "9/109", _VA42, until=_END_2026),
    # A bill would keep 9/109 through 2028; whether it passed is not known.
    Rate("deemed.small_restaurant", f"{_DEEMED}: 음식점, 기준 이하", "8/108", _VA42, _UNVERIFIED, _START_2027),
    Rate("deemed.restaurant", f"{_DEEMED}: 음식점, 기준 초과", "8/108", _VA42),
    Rate("deemed.bakery", f"{_DEEMED}: 과자점·도정·제분·떡방앗간", "6/106", _VA42),
    Rate("deemed.manufacturing", f"{_DEEMED}: 그 밖의 제조업", "4/104", _VA42),
    Rate("deemed.other", f"{_DEEMED}: 그 밖의 업종", "2/102", _VA42),
    Rate("deemed.upper_band", "의제매입 기준: 반기 과세표준(원)", "200,000,000", _VA42),
    Rate("deemed.lower_band", "의제매입 낮은 기준: 반기 과세표준(원)", "100,000,000", _VD84, _SECONDARY),
    Rate("cap.restaurant.low", f"{_CAP}: 음식점, 낮은 기준 이하", "75%", _VD84, _SECONDARY, until=_END_2027),
    Rate("cap.restaurant.middle", f"{_CAP}: 음식점, 기준 이하", "70%", _VD84, _SECONDARY, until=_END_2027),
    Rate("cap.restaurant.high", f"{_CAP}: 음식점, 기준 초과", "60%", _VD84, _SECONDARY, until=_END_2027),
    Rate("cap.other.middle", f"{_CAP}: 그 밖의 업종, 기준 이하", "65%", _VD84, _SECONDARY, until=_END_2027),
    Rate("cap.other.high", f"{_CAP}: 그 밖의 업종, 기준 초과", "55%", _VD84, _SECONDARY, until=_END_2027),
    Rate("cap.restaurant.low", f"{_CAP}: 음식점, 낮은 기준 이하", "50%", _VD84, _SECONDARY, _START_2028),
    Rate("cap.restaurant.middle", f"{_CAP}: 음식점, 기준 이하", "50%", _VD84, _SECONDARY, _START_2028),
    Rate("cap.restaurant.high", f"{_CAP}: 음식점, 기준 초과", "40%", _VD84, _SECONDARY, _START_2028),
    Rate("cap.other.middle", f"{_CAP}: 그 밖의 업종, 기준 이하", "50%", _VD84, _SECONDARY, _START_2028),
    Rate("cap.other.high", f"{_CAP}: 그 밖의 업종, 기준 초과", "40%", _VD84, _SECONDARY, _START_2028),
    Rate("card.rate", f"{_CARD}율", "1.3%", _VA46, until=_END_2026),
    Rate("card.yearly_cap", f"{_CARD} 연간 한도(원)", "10,000,000", _VA46, until=_END_2026),
    # The statute's fallback. A bill proposes 1.2%; whether it passed is not known.
    Rate("card.rate", f"{_CARD}율", "1%", _VA46, _UNVERIFIED, _START_2027),
    Rate("card.yearly_cap", f"{_CARD} 연간 한도(원)", "5,000,000", _VA46, _UNVERIFIED, _START_2027),
    Rate("card.sales_limit", f"{_CARD} 대상: 직전 연도 공급가액(원)", "1,000,000,000", _VD88),
    Rate("ratio.retail", f"{_RATIO}: 소매업·음식점업", "15%", _VD111, _SECONDARY),
    Rate("ratio.manufacturing", f"{_RATIO}: 제조업·농림어업·소화물 운송업", "20%", _VD111, _SECONDARY),
    Rate("ratio.lodging", f"{_RATIO}: 숙박업", "25%", _VD111, _SECONDARY),
    Rate("ratio.service", f"{_RATIO}: 건설·운수·정보통신·그 밖의 서비스업", "30%", _VD111, _SECONDARY),
    Rate("ratio.professional", f"{_RATIO}: 전문·금융·사업지원·부동산 서비스업", "40%", _VD111, _SECONDARY),
    Rate("simplified.purchases", "간이과세 매입 세액공제율", "0.5%", _VA63),
    Rate("simplified.waiver", "간이과세 납부 면제: 연 공급대가(원) 미만", "48,000,000", _VA69),
    Rate("evidence.threshold", "적격증빙이 필요한 거래: 건당(원) 초과", "30,000", "소득세법 시행령 제208조의2"),
    Rate("evidence.penalty", "증명서류 수취 불성실 가산세율", "2%", "소득세법 제81조의6", _SECONDARY),
    Rate("evidence.listing_penalty", "영수증수취명세서 불성실 가산세율", "1%", "소득세법 제81조", _SECONDARY),
    Rate("evidence.small", "소규모사업자: 직전 연도 수입(원) 미만", "48,000,000", "소득세법 시행령 제132조"),
)

_WITHHOLDING_RATES = (
    Rate("withholding.freelance", "사업소득 원천징수세율", "3%", "소득세법 제129조"),
    Rate(
        "withholding.day_rate", "일용근로 원천징수세율: 6%에서 세액공제 55%를 뺀 율", "2.7%", "소득세법 제129조, 제59조"
    ),
    Rate("withholding.day_allowance", "일용근로 소득공제: 하루(원)", "150,000", "소득세법 제47조"),
    Rate("withholding.minimum", "소액 부징수: 세액(원) 미만", "1,000", "소득세법 제86조"),
    Rate("local.share", "지방소득세: 소득세에 대한 비율", "10%", "지방세법 제92조", _SECONDARY),
)

# Each band of the tax base, with its upper end and its rate.
_BANDS = (
    ("14,000,000", "6%"),
    ("50,000,000", "15%"),
    ("88,000,000", "24%"),
    ("150,000,000", "35%"),
    ("300,000,000", "38%"),
    ("500,000,000", "40%"),
    ("1,000,000,000", "42%"),
)
# A life in years, with its rates by straight line and by declining balance.
_LIVES = (
    (4, "0.250", "0.528"),
    (5, "0.200", "0.451"),
    (6, "0.166", "0.394"),
    (8, "0.125", "0.313"),
    (10, "0.100", "0.259"),
    (12, "0.083", "0.221"),
)
# Each band of business income, with its upper end and its cap.
_UMBRELLA_BANDS = (("40,000,000", "6,000,000"), ("60,000,000", "5,000,000"), ("100,000,000", "4,000,000"))

# Articles of the Income Tax Act, of its enforcement decree, and of other law.
_IA35 = "소득세법 제35조"
_IA50 = "소득세법 제50조"
_IA51 = "소득세법 제51조"
_IA55 = "소득세법 제55조"
_IA59_2 = "소득세법 제59조의2"
_IA59_3 = "소득세법 제59조의3"
_ID208 = "소득세법 시행령 제208조"
_CHILD_AGES = "소득세법 제59조의2, 부칙(법률 제21548호) 제2조"
_UMBRELLA = "조세특례제한법 제86조의3"
_MARRIAGE = "조세특례제한법 제92조"
_LIFE_TABLES = "법인세법 시행규칙 별표 5, 별표 6"
_RATE_TABLE = "법인세법 시행규칙 별표 4"

_CHILD_AGE = "자녀세액공제: 나이(세) 이상"
_BOOK_LIMIT = "간편장부 대상: 직전 연도 수입(원) 미만"


def _bands(key: str, label: str, source: str, bands: Iterable[tuple[str, str]]) -> Iterator[Rate]:
    for number, (upper_end, written) in enumerate(bands, start=1):
        yield Rate(f"{key}.{number}.upper_end", f"{label}: {number}구간 상한(원)", upper_end, source)
        yield Rate(f"{key}.{number}", f"{label}: {number}구간", written, source)


def _depreciation_rates() -> Iterator[Rate]:
    for years, straight, declining in _LIVES:
        yield Rate(f"straight_line.{years}", f"정액법 상각률: {years}년", straight, _RATE_TABLE, _UNVERIFIED)
        yield Rate(f"declining_balance.{years}", f"정률법 상각률: {years}년", declining, _RATE_TABLE, _SECONDARY)


_INCOME_TAX_RATES = (
    *_bands("income", "종합소득세율", _IA55, _BANDS),
    Rate("income.top", "종합소득세율: 그 위", "45%", _IA55),
    Rate("deduction.basic", "기본공제: 한 사람(원)", "1,500,000", _IA50),
    Rate("deduction.oldest_child", "기본공제: 자녀 나이(세) 이하", "20", _IA50),
    Rate("deduction.youngest_parent", "기본공제: 부모 나이(세) 이상", "60", _IA50),
    Rate("deduction.elderly", "경로우대 공제(원)", "1,000,000", _IA51),
    Rate("deduction.elderly_age", "경로우대 공제: 나이(세) 이상", "70", _IA51),
    Rate("deduction.disabled", "장애인 공제(원)", "2,000,000", _IA51),
    Rate("deduction.woman", "부녀자 공제(원)", "500,000", _IA51),
    Rate("deduction.woman_income", "부녀자 공제: 소득금액(원) 이하", "30,000,000", _IA51),
    Rate("deduction.single_parent", "한부모 공제(원)", "1,000,000", _IA51),
    *_bands("umbrella", "노란우산 공제 한도", _UMBRELLA, _UMBRELLA_BANDS),
    Rate("umbrella.top", "노란우산 공제 한도: 그 위", "2,000,000", _UMBRELLA),
    Rate("credit.standard", "표준세액공제(원)", "70,000", "소득세법 제59조의4"),
    Rate("credit.child.1", "자녀세액공제: 첫째(원)", "250,000", _IA59_2),
    Rate("credit.child.2", "자녀세액공제: 둘째(원)", "300,000", _IA59_2),
    Rate("credit.child.3", "자녀세액공제: 셋째부터(원)", "400,000", _IA59_2),
    Rate("credit.birth.1", "출산 세액공제: 첫째(원)", "300,000", _IA59_2),
    Rate("credit.birth.2", "출산 세액공제: 둘째(원)", "500,000", _IA59_2),
    Rate("credit.birth.3", "출산 세액공제: 셋째부터(원)", "700,000", _IA59_2),
    Rate("credit.child_age", _CHILD_AGE, "8", _IA59_2, _UNVERIFIED, until=date(2025, 12, 31)),
    Rate("credit.child_age", _CHILD_AGE, "9", _CHILD_AGES, since=date(2026, 1, 1), until=_END_2026),
    Rate("credit.child_age", _CHILD_AGE, "10", _CHILD_AGES, since=_START_2027, until=_END_2027),
    Rate("credit.child_age", _CHILD_AGE, "11", _CHILD_AGES, since=_START_2028, until=date(2028, 12, 31)),
    Rate("credit.child_age", _CHILD_AGE, "12", _CHILD_AGES, since=date(2029, 1, 1), until=date(2029, 12, 31)),
    Rate("credit.child_age", _CHILD_AGE, "13", _CHILD_AGES, since=date(2030, 1, 1)),
    Rate("credit.child_age_2017", f"{_CHILD_AGE}, 2017년생", "8", _IA59_2, _UNVERIFIED, until=date(2025, 12, 31)),
    Rate("credit.child_age_2017", f"{_CHILD_AGE}, 2017년생", "13", _CHILD_AGES, since=date(2026, 1, 1)),
    Rate("credit.pension.low", "연금계좌 세액공제율: 기준 이하", "15%", _IA59_3),
    Rate("credit.pension.high", "연금계좌 세액공제율: 기준 초과", "12%", _IA59_3),
    Rate("credit.pension.band", "연금계좌 세액공제 기준: 소득금액(원)", "45,000,000", _IA59_3),
    Rate("credit.pension.savings_cap", "연금저축 납입 한도(원)", "6,000,000", _IA59_3),
    Rate("credit.pension.cap", "연금저축과 퇴직연금 납입 한도(원)", "9,000,000", _IA59_3),
    Rate("credit.marriage", "혼인 세액공제(원)", "0", _MARRIAGE, _UNVERIFIED, until=date(2023, 12, 31)),
    Rate("credit.marriage", "혼인 세액공제(원)", "500,000", _MARRIAGE, since=date(2024, 1, 1), until=_END_2026),
    Rate("credit.marriage", "혼인 세액공제(원)", "0", _MARRIAGE, _UNVERIFIED, _START_2027),
    Rate("interim.share", "중간예납: 직전 연도 소득세에 대한 비율", "50%", "소득세법 제65조"),
    Rate("interim.minimum", "중간예납 소액 부징수: 세액(원) 미만", "500,000", "소득세법 제86조"),
    Rate("entertainment.small_business", "기업업무추진비 기본 한도: 중소기업(원)", "36,000,000", _IA35),
    Rate("entertainment.other_business", "기업업무추진비 기본 한도: 그 밖(원)", "12,000,000", _IA35),
    *_bands(
        "entertainment", "기업업무추진비 수입 한도율", _IA35, [("10,000,000,000", "0.3%"), ("50,000,000,000", "0.2%")]
    ),
    Rate("entertainment.top", "기업업무추진비 수입 한도율: 그 위", "0.03%", _IA35),
    Rate("donations.cap", "일반기부금 한도율", "30%", "소득세법 제34조"),
    Rate("asset.small", "즉시상각: 거래단위별 취득가액(원) 이하", "1,000,000", "소득세법 시행령 제67조"),
    Rate("asset.residual", "정률법 잔존가액 비율", "5%", "소득세법 시행령 제71조"),
    Rate("asset.memo", "비망가액(원)", "1,000", "법인세법 시행령 제26조", _SECONDARY),
    Rate("life.equipment", "기준내용연수: 차량·공구·비품(년)", "5", _LIFE_TABLES, _SECONDARY),
    Rate("life.restaurant", "기준내용연수: 음식점·숙박업의 시설(년)", "8", _LIFE_TABLES, _UNVERIFIED),
    Rate("life.manufacturing", "기준내용연수: 식품 제조업의 기계(년)", "10", _LIFE_TABLES, _SECONDARY),
    Rate("life.other", "기준내용연수: 소매·서비스업의 시설(년)", "5", _LIFE_TABLES, _UNVERIFIED),
    Rate("life.range", "내용연수 범위: 기준내용연수에서", "25%", "소득세법 시행령 제63조"),
    *_depreciation_rates(),
    Rate("book_limit.retail", f"{_BOOK_LIMIT}, 도소매업", "300,000,000", _ID208),
    Rate("book_limit.restaurant", f"{_BOOK_LIMIT}, 음식점·숙박·제조·건설·운수·정보통신업", "150,000,000", _ID208),
    Rate("book_limit.services", f"{_BOOK_LIMIT}, 그 밖의 서비스업", "75,000,000", _ID208),
)

GROUPS = {"부가가치세와 증빙": _VAT_RATES, "종합소득세": _INCOME_TAX_RATES, "원천징수와 지방소득세": _WITHHOLDING_RATES}
TABLE = tuple(row for rows in GROUPS.values() for row in rows)
LIVES = tuple(years for years, _straight, _declining in _LIVES)


def is_checked(day: date) -> bool:
    return CHECKED_FROM <= day <= CHECKED_UNTIL


def rate(key: str, on: date) -> Rate:
    (row,) = (row for row in TABLE if row.key == key and row.since <= on <= row.until)
    return row


def bands(key: str, on: date) -> list[tuple[int | None, Rate]]:
    """Each band's upper end and rate, the lowest first. The last has no upper end."""
    ends = [row for row in TABLE if row.key.startswith(f"{key}.") and row.key.endswith(".upper_end")]
    in_force = [end for end in ends if end.since <= on <= end.until]
    lower = [(end.won, rate(end.key.removesuffix(".upper_end"), on)) for end in in_force]
    return [*lower, (None, rate(f"{key}.top", on))]


def band_of(key: str, on: date, amount_krw: int) -> Rate:
    return next(row for upper_end, row in bands(key, on) if upper_end is None or amount_krw <= upper_end)


def by_bands(key: str, on: date, amount_krw: int) -> int:
    """Each band's rate of the part of the amount that lies in it.

    Income tax on 20,000,000 is 6% of the first 14,000,000 and 15% of the other 6,000,000: 1,740,000.
    """
    total = Fraction(0)
    lower_end = 0
    for upper_end, row in bands(key, on):
        reached = amount_krw if upper_end is None else min(amount_krw, upper_end)
        total += max(reached - lower_end, 0) * row.value
        lower_end = upper_end or lower_end
    return int(total)
