"""Find each of a model's values in the OCR text. What is not there may not post."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from extraction import business_number
from extraction.findings import Finding, finding
from extraction.geometry import Box
from extraction.ocr.types import OcrPage
from extraction.reader.dates import row_printing
from extraction.reader.figures import Figure, figures_in
from extraction.reader.rows import Row, build_rows
from extraction.reading import Reading, Support
from extraction.schema import ReceiptV3
from extraction.validation import TOLERANCE_KRW

_TAX_FIELDS = ("supply_krw", "vat_krw", "tax_free_krw")
_IDENTIFIERS = ("business_number", "approval_number", "original_approval_number", "card_last4")


@dataclass
class _Print:
    """The receipt's figures. Each can be claimed once, so that one print never vouches for itself."""

    rows: list[Row]
    unclaimed: list[Figure] = field(init=False)
    boxes: dict[str, list[Box]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.unclaimed = [figure for row in self.rows for figure in figures_in(row) if figure.is_money]

    def claim(self, name: str, value: int, *, last: bool = False) -> Figure | None:
        """A row yields one amount for each value: a price and an equal amount beside it are one item."""
        matches = [each for each in self.unclaimed if each.value == abs(value) and _could_be_amount(each)]
        if not matches:
            return None
        figure = max(matches[::-1] if last else matches, key=lambda each: last and each.clear)
        self.unclaimed = [each for each in self.unclaimed if each not in matches or each.row is not figure.row]
        self.boxes[name] = [figure.box() if name.endswith("_krw") else figure.row.box()]
        return figure

    def shows(self, text: str) -> bool:
        return any(text in re.sub(r"[-\s]", "", row.text) for row in self.rows)


def _could_be_amount(figure: Figure) -> bool:
    """Not a quantity, a house number or a number in a sentence."""
    return (
        figure.looks_like_money
        or figure.value == 0
        or figure.negative
        or (figure.value > 9 and figure.stop == len(figure.row.text))
    )


def ground(receipt: ReceiptV3, pages: Sequence[OcrPage], builtin: Reading) -> tuple[Reading, list[Finding]]:
    """The model's document as a reading with boxes and support, and what in it is not on the paper."""
    paper = _Print([row for index, page in enumerate(pages) for row in build_rows(page, index, page.lines)])
    missing = []
    total = None if receipt.total_krw is None else paper.claim("total_krw", receipt.total_krw, last=True)
    if receipt.total_krw is not None and total is None:
        missing.append(finding("total_not_on_paper", total_krw=receipt.total_krw))
    if receipt.purchased_on and not _date_is_printed(paper, receipt.purchased_on, builtin):
        missing.append(finding("date_not_on_paper", date=receipt.purchased_on.isoformat()))

    amounts = [(f"items.{at}", item.amount_krw) for at, item in enumerate(receipt.items or ())]
    amounts += [(f"adjustments.{at}", line.amount_krw) for at, line in enumerate(receipt.adjustments)]
    lines = [(value, paper.claim(name, value)) for name, value in amounts if value]
    missing += [finding("amount_not_on_paper", amount_krw=value) for value, figure in lines if figure is None][:3]

    receipt, dropped = _without_unprinted_details(receipt, paper, builtin.receipt)
    clear = bool(receipt.items) and all(figure and figure.clear for _, figure in lines)
    reading = Reading(
        receipt=receipt,
        boxes={name: boxes for name, boxes in builtin.boxes.items() if "." not in name} | paper.boxes,
        support=_support(receipt, total, paper, builtin),
        items_clear=clear,
        doubts=[finding("details_not_on_paper", count=dropped)] if dropped else [],
        rows=builtin.rows,
    )
    return reading, missing


def _date_is_printed(paper: _Print, day: date, builtin: Reading) -> bool:
    if day == builtin.receipt.purchased_on:
        return True
    if row := row_printing(paper.rows, day):
        paper.boxes["purchased_on"] = [row.box()]
    return row is not None


def _without_unprinted_details(receipt: ReceiptV3, paper: _Print, builtin: ReceiptV3) -> tuple[ReceiptV3, int]:
    """A minor value that is not printed gives way to the built-in reader's, and does not hold up the entry."""
    values = {figure.value for row in paper.rows for figure in figures_in(row)}
    changes: dict[str, object] = {}
    if any(getattr(receipt, name) not in (None, *values) for name in _TAX_FIELDS):
        changes |= {name: getattr(builtin, name) for name in _TAX_FIELDS}
    if any(tender.amount_krw not in (receipt.total_krw, *values) for tender in receipt.tenders):
        changes["tenders"] = builtin.tenders
    for name in _IDENTIFIERS:
        value = getattr(receipt, name)
        if value and (
            not paper.shows(value.replace("-", ""))
            or (name == "business_number" and not business_number.is_valid(value))
        ):
            changes[name] = getattr(builtin, name)
    dropped = sum(getattr(receipt, name) != value for name, value in changes.items())
    # These were masked or are checked by rule, so the built-in reader knows them best.
    changes |= {name: value for name in _IDENTIFIERS if (value := getattr(builtin, name))}
    return receipt.model_copy(update=changes), dropped


def _support(receipt: ReceiptV3, total: Figure | None, paper: _Print, builtin: Reading) -> list[Support]:
    """Worked out from the print, since a model can make any document agree with itself."""
    if total is None or (not total.clear and not builtin.support):
        return []
    found = set(builtin.support if builtin.receipt.total_krw == total.value else ())
    if receipt.itemised_krw is not None and abs(receipt.itemised_krw - total.value) <= TOLERANCE_KRW:
        found.add(Support.ITEMS)
    parts = {name: value for name in _TAX_FIELDS if (value := getattr(receipt, name))}
    if sum(parts.values()) == total.value and "vat_krw" in parts and all(paper.claim(*part) for part in parts.items()):
        found.add(Support.TAX)
    return [support for support in Support if support in found]
