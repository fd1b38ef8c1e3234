"""The ways in which one photo can go on in another, and the rows that result.

A seam is made at a row that both photos show: the rows above it come from the upper photo, and those below it from
the lower. What the frame cut in half lies beyond the seam, and is left out with the rest of the overlap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from statistics import median

from rapidfuzz.distance import Indel

from extraction.long_receipt.overlaps import Overlap, Pair, find_overlaps, find_within
from extraction.ocr.types import OcrPage
from extraction.reader.dates import has_date
from extraction.reader.rows import Row, build_rows
from extraction.reading import Reading

_CLEAR_DIGIT = 0.9
_AT_THE_EDGE = 0.25  # of a row's height
_MAX_OVERLAPS = 24  # a run of identical rows gives one for each of its rows
_WIDE_ENOUGH = 6  # row heights, for shared rows to show the scale of one photo against the other


@dataclass(frozen=True, eq=False)
class Photo:
    index: int  # in the order given
    page: OcrPage
    alone: Reading  # what it says by itself

    @cached_property
    def rows(self) -> list[Row]:
        return build_rows(self.page, self.index, self.page.lines)

    @cached_property
    def texts(self) -> list[str]:
        return [row.packed for row in self.rows]


@dataclass(frozen=True)
class Seam:
    """The upper photo's rows before ``stop`` are followed by the lower photo's from ``start`` on."""

    upper: Photo
    lower: Photo
    stop: int
    start: int
    overlap: Overlap | None = None

    @property
    def score(self) -> float:
        return self.overlap.score if self.overlap else 0.0

    @property
    def shared(self) -> list[tuple[Row, Row]]:
        return _rows_of(self.upper, self.lower, self.overlap) if self.overlap else []

    @property
    def disputed(self) -> list[Row]:
        """Rows whose digits differ between the photos, though both were read clearly."""
        return [one for one, other in self.shared if _digits_differ(one, other)]

    @property
    def disputes_the_date(self) -> bool:
        return any(map(has_date, self.disputed))


def find_seams(upper: Photo, lower: Photo) -> list[Seam]:
    """The likeliest first. The last ones take the photos to meet with no row in common."""
    overlaps = find_overlaps(upper.texts, lower.texts)[:_MAX_OVERLAPS]
    seams = [_seam_at(upper, lower, each, each.pairs[len(each.pairs) // 2]) for each in overlaps]
    if overlaps:
        # Where one photo has misread a shared row, the other may have it right.
        best = overlaps[0]
        seams[1:1] = [_seam_at(upper, lower, best, pair) for pair in (best.pairs[0], best.pairs[-1])]
    stops = (_count_whole(upper.rows), len(upper.rows))
    starts = (len(lower.rows) - _count_whole(lower.rows[::-1]), 0)
    seams += [Seam(upper, lower, stop, start) for stop, start in product(stops, starts)]
    return list(dict.fromkeys(seams))


def lies_within(inner: Photo, outer: Photo) -> bool:
    """Whether it shows nothing that the other photo does not."""
    overlap = find_within(outer.texts, inner.texts)
    if overlap is None or any(_digits_differ(*rows) for rows in _rows_of(outer, inner, overlap)):
        return False
    paired = {pair.lower for pair in overlap.pairs}
    return all(row.index in paired or _is_cut(row) for row in inner.rows)


def joined_rows(seams: Sequence[Seam]) -> list[Row]:
    """As if one photo had shown them all. A row's ``page_index`` is its photo's place from the top."""
    photos = [seams[0].upper, *(seam.lower for seam in seams)]
    starts = [0, *(seam.start for seam in seams)]
    stops = [*(seam.stop for seam in seams), len(photos[-1].rows)]
    rows: list[Row] = []
    scale, shift = 1.0, 0.0
    for place, photo in enumerate(photos):
        if place:
            seam_scale, seam_shift = _columns_against_upper(seams[place - 1])
            scale, shift = scale * seam_scale, shift + scale * seam_shift
        own = photo.rows[starts[place] : stops[place]]
        if not own:
            continue
        drop = rows[-1].y + _step_at(seams[place - 1]) * scale - own[0].y * scale if rows else 0.0
        for row in own:
            marks = tuple(mark._replace(x=mark.x * scale + shift) for mark in row.marks)
            y, height = row.y * scale + drop, row.height * scale
            rows.append(replace(row, index=len(rows), page_index=place, marks=marks, y=y, height=height))
    return rows


def _rows_of(upper: Photo, lower: Photo, overlap: Overlap) -> list[tuple[Row, Row]]:
    return [(upper.rows[pair.upper], lower.rows[pair.lower]) for pair in overlap.pairs]


def _seam_at(upper: Photo, lower: Photo, overlap: Overlap, pair: Pair) -> Seam:
    """The shared row itself is taken from the photo that shows it better."""
    takes_upper = _quality(upper.rows[pair.upper]) >= _quality(lower.rows[pair.lower])
    return Seam(upper, lower, pair.upper + takes_upper, pair.lower + takes_upper, overlap)


def _quality(row: Row) -> tuple[bool, float]:
    return not _is_cut(row), row.confidence() * len(row.packed)


def _is_cut(row: Row) -> bool:
    """Whether it touches the top or the bottom of its photo."""
    ys = [y for mark in row.marks for _x, y in mark.line.corners]
    margin = _AT_THE_EDGE * row.height
    return min(ys) < margin or max(ys) > row.page.height - margin


def _count_whole(rows: Sequence[Row]) -> int:
    """How many are left without the cut ones at their end."""
    count = len(rows)
    while count and _is_cut(rows[count - 1]):
        count -= 1
    return count


def _digits_differ(one: Row, other: Row) -> bool:
    """A digit that one photo lacks is no difference: faint print is lost more often than it is misread."""
    if _is_cut(one) or _is_cut(other):
        return False
    ones, others = ([mark.char for mark in row.marks if mark.char.text.isdigit()] for row in (one, other))
    edits = Indel.editops([char.text for char in ones], [char.text for char in others])
    only_in_one = [ones[edit.src_pos] for edit in edits if edit.tag == "delete"]
    only_in_other = [others[edit.dest_pos] for edit in edits if edit.tag == "insert"]
    return all(any(char.confidence >= _CLEAR_DIGIT for char in own) for own in (only_in_one, only_in_other))


def _columns_against_upper(seam: Seam) -> tuple[float, float]:
    """The scale and the shift that put the lower photo's columns under the upper's.

    The phone is never twice at the same distance. The shared rows show by how much it moved; failing those, the
    width of all the print does.
    """
    whole = [rows for rows in seam.shared if not any(map(_is_cut, rows))]
    wide = [(one, other) for one, other in whole if min(_width(one), _width(other)) > _WIDE_ENOUGH]
    uppers = [one for one, _other in wide] or seam.upper.rows
    lowers = [other for _one, other in wide] or seam.lower.rows
    (upper_left, upper_right), (lower_left, lower_right) = _margins(uppers), _margins(lowers)
    scale = max(upper_right - upper_left, 1) / max(lower_right - lower_left, 1)
    return scale, upper_right - lower_right * scale


def _width(row: Row) -> float:
    return (row.marks[-1].x - row.marks[0].x) / row.height


def _margins(rows: Sequence[Row]) -> tuple[float, float]:
    """Of the wider half of the rows, so that neither a title nor a speck beside the paper decides."""
    wider = sorted(rows, key=_width)[len(rows) // 2 :]
    return median(row.marks[0].x for row in wider), median(row.marks[-1].x for row in wider)


def _step_at(seam: Seam) -> float:
    """From the last row above the seam to the first below it, in the lower photo's pixels."""
    rows = seam.lower.rows
    if seam.overlap and seam.start:
        return rows[seam.start].y - rows[seam.start - 1].y
    return median(row.height for row in rows)
