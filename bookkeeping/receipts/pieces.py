"""What a joined receipt takes from its pieces: their photos, their recognised print, and what people chose."""

from collections.abc import Callable
from typing import Any

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt
from extraction.long_receipt import join_pages
from extraction.ocr.types import OcrPage
from extraction.pipeline import Extraction

# What a person may have said of the purchase, which no part of the paper can overrule.
_CHOICES = ("merchant", "account", "memo", "vehicle_id", "exempt_is_food", "vat_override")


def all_pieces(receipt: Receipt) -> list[Receipt]:
    """A photo that is added to a joined receipt makes a new one, so a piece can have pieces. Those come before it."""
    if not receipt.is_joined:
        return []
    return [each for piece in receipt.pieces.order_by("pk") for each in (*all_pieces(piece), piece)]


def photos_of(receipt: Receipt) -> list[Receipt]:
    """The files as they were uploaded, in the order of the receipt's pages."""
    return [each for each in (*all_pieces(receipt), receipt) if not each.is_joined]


def read_joined(photos: list[Receipt], *, engine: str, extract: Callable[[bytes], Extraction]) -> Extraction:
    """A photo that has been read is not recognised again."""
    pages: list[OcrPage] = []
    for photo in photos:
        if photo.reading:
            pages += map(OcrPage.model_validate, photo.reading.ocr_pages)
        else:
            pages += extract(photo.read_bytes()).pages
    return join_pages(pages, engine=engine)


def replaced_entries(receipt: Receipt) -> list[Entry]:
    """Those that its pieces had posted, and that were voided for it."""
    return [piece.entry for piece in all_pieces(receipt) if piece.entry]


def earlier_choices(receipt: Receipt) -> dict[str, Any]:
    """The account, memo and so on that a person gave to those entries."""
    typed = (pair for entry in replaced_entries(receipt) for pair in entry.typed.items())
    return {name: value for name, value in typed if name in _CHOICES}
