"""The band of a page that one line of print occupies."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from extraction.ocr.types import Point

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

LINE_HEIGHT = 48
_MAX_CROP_WIDTH = 3200


@dataclass(frozen=True, eq=False)
class Strip:
    """A band of even height around a centre line that may bend."""

    centre: Floats
    direction: Floats
    length: float
    height: float
    bend: Floats  # the centre line's offset, a polynomial in the position from -1 to 1
    tangled: bool = False  # not one line, but the bounds of several that the detector ran together

    @cached_property
    def normal(self) -> Floats:
        return np.array([-self.direction[1], self.direction[0]], np.float32)

    def points(self, along: Floats, across: Floats) -> Floats:
        """Page coordinates of positions in the band, both given from -1 to 1."""
        forward = (along * self.length / 2)[..., None] * self.direction
        sideways = (np.polyval(self.bend, along) + across * self.height / 2)[..., None] * self.normal
        return np.asarray(self.centre + forward + sideways, np.float32)

    def corners(self) -> Floats:
        """Clockwise from the top left."""
        return self.points(np.array([-1, 1, 1, -1], np.float32), np.array([-1, -1, 1, 1], np.float32))

    def outline(self) -> tuple[Point, ...]:
        return tuple((round(x, 1), round(y, 1)) for x, y in self.corners().tolist())

    def moved(self, x: float, y: float) -> Self:
        return replace(self, centre=self.centre + np.array([x, y], np.float32))

    def half_turned(self, shape: tuple[int, ...]) -> Self:
        """The same line after its page is turned by 180 degrees."""
        signs = np.array([-((-1) ** power) for power in range(len(self.bend))][::-1], np.float32)
        return replace(self, centre=np.array(shape[::-1], np.float32) - 1 - self.centre, bend=self.bend * signs)

    def crop(self, gray: Pixels, stretch: float = 1.0, rows: int = LINE_HEIGHT) -> Pixels:
        """The line straightened and scaled to ``rows`` pixels high."""
        width = int(np.clip(self.length / self.height * rows * stretch, 16, _MAX_CROP_WIDTH))
        # Sample large print at its own size and average it down, or thin strokes fall between samples.
        factor = int(np.clip(round(self.height / rows), 1, 4))
        along = np.linspace(-1, 1, width * factor, dtype=np.float32)
        across = np.linspace(-1, 1, rows * factor, dtype=np.float32)[:, None] * self.height / 2
        middle = self.points(along, np.zeros(1, np.float32))
        left, top = np.clip(middle.min(0) - self.height, 0, np.array(gray.shape[::-1]) - 1).astype(int)
        right, bottom = np.maximum(middle.max(0) + self.height + 2, (left + 1, top + 1)).astype(int)
        x = (middle[:, 0] - left + across * self.normal[0]).astype(np.float32)
        y = (middle[:, 1] - top + across * self.normal[1]).astype(np.float32)
        flat = cv2.remap(gray[top:bottom, left:right], x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(flat, (width, rows), interpolation=cv2.INTER_AREA), np.uint8)
