"""What the approval block says: the kind of evidence, its numbers and how it was paid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.reader.amounts import find_amounts, with_role
from extraction.reader.figures import digits_in
from extraction.reader.labeller import IN_TABLE, label_by_row
from extraction.reader.labels import VOCABULARY, Role, cues_in
from extraction.reader.rows import Row
from extraction.reader.wording import Words, hangul, letters
from extraction.schema import Evidence, PaymentMethod

_APPROVAL_LABELS = Words(VOCABULARY["approval"]["labels"])
_APPROVAL = re.compile(r"(?<![0-9A-Za-z])([0-9]{8}-[0-9]{8}-[0-9a-z]{8}|[A-Z]?[0-9]{6,14}|[0-9]{4} [0-9]{4})(?![0-9*])")
_CARD_NUMBER = re.compile(r"(?<![0-9])[0-9]{4}[- ]?[0-9*]{2}[0-9*_ -]*\*{2}[0-9*_ -]*")
_CARD_CUES = Words(VOCABULARY["approval"]["card"])
_CARD_TITLE = Words(VOCABULARY["approval"]["card_titles"])
_PAY_APPS = Words(VOCABULARY["approval"]["pay_apps"])
_METHOD_FIELD = re.compile(r"(?:결제|지불)(?:수단|방법|방식|구분)(?!별|변경)(.+)")
_CASH_RECEIPT = re.compile(r"현금.{0,6}소득공제|소득공제용|자진발급|지출증빙|현금영수증(승인|발급)")
_LIKELY = 0.5


@dataclass(frozen=True)
class Slip:
    evidence: Evidence
    method: PaymentMethod | None
    approval: str | None
    original_approval: str | None
    card_last4: str | None


def read_slip(rows: Sequence[Row], paid_by: set[PaymentMethod]) -> Slip:
    labels = label_by_row(rows)
    facts = [row for row in rows if labels[row].chance(Role.NOTICE, *IN_TABLE) < _LIKELY]
    text = "\n".join(row.text for row in facts)
    approval, original = _approvals([row for row in rows if labels[row].chance(*IN_TABLE) < _LIKELY])
    card = next((match[0] for row in facts if (match := _CARD_NUMBER.search(row.text)) and _is_payment_card(row)), None)
    cues = {cue for row in facts for cue in _CARD_CUES.within(row.text)}
    card_rows = [row for row in facts if labels[row].chance(Role.CARD_DETAIL, Role.CARD, Role.APPROVED) > _LIKELY]
    by_card = "card" in paid_by or (not paid_by and _tells_of_card(card_rows, cues, card, approval, text))
    evidence = _evidence(facts, letters(text), card_slip=by_card and bool(approval or (card and cues)))
    last4 = re.search(r"(?:\*[- ]?)([0-9]{4})[ -]*$", card or "")
    return Slip(
        evidence,
        _method(facts, paid_by, by_card, evidence) or ("cash" if _gives_change(rows) and not paid_by else None),
        approval,
        original,
        last4[1] if last4 and by_card else None,
    )


def _tells_of_card(
    card_rows: Sequence[Row], cues: set[str], number: str | None, approval: str | None, text: str
) -> bool:
    """Where no payment is printed, two signs of a card are needed. A cash receipt has a number and an approval too."""
    names_card = [row for row in card_rows if cues_in(letters(row.text))["bank_card"] or _names_bank(row)]
    if _CASH_RECEIPT.search(letters(text)) and not cues:
        return False
    is_titled = any(_CARD_TITLE.within(row.text) for row in card_rows)
    signs = max(len(cues), len(names_card)) + bool(number) + bool(approval) + (len(card_rows) > 2)
    return is_titled or (signs > 1 and bool(cues or number or names_card))


def _gives_change(rows: Sequence[Row]) -> bool:
    return any(each.value and each.sure for each in with_role(find_amounts(rows), Role.CHANGE))


def _names_bank(row: Row) -> bool:
    return cues_in(letters(row.text))["bank"] == 1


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
    headed_cash = any(cues_in(letters(row.text)[:2])["cash"] for row in rows)
    return "cash" if headed_cash or evidence in ("cash_receipt", "personal_cash_receipt") else None
