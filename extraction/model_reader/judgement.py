"""Stage 3: whose reading stands. A model can resolve a doubt only by pointing at print."""

from collections.abc import Iterator, Sequence
from datetime import date

from extraction.findings import Decision, Finding, finding
from extraction.model_reader.grounding import ground
from extraction.ocr.types import OcrPage
from extraction.reading import Reading
from extraction.schema import ReceiptV2, ReceiptV3
from extraction.validation import amount_to_book, validate

# The built-in reader's doubts that come from not understanding a layout. Every other is about the paper itself.
_RESOLVABLE = ("total_unsupported", "date_missing")


def judge(
    document: ReceiptV2 | ReceiptV3, builtin: Reading, findings: list[Finding], pages: Sequence[OcrPage], today: date
) -> tuple[Reading, list[Finding], list[Finding]]:
    """The reading that stands, its findings, and the objections to the model's."""
    receipt = _completed(document, builtin.receipt)
    reading, objections = ground(receipt, pages, builtin)
    objections = [*_disagreements(builtin.receipt, receipt), *objections]
    binding = [each for each in findings if each.decision is not Decision.POST and not _is_resolvable(each, builtin)]
    if objections:
        return builtin, [*objections, *findings], objections
    own = validate(reading, today=today, version=document.schema_version)
    objections = [each for each in own if each.decision is not Decision.POST]
    # Another table of items would hide the mismatch that the owner is about to be asked about.
    if receipt.total_status != builtin.receipt.total_status or any(
        each.field in ("items", "total_krw") for each in binding
    ):
        return builtin, findings, objections
    kept = [each for each in binding if each.code not in {other.code for other in own}]
    return reading.model_copy(update={"parts": builtin.parts}), [*kept, *own], objections


def _is_resolvable(doubt: Finding, builtin: Reading) -> bool:
    return doubt.code in _RESOLVABLE or (doubt.code == "items_mismatch" and not builtin.items_clear)


def _completed(document: ReceiptV2 | ReceiptV3, builtin: ReceiptV3) -> ReceiptV3:
    """What the model left out, the built-in reading supplies: silence overrules nothing."""
    if isinstance(document, ReceiptV2):
        document = builtin.model_copy(update=document.model_dump(exclude={"schema_version"}))
    gaps = {name: value for name, value in builtin if name != "total_krw" and getattr(document, name) is None}
    if builtin.items and not document.items:
        gaps |= {"items": builtin.items, "adjustments": builtin.adjustments}
    return document.model_copy(update=gaps)


def _disagreements(builtin: ReceiptV3, model: ReceiptV3) -> Iterator[Finding]:
    own, other = amount_to_book(builtin), amount_to_book(model)
    if own is not None and other is not None and own != other:
        yield finding("readers_differ", total_krw=own, other_krw=other)
    if builtin.purchased_on and builtin.purchased_on != model.purchased_on:
        yield finding("date_ambiguous", date=str(builtin.purchased_on), other_date=str(model.purchased_on))
    if builtin.kind != model.kind:
        yield finding("kind_unclear")
