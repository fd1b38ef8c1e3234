"""What a picture shows apart from the lines that were read. A blurred receipt leaves the detector nothing to find."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.ocr.types import Area, TextLine

Mask = NDArray[np.bool_]

_SIDE = 640  # of the small copy in which all is measured
_WIDEST_MARK = np.ones((25, 25), np.uint8)
_FAINTEST_INK = 0.04  # darker than the paper around it, by this share
_PURE_WHITE = 250
_SHARP = 3.0  # a photo of print scores 7 or more, and print too blurred to read about 2

# Shares of a page.
_EDGE = 0.03  # where a scanner leaves shadows
_SMUDGE = 0.004
_LOGO = 0.02
_UNEVEN_LEVELS = 40

# Of another sheet in the picture.
_SMALLEST_SHEET = 0.2  # against the one that was read
_RECTANGULAR = 0.8
_PRINTED = 0.06
_AS_WHITE = 0.7
_STRAY_LINES = 3


class Ink:
    """The marks on an upright page that lie outside its legible lines."""

    def __init__(self, image: Image.Image, lines: Sequence[TextLine]) -> None:
        self._scale = min(1.0, _SIDE / max(image.size))
        size = [max(1, round(side * self._scale)) for side in image.size]
        self._gray = cv2.resize(np.asarray(image.convert("L")), size, interpolation=cv2.INTER_AREA).astype(np.float32)
        self._smooth = cv2.GaussianBlur(self._gray, (0, 0), 1)
        self._paper = cv2.morphologyEx(self._smooth, cv2.MORPH_CLOSE, _WIDEST_MARK)
        self._legible = [np.array(line.corners) * self._scale for line in lines if line.is_legible]
        read = np.zeros(self._gray.shape, np.uint8)
        for outline in self._legible:
            cv2.fillConvexPoly(read, outline.round().astype(np.int32), 1)
        self._marks: Mask = (self._paper - self._smooth > _FAINTEST_INK * np.maximum(self._paper, 100)) & (read == 0)

    def is_blurred(self) -> bool:
        """Smoothing weakens sharp edges far more than soft ones. A shaken camera softens only one direction."""
        if self._marks.mean() < _SMUDGE:
            return False
        softer = cv2.GaussianBlur(self._gray, (0, 0), 3)
        return any(
            _edge_strength(self._smooth, way, self._marks) < _SHARP * _edge_strength(softer, way, self._marks)
            for way in ((1, 0), (0, 1))
        )

    def is_document(self) -> bool:
        """Mostly pure white, as a sheet that a program made is and a photo never is."""
        return bool(np.median(self._paper) >= _PURE_WHITE)

    def is_blank(self) -> bool:
        """Even paper, with at most a logo, a bar code or a page number on it."""
        rows, columns = (round(_EDGE * side) for side in self._gray.shape)
        inside = np.s_[rows : -rows or None, columns : -columns or None]
        darkest, brightest = np.percentile(self._paper[inside], (100 * _LOGO, 100 - 100 * _LOGO))
        marked = self._marks[inside].mean()
        is_smudged = marked > _SMUDGE and self.is_blurred()
        return bool(brightest - darkest < _UNEVEN_LEVELS and marked < _LOGO and not is_smudged)

    def other_sheets(self) -> Iterator[Area]:
        """Papers beside the one that was read, with print on them of which next to nothing is legible.

        A sheet is a bright rectangle against the table. One that the side of the frame cuts is only background.
        """
        if not self._legible:
            return
        middles = np.array([outline.mean(0) for outline in self._legible]).astype(int)
        xs, ys = middles.clip(0, np.array(self._gray.shape[::-1]) - 1).T
        white = float(np.median(self._paper[ys, xs]))
        read_area = cv2.contourArea(cv2.convexHull(np.concatenate(self._legible).astype(np.float32)))
        bright = cv2.threshold(self._smooth.astype(np.uint8), 0, 1, cv2.THRESH_OTSU)[1]
        for outline in cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(outline)
            left, top, width, height = cv2.boundingRect(outline)
            is_cut = left == 0 or left + width == bright.shape[1]
            is_rectangle = area > _RECTANGULAR * np.prod(cv2.minAreaRect(outline)[1])
            if area < _SMALLEST_SHEET * read_area or is_cut or not is_rectangle:
                continue
            sheet = cv2.drawContours(np.zeros_like(bright), [outline], 0, 1, cv2.FILLED).astype(bool)
            is_white = np.median(self._paper[sheet]) > _AS_WHITE * white
            if is_white and sheet[ys, xs].sum() <= _STRAY_LINES and self._marks[sheet].mean() > _PRINTED:
                yield Area(*(int(edge / self._scale) for edge in (left, top, left + width, top + height)))


def _edge_strength(gray: cv2.typing.MatLike, way: tuple[int, int], where: Mask) -> float:
    return float(np.square(cv2.Sobel(gray, -1, *way))[where].sum())
