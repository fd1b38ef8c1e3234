"""How release 0.1 knew a header. Stored rows have keys made from what it read, so its marks and labels stay."""

from collections.abc import Sequence

from extraction.statements.labels import Columns, label

_MARKS = {
    "hometax_card": "승인일자 가맹점사업자번호 공급가액 합계",
    "hometax_cash": "매입일시 매입금액",
    "hometax_invoice": "작성일자 공급자사업자등록번호 합계금액",
    "shinhan": "이용카드 가맹점명 승인번호 매입구분",
    "samsung": "승인일자 승인시각 승인금액 취소여부",
    "samsung_tax": "이용일 이용금액 개월수 사업자번호",
    "kb": "이용일 이용하신곳 국내이용금액",
    "kb_tax": "이용일 가맹점명 매출금액 사업자번호",
    "hyundai": "승인일 가맹점명 승인금액 승인구분",
    "hyundai_bill": "이용일 이용가맹점 이용금액 결제원금",
    "hyundai_tax": "이용일 가맹점명 이용금액 부가세 사업자번호",
    "lotte": "이용일자 이용가맹점 이용금액",
    "lotte_tax": "매출일자 가맹점명 가맹점번호 매출금액 사업자번호",
    "bc_tax": "매출일자 가맹점명 매출금액 사업자등록번호",
    "ibk_tax": "접수일자 가맹점명 이용금액 가맹점사업자번호",
    "nh_tax": "매출일자 가맹점명 매출금액 사업자번호",
}
# The roles that a row's key is made from. It put 매입금액 before 승인금액, and so read an unposted charge as 0.
_LABELS = {
    "date": "작성일자 승인일자 승인일시 승인일 매입일시 이용일시 이용일자 이용일 거래일시 거래일자 거래일 "
    "매출일자 매출일시 매출일 사용일자 사용일 주문일시 주문일자 접수일자 일자 날짜 date",
    "time": "승인시각 승인시간 이용시간 거래시간",
    "merchant": "가맹점명 이용하신곳 이용가맹점 이용가맹점명 가맹점 사용처 상호 상호명 거래처 거래처명 merchant",
    "amount": "합계금액 합계 승인금액 매입금액 국내이용금액 이용금액 매출금액 사용금액 거래금액 주문금액 금액 amount",
    "business_number": "공급자사업자등록번호 가맹점사업자번호 가맹점사업자등록번호 사업자등록번호 사업자번호",
    "approval_number": "승인번호",
    "card": "카드번호 이용카드",
}


def key_of(header: Sequence[str]) -> str:
    """The layout that it took this header for, rightly or not; empty if it read nothing by it."""
    labels = {label(cell) for cell in header}
    if not {"date", "merchant", "amount"} <= _key_columns(header).keys():
        return ""
    return next((key for key, marks in _MARKS.items() if labels.issuperset(marks.split())), "")


def without_key_roles(columns: Columns) -> Columns:
    return {role: index for role, index in columns.items() if role not in _LABELS}


def with_its_key_columns(columns: Columns, header: Sequence[str]) -> Columns:
    """A column that it did not know stays unread, since a time or a card number would change a row's key."""
    return without_key_roles(columns) | _key_columns(header)


def _key_columns(header: Sequence[str]) -> Columns:
    labels = ["" if "$" in cell else label(cell) for cell in header]  # it took dollars for won
    found = {role: [labels.index(each) for each in words.split() if each in labels] for role, words in _LABELS.items()}
    return {role: indexes[0] for role, indexes in found.items() if indexes}
