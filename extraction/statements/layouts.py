"""The lists that Jangbu knows, one declaration each. docs/layouts.md says how to add one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from extraction.statements import labels, released
from extraction.statements.labels import Columns, Names, Vocabulary, label

__all__ = ["LAYOUTS", "REQUIRED", "Columns", "Layout", "Marked", "Source", "columns_of", "label", "layout_of"]

REQUIRED = ("date", "merchant", "amount")


class Source(StrEnum):
    CARD = "card"
    HOMETAX_CARD = "hometax_card"
    CASH_RECEIPT = "cash_receipt"
    INVOICE = "invoice"
    SALES = "sales"
    BANK = "bank"


class Marked(StrEnum):
    """What a positive row is that is marked as cancelled, when no other row has its approval number."""

    VOID = "void"  # the purchase itself, which counts as nothing
    REFUND = "refund"  # money back for a purchase on another row
    LIKELY_REFUND = "likely_refund"  # read as one, but the app asks unless its purchase is found
    UNSURE = "unsure"  # reported


@dataclass(frozen=True)
class Layout:
    key: str  # stored with each row, so it never changes
    name: str
    source: Source
    marks: str = ""  # the labels that tell it from the layouts after it; "a|b" is either
    channel: str = ""  # of a list of sales, as the ledger names it
    columns: Vocabulary = field(default_factory=dict, hash=False)  # where the usual words would go wrong
    marked: Marked = Marked.VOID
    refund_status: str = ""  # the one status that means a refund, in a list whose other marks mean void
    unclear_statuses: frozenset[str] = frozenset()  # of rows that may not have been paid, in a guessed list
    refund_prefix: str = ""  # put before the seller's name on a refund
    is_won_abroad: bool = False  # the amount is in won whatever currency the row names
    spending_sign: int = 1  # of a bank list with one amount column
    withdrawal_sign: int = 1  # of one with a column for each side
    fee_sign: int = -1  # of a fee that is charged
    is_monthly: bool = False
    problem: str = ""  # why its rows are never read
    is_guessed: bool = False  # not declared here, but made from a header's usual words
    released_key: str = ""  # what release 0.1 called this header, if it knew it; row keys are made from that

    def columns_in(self, names: Sequence[Names]) -> Columns:
        usual = {Source.BANK: labels.BANKS, Source.SALES: labels.SALES}.get(self.source, labels.PURCHASES)
        return labels.find(names, {**usual, **self.columns})


def _card(key: str, name: str, marks: str, **more: Any) -> Layout:
    return Layout(key, name, Source.CARD, marks, **more)


def _bank(key: str, name: str, marks: str, **more: Any) -> Layout:
    return Layout(f"bank_{key}", name, Source.BANK, marks, **more)


def _sales(key: str, name: str, channel: str, marks: str, **more: Any) -> Layout:
    return Layout(key, name, Source.SALES, marks, channel, **more)


_SUPPLIER = {"name": "공급자상호 상호", "number": "공급자사업자등록번호"}
_BUYER = {"name": "공급받는자상호 상호#2", "number": "공급받는자사업자등록번호"}

RECEIVED_INVOICES = Layout(
    "hometax_invoice",
    "홈택스 전자(세금)계산서",
    Source.INVOICE,
    "작성일자 공급자사업자등록번호 합계금액",
    columns={"merchant": f"{_SUPPLIER['name']} 상호명", "holder": _BUYER["name"], "holder_number": _BUYER["number"]},
    marked=Marked.REFUND,
)
# It has the same header, so it is told by its title or its parties.
ISSUED_INVOICES = _sales(
    "hometax_invoice_sales",
    "홈택스 매출 전자(세금)계산서",
    "tax_invoice",
    RECEIVED_INVOICES.marks,
    columns={
        **labels.PURCHASES,
        "merchant": _BUYER["name"],
        "business_number": _BUYER["number"],
        "holder": _SUPPLIER["name"],
        "holder_number": _SUPPLIER["number"],
    },
    marked=Marked.REFUND,
)

_HOMETAX = (
    Layout(
        "hometax_card",
        "홈택스 사업용 신용카드",
        Source.HOMETAX_CARD,
        "승인일자 가맹점사업자번호 공급가액 합계",
        marked=Marked.REFUND,
    ),
    Layout("hometax_cash", "홈택스 현금영수증", Source.CASH_RECEIPT, "매입일시 매입금액", marked=Marked.REFUND),
    RECEIVED_INVOICES,
    ISSUED_INVOICES,
)

_CARDS = (
    _card("messages", "카드 승인 문자", "문자일시 가맹점명 금액", columns={"date": "문자일시"}, marked=Marked.REFUND),
    _card("shinhan", "신한카드 이용내역", "이용카드 가맹점명 승인번호 매입구분", is_won_abroad=True),
    _card("shinhan_posted", "신한카드 매입내역", "가맹점명 금액 최초결제일자 취소상태", is_won_abroad=True),
    _card("shinhan_bill", "신한카드 명세서", "이용일 이용가맹점 이용금액 이번달납부금액"),
    _card("shinhan_corporate", "신한카드 법인 이용내역", "이용일시 이용자번호 가맹점명 이용금액"),
    _card(
        "samsung_abroad",
        "삼성카드 해외 이용내역",
        "승인일자 승인금액(usd) 현지이용금액 현지거래통화",
        columns={"amount": "승인금액 원화금액 현지이용금액"},
    ),
    _card("samsung", "삼성카드 이용내역", "승인일자 승인시각 승인금액 취소여부"),
    _card("samsung_bill", "삼성카드 명세서", "이용일 가맹점 이용금액 원금 이용혜택|총할부금액"),
    _card("samsung_tax", "삼성카드 세무용", "이용일 이용금액 개월수 사업자번호", marked=Marked.LIKELY_REFUND),
    _card("kb", "KB국민카드 이용내역", "이용일 이용하신곳 국내이용금액", refund_status="취소전표"),
    _card("kb_bill", "KB국민카드 명세서", "이용일자 이용하신가맹점 이용금액"),
    _card(
        "kb_corporate",
        "KB국민카드 기업 승인내역",
        "승인일 가맹점명 승인금액 부서번호|부서명 승인방식",
        refund_status="취소전표",
    ),
    _card("kb_tax", "KB국민카드 세무용", "이용일 가맹점명 매출금액 사업자번호", marked=Marked.LIKELY_REFUND),
    _card(
        "hyundai", "현대카드 이용내역", "승인일 가맹점명 승인금액 승인구분", columns={"settlement": "매입구분 승인구분"}
    ),
    _card("hyundai_posted", "현대카드 매입내역", "이용일자 가맹점명 이용금액 예상적립/할인", is_won_abroad=True),
    _card("hyundai_bill", "현대카드 명세서", "이용일 이용가맹점 이용금액 결제원금"),
    _card("hyundai_tax", "현대카드 세무용", "이용일 가맹점명 이용금액 부가세 사업자번호", marked=Marked.LIKELY_REFUND),
    _card("lotte", "롯데카드 이용내역", "이용일자 이용가맹점 이용금액"),
    _card("lotte_abroad", "롯데카드 해외 이용내역", "이용일자 이용가맹점 현지금액 청구금액", is_won_abroad=True),
    _card("lotte_bill", "롯데카드 명세서", "이용일 이용가맹점 이용총액"),
    _card(
        "lotte_tax", "롯데카드 세무용", "매출일자 가맹점명 가맹점번호 매출금액 사업자번호", marked=Marked.LIKELY_REFUND
    ),
    _card("hana_corporate", "하나카드 기업 승인내역", "이용일 가맹점명 승인금액 승인취소금액 매입금액"),
    _card("hana", "하나카드 이용내역", "이용일 가맹점명 승인금액 매입금액"),
    _card("woori", "우리카드 이용내역", "이용일 이용가맹점(은행)명 이용금액"),
    _card(
        "woori_bill",
        "우리카드 명세서",
        "이용일자 이용가맹점(은행)명 이용금액(해외현지/체크카드)",
        columns={"amount": "이용금액(해외현지/체크카드)", "won_abroad": "원금"},
        refund_prefix="취소-",
    ),
    _card("nh", "NH농협카드 승인내역", "거래일자 가맹점명 공급금액 거래금액 취소여부"),
    _card("nh_corporate", "NH농협카드 기업 승인내역", "이용일시 가맹점명 국내이용금액 취소금액"),
    _card("bc_corporate", "BC카드 기업 승인내역", "승인일자 가맹점명/국가명 승인금액", marked=Marked.REFUND),
    _card(
        "bc_corporate_long",
        "BC카드 기업 승인내역 (상세)",
        "승인금액(원화) 수신정보구분코드",
        columns={"amount": "승인금액(원화)", "supply": "거래금액(원화)"},
        marked=Marked.REFUND,
        is_won_abroad=True,
    ),
    _card("bc_tax", "BC카드 세무용", "매출일자 가맹점명 매출금액 사업자등록번호", marked=Marked.LIKELY_REFUND),
    _card("ibk", "IBK카드 기간별 이용내역", "승인일시 이용가맹점명 승인금액 매출표접수일자", is_won_abroad=True),
    _card("ibk_tax", "IBK카드 세무용", "접수일자 가맹점명 이용금액 가맹점사업자번호", marked=Marked.LIKELY_REFUND),
    _card("nh_tax", "NH농협카드 세무용", "매출일자 가맹점명 매출금액 사업자번호", marked=Marked.LIKELY_REFUND),
)

_BANKS = (
    _bank("kb", "KB국민은행 거래내역", "거래일시 보낸분/받는분 송금메모|내통장표시 출금액|입금액"),
    _bank("woori", "우리은행 거래내역", "거래일시 적요 기재내용 찾으신금액|맡기신금액"),
    _bank("woori_business", "우리은행 기업 거래내역", "거래일시 기재내용 지급 입금"),
    _bank("nh", "NH농협은행 거래내역", "거래일시 거래기록사항 출금금액|입금금액"),
    _bank("nh_business", "NH농협은행 기업 거래내역", "거래일자 거래기록사항 출금금액|입금금액"),
    _bank("ibk", "IBK기업은행 거래내역", "거래일시 출금 입금 거래내용 cms코드|수표어음금액"),
    _bank("shinhan", "신한은행 거래내역", "거래일자 적요 내용 출금|입금"),
    _bank("shinhan_business", "신한은행 기업 거래내역", "거래일시 적요 내용 입금액 출금액 거래점명"),
    _bank(
        "hana_business",
        "하나은행 기업 거래내역",
        "거래일시 의뢰인/수취인 입금 출금",
        columns={"other_name": "적요", "method": "구분"},
    ),
    _bank("hana", "하나은행 거래내역", "거래일시 구분 적요 출금액 입금액 잔액 거래점"),
    _bank("kbank", "케이뱅크 거래내역", "거래일시 적요내용 입금금액 출금금액", columns={"other_name": "상대예금주명"}),
    _bank("kakao", "카카오뱅크 거래내역", "거래일시 구분 거래금액 거래후잔액 거래구분 내용", spending_sign=-1),
    _bank("toss", "토스뱅크 거래내역", "거래일시 적요 거래유형 거래기관 거래금액", spending_sign=-1),
    _bank(
        "banksalad",
        "뱅크샐러드 가계부",
        "날짜 타입 대분류 내용 금액 결제수단",
        columns={"methods": "타입 결제수단"},
        spending_sign=-1,
    ),
)

_DDANGYO = {"amount": "(a)주문결제", "fees": "(b)차감금액", "payout": "(c)정산금액", "status": "거래상태"}
_SALES = (
    _sales(
        "hometax_cash_sales",
        "홈택스 현금영수증 매출",
        "cash_receipt",
        "매출일시 총금액 발행구분|용도구분|신분확인뒷4자리",
        columns={"amount": "총금액", "supply": "공급가액", "vat": "부가세", "status": "거래구분"},
        marked=Marked.REFUND,
    ),
    _sales(
        "crefia",
        "여신금융협회 승인내역",
        "card",
        "거래일자 카드사 제휴카드사 승인번호 승인금액",
        columns={"amount": "승인금액", "status": "구분"},
        marked=Marked.REFUND,
    ),
    _sales(
        "crefia_months",
        "여신금융협회 월별 승인내역",
        "card",
        "연월 승인소계 취소소계",
        columns={"date": "연월", "amount": "합계"},
        is_monthly=True,
    ),
    _sales(
        "crefia_fees",
        "여신금융협회 월별 매입내역",
        "card",
        "연월 매입합계 수수료합계",
        columns={"date": "연월", "fees": "수수료합계"},
        fee_sign=1,
        is_monthly=True,
    ),
    _sales(
        "crefia_payouts",
        "여신금융협회 입금내역",
        "card",
        "매출건수 매출합계|매출금액 입금합계|실입금",
        columns={"date": "월 연월 입금일자"},
        problem="payout_list",
    ),
    _sales(
        "ddangyo_days",
        "땡겨요 일별 정산",
        "ddangyo",
        "주문기간 (a)주문결제",
        columns=_DDANGYO | {"date": "주문기간", "item": "가게명"},
    ),
    _sales(
        "ddangyo_orders",
        "땡겨요 건별 정산",
        "ddangyo",
        "주문일시 주문번호 (a)주문결제",
        columns=_DDANGYO | {"month": "월", "day": "일", "time": "", "hour": "주문일시>시간", "minute": "분"},
    ),
    _sales(
        "baemin",
        "배달의민족 정산명세서",
        "baemin",
        "정산대상기간 바로결제주문금액",
        columns={
            "date": "정산대상기간",
            "items": "이용서비스 주문유형/기타 주문유형",
            "amount": "바로결제주문금액",
            "other_sales": "부분환불금액 바로결제배달팁",
            "fees": "주문중개 배달 그외 기타 부가세 우리가게클릭 배민오더",
            "fee_vat": "부가세",
            "payout": "(h)입금금액 입금금액",
        },
    ),
    _sales(
        "coupang_eats",
        "쿠팡이츠 매출내역",
        "coupang_eats",
        "주문번호 거래유형 주문금액 쿠팡부담|브랜드명 정산금액|정산금액>산정후",
        columns={
            "amount": "주문금액",
            "status": "거래유형",
            "fee_vat": "서비스이용료>산정후>부가세액 광고비>부가세액 광고프로모션>부가세액",
            "payout": "정산금액>산정후 정산금액",
        },
        marked=Marked.REFUND,
        fee_sign=1,
    ),
    _sales(
        "yogiyo",
        "요기요 정산내역",
        "yogiyo",
        "no 지급일 주문번호 주문금액",
        columns={"amount": "주문금액", "payout": "정산금액", "status": "주문상태 거래구분"},
    ),
    _sales(
        "smartstore",
        "스마트스토어 정산내역",
        "smartstore",
        "상품주문번호 세금신고기준일 정산기준금액",
        columns={
            "date": "세금신고기준일",
            "amount": "정산기준금액",
            "fees": "npay수수료 네이버페이주문관리수수료 매출연동수수료합계 무이자할부수수료",
        },
    ),
)

LAYOUTS = (*_HOMETAX, *_CARDS, *_BANKS, *_SALES)


def declared(names: Sequence[Names]) -> Layout | None:
    """The first layout whose marks the header has."""
    present = {name for of_column in names for name in of_column}
    for layout in LAYOUTS:
        if all(present.intersection(mark.split("|")) for mark in layout.marks.split()):
            return layout
    return None


def layout_of(header: Sequence[str]) -> Layout | None:
    layout = declared([labels.spellings(cell) for cell in header])
    return layout and replace(layout, released_key=released.key_of(header))


def columns_of(header: Sequence[str]) -> Columns:
    """The columns of a list of purchases, by the usual words."""
    columns = labels.find([labels.spellings(cell) for cell in header], labels.PURCHASES)
    if any("정산" in cell for cell in header):  # a settlement's 부가세 is on its fees
        columns.pop("vat", None)
    return columns
