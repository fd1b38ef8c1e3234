"""From the receipt document to an entry's values."""

from typing import Any

from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.values import EntryValues, Line
from extraction.schema import ReceiptV3, foreign_of
from extraction.validation import amount_to_book

_COPIED = {"kind", "purchased_on", "purchased_time", "category", "supply_krw", "vat_krw", "tax_free_krw", "evidence"}
_TEXT_LENGTHS = {
    "merchant": 200,
    "business_number": 10,
    "payment_method": 20,
    "approval_number": 40,
    "original_approval_number": 40,
    "card_last4": 4,
}


def draft(document: ReceiptV3) -> dict[str, Any]:
    """A form's starting values; the total and the date may be None."""
    lines = [
        Line(name=clean_text(item.name)[:200], **item.model_dump(exclude={"name"})) for item in document.items or ()
    ]
    lines += [
        Line(kind=line.kind, name=clean_text(line.label)[:200], amount_krw=line.amount_krw)
        for line in document.adjustments
    ]
    return {
        **document.model_dump(include=_COPIED),
        **{name: clean_text(getattr(document, name) or "")[:length] for name, length in _TEXT_LENGTHS.items()},
        "total_krw": amount_to_book(document),
        "lines": [line.model_dump() for line in lines],
        **_foreign_amount(document),
    }


def _foreign_amount(document: ReceiptV3) -> dict[str, str]:
    foreign = foreign_of(document)
    if foreign is None or foreign.currency is None:
        return {}
    return {"currency": foreign.currency, "foreign_total": foreign.total or ""}


def foreign_values(document: ReceiptV3, billed_krw: int = 0) -> EntryValues | None:
    """A foreign paper's, with the won that it does not show. None for any other, or without a currency or a date."""
    fields = draft(document)
    if "currency" not in fields or fields["purchased_on"] is None:
        return None
    return EntryValues.model_validate(fields | {"total_krw": abs(billed_krw)})


def complete_values(document: ReceiptV3) -> EntryValues | None:
    """None if the document lacks a total or a date."""
    fields = draft(document)
    if fields["total_krw"] is None or fields["total_krw"] < 0 or fields["purchased_on"] is None:
        return None
    return EntryValues(**fields)
