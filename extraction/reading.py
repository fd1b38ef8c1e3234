"""The reader protocol, and what a reader hands back."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from extraction.findings import Finding
from extraction.geometry import Box, Region
from extraction.ocr.types import OcrPage
from extraction.schema import FullDocument


class Support(StrEnum):
    """Separate print on the receipt that agrees with the total."""

    ITEMS = "items"  # items + adjustments
    TAX = "tax"  # base + VAT + exempt
    TENDERS = "tenders"  # the payments, net of change
    DISCOUNT = "discount"  # subtotal - discounts
    REPEATED = "repeated"  # the same figure on another line, such as the approved amount
    EXACT_TEXT = "exact_text"  # a PDF's own text, which cannot be misread


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    receipt: FullDocument
    # Keyed by field: "total_krw", "purchased_on", "items.0", "adjustments.1", "tenders.0" and so on.
    boxes: dict[str, list[Box]] = {}
    support: list[Support] = []
    items_clear: bool = False
    # What only the reader can know, such as a digit that it is unsure of.
    doubts: list[Finding] = []
    # Where each receipt lies, when the file holds more than one.
    parts: list[list[Region]] = []
    # The printed rows, top to bottom.
    rows: list[str] = []
    # The pages from the top down, where they are photos of one long receipt.
    page_order: list[int] = []


class Reader(Protocol):
    name: str

    def read(self, pages: Sequence[OcrPage], today: date) -> Reading: ...
