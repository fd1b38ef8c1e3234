"""A doubt as the confirmation screen asks it: the wording, the one-tap answers and the places on the photo."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.receipts import posting, wording
from bookkeeping.receipts.models import Receipt
from extraction.findings import Finding
from extraction.ocr.types import OcrPage

# Saving is not answer enough for these: each is the kind of entry that should usually not be made.
_NEED_A_TICK = ("likely_duplicate", "invoice_covers", "own_shop")
_REPEATS = ("total_not_on_paper", "date_not_on_paper", "total_unsupported", "date_unclear")
_ALSO_IN_DOUBT = {
    "items": ("total_krw", "adjustments"),
    "tenders": ("total_krw",),
    "vat_krw": ("total_krw", "supply_krw", "tax_free_krw"),
    "merchant": ("business_number",),
}


@dataclass(frozen=True)
class Choice:
    label: str
    text: str
    field: str
    value: int | str
    is_item_sum: bool = False


@dataclass(frozen=True)
class Question:
    finding: Finding
    key: str
    choices: list[Choice]
    needs_tick: bool
    is_ticked: bool
    entry: Entry | None


@dataclass(frozen=True)
class Mark:
    field: str
    points: str
    in_doubt: bool


@dataclass(frozen=True)
class PhotoPage:
    index: int
    url: str
    marks: list[Mark] = field(default_factory=list)


def ask(receipt: Receipt, doubts: Iterable[Finding], answered: Iterable[str] = ()) -> list[Question]:
    questions = []
    for doubt in doubts:
        key, entry_id = posting.answer_key(doubt), doubt.values.get("entry_id")
        entry = receipt.shop.entries.filter(pk=entry_id).first() if entry_id else None
        questions.append(Question(doubt, key, _choices(doubt), doubt.code in _NEED_A_TICK, key in answered, entry))
    questions = [
        each for at, each in enumerate(questions) if not any(_settles(other, each) for other in questions[:at])
    ]
    return sorted(questions, key=lambda question: not question.needs_tick)  # their answer can make the rest moot


def _settles(earlier: Question, later: Question) -> bool:
    """A model's objection often asks again what another question asks."""
    if not earlier.choices or later.finding.code not in _REPEATS:
        return False
    offered = {choice.value for choice in earlier.choices}
    figures = {choice.value for choice in later.choices} or set(later.finding.values.values())
    return earlier.finding.code in ("readers_differ", "date_ambiguous") and figures <= offered


def fields_in_doubt(doubts: Iterable[Finding]) -> set[str]:
    return {name for doubt in doubts if doubt.field for name in (doubt.field, *_ALSO_IN_DOUBT.get(doubt.field, ()))}


def photo_pages(receipt: Receipt, url: Callable[[int], str], in_doubt: Iterable[str] = ()) -> list[PhotoPage]:
    """A mark's field is named as in the form, where items and adjustments are one list of lines."""
    # The rotation is in the address because a browser keeps the picture.
    pages = [PhotoPage(index, f"{url(index)}?turn={turn}") for index, turn in enumerate(receipt.rotations)]
    if receipt.reading is None:
        return pages
    for page, read in zip(pages, receipt.reading.ocr_pages, strict=True):
        page.marks.extend(_all_print(OcrPage.model_validate(read)))
    result = receipt.reading.result
    first_line = {"items": 0, "adjustments": len(result.receipt.items or ())}
    for name, boxes in result.boxes.items():
        group, _dot, number = name.partition(".")
        in_form = f"lines.{first_line[group] + int(number)}" if group in first_line and number else name
        for box in boxes:
            points = " ".join(f"{x:.4f},{y:.4f}" for x, y in box.corners)
            pages[box.page].marks.append(Mark(in_form, points, group in in_doubt))
    return pages


def _all_print(page: OcrPage) -> list[Mark]:
    """Never drawn: it lets the viewer open on the receipt and not on the table around it."""
    corners = [corner for line in page.lines for corner in line.corners]
    if not corners:
        return []
    xs, ys = [x / page.width for x, _y in corners], [y / page.height for _x, y in corners]
    return [Mark("print", f"{min(xs):.4f},{min(ys):.4f} {max(xs):.4f},{max(ys):.4f}", in_doubt=False)]


def _choices(doubt: Finding) -> list[Choice]:
    if doubt.code == "kind_unclear":
        return [Choice("", str(kind.label), "kind", kind.value) for kind in (Kind.PURCHASE, Kind.REFUND)]
    printed, yes = ("total_krw", _("Printed total")), _("Yes, that is right")
    offered = {
        "items_mismatch": [printed, ("items_krw", _("Sum of the items"))],
        "vat_mismatch": [printed, ("sum_krw", _("Sum of the tax lines"))],
        "tenders_mismatch": [printed, ("paid_krw", _("Sum of the payments"))],
        "total_ambiguous": [("total_krw", ""), ("other_krw", "")],
        "readers_differ": [("total_krw", _("Built-in reader")), ("other_krw", _("AI model"))],
        "total_unsupported": [("total_krw", yes)],
        "date_ambiguous": [("date", ""), ("other_date", "")],
        "date_unclear": [("date", yes)],
        "date_old": [("date", yes)],
    }
    choices = []
    for name, label in offered.get(doubt.code, ()):
        value, target = doubt.values[name], "total_krw" if name.endswith("_krw") else "purchased_on"
        if isinstance(value, str) or value >= 0:  # a negative total would turn the entry into a refund
            choices.append(Choice(label, wording.spell(name, value), target, value, name == "items_krw"))
    return choices
