"""Compare readings with labels. docs/accuracy.md describes the label format and each figure."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from extraction.findings import Decision
from extraction.schema import ReceiptV3

Label = dict[str, Any]
_SAME_NAME = 0.8
FAULTS = ("posted_wrong", "needless_retake")


def load_labels(path: Path, photos: Path) -> list[tuple[Path, Label]]:
    """Each label with its photo, sorted by id."""
    by_stem = {file.stem: file for file in photos.iterdir()}
    labels = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    return [(by_stem[label["id"]], label) for label in sorted(labels, key=lambda label: str(label["id"]))]


def bare_name(name: str) -> str:
    return re.sub(r"\([주유]\)|주식회사|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _alike(one: str | None, other: str) -> bool:
    return SequenceMatcher(None, bare_name(one or ""), bare_name(other)).ratio() >= _SAME_NAME


def total_is_right(label: Label, receipt: ReceiptV3) -> bool:
    if label["total_status"] != "read":
        return receipt.total_krw is None
    return receipt.kind == label["kind"] and receipt.total_krw in (label["total_krw"], *label["total_also"])


def date_is_right(label: Label, receipt: ReceiptV3) -> bool:
    return bool((receipt.purchased_on and receipt.purchased_on.isoformat()) == label["purchased_on"])


def _item_scores(label: Label, receipt: ReceiptV3) -> tuple[float, float]:
    """F1 of the amounts, and of amounts with their names."""
    wanted = [item for item in label["items"] if item["amount_krw"]]
    unmatched = [item for item in receipt.items or () if item.amount_krw]
    size, amounts, names = max(len(wanted) + len(unmatched), 1), 0, 0
    for item in wanted:
        priced = [each for each in unmatched if each.amount_krw == item["amount_krw"]]
        named = [each for each in priced if _alike(each.name, item["name"])]
        if priced:
            unmatched.remove((named or priced)[0])
            amounts, names = amounts + 1, names + bool(named)
    return 2 * amounts / size, 2 * names / size


def _marks(label: Label, receipt: ReceiptV3, decision: Decision | None) -> Iterator[tuple[str, float]]:
    total, day = total_is_right(label, receipt), date_is_right(label, receipt)
    if decision is Decision.POST:
        yield "posted_wrong", not (total and day)
    if label["total_status"] == "read" and label["purchased_on"]:
        yield "posted", decision is Decision.POST
        yield "needless_retake", decision is Decision.RETAKE
    yield "total", total
    yield "date", day
    for name in ("business_number", "vat_krw", "payment_method"):
        if label[name] is not None:
            yield name, getattr(receipt, name) == label[name]
    yield "category", receipt.category in label["category"]
    if label["merchant"]:
        yield "merchant", any(_alike(receipt.merchant, name) for name in label["merchant"])
    if label["items"]:
        yield from zip(("item_amounts_f1", "items_f1"), _item_scores(label, receipt), strict=True)


@dataclass
class Scores:
    marks: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def add(self, label: Label, receipt: ReceiptV3, decision: Decision | None) -> None:
        for figure, mark in _marks(label, receipt, decision):
            self.marks[figure].append(mark)

    def describe(self, figure: str) -> str:
        marks = self.marks[figure]
        if figure in FAULTS or not marks:
            return f"{sum(marks):.0f} of {len(marks)}"
        return f"{sum(marks) / len(marks):.1%}"
