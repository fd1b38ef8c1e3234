"""The reader that needs no model."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from extraction.findings import Finding, finding
from extraction.geometry import Region
from extraction.ocr.types import Area, OcrPage
from extraction.reader.cautions import with_cautions
from extraction.reader.pieces import Piece
from extraction.reader.purchase import read_purchase
from extraction.reader.separation import Read, areas_of, purchases_on
from extraction.reader.sheets import Sheet, sheets_of
from extraction.reading import Reading

_LEGIBLE = 0.85  # the mean confidence of a page that can be trusted to hold no receipt
_STRAY_LINES = 4  # a logo or a stamp reads badly too


class BuiltinReader:
    name = "builtin"

    def read(self, pages: Sequence[OcrPage], today: date) -> Reading:
        """The first purchase in the file. ``parts`` tells if there are more, or papers that could not be read."""
        read = partial(read_purchase, today=today)
        sheets = sheets_of(pages)
        unread_pages = _unread_pages(sheets, read) if len(pages) > 1 else []
        purchases = purchases_on([sheet for sheet in sheets if sheet.file_page not in unread_pages], read)
        if not any(purchase.stands_alone for purchase in purchases) and unread_pages:
            # What there is may be one receipt, which needs all its pages.
            whole = _first_of(purchases_on(sheets, read), sheets, [])
            return _with_doubts(_blaming_blur(whole, pages), [_page_unread(unread_pages)])

        unread_papers = [
            sheet.region_in_file(area)
            for sheet in sheets
            if sheet.file_page not in unread_pages and not sheet.page.is_unread
            for area in sheet.page.unread
            if any(purchase.stands_alone for purchase in purchases)
        ]
        reading = _first_of(purchases, sheets, [*(Region(page=index) for index in unread_pages), *unread_papers])
        doubts = [_page_unread(unread_pages)] if unread_pages else []
        doubts += [finding("paper_unread")] if unread_papers else []
        return _with_doubts(_blaming_blur(reading, pages), doubts)


def _unread_pages(sheets: Sequence[Sheet], read: Read) -> list[int]:
    """Pages that have print, too little of it legible to tell what it is. Blank pages and legible terms are not."""
    return [
        sheet.number
        for sheet in sheets
        if not (sheet.cut_from or sheet.page.insets) and (sheet.page.is_unread or _is_garbled(sheet.page))
        if not any(piece.is_proven for piece in purchases_on([sheet], read))
    ]


def _is_garbled(page: OcrPage) -> bool:
    confidences = [char.confidence for line in page.lines for char in line.chars if char.text != " "]
    return len(page.lines) > _STRAY_LINES and sum(confidences) < _LEGIBLE * len(confidences)


def _first_of(purchases: list[Piece], sheets: Sequence[Sheet], unread: list[Region]) -> Reading:
    """Its boxes and parts are places on the file's pages, whichever way up each paper lies."""
    by_number = {sheet.number: sheet for sheet in sheets}
    first = next((each for each in purchases if each.stands_alone), purchases[0])
    reading = with_cautions(first.reading, first.rows)
    boxes = {field: [by_number[box.page].box_in_file(box) for box in boxes] for field, boxes in reading.boxes.items()}
    if len(purchases) == 1 and not unread:
        own_parts = [[Region(page=by_number[region.page].file_page) for region in part] for part in reading.parts]
        return reading.model_copy(update={"boxes": boxes, "parts": own_parts})
    areas = [areas_of(purchase) for purchase in purchases]
    sharing = Counter(number for part in areas for number in part)
    parts = [[_region(by_number[number], area, sharing[number]) for number, area in part.items()] for part in areas]
    parts += [[region] for region in unread]
    rows = [row.text for purchase in purchases for row in purchase.rows]
    return reading.model_copy(update={"boxes": boxes, "parts": _widened(parts), "rows": rows})


def _region(sheet: Sheet, area: Area, purchases: int) -> Region:
    """An inset with one receipt in it is cut out as it was read, with whatever of its print was missed."""
    if sheet.cut_from and purchases == 1 and not sheet.page.insets:
        area = Area(0, 0, sheet.page.width, sheet.page.height)
    return sheet.region_in_file(area)


def _widened(parts: list[list[Region]]) -> list[list[Region]]:
    """In the order of their pages. A part that has a page to itself takes all of it."""
    sharing = Counter(region.page for part in parts for region in part)
    widened = [[Region(page=each.page) if sharing[each.page] == 1 else each for each in part] for part in parts]
    return sorted(filter(None, widened), key=lambda part: part[0].page)


def _page_unread(indexes: list[int]) -> Finding:
    return finding("page_unread", pages=", ".join(str(index + 1) for index in indexes))


def _blaming_blur(reading: Reading, pages: Sequence[OcrPage]) -> Reading:
    """In a blurred picture no print is found at all, which is not to say that it shows no receipt."""
    if not any(page.is_blurred for page in pages):
        return reading
    doubts = [finding("image_unclear") if doubt.code == "no_receipt" else doubt for doubt in reading.doubts]
    return reading.model_copy(update={"doubts": doubts})


def _with_doubts(reading: Reading, doubts: list[Finding]) -> Reading:
    return reading.model_copy(update={"doubts": [*doubts, *reading.doubts]})
