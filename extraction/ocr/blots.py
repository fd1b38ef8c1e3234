"""Marks on the paper that were not read: smudged print, a finger, a sticker."""

import cv2
import numpy as np

from extraction.ocr.strips import Pixels
from extraction.ocr.types import TextLine

_UNIT = 14  # a line's height in the small copy
_MAX_BLOTS = 60


def find_blots(gray: Pixels, read: list[TextLine]) -> tuple[tuple[int, int, int, int], ...]:
    """They tell a total that is hidden from one that was never printed."""
    if not read:
        return ()
    corners = np.array([line.corners for line in read])
    scale = min(1.0, _UNIT / float(np.median(np.hypot(*(corners[:, 3] - corners[:, 0]).T))))
    size = [max(1, round(side * scale)) for side in gray.shape[::-1]]
    small = cv2.blur(cv2.resize(gray, size, interpolation=cv2.INTER_AREA), (5, 1))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((4 * _UNIT, 1), np.uint8))
    marked = (small < 0.92 * paper).astype(np.uint8)
    for outline in (corners * scale).round().astype(np.int32):
        cv2.fillConvexPoly(marked, outline, 0)
    # Printed rules are thinner than this.
    solid = cv2.morphologyEx(marked, cv2.MORPH_OPEN, np.ones((_UNIT // 2, _UNIT), np.uint8))
    found = sorted(cv2.connectedComponentsWithStats(solid)[2][1:].tolist(), key=lambda stats: -stats[4])
    return tuple(
        (round(x / scale), round(y / scale), round((x + width) / scale), round((y + height) / scale))
        for x, y, width, height, _ in found[:_MAX_BLOTS]
    )
