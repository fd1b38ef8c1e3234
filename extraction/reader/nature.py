"""What sort of paper this is: a purchase, a refund, or something that must not be booked unseen."""

import re
from collections.abc import Iterator, Sequence

from extraction.findings import Finding, finding
from extraction.reader.amounts import Amount, with_role
from extraction.reader.labeller import label_by_row
from extraction.reader.labels import VOCABULARY, Role, cues_in
from extraction.reader.rows import Row
from extraction.reader.wording import Words, hangul, letters

_REFUND_WORD = re.compile("취소|반품|환불|반환|VOID")
_BARE_WORD = re.compile("(주문|결제)?(취소|반품|환불)")
_EMPTY_DATE_FIELD = re.compile(r"취소일[자시]\W*")
_SIGNED_ROLES = (Role.DUE, Role.TOTAL, Role.APPROVED, Role.CARD, Role.CASH)
# Terms say what would happen; only a notice of a refund says that it did.
_WAS_REFUNDED = re.compile(
    "(취소|환불|반품)[가이]?(완료|처리)?(되었|됐|하였)(습니다|어요)|취소된(거래|결제|주문)입니다"
)
_PARTIAL = re.compile("(부분|일부(상품[이의]?)?)(취소|환불|반품)(?!.*(불가|가능|경우|시))")
_TITLE = 0.8
_POSSIBLE_TITLE = 0.25
_ORIGINAL = re.compile(r"원(거래|승인|매출|영수증|판매)(일자|일시|일|번호|승인번호|날짜)?[:\])]*[0-9]{2}")
_NO_PAYMENT_TITLES = tuple(VOCABULARY["no_payment"]["titles"].split())
_NO_PAYMENT_STATES = VOCABULARY["no_payment"]["states"].split()
_CARD_HOLD = re.compile("[선가]승인(?!취소)")
_CONDITION = re.compile("(초과|부족|거절|실패|조회)(시|는|인경우|및|문의)")
_SHORT_ROW = 14  # syllables; a longer one is a sentence
_FOREIGN = re.compile(
    r"(?:[$€¥£]|USD|EUR|JPY|CNY)\s?[0-9][0-9,]*\.[0-9]{2}\b|[0-9]\s?(?:USD|EUR|JPY|CNY|달러|엔|위안)\b|[€¥£]\s?[0-9]"
)
_IN_KOREA = re.compile(r"₩|KRW|[0-9] ?won\b|(?<![0-9-])[0-9]{3}-[0-9]{2}-[0-9]{5}(?![0-9-])", re.IGNORECASE)
_STEADY = 0.93  # the mean confidence of print
_BARCODE = re.compile("[0-9]{15}")  # longer than an account's number
_HAND_FILLED_PAD = Words("간이영수증 공급대가총액 위금액을정히영수 위금액을영수 정히영수")


def read_kind(rows: Sequence[Row], amounts: Sequence[Amount]) -> tuple[bool, bool]:
    """Whether this is a refund, and whether that is certain.

    The signs of a refund are a title, minus signs on the totals, and a reference to the original purchase. A clear
    title is enough, and so are minus signs on all of several totals. Any other sign needs a second, or is asked about.
    """
    totals = [each for each in with_role(amounts, *_SIGNED_ROLES) if each.figure.looks_like_money]
    negative = sum(each.figure.negative for each in totals)
    refunded = {each.value for each in totals if each.value and _REFUND_WORD.search(each.meaning.term)}
    if refunded and refunded != {each.value for each in totals if each.role is Role.DUE}:
        return False, False  # part of an order was cancelled
    title_chance = max(_title_chances(rows), default=0)
    is_partial = any(_PARTIAL.search(row.packed) for row in rows)
    is_suspect = title_chance > _POSSIBLE_TITLE or bool(refunded) or is_partial
    refers_back = any(_ORIGINAL.search(row.packed) for row in rows)
    is_negative = negative > 0 and 2 * negative >= len(totals)
    if (
        (title_chance > _TITLE and not is_partial)
        or negative == len(totals) > 1
        or is_suspect + refers_back + is_negative > 1
    ):
        return True, True
    if refers_back or 2 * negative > len(totals):
        return True, False
    # One minus among several prints of the total is a leader or a speck.
    return False, not (is_suspect or is_negative)


def _title_chances(rows: Sequence[Row]) -> Iterator[float]:
    for row, labelled in label_by_row(rows).items():
        chance = 1.0 if _WAS_REFUNDED.search(row.packed) else labelled.chance(Role.REFUND_TITLE)
        if (figure := labelled.field.figure) and figure.is_money and (figure.grouped or not figure.value):
            continue  # a sum of returned goods, which tills print even when there are none
        if _EMPTY_DATE_FIELD.fullmatch(row.packed):
            continue
        is_misread = not _REFUND_WORD.search(row.packed)
        if is_misread and not (cues_in(letters(row.text))["refund"] or chance > _TITLE):
            continue
        # Far down an order page, the bare word may be a button.
        may_be_button = _BARE_WORD.fullmatch(letters(row.text)) and row.index > len(rows) / 2
        yield min(chance, _TITLE) if is_misread or may_be_button else chance


def oddities(rows: Sequence[Row], machine_made: bool) -> Iterator[Finding]:
    """``machine_made``: the paper has an approval number or a time of day, which nobody writes by hand."""
    if any(map(_tells_of_no_payment, rows)):
        yield finding("not_a_payment")
    text = " ".join(row.text for row in rows)
    is_korean = len(hangul(text)) >= 4 or _IN_KOREA.search(text)
    if _FOREIGN.search(text) or not is_korean:
        yield finding("foreign_currency")
    if not machine_made and not rows[0].page.exact:
        unsteady = sum(row.confidence() for row in rows) / len(rows) < _STEADY and not _BARCODE.search(text)
        if unsteady or any(_HAND_FILLED_PAD.within(row.text) or hangul(row.text).endswith("귀하") for row in rows):
            yield finding("handwritten")


def _tells_of_no_payment(row: Row) -> bool:
    text = hangul(row.text)
    if len(text) > _SHORT_ROW:
        return False
    has_state = any(state in text for state in _NO_PAYMENT_STATES) and not _CONDITION.search(text)
    return text.startswith(_NO_PAYMENT_TITLES) or has_state or bool(_CARD_HOLD.search(text))
