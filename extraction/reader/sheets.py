"""The pages of a file and their insets as one numbered list, and the way back from each to the file's own pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from extraction.geometry import Box, Region
from extraction.ocr.types import Area, Inset, OcrPage, Point


@dataclass(frozen=True)
class Sheet:
    """A page keeps its index as its ``number``. An inset gets one above the last page's."""

    number: int
    page: OcrPage
    cut_from: "tuple[Sheet, Inset] | None" = None

    @property
    def file_page(self) -> int:
        return self.cut_from[0].file_page if self.cut_from else self.number

    def box_in_file(self, box: Box) -> Box:
        corners = ((x * self.page.width, y * self.page.height) for x, y in box.corners)
        return Box(page=self.file_page, corners=tuple(map(self._in_file, corners)))

    def region_in_file(self, area: Area) -> Region:
        corners = ((area.left, area.top), (area.right, area.bottom))
        xs, ys = zip(*map(self._in_file, corners), strict=True)
        return Region(page=self.file_page, left=min(xs), top=min(ys), right=max(xs), bottom=max(ys))

    def _in_file(self, point: Point) -> Point:
        """From this sheet's pixels to fractions of the file's page."""
        if self.cut_from:
            parent, inset = self.cut_from
            return parent._in_file(inset.place(point))
        return _fraction(point[0], self.page.width), _fraction(point[1], self.page.height)


def _fraction(pixels: float, side: int) -> float:
    return round(min(max(pixels / side, 0), 1), 4)


def sheets_of(pages: Sequence[OcrPage]) -> list[Sheet]:
    """In reading order: each page, and then its insets."""
    numbers = count(len(pages))

    def with_insets(sheet: Sheet) -> Iterator[Sheet]:
        yield sheet
        for inset in sheet.page.insets:
            yield from with_insets(Sheet(next(numbers), inset.page, (sheet, inset)))

    return [sheet for index, page in enumerate(pages) for sheet in with_insets(Sheet(index, page))]
