"""What a joined receipt takes from its pieces: their photos, their recognised print, and what people chose."""

from collections.abc import Callable
from typing import Any

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation.sending_back import choices_in
from extraction.long_receipt import join_pages
from extraction.ocr.types import OcrPage
from extraction.pipeline import Extraction


def all_pieces(receipt: Receipt) -> list[Receipt]:
    """A photo that is added to a joined receipt makes a new one, so a piece can have pieces. Those come before it."""
    if not receipt.is_joined:
        return []
    return [each for piece in receipt.pieces.order_by("pk") for each in (*all_pieces(piece), piece)]


def photos_of(receipt: Receipt) -> list[Receipt]:
    """The files as they were uploaded, in the order of the receipt's pages."""
    return [each for each in (*all_pieces(receipt), receipt) if not each.is_joined]


def read_joined(photos: list[Receipt], *, engine: str, extract: Callable[[bytes], Extraction]) -> Extraction:
    """A photo that has been read is not recognised again, unless it was split off with only its entry's reading."""
    pages: list[OcrPage] = []
    for photo in photos:
        recognised = photo.reading.ocr_pages if photo.reading else []
        if any(page["lines"] for page in recognised):
            pages += map(OcrPage.model_validate, recognised)
        else:
            pages += extract(photo.read_bytes()).pages
    return join_pages(pages, engine=engine)


def replaced_entries(receipt: Receipt) -> list[Entry]:
    """Those that its pieces had posted, and that were voided for it."""
    return [piece.entry for piece in all_pieces(receipt) if piece.entry]


def earlier_choices(receipt: Receipt) -> dict[str, Any]:
    """The account, memo and so on that a person gave to those entries, or to one that the receipt has lost."""
    choices: dict[str, Any] = {}
    for piece in all_pieces(receipt):
        choices |= choices_in(piece.entry) if piece.entry else piece.kept_choices
    return choices | dict(receipt.kept_choices)
