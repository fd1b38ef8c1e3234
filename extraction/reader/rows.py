"""Rebuild printed rows from OCR boxes, on paper that is tilted or curled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.geometry import Box
from extraction.ocr.types import Char, OcrPage, TextLine

Floats = NDArray[np.float64]
GAP = "\t"  # between two boxes, or across a wide gap inside one
_MAX_OFFSET = 0.52  # of a line's height, between two boxes of one row


class Mark(NamedTuple):
    """A character in its row."""

    char: Char
    x: float  # along the row, in the page's pixels after taking out the tilt
    line: TextLine


@dataclass(frozen=True, eq=False, repr=False)
class Row:
    """``text[i]`` is ``marks[i]``."""

    index: int
    page_index: int
    page: OcrPage
    marks: tuple[Mark, ...]
    y: float
    height: float

    def __repr__(self) -> str:
        return f"Row({self.index}, {self.text!r})"

    @cached_property
    def text(self) -> str:
        return "".join(mark.char.text for mark in self.marks)

    @cached_property
    def packed(self) -> str:
        """Without spaces, since labels are letter-spaced."""
        return "".join(self.text.split())

    def confidence(self, start: int = 0, stop: int | None = None) -> float:
        inked = [mark.char.confidence for mark in self.marks[start:stop] if not mark.char.text.isspace()]
        return sum(inked) / len(inked) if inked else 0.0

    def box(self, start: int = 0, stop: int | None = None) -> Box:
        marks = self.marks[start:stop] or self.marks
        left, right = _edge(marks[0], -1), _edge(marks[-1], 1)
        corners = np.array([left[0], right[0], right[1], left[1]]) / (self.page.width, self.page.height)
        return Box(page=self.page_index, corners=tuple((x, y) for x, y in corners.clip(0, 1).round(4).tolist()))


def _edge(mark: Mark, side: int) -> tuple[Floats, Floats]:
    """The top and bottom of a character's left or right edge."""
    top_left, top_right, bottom_right, bottom_left = np.array(mark.line.corners)
    margin = 0.5 * np.hypot(*(bottom_left - top_left)) / max(np.hypot(*(top_right - top_left)), 1)
    at = min(1, max(0, mark.char.position + side * margin))
    return top_left + at * (top_right - top_left), bottom_left + at * (bottom_right - bottom_left)


@dataclass(frozen=True)
class Cells:
    """Lines with the page's tilt taken out, as parallel arrays."""

    left: Floats
    right: Floats
    y: Floats
    height: Floats
    slope: Floats

    @property
    def x(self) -> Floats:
        return (self.left + self.right) / 2


def level(lines: Sequence[TextLine]) -> Cells:
    corners = np.array([line.corners for line in lines])
    starts, ends = (corners[:, 0] + corners[:, 3]) / 2, (corners[:, 1] + corners[:, 2]) / 2
    run, rise = (ends - starts).sum(0)
    angle = np.arctan2(rise, run)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    starts, ends = starts @ turn, ends @ turn
    heights = np.maximum(np.hypot(*(corners[:, 3] - corners[:, 0]).T), 1)
    slopes = (ends[:, 1] - starts[:, 1]) / np.maximum(ends[:, 0] - starts[:, 0], 1)
    return Cells(starts[:, 0], ends[:, 0], (starts[:, 1] + ends[:, 1]) / 2, heights, slopes)


def build_rows(page: OcrPage, page_index: int, lines: Sequence[TextLine], first_index: int = 0) -> list[Row]:
    if not lines:
        return []
    cells = level(lines)
    # Long lines show the paper's local slope. Rows joined on that evidence then show it across the wide gaps.
    guides = [(x, y, s, w) for x, y, s, w in zip(cells.x, cells.y, cells.slope, cells.right - cells.left, strict=True)]
    for limit in (0.25, 0.35, _MAX_OFFSET):
        flat = _flatten(cells, np.array(guides))
        groups = _join(cells, flat, limit)
        guides = guides[: len(lines)] + [_guide(cells, group) for group in groups if len(group) > 1]
    groups.sort(key=lambda group: float(flat[group].mean()))
    return [
        Row(
            first_index + number,
            page_index,
            page,
            _marks([(lines[i], cells.left[i], cells.right[i], cells.height[i]) for i in group]),
            float(flat[group].mean()),
            float(np.median(cells.height[group])),
        )
        for number, group in enumerate(groups)
    ]


