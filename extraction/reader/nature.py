"""What sort of paper this is: a purchase, a refund, or something that must not be booked unseen."""

import re
from collections.abc import Iterator, Sequence

from extraction.findings import Finding, finding
from extraction.reader.amounts import Amount, with_role
from extraction.reader.figures import figures_in
from extraction.reader.labels import Role
from extraction.reader.rows import Row
from extraction.reader.wording import Words, hangul, letters

_REFUND_WORD = re.compile("취소|반품|환불")
# Ordinary purchases print these words in their terms, and apps put them on buttons.
_TERMS_OR_BUTTON = re.compile(
    r"교환|불가|가능|지참|이내|니다|세요|문의|(취소|반품|환불)(시|은|는|을|및|규정|안내|정책|기준|기한|기간|수수료|환급|할|하)|신청|요청|접수|소요|까지|경우"
)
_REFUND_TITLE = re.compile(
    r"(ic)?(신용|체크|카드|현금|매출|승인|거래|결제|판매|전체|부분|주문|영수증|전표|거래구분|거래유형|승인상태|승인구분|결제상태|상태|구분|고객용|회원용)*"
    r"(취소|반품|환불)(영수증|전표|매출|승인|거래|완료|등록|내역|정보|확인|증|처리|됨|고객용|회원용|일시|일자|일|금액|합계|원|pos|no)*"
)
_GARBLED_TITLES = Words("취소영수증 반품영수증 환불영수증 승인취소 신용취소 매출취소 신용승인취소 취소전표 거래취소")
_ORIGINAL = re.compile(r"원(거래|승인|매출|영수증|판매)(일자|일시|일|번호|승인번호|날짜)?[:\])]*[0-9]{2}")
_NOT_PAYMENT = re.compile(
    r"^(견적서|중간계산서?|가계산서|주방주문서|주문서주방용|주방용|승인거절|거래거절|승인실패|장바구니|입금대기|결제대기)|[선가]승인(?!취소)"
)
_FOREIGN = re.compile(
    r"(?:[$€¥£]|USD|EUR|JPY|CNY)\s?[0-9][0-9,]*\.[0-9]{2}\b|[0-9]\s?(?:USD|EUR|JPY|CNY|달러|엔|위안)\b|[€¥£]\s?[0-9]"
)
_HAND_FILLED_PAD = Words("간이영수증 공급대가총액 위금액을정히영수 위금액을영수 정히영수")


def read_kind(rows: Sequence[Row], amounts: Sequence[Amount]) -> tuple[bool, bool]:
    """Whether this is a refund, and whether that is certain."""
    totals = [
        each for each in with_role(amounts, Role.DUE, Role.TOTAL, Role.APPROVED, Role.CARD, Role.CASH) if each.value > 9
    ]
    negative = sum(each.figure.negative for each in totals)
    titled = suspect = False
    for row in rows:
        text = letters(row.text)
        figures = figures_in(row)
        if _TERMS_OR_BUTTON.search(text) or (figures and figures[-1].value == 0):
            continue
        if _REFUND_TITLE.fullmatch(text):
            # Alone on an order page it may be a button, and beside an empty cell a form's heading.
            empty_field = bool(re.search("(일시|일자|일|금액)$", text)) and not re.search("[0-9]", row.text)
            button = text in ("주문취소", "결제취소", "취소", "반품", "환불") and row.index > len(rows) / 2
            titled |= not (empty_field or button)
            suspect |= button
        elif (_REFUND_WORD.search(text) and len(text) <= 9) or _GARBLED_TITLES.has(hangul(text), 0.85):
            suspect = True
    refers_back = any(_ORIGINAL.search(row.packed) for row in rows)
    refunded = {each.value for each in totals if _REFUND_WORD.search(each.meaning.term)}
    if refunded and refunded != {each.value for each in totals if each.role is Role.DUE}:
        return False, False  # part of an order was cancelled
    if titled or (negative and (negative == len(totals) > 1 or suspect or refers_back)):
        return True, True
    if refers_back or negative > len(totals) / 2:
        return True, refers_back and suspect
    return False, not (suspect or negative)


def oddities(rows: Sequence[Row], machine_made: bool) -> Iterator[Finding]:
    """``machine_made``: the paper has an approval number or a time of day, which nobody writes by hand."""
    if any(_NOT_PAYMENT.search(hangul(row.text)) and len(hangul(row.text)) < 12 for row in rows):
        yield finding("not_a_payment")
    text = " ".join(row.text for row in rows)
    if _FOREIGN.search(text) or (len(hangul(text)) < 4 and not re.search("₩|KRW", text)):
        yield finding("foreign_currency")
    if not machine_made and not rows[0].page.exact:
        unsteady = sum(row.confidence() for row in rows) / len(rows) < 0.93
        if unsteady or any(_HAND_FILLED_PAD.within(row.text) or hangul(row.text).endswith("귀하") for row in rows):
            yield finding("handwritten")
