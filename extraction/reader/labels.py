"""What the label beside an amount means."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from extraction.reader.wording import LEXICON, Words, hangul, letters


class Role(Enum):
    DUE = auto()  # what is to be paid, after discounts
    TOTAL = auto()  # may be before discounts
    SUBTOTAL = auto()  # before discounts and fees
    AMOUNT = auto()  # a bare 금액: the total, or on a card slip the taxable base
    APPROVED = auto()
    TENDERED = auto()
    CHANGE = auto()
    CARD = auto()
    CASH = auto()
    OTHER_TENDER = auto()
    POINTS = auto()  # a discount or a tender; the sums tell which
    SUPPLY = auto()
    VAT = auto()
    EXEMPT = auto()
    DISCOUNT = auto()
    FEE = auto()
    DEPOSIT = auto()
    ROUNDING = auto()
    COUNT = auto()
    IGNORED = auto()
    UNKNOWN = auto()


_TERMS = {
    Role.DUE: "결제금액 결제대상금액 받을금액 받을돈 청구금액 청구액 총결제금액 최종결제금액 실결제금액 결제요금 "
    "내실금액 내실돈 결제액 총결제액 결제총액 결제합계 결제할금액 결제하실금액 지불금액 영수금액 총수납금액 수납금액 "
    "납부금액 납부한금액 납부할금액 환자부담총액 본인부담총액 취소금액 환불금액 반품금액 총환불금액 총취소금액 "
    "정산금액 정산요금 최종금액 총청구금액 amountdue",
    Role.TOTAL: "합계 합계액 합계금액 총액 총합계 총계 총금액 총구매액 총구매금액 판매총액 판매합계 판매계 매출합계 "
    "총매출액 총판매금액 합계수량금액 공급대가 공급대가총액 금액합계 합계요금 총요금 요금합계 구매금액 총합 거래합계 "
    "총거래금액 총합계금액 주유금액 반품합계 취소합계 금일합계 당일합계 total grandtotal totalamount",
    Role.SUBTOTAL: "소계 주문금액 주문합계 주문총액 총주문금액 상품금액 총상품금액 상품합계 총상품가격 상품가격 "
    "메뉴금액 정상가 정상금액 할인전금액 약제비총액 진료비총액 미터요금 운행요금 승차요금 주행요금 운임 운임요금 "
    "요금 주차요금 이용요금 subtotal",
    Role.AMOUNT: "금액 판매금액 거래금액 매출금액 매출액 이용금액 본인부담금 amount",
    Role.APPROVED: "승인금액 승인요금 사용금액 총승인금액",
    Role.TENDERED: "받은금액 받은돈 내신돈 내신금액 투입금액 입금액 입금합계 수령금액 현금받음 받은현금",
    Role.CHANGE: "거스름돈 거스름 거스름금액 잔돈 현금거스름 반환금액 change",
    Role.CARD: "카드 신용카드 체크카드 카드결제 카드결제액 카드결제금액 신용카드결제 신용카드지불 카드금액 카드매출 "
    "카드청구액 신용 신용승인 현금ic 직불카드 신용액 카드승인 card creditcard",
    Role.CASH: "현금 현금결제 현금결제액 현금지불 현금매출 현금금액 현금영수증 cash",
    Role.OTHER_TENDER: "상품권 자사상품권 모바일상품권 계좌이체 무통장입금 전자화폐 간편결제 선불카드 기프트카드 "
    "교통카드 지역화폐 외상 카카오페이 네이버페이 제로페이 페이코 토스페이 식권",
    Role.POINTS: "포인트사용 사용포인트 포인트결제 적립금사용 마일리지사용",
    Role.SUPPLY: "과세물품가액 부가세과세물품가액 과세물품 과세금액 과세합 과세합계 과세액 과세 과세품 과세매출 "
    "과세상품금액 과세공급가액 과세가액 과세표준 과세대상 공급가액 공급가 공급가금액 공급금액 순매출 물품가액 "
    "netamount",
    Role.VAT: "부가세 부가세액 부가가치세 부가가치세액 세액 세금 부가세포함 부가세금액 부가세합계 vat tax",
    Role.EXEMPT: "면세물품가액 부가세면세물품가액 면세물품 면세금액 면세합 면세합계 면세액 면세 면세품 면세매출 "
    "면세상품금액 비과세 비과세금액",
    Role.DISCOUNT: "할인 할인금액 할인액 할인합계 총할인액 총할인금액 에누리 쿠폰 쿠폰할인 행사할인 자사할인 "
    "보험자부담금 공단부담금 discount",
    Role.FEE: "봉사료 봉사료액 배달비 배달팁 배달료 배송비 통행료 호출료 수수료 추가요금 기타요금 포장비 비급여",
    Role.DEPOSIT: "보증금 컵보증금 용기보증금 공병보증금 자원순환보증금 공병 공병금액",
    Role.ROUNDING: "절사 절사금액 단수할인 단수차 끝전 끝전할인 원단위절사",
    Role.COUNT: "총품목수량 총수량 합계수량 수량합계 상품수 품목수 총구매수량",
    Role.IGNORED: "승인번호 카드번호 가맹점번호 전표번호 주문번호 할부개월 할부 잔액 카드잔액 단가 수량 주유량 "
    "미수금 전잔액 전미수 총미수금 포인트 적립포인트 가용포인트 테이블 계산대 단말기 수표 어음 외상미수금",
}
_ROLE_OF = {term: role for role, terms in _TERMS.items() for term in terms.split()}
LABELS = Words(_ROLE_OF)

# For labels outside the vocabulary. The first that matches wins.
_KEYWORDS = (
    (Role.POINTS, r"(포인트|point|적립금|마일리지|캐시).{0,3}(사용|결제)$|^사용.{0,3}포인트"),
    (
        Role.IGNORED,
        r"(결제|지불)방[법식]|적립|누적|누계|가용|잔액|잔여|캐시백|번호|미수|한도|발생|소멸|예정|단가|^tel|^no$|^pos$",
    ),
    (Role.ROUNDING, r"절사|단수|끝전"),
    (Role.DUE, r"할인(후|적용)(금액|가)"),
    (Role.DISCOUNT, r"할인|에누리|쿠폰|discount|coupon|^dc"),
    (Role.EXEMPT, r"면세(물|금|합|상품)"),
    (Role.SUPPLY, r"과세(물|금|합|상품)|공급가"),
    (Role.VAT, r"부가세(액|금액)?$"),
    (Role.SUPPLY, r"^부가세.{5,6}$"),
    (Role.CHANGE, r"거스"),
    (Role.FEE, r"(배달|배송)(비|팁|료)|봉사료|이용료$|수수료$|통행료"),
    (Role.DEPOSIT, r"보증금"),
    (Role.OTHER_TENDER, r"상품권|페이(머니|포인트|결제)?$|머니$|pay(co)?(포인트)?$|기프티|교환권|이체|선불|화폐"),
    (
        Role.CARD,
        r"카드(결제|매출|승인|지불)?$|card$|^신용카드|^(비씨|국민|신한|삼성|현대|롯데|하나|우리|농협)(체크|비자|마스터)?$",
    ),
    (Role.DUE, r"(결제|받을|청구)금액$"),
    (Role.APPROVED, r"승인금액$"),
    (Role.TOTAL, r"합계(금액)?$"),
    (Role.SUBTOTAL, r"운임$"),
    (Role.IGNORED, r"포인트|point|마일"),
)

SURE = 0.8
_GUESS = 0.6


class Meaning(NamedTuple):
    role: Role
    likeness: float  # SURE or more for a known label; less for one that might be an item's name
    term: str = ""


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning:
    outside_brackets = re.sub(r"\([^)]*\)?", "", label)
    spellings = [text for text in (letters(label), hangul(outside_brackets), letters(outside_brackets)) if text]
    if not spellings:
        return Meaning(Role.UNKNOWN, 0.0)
    term, likeness = max((LABELS.nearest(text) for text in spellings), key=lambda found: found[1])
    keyword = next((role for role, pattern in _KEYWORDS if re.search(pattern, spellings[0])), None)
    if "현금ic" in spellings[0]:  # a bank card, despite its name
        return Meaning(Role.CARD, 1.0, "현금ic")
    if likeness < 1 and spellings[0] in LEXICON and keyword is None:
        return Meaning(Role.UNKNOWN, 0.0)
    if likeness < 1 and len(term) == 2 and _ROLE_OF[term] is not Role.TOTAL:
        likeness = min(likeness, 0.7)  # too many short words are one jamo apart
    if likeness == 1 or (likeness >= SURE and (keyword in (None, _ROLE_OF[term]) or likeness >= 0.88)):
        return Meaning(_ROLE_OF[term], likeness, term)
    if len(spellings[0]) > 16:  # a sentence
        return Meaning(Role.UNKNOWN, 0.0)
    if keyword:
        return Meaning(keyword, 0.75)
    return Meaning(_ROLE_OF[term], min(likeness, 0.7), term) if likeness >= _GUESS else Meaning(Role.UNKNOWN, 0.0)