def _guide(cells: Cells, group: list[int]) -> tuple[float, float, float, float]:
    first, last = group[0], group[-1]
    span = max(cells.x[last] - cells.x[first], 1)
    return cells.x[group].mean(), cells.y[group].mean(), (cells.y[last] - cells.y[first]) / span, span


def _flatten(cells: Cells, guides: Floats) -> Floats:
    """Each line's height on the page, had the paper lain flat: follow the local slope to the middle."""
    unit = float(np.median(cells.height))
    guide_x, guide_y, slope, length = guides.T
    trust = np.clip(length / unit - 3, 0.01, 14) ** 2
    middle = (cells.left.min() + cells.right.max()) / 2
    x, y = cells.x, cells.y
    step = (middle - x) / 4
    for _ in range(4):
        distance = ((x + step / 2)[:, None] - guide_x) ** 2 / (8 * unit) ** 2 + (y[:, None] - guide_y) ** 2 / (
            2.5 * unit
        ) ** 2
        weight = trust / (1 + distance) ** 2
        x, y = x + step, y + step * (weight @ slope) / weight.sum(1)
    return y


def _join(cells: Cells, flat: Floats, limit: float) -> list[list[int]]:
    """Merge the best-aligned pairs first. Two boxes that overlap sideways are never in one row."""
    size = np.minimum.outer(cells.height, cells.height) * 0.7 + np.maximum.outer(cells.height, cells.height) * 0.3
    offset = np.abs(np.subtract.outer(flat, flat)) / size
    overlap = np.minimum.outer(cells.right, cells.right) - np.maximum.outer(cells.left, cells.left)
    narrow = np.minimum.outer(cells.right - cells.left, cells.right - cells.left)
    clash = overlap > np.minimum(0.9 * size, 0.6 * narrow)
    pairs = np.argwhere(np.triu((offset < limit) & ~clash, 1))
    cost = (offset - 0.008 * overlap / size)[pairs[:, 0], pairs[:, 1]]
    group_of = {index: [index] for index in range(len(flat))}
    for first, second in pairs[np.argsort(cost, kind="stable")].tolist():
        one, other = group_of[first], group_of[second]
        between = np.ix_(one, other)
        if one is not other and not clash[between].any() and offset[between].mean() < limit * 1.2:
            one.extend(other)
            group_of.update(dict.fromkeys(other, one))
    unique = {id(group): group for group in group_of.values()}
    return [sorted(group, key=lambda index: cells.x[index]) for group in unique.values()]


def _close_up(marks: list[Mark], height: float) -> list[Mark]:
    """Double-width digits stand so far apart that spaces are read between them; an even pitch gives that away."""
    stray: set[int] = set()
    for run in re.finditer(r"[0-9][-0-9,. ]{3,}[0-9]", "".join(mark.char.text for mark in marks)):
        pitches = np.diff([mark.x for mark in marks[run.start() : run.end()] if mark.char.text != " "])
        if (
            len(pitches) >= 3
            and 0.52 * height < np.median(pitches) < 1.2 * height
            and pitches.max() < 1.5 * np.median(pitches)
        ):
            stray.update(at for at in range(*run.span()) if marks[at].char.text == " ")
    return [mark for at, mark in enumerate(marks) if at not in stray]


def _marks(parts: list[tuple[TextLine, float, float, float]]) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    for line, left, right, height in parts:
        placed = _close_up([Mark(char, left + char.position * (right - left), line) for char in line.chars], height)
        inked = [(at, mark) for at, mark in enumerate(placed) if mark.char.text != " "]
        for (before_at, before), (at, mark) in zip([(0, None), *inked], inked, strict=False):
            if before is None:
                gap = GAP if marks else ""
            else:
                gap = GAP if mark.x - before.x > 1.7 * height else " " if at > before_at + 1 else ""
            if gap:
                marks.append(Mark(Char(gap, mark.char.position, 1.0), mark.x, line))
            marks.append(mark)
    return tuple(marks)
