"""What can be wrong with a reading, and what each finding means for the decision."""

from collections.abc import Iterable
from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Decision(StrEnum):
    """In rising order of strictness."""

    POST = "post"
    CONFIRM = "confirm"
    RETAKE = "retake"


_STANDS = "The built-in reading stands."

# code: (decision, field, message). A code that allows posting is a remark on the entry.
CATALOGUE: dict[str, tuple[Decision, str | None, str]] = {
    "no_receipt": (Decision.RETAKE, None, "No receipt was found. Photograph the receipt so that it fills the frame."),
    "image_unclear": (
        Decision.RETAKE,
        None,
        "The print is too blurred or small. Move closer, in good light, and hold still.",
    ),
    "total_illegible": (
        Decision.RETAKE,
        "total_krw",
        "The total is blurred, covered or out of frame. Photograph the whole receipt, flat.",
    ),
    "items_mismatch": (
        Decision.CONFIRM,
        "items",
        "Items {items_krw:,}, total {total_krw:,}: they differ by {difference_krw:,} won.",
    ),
    "total_not_printed": (
        Decision.CONFIRM,
        "total_krw",
        "No total is printed, and the items were not all read clearly.",
    ),
    "total_unsupported": (
        Decision.CONFIRM,
        "total_krw",
        "Nothing else on the receipt supports the total of {total_krw:,} won.",
    ),
    "total_ambiguous": (Decision.CONFIRM, "total_krw", "The total could be {total_krw:,} or {other_krw:,} won."),
    "vat_mismatch": (
        Decision.CONFIRM,
        "vat_krw",
        "The tax lines add up to {sum_krw:,}, but the total is {total_krw:,} won.",
    ),
    "vat_implausible": (
        Decision.CONFIRM,
        "vat_krw",
        "VAT of {vat_krw:,} won does not fit a total of {total_krw:,} won.",
    ),
    "tenders_mismatch": (
        Decision.CONFIRM,
        "tenders",
        "Payments add up to {paid_krw:,}, but the total is {total_krw:,} won.",
    ),
    "date_missing": (Decision.CONFIRM, "purchased_on", "No date of purchase could be read."),
    "date_in_future": (Decision.CONFIRM, "purchased_on", "The date {date} is in the future."),
    "date_unclear": (Decision.CONFIRM, "purchased_on", "The date {date} was not read clearly."),
    "date_ambiguous": (Decision.CONFIRM, "purchased_on", "The date could be {date} or {other_date}."),
    "kind_unclear": (Decision.CONFIRM, "kind", "It is not clear whether this is a purchase or a refund."),
    "several_purchases": (
        Decision.CONFIRM,
        None,
        "The file seems to hold {count} receipts. Split it so that each is booked.",
    ),
    "page_unread": (
        Decision.CONFIRM,
        None,
        "Page {pages} is too blurred or faint to read. Photograph that page again.",
    ),
    "paper_unread": (
        Decision.CONFIRM,
        None,
        "Another paper in the picture could not be read. If it is a receipt, photograph it by itself.",
    ),
    "join_unproved": (
        Decision.CONFIRM,
        None,
        "Nothing proves that the photos make one whole receipt. A part may be missing, or belong to another.",
    ),
    "foreign_currency": (Decision.CONFIRM, "total_krw", "The amounts may not be in won."),
    "not_a_payment": (
        Decision.CONFIRM,
        None,
        "This looks like a quotation, an order, a report or a card that was held or declined, not a payment.",
    ),
    "handwritten": (
        Decision.CONFIRM,
        "total_krw",
        "The receipt is handwritten or indistinct, so its figures may be misread.",
    ),
    "refund_needs_v3": (Decision.CONFIRM, "kind", "This is a refund, which schema version 2 cannot express."),
    "readers_differ": (
        Decision.CONFIRM,
        "total_krw",
        "The built-in reader read {total_krw:,} won and the model {other_krw:,} won.",
    ),
    "total_not_on_paper": (
        Decision.CONFIRM,
        "total_krw",
        "The model's total of {total_krw:,} won is not in the receipt's text.",
    ),
    "date_not_on_paper": (Decision.CONFIRM, "purchased_on", "The model's date {date} is not in the receipt's text."),
    "amount_not_on_paper": (
        Decision.CONFIRM,
        "items",
        "The model's line of {amount_krw:,} won is not in the receipt's text.",
    ),
    "details_not_on_paper": (
        Decision.POST,
        None,
        "{count} of the model's details are not in the receipt's text and were left out.",
    ),
    "model_unavailable": (Decision.POST, None, "The model gave no reply ({reason}). " + _STANDS),
    "model_bad_key": (Decision.POST, None, "The model's API key was refused. " + _STANDS),
    "model_out_of_quota": (Decision.POST, None, "The vendor's account is out of credit or quota. " + _STANDS),
    "model_refusal": (Decision.POST, None, "The model refused to read the receipt. " + _STANDS),
    "model_cut_off": (Decision.POST, None, "The model's reply hit the token limit. " + _STANDS),
    "model_filtered": (Decision.POST, None, "The vendor's content filter stopped the reply. " + _STANDS),
    "model_broken": (Decision.POST, None, "The model's reply was empty or broke off. " + _STANDS),
    "model_syntax": (Decision.POST, None, "The model's reply was not valid JSON. " + _STANDS),
    "model_schema": (Decision.POST, None, "The model's reply did not match the schema. " + _STANDS),
    "model_cap_reached": (Decision.POST, None, "This month's tokens are used up. " + _STANDS),
    "model_withheld": (Decision.POST, None, "A receipt that may hold health data is never sent to a model."),
    "model_text_too_long": (Decision.POST, None, "The text is over the 20,000 characters that are sent to a model."),
    "total_from_items": (
        Decision.POST,
        "total_krw",
        "No total is printed; the sum of the items, {items_krw:,} won, is used.",
    ),
    "items_unreadable": (Decision.POST, "items", "The items could not all be read; the total rests on other lines."),
    "merchant_unclear": (Decision.POST, "merchant", "The seller's name, {merchant}, was not read clearly."),
    "business_number_invalid": (
        Decision.POST,
        "business_number",
        "The business number fails its checksum and was left out.",
    ),
    "vat_unclear": (Decision.POST, "vat_krw", "The tax lines were not read clearly and were left out."),
}


class Finding(BaseModel):
    """``values`` holds the figures in ``message``, so that an interface can word it in its own language."""

    model_config = ConfigDict(frozen=True)

    code: str
    field: str | None
    message: str
    decision: Decision
    values: dict[str, int | str] = {}

    def public(self) -> dict[str, str | None]:
        """The three keys of the command line and the API."""
        return {"code": self.code, "field": self.field, "message": self.message}


def finding(code: str, **values: int | str) -> Finding:
    decision, field, message = CATALOGUE[code]
    return Finding(code=code, field=field, message=message.format(**values), decision=decision, values=values)


def decide(findings: Iterable[Finding]) -> Decision:
    """The strictest finding wins."""
    return max((each.decision for each in findings), key=list(Decision).index, default=Decision.POST)
