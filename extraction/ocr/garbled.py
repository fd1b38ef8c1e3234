"""Where the detector saw print that the recogniser could not read, as when a second receipt lies another way up."""

from collections.abc import Sequence

import cv2
import numpy as np

from extraction.ocr.strips import Floats, Strip
from extraction.ocr.types import Area, TextLine

_GRID = 64
_SUBCELLS = 4
_MAKES_SENSE = 0.8  # a line's confidence; print that is the wrong way up gets about 0.6
_LEGIBLE_COST = 4
_LEAST_PRINT = 30  # in squares of a line's height: about five short lines
_MOST_AREAS = 3
_STRAY_SHARE = 0.25  # of the unread print
_MARGIN = 6  # line heights


def find_garbled(shape: tuple[int, ...], seen: Sequence[Strip], lines: Sequence[TextLine]) -> tuple[Area, ...]:
    """Rectangles that hold much unread print and little legible print.

    Each cell of a coarse grid gains for the unread print in it and loses, four times as much, for legible print. The
    rectangle with the greatest sum therefore takes in a receipt that lies sideways and stops short of the upright one
    beside it. On an ordinary photo the unread scraps lie between legible lines, and no rectangle sums to much.
    """
    if not seen:
        return ()
    height, width = shape
    cell = np.array([width, height]) / _GRID
    unread = _cover([strip.corners() for strip in seen], cell)
    unread *= 1 - _cover([np.array(line.corners) for line in lines if line.confidence > _MAKES_SENSE], cell)
    legible = _cover([np.array(line.corners) for line in lines if line.is_legible], cell)
    gains = (unread - _LEGIBLE_COST * legible).reshape(_GRID, _SUBCELLS, _GRID, _SUBCELLS).mean((1, 3))
    unit = float(np.median([min(strip.length, strip.height) for strip in seen]))
    margins = np.ceil(_MARGIN * unit / cell).astype(int).tolist()
    areas = []
    for cells in _rectangles(gains, _LEAST_PRINT * unit**2 / cell.prod()):
        edges = np.array(_grown(cells, gains, *margins)) * np.tile(cell, 2)
        areas.append(Area(*edges.round().astype(int).tolist()))
    return tuple(areas)


def _rectangles(gains: Floats, least: float) -> list[Area]:
    """Two are one where little lies between them, as when a line of an upturned receipt happens to make sense."""
    found: list[Area] = []
    untaken = gains.copy()
    for _area in range(_MOST_AREAS):
        gain, cells = _best_rectangle(untaken)
        if gain < least:
            break
        rows, columns = np.nonzero(untaken[_window(cells)] > 0)
        untaken[_window(cells)] = -_LEGIBLE_COST
        xs = columns + cells.left
        ys = rows + cells.top
        cells = Area(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
        for other in list(found):
            both = Area(*map(min, cells[:2], other[:2]), *map(max, cells[2:], other[2:]))
            if _is_mostly_unread(gains[_window(both)]):
                found.remove(other)
                cells = both
        found.append(cells)
    return found


def _is_mostly_unread(gains: Floats) -> bool:
    legible = -gains[gains < 0].sum() / _LEGIBLE_COST
    return bool(legible < _STRAY_SHARE * gains[gains > 0].sum())


def _grown(cells: Area, gains: Floats, columns: int, rows: int) -> Area:
    """Outwards until it meets legible print, since the detector misses some of the print that lies sideways."""
    left, top, right, bottom = cells
    for _step in range(columns):
        left -= left > 0 and bool(gains[top:bottom, left - 1].min() >= 0)
        right += right < _GRID and bool(gains[top:bottom, right].min() >= 0)
    for _step in range(rows):
        top -= top > 0 and bool(gains[top - 1, left:right].min() >= 0)
        bottom += bottom < _GRID and bool(gains[bottom, left:right].min() >= 0)
    return Area(left, top, right, bottom)


def _window(cells: Area) -> tuple[slice, slice]:
    return slice(cells.top, cells.bottom), slice(cells.left, cells.right)


def _cover(outlines: Sequence[Floats], cell: Floats) -> Floats:
    mask = np.zeros((_GRID * _SUBCELLS, _GRID * _SUBCELLS), np.float32)
    for outline in outlines:
        cv2.fillConvexPoly(mask, (outline / cell * _SUBCELLS).round().astype(np.int32), 1)
    return mask


def _best_rectangle(gains: Floats) -> tuple[float, Area]:
    """In each band of rows, the best run of columns ends where its running sum is highest above an earlier low."""
    sums = np.pad(gains.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    bands = sums[None] - sums[:, None]  # by top row, bottom row and right column
    rises = bands - np.minimum.accumulate(bands, 2)
    rises[np.tril_indices(len(sums))] = 0
    top, bottom, right = map(int, np.unravel_index(rises.argmax(), rises.shape))
    left = int(bands[top, bottom, : right + 1].argmin())
    return float(rises.max()), Area(left, top, right, bottom)
