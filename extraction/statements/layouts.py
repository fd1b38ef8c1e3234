"""Which list a header row belongs to, and which column holds what."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

Columns = dict[str, int]  # role: index


class Source(StrEnum):
    CARD = "card"
    HOMETAX_CARD = "hometax_card"
    CASH_RECEIPT = "cash_receipt"
    INVOICE = "invoice"
    SALES = "sales"
    BANK = "bank"


@dataclass(frozen=True)
class Layout:
    key: str  # stored with each row, so it never changes
    name: str
    source: Source
    marks: str = ""  # the labels that tell it from the layouts after it
    channel: str = ""  # of a list of sales, as the ledger names it


LAYOUTS = (
    Layout("hometax_card", "홈택스 사업용 신용카드", Source.HOMETAX_CARD, "승인일자 가맹점사업자번호 공급가액 합계"),
    Layout("hometax_cash", "홈택스 현금영수증", Source.CASH_RECEIPT, "매입일시 매입금액"),
    Layout("hometax_invoice", "홈택스 전자(세금)계산서", Source.INVOICE, "작성일자 공급자사업자등록번호 합계금액"),
    Layout("shinhan", "신한카드 이용내역", Source.CARD, "이용카드 가맹점명 승인번호 매입구분"),
    Layout("samsung", "삼성카드 이용내역", Source.CARD, "승인일자 승인시각 승인금액 취소여부"),
    Layout("samsung_tax", "삼성카드 세무용", Source.CARD, "이용일 이용금액 개월수 사업자번호"),
    Layout("kb", "KB국민카드 이용내역", Source.CARD, "이용일 이용하신곳 국내이용금액"),
    Layout("kb_tax", "KB국민카드 세무용", Source.CARD, "이용일 가맹점명 매출금액 사업자번호"),
    Layout("hyundai", "현대카드 이용내역", Source.CARD, "승인일 가맹점명 승인금액 승인구분"),
    Layout("hyundai_bill", "현대카드 명세서", Source.CARD, "이용일 이용가맹점 이용금액 결제원금"),
    Layout("hyundai_tax", "현대카드 세무용", Source.CARD, "이용일 가맹점명 이용금액 부가세 사업자번호"),
    Layout("lotte", "롯데카드 이용내역", Source.CARD, "이용일자 이용가맹점 이용금액"),
    Layout("lotte_tax", "롯데카드 세무용", Source.CARD, "매출일자 가맹점명 가맹점번호 매출금액 사업자번호"),
    Layout("bc_tax", "BC카드 세무용", Source.CARD, "매출일자 가맹점명 매출금액 사업자등록번호"),
    Layout("ibk_tax", "IBK카드 세무용", Source.CARD, "접수일자 가맹점명 이용금액 가맹점사업자번호"),
    Layout("nh_tax", "NH농협카드 세무용", Source.CARD, "매출일자 가맹점명 매출금액 사업자번호"),
)

# The first label present wins; where a label repeats, its first column does, which is an invoice's seller.
_LABELS = {
    "date": "작성일자 승인일자 승인일시 승인일 매입일시 이용일시 이용일자 이용일 거래일시 거래일자 거래일 "
    "매출일자 매출일시 매출일 사용일자 사용일 주문일시 주문일자 접수일자 일자 날짜 date",
    "time": "승인시각 승인시간 이용시간 거래시간",
    "merchant": "가맹점명 이용하신곳 이용가맹점 이용가맹점명 가맹점 사용처 상호 상호명 거래처 거래처명 merchant",
    "amount": "합계금액 합계 매입금액 승인금액 국내이용금액 이용금액 매출금액 사용금액 거래금액 주문금액 금액 amount",
    "business_number": "공급자사업자등록번호 가맹점사업자번호 가맹점사업자등록번호 사업자등록번호 사업자번호",
    "approval_number": "승인번호",
    "card": "카드번호 이용카드",
    "supply": "공급가액",
    "vat": "세액 부가세",
    "tax_free": "비과세",
    "status": "취소여부 취소상태 승인구분 거래구분 상태 승인상태",
    "settlement": "매입구분",
    "cancelled_on": "취소일 취소일자",
    "currency": "거래통화",
    "foreign_amount": "해외이용금액",
    "principal": "결제원금",
    "instalments": "할부/회차",
    "deductible": "공제여부결정 공제여부",
    "note": "비고",
    "seller_type": "가맹점유형",
    "trade": "업종",
    "invoice_kind": "전자세금계산서분류 전자계산서분류",
    "item": "품목명",
}
REQUIRED = ("date", "merchant", "amount")


def label(cell: str) -> str:
    """A header cell without its spacing, letter case, unit or the mark of a required column."""
    squeezed = "".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return re.sub(r"\((원|\$|krw|₩)\)|[_*]|(?<=[가-힣])-(?=[가-힣])", "", squeezed)


def columns_of(header: Sequence[str]) -> Columns:
    labels = [label(cell) for cell in header]
    found = {role: [labels.index(each) for each in names.split() if each in labels] for role, names in _LABELS.items()}
    return {role: indexes[0] for role, indexes in found.items() if indexes}


def layout_of(header: Sequence[str]) -> Layout | None:
    labels = {label(cell) for cell in header}
    return next((layout for layout in LAYOUTS if labels.issuperset(layout.marks.split())), None)
