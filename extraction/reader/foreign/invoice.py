"""Read the rows of a paper in another currency into a document."""

import re
from collections.abc import Sequence
from datetime import date

from extraction.currencies import written
from extraction.findings import finding
from extraction.reader.foreign.dates import find_date
from extraction.reader.foreign.money import (
    WON,
    currency_of,
    declared_in,
    hints_at_foreign_money,
    is_surely_foreign,
    money_in,
    places_in,
)
from extraction.reader.foreign.pages import invoices_by_page
from extraction.reader.foreign.seller import categorise, find_seller
from extraction.reader.foreign.summary import Line, Role, charged, last, summary_of
from extraction.reader.rows import Row
from extraction.reader.subject import split_off_subject
from extraction.reading import Reading
from extraction.schema import Foreign, ReceiptV4, unread_receipt

_LEGIBLE = 0.75  # the mean confidence of a page that is worth reading
_MOSTLY_ENGLISH = 8  # letters for each syllable: the buyer's name and address may be in Korean
_TITLE_ROWS = 8
_PAPER = re.compile(r"\b(invoice|receipt|credit note)\b", re.IGNORECASE)
_BUSINESS_NUMBER = re.compile(r"(?<![0-9])[0-9]{3}-[0-9]{2}-[0-9]{5}(?![0-9])")
_KOREAN_SELLER = re.compile(rf"{_BUSINESS_NUMBER.pattern}|\b(seoul|busan|korea)\b", re.IGNORECASE)
_REFUND_TITLE = re.compile(
    r"\bcredit (note|memo)\b|^refund( receipt| confirmation)?(\t|$)|\brefund from\b", re.IGNORECASE
)
_PAID_BY_CARD = re.compile(r"\b(visa|master ?card|amex|american express|jcb|unionpay)\b", re.IGNORECASE)
_LAST_FOUR = re.compile(
    rf"(?:{_PAID_BY_CARD.pattern}|card)[-–\s(:]*(?:ending(?: in| with)?|[-*x•·. ]*)\s*"
    r"(?P<digits>[0-9]{4})(?![-0-9*x]| [0-9*x]{4})",
    re.IGNORECASE,
)


def read_foreign(rows: Sequence[Row], today: date) -> Reading | None:
    """None unless the paper is in another currency. Its amounts never go into a field that holds won."""
    text = _text_of(rows)
    if not (_is_in_english(text) or hints_at_foreign_money(text)):
        return None
    lines = summary_of(rows)
    if _is_in_english(text) and not _BUSINESS_NUMBER.search(text):
        lines = _without_conversions(lines)
    total = charged(lines)
    currency = _currency(total, rows)
    if not _is_foreign(rows, lines, total, currency):
        return None

    tax = last(lines, Role.TAX)
    dated = find_date(rows, today)
    seller = find_seller(rows)
    is_refund, kind_is_certain = _kind(rows, lines, total)
    card = _LAST_FOUR.search(text)
    fields = {
        "schema_version": "4",
        "total_status": "not_printed",
        "purchased_on": dated and dated.day,
        "category": categorise(seller[0] if seller else "", text),
        "kind": "refund" if is_refund else "purchase",
        "raw_date": dated and dated.text,
        "merchant": seller and seller[0],
        "payment_method": "card" if card or (last(lines, Role.PAID) and _PAID_BY_CARD.search(text)) else None,
        "card_last4": card and card["digits"],
        "foreign": Foreign(
            currency=currency,
            total=written(total.money.value, currency) if total else None,
            tax=written(tax.money.value, currency) if tax else None,
        ),
    }
    boxes = {"total_krw": total and total.money.box(), "purchased_on": dated and dated.box}
    boxes["merchant"] = seller and seller[1].box()
    doubts = [dated.doubt] if dated and dated.doubt else []
    if not kind_is_certain:
        doubts.append(finding("kind_unclear"))
    return Reading(
        receipt=ReceiptV4.model_validate(unread_receipt().model_dump() | fields),
        boxes={field: [box] for field, box in boxes.items() if box},
        doubts=doubts,
        parts=invoices_by_page(rows, today),
        rows=[row.text for row in rows],
    )


def _text_of(rows: Sequence[Row]) -> str:
    own_rows, _subject = split_off_subject(rows)
    return "\n".join(row.text for row in own_rows)


def _without_conversions(lines: list[Line]) -> list[Line]:
    """A payment service may add a line with its own figure in won, which need not be what the card is billed."""
    in_won = {line.money.row for line in lines if WON in line.money.currencies}
    others = [line for line in lines if line.money.row not in in_won]
    total = charged(others)
    return others if total and total.money.currencies else lines


def _currency(total: Line | None, rows: Sequence[Row]) -> str | None:
    """The recogniser cannot write ¥, and the nearest sign that it has is ₩."""
    currency = currency_of(total.money if total else None, total.label if total else "", rows)
    text = _text_of(rows)
    if currency == WON and not rows[0].page.exact and _is_in_english(text) and not _KOREAN_SELLER.search(text):
        return next((code for code in places_in(text) if code in ("JPY", "CNY")), currency)
    return currency


def _is_foreign(rows: Sequence[Row], lines: Sequence[Line], total: Line | None, currency: str | None) -> bool:
    """A Korean till may print in English, and a Korean receipt may show dollars beside its won."""
    text = _text_of(rows)
    if currency == WON or sum(row.confidence() for row in rows) / len(rows) < _LEGIBLE:
        return False
    if total and currency in declared_in(text):
        return True
    if not _is_in_english(text):
        shows_won = any(WON in money.currencies for row in rows for money in money_in(row))
        has_bare_totals = any(not line.money.currencies for line in lines)
        return bool(total and is_surely_foreign(total.money)) and not (shows_won or has_bare_totals)
    if total is None:
        is_priced = any(money.currencies and money.has_cents for row in rows for money in money_in(row))
        return is_priced and bool(_PAPER.search(text))
    if total.money.currencies or (total.money.has_cents and total.money.value % 10):
        return True
    return bool(currency or total.money.has_cents) and not _KOREAN_SELLER.search(text)


def _is_in_english(text: str) -> bool:
    return len(re.findall("[A-Za-z]", text)) > _MOSTLY_ENGLISH * len(re.findall("[가-힣]", text))


def _kind(rows: Sequence[Row], lines: Sequence[Line], total: Line | None) -> tuple[bool, bool]:
    """Whether this is a refund, and whether that is certain. A payment is often printed with a minus."""
    is_titled = any(_REFUND_TITLE.search(row.text) for row in rows[:_TITLE_ROWS])
    whole = last(lines, Role.TOTAL) or last(lines, Role.DUE)
    if is_titled or (whole and whole.money.is_negative and whole.money.value):
        return True, True
    # The receipt of a purchase may list a later refund of it.
    mentions_refund = total is not None and total.role is Role.REFUNDED
    return mentions_refund, not mentions_refund
