"""What the approval block says: the kind of evidence, its numbers and how it was paid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.reader.figures import digits_in
from extraction.reader.rows import Row
from extraction.reader.wording import Words, hangul, letters
from extraction.schema import Evidence, PaymentMethod

_APPROVAL_LABELS = Words(
    "승인번호 원승인번호 원거래승인번호 현금영수증승인번호 승인no 카드번호 가맹점번호 전표번호 주문번호 일련번호"
)
_APPROVAL = re.compile(r"(?<![0-9A-Za-z])([0-9]{8}-[0-9]{8}-[0-9a-z]{8}|[A-Z]?[0-9]{6,14}|[0-9]{4} [0-9]{4})(?![0-9*])")
_CARD_NUMBER = re.compile(r"(?<![0-9])[0-9]{4}[- ]?[0-9*]{2}[0-9*_ -]*\*{2}[0-9*_ -]*")
_CARD_CUES = Words(
    "일시불 할부 매입사 신용승인 신용카드 체크카드 카드승인 카드종류 카드결제 카드명 카드사 가맹점번호 현금ic 신용구매"
)
_PAY_APPS = Words("카카오페이 네이버페이 페이코 payco 제로페이 토스페이 계좌이체 무통장 상품권 포인트결제")
_METHOD_FIELD = re.compile(r"(?:결제|지불)(?:수단|방법|방식|구분)(?!별|변경)(.+)")
_CASH_RECEIPT = re.compile(r"현금.{0,6}소득공제|소득공제용|자진발급|지출증빙|현금영수증(승인|발급)")
_POLICY = re.compile(r"니다|세요|지참|불가|가능|취소시|환급|문의|혜택|캐시백|소요")


@dataclass(frozen=True)
class Slip:
    evidence: Evidence
    method: PaymentMethod | None
    approval: str | None
    original_approval: str | None
    card_last4: str | None


def read_slip(rows: Sequence[Row], paid_by: set[PaymentMethod]) -> Slip:
    facts = [row for row in rows if not _POLICY.search(row.packed)]
    text = "\n".join(row.text for row in facts)
    approval, original = _approvals(facts)
    card = next((match[0] for row in facts if (match := _CARD_NUMBER.search(row.text)) and _is_payment_card(row)), None)
    cues = {cue for row in facts for cue in _CARD_CUES.within(row.text)}
    by_card = "card" in paid_by or (
        not paid_by
        and len(cues) + bool(card) + bool(approval) >= 2
        and bool(cues or card)
        and not (_CASH_RECEIPT.search(letters(text)) and not cues)
    )
    evidence = _evidence(facts, letters(text), card_slip=by_card and bool(approval or (card and cues)))
    last4 = re.search(r"(?:\*[- ]?)([0-9]{4})[ -]*$", card or "")
    return Slip(
        evidence,
        _method(facts, paid_by, by_card, evidence),
        approval,
        original,
        last4[1] if last4 and by_card else None,
    )


def _is_payment_card(row: Row) -> bool:
    return not re.search(r"포인트|point|회원|멤버|계좌|식별|은행", letters(row.text))


def _approvals(rows: Sequence[Row]) -> tuple[str | None, str | None]:
    found: dict[bool, list[tuple[bool, str]]] = {False: [], True: []}
    for above, row in zip([None, *rows], rows, strict=False):
        position = 0
        for match in _APPROVAL.finditer(row.text):
            before = re.sub(r"\([^)]*\)", "", row.text[position : match.start()])
            position = match.end()
            label = hangul(before) or (
                hangul(above.text.split("\t")[0]) if above and not re.search("[0-9]{5}", above.text) else ""
            )
            term, likeness = max(
                (_APPROVAL_LABELS.nearest(label[-size:]) for size in (9, 7, 5, 4)), key=lambda each: each[1]
            )
            # A wrong number would hide a duplicate, so a doubtful one is left out.
            legible = min(char.confidence for char in digits_in(row, *match.span())) >= 0.6
            if likeness >= 0.72 and "승인" in term and "적립" not in label and legible:
                number = match[1].replace(" ", "")
                found[term.startswith("원") or "원거래" in label].append((len(number) == 8, number))
    # A card's approval has eight digits; a membership's seldom does.
    own, original = (max(found[key], key=lambda each: each[0], default=(False, None))[1] for key in (False, True))
    return own, original


def _evidence(rows: Sequence[Row], text: str, card_slip: bool) -> Evidence:
    titles = [hangul(row.text) for row in rows[:6]]
    if any(re.match(r"(수정)?(전자)?(수정)?세금계산서", title) for title in titles):
        return "tax_invoice"
    if any(re.match(r"(전자)?계산서", title) for title in titles) and "공급" in text and "받" in text:
        return "exempt_invoice"
    if any("거래명세" in title for title in titles):
        return "delivery_note"
    if card_slip:
        return "card_slip"
    if "지출증빙" in text:
        return "cash_receipt"
    return "personal_cash_receipt" if _CASH_RECEIPT.search(text) else "plain"


def _method(
    rows: Sequence[Row], paid_by: set[PaymentMethod], by_card: bool, evidence: Evidence
) -> PaymentMethod | None:
    if paid_by:
        return next(iter(paid_by)) if len(paid_by) == 1 else None
    for row in rows:
        if stated := _METHOD_FIELD.match(letters(row.text)):
            if re.search("카드|현금ic", stated[1]):
                return "card"
            if "현금" in stated[1]:
                return "cash"
    if by_card:
        return "card"
    if any(_PAY_APPS.within(row.text) for row in rows):
        return "other"
    headed_cash = any(letters(row.text).startswith("현금") for row in rows)
    return "cash" if headed_cash or evidence in ("cash_receipt", "personal_cash_receipt") else None
