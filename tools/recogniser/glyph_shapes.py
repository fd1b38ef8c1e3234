"""Redraw a syllable as another typeface might, since the typefaces in tills' printers are not to be had.

A printer draws ㅇ on so few dots that it becomes a box with cut corners, and a head that has seen only round ones
reads 당 as 담. So each ring of a glyph is pushed towards its bounding box, by a different amount on each line.
The glyph's inner rows and columns are shifted too, which moves its strokes and keeps them straight.
"""

import random
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

Ink = NDArray[np.float32]

_RING_FILL = (0.62, 0.88)  # an ellipse fills 0.79 of its bounding box, and the hole of ㅁ all of it
_SMALLEST_RING = 24  # pixels in its hole
_STROKE = 4  # pixels
_KNOTS = np.linspace(0, 1, 5)


@dataclass(frozen=True)
class Style:
    squareness: float  # the power of a superellipse: 2 is an ellipse, and a box is infinite
    shift: float  # how far a stroke may move, as a share of the glyph

    @classmethod
    def of_a_printer(cls, draw: random.Random) -> Self:
        return cls(squareness=draw.uniform(2, 3.3), shift=draw.uniform(0, 0.07))


def restyled(ink: Ink, style: Style, draw: random.Random) -> Ink:
    x, y = np.meshgrid(*(_shifted(size, style.shift, draw) for size in ink.shape[::-1]))
    for left, top, width, height in _rings(ink):
        middle_x, middle_y = left + (width - 1) / 2, top + (height - 1) / 2
        across = np.abs(x - middle_x) / (width / 2 + _STROKE / 2) + 1e-3
        down = np.abs(y - middle_y) / (height / 2 + _STROKE / 2) + 1e-3
        square_radius = (across**style.squareness + down**style.squareness) ** (1 / style.squareness)
        nearness = np.clip((1.6 - square_radius) / 0.4, 0, 1)  # the ring moves, and the letters beside it stay
        pull = (square_radius / np.hypot(across, down) - 1) * nearness
        x, y = x + (x - middle_x) * pull, y + (y - middle_y) * pull
    return np.asarray(cv2.remap(ink, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR), np.float32)


def _shifted(size: int, shift: float, draw: random.Random) -> Ink:
    """For each row or column, the one that it is taken from. The two ends stay."""
    offsets = [0, *(draw.uniform(-shift, shift) for _ in _KNOTS[1:-1]), 0]
    return np.asarray(np.interp(np.linspace(0, 1, size), _KNOTS, _KNOTS + offsets) * (size - 1), np.float32)


def _rings(ink: Ink) -> list[tuple[int, int, int, int]]:
    """Left, top, width and height of each round hole."""
    paper = cv2.copyMakeBorder((ink < 0.4).astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    holes = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][2:]  # the first two are ink and the outside
    return [
        (left - 1, top - 1, width, height)
        for left, top, width, height, area in holes.tolist()
        if area >= _SMALLEST_RING and _RING_FILL[0] < area / (width * height) < _RING_FILL[1]
    ]
