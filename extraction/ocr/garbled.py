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
_MARGIN = 3  # line heights


def find_garbled(shape: tuple[int, ...], seen: Sequence[Strip], lines: Sequence[TextLine]) -> tuple[Area, ...]:
    """Rectangles that hold much unread print and little legible print, the fullest first.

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
    areas: list[Area] = []
    while len(areas) < _MOST_AREAS:
        gain, (left, top, right, bottom) = _best_rectangle(gains)
        if gain * cell.prod() < _LEAST_PRINT * unit**2:
            break
        rows, columns = np.nonzero(gains[top:bottom, left:right] > 0)
        start = np.array([left + columns.min(), top + rows.min()]) * cell - _MARGIN * unit
        stop = np.array([left + columns.max() + 1, top + rows.max() + 1]) * cell + _MARGIN * unit
        areas.append(Area(*start.clip(0).astype(int).tolist(), *np.minimum(stop, (width, height)).astype(int).tolist()))
        gains[top:bottom, left:right] = -_LEGIBLE_COST
    return tuple(areas)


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
