"""Purchases in the upload layouts of 더존 and 세무사랑. Neither has been tried in the real program."""

from collections.abc import Iterator

from bookkeeping.common.filters import business_number
from bookkeeping.ledger.accounts import Flow
from bookkeeping.ledger.models import Evidence, PaymentMethod, SellerType
from bookkeeping.reports.exports.codes import LABELS, codes_of
from bookkeeping.reports.exports.rows import BookRow, Books, book_rows
from bookkeeping.reports.exports.sheets import Code, Row, Sheet, xlsx
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop

_HOMETAX = "홈택스 자료"
_VAT_VOUCHER = (
    "년도",
    "월",
    "일",
    "매입매출구분(1-매출/2-매입)",
    "과세유형",
    "불공제사유",
    "신용카드거래처코드",
    "신용카드사명",
    "신용카드(가맹점)번호",
    "거래처명",
    "사업자(주민)등록번호",
    "공급가액",
    "부가세",
    "품명",
    "전자세금(1.전자)",
    "기본계정",
    "상대계정",
    "현금영수증 승인번호",
    _HOMETAX,
)
_GENERAL_VOUCHER = (
    "월",
    "일",
    "구분",
    "계정과목코드",
    "계정과목명",
    "거래처코드",
    "거래처",
    "적요",
    "차변",
    "대변",
    _HOMETAX,
)
_CARD_LIST = (
    "카드종류",
    "신용카드사명",
    "신용카드번호",
    "승인일자",
    "사업자등록번호",
    "거래처명",
    "거래처유형",
    "공급가액",
    "세액",
    "봉사료",
    "합계금액",
    "부가세공제여부",
    "부가세유형",
    "계정과목",
    "품목(적요)",
    _HOMETAX,
)
_SLIP_TYPES: dict[str, tuple[str, str]] = {Evidence.CARD_SLIP: ("57", "58"), Evidence.CASH_RECEIPT: ("61", "62")}


def douzone_vat(books: Books) -> Iterator[bytes]:
    return xlsx([Sheet("매입매출전표", [_VAT_VOUCHER], _vat_vouchers(books), [14] * len(_VAT_VOUCHER))])


def douzone_general(books: Books) -> Iterator[bytes]:
    return xlsx([Sheet("일반전표", [_GENERAL_VOUCHER], _general_vouchers(books), [14] * len(_GENERAL_VOUCHER))])


def semusarang(books: Books) -> Iterator[bytes]:
    shop = books.shop
    name: Row = [shop.name, None, business_number(shop.business_number)]
    above: list[Row] = [["신용카드 매입 (실제 프로그램에서 시험하지 않은 양식)"], [], [], name, [], [], []]
    return xlsx([Sheet("신용카드매입", [_CARD_LIST], _card_list(books), [14] * len(_CARD_LIST), above)])


def _purchases(books: Books) -> Iterator[BookRow]:
    return (row for row in book_rows(books) if row.part.flow != Flow.INCOME)


def _vat_lines(row: BookRow) -> list[tuple[str, int, int]]:
    """Type code, supply value and VAT of what enters the VAT return. The rest goes on a 일반전표.

    A 간이과세자's credited purchase is one amount with its VAT inside, as in its 간편장부, so that none is deducted.
    """
    evidence = row.part.evidence
    if evidence == Evidence.TAX_INVOICE:
        if row.vat_krw and not row.is_deductible:
            return [("54", row.total_krw - row.vat_krw, row.vat_krw)]
        return [("51", row.total_krw - row.deducted_vat_krw, row.deducted_vat_krw)]
    if evidence == Evidence.EXEMPT_INVOICE:
        return [("53", row.total_krw, 0)]
    lines = []
    if evidence in _SLIP_TYPES:
        taxed_code, exempt_code = _SLIP_TYPES[evidence]
        if row.is_deductible:
            gross_krw = row.supply_krw + row.vat_krw
            lines.append((taxed_code, gross_krw - row.deducted_vat_krw, row.deducted_vat_krw))
        if row.food_krw:
            lines.append((exempt_code, row.food_krw, 0))
    return lines


