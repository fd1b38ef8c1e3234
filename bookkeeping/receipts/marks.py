"""The places on a photo where each field was read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bookkeeping.receipts.models import Receipt
from extraction.ocr.types import OcrPage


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
    return [pages[index] for index in receipt.page_order]


def _all_print(page: OcrPage) -> list[Mark]:
    """Never drawn: it lets the viewer open on the receipt and not on the table around it."""
    corners = [corner for line in page.lines for corner in line.corners]
    if not corners:
        return []
    xs = [x / page.width for x, _y in corners]
    ys = [y / page.height for _x, y in corners]
    return [Mark("print", f"{min(xs):.4f},{min(ys):.4f} {max(xs):.4f},{max(ys):.4f}", in_doubt=False)]
