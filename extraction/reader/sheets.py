"""The pages of a file and their insets as one numbered list, and the way back from each to the file's own pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from extraction.geometry import Box, Region
from extraction.ocr.types import Area, OcrPage, Point


@dataclass(frozen=True)
class Sheet:
    """A page keeps its index as its ``number``. An inset gets one above the last page's."""

    number: int
    page: OcrPage
    cut_from: "tuple[Sheet, Area] | None" = None

    @property
    def file_page(self) -> int:
        return self.cut_from[0].file_page if self.cut_from else self.number

    def box_in_file(self, box: Box) -> Box:
        return Box(page=self.file_page, corners=tuple(map(self._point_in_file, box.corners)))

    def region_in_file(self, area: Area) -> Region:
        corners = ((area.left, area.top), (area.right, area.bottom))
        fractions = ((x / self.page.width, y / self.page.height) for x, y in corners)
        xs, ys = zip(*map(self._point_in_file, fractions), strict=True)
        return Region(page=self.file_page, left=min(xs), top=min(ys), right=max(xs), bottom=max(ys))

    def _point_in_file(self, point: Point) -> Point:
        """Both are fractions of a page."""
        x, y = point
        if self.cut_from is None:
            return round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)
        for _quarter in range(self.page.rotation // 90):
            x, y = 1 - y, x
        parent, area = self.cut_from
        x = (area.left + x * (area.right - area.left)) / parent.page.width
        y = (area.top + y * (area.bottom - area.top)) / parent.page.height
        return parent._point_in_file((x, y))


def sheets_of(pages: Sequence[OcrPage]) -> list[Sheet]:
    """In reading order: each page, and then its insets."""
    numbers = count(len(pages))

    def with_insets(sheet: Sheet) -> Iterator[Sheet]:
        yield sheet
        for inset in sheet.page.insets:
            yield from with_insets(Sheet(next(numbers), inset.page, (sheet, inset.area)))

    return [sheet for index, page in enumerate(pages) for sheet in with_insets(Sheet(index, page))]