def _card_lines(row: BookRow) -> list[tuple[str, int, int]]:
    """The VAT lines, and one with no type code for the rest of the purchase."""
    lines = _vat_lines(row)
    if rest_krw := row.total_krw - sum(supply + vat for _kind, supply, vat in lines):
        rest_vat_krw = 0 if row.is_deductible else row.vat_krw
        lines.append(("", rest_krw - rest_vat_krw, rest_vat_krw))
    return lines


class _Cards:
    """The profile's cards, as they were on a purchase's day."""

    def __init__(self, shop: Shop) -> None:
        self._by_digits = {card.last4: (card.name, past) for card, past in history.of_cards(shop).items()}

    def used_for(self, row: BookRow) -> tuple[str | None, bool]:
        """Its name, if the shop had it then, and whether it was registered in Hometax."""
        if row.part.card_last4 in self._by_digits:
            name, registrations = self._by_digits[row.part.card_last4]
            is_registered = registrations.on(row.part.day)
            if is_registered is not None:
                return name, is_registered
        return None, False


def _paid_from(row: BookRow) -> str:
    is_cash = row.part.evidence in (Evidence.CASH_RECEIPT, Evidence.PERSONAL_CASH_RECEIPT)
    return "cash" if is_cash or row.part.entry__payment_method == PaymentMethod.CASH else "payable"


def _mark(row: BookRow) -> str:
    return "있음" if row.in_hometax else ""


def _vat_vouchers(books: Books) -> Iterator[Row]:
    codes = codes_of(books.shop)
    cards = _Cards(books.shop)
    for row in _purchases(books):
        part = row.part
        card_name, _is_registered = cards.used_for(row)
        is_electronic = row.in_hometax and part.evidence not in _SLIP_TYPES
        for kind, supply, vat in _vat_lines(row):
            yield [
                Code(part.day.year),
                Code(part.day.month),
                Code(part.day.day),
                "2",
                kind,
                None,
                None,
                card_name,
                part.card_last4,
                part.entry__merchant,
                business_number(part.business_number),
                supply,
                vat,
                row.description,
                "1" if is_electronic else None,
                codes[part.account],
                codes[_paid_from(row)],
                part.entry__approval_number if part.evidence == Evidence.CASH_RECEIPT else None,
                _mark(row),
            ]


def _general_vouchers(books: Books) -> Iterator[Row]:
    codes = codes_of(books.shop)
    for row in _purchases(books):
        part, credit = row.part, _paid_from(row)
        if rest := row.total_krw - sum(supply + vat for _kind, supply, vat in _vat_lines(row)):
            day, what = (Code(part.day.month), Code(part.day.day)), (None, part.entry__merchant, row.description)
            yield [*day, "3", codes[part.account], LABELS[part.account], *what, rest, None, _mark(row)]
            yield [*day, "4", codes[credit], LABELS[credit], *what, None, rest, _mark(row)]


def _card_purchases(books: Books) -> Iterator[BookRow]:
    return (row for row in _purchases(books) if row.part.evidence == Evidence.CARD_SLIP)


def _card_list(books: Books) -> Iterator[Row]:
    """The totals come first, so the books are read twice."""
    all_supply = 0
    all_vat = 0
    for row in _card_purchases(books):
        for _kind, supply, vat in _card_lines(row):
            all_supply += supply
            all_vat += vat
    yield ["합계", None, None, None, None, None, None, all_supply, all_vat, 0, all_supply + all_vat]

    codes = codes_of(books.shop)
    cards = _Cards(books.shop)
    for row in _card_purchases(books):
        part = row.part
        card_name, is_registered = cards.used_for(row)
        for kind, supply, vat in _card_lines(row):
            yield [
                "사업용" if is_registered else "일반",
                card_name,
                part.card_last4,
                part.day,
                business_number(part.business_number),
                part.entry__merchant,
                str(SellerType(part.seller_type).label) if part.seller_type not in ("", SellerType.FOREIGN) else None,
                supply,
                vat,
                0,
                supply + vat,
                "공제" if kind else "불공제",
                kind,
                codes[part.account],
                row.description,
                _mark(row),
            ]
