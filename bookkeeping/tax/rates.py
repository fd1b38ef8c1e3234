"""Every tax rate and threshold, with the days on which it holds and where it comes from."""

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

TABLE = (*_VAT_RATES, *_WITHHOLDING_RATES)


def is_checked(day: date) -> bool:
    return CHECKED_FROM <= day <= CHECKED_UNTIL


def rate(key: str, on: date) -> Rate:
    (row,) = (row for row in TABLE if row.key == key and row.since <= on <= row.until)
    return row
