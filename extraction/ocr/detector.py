"""Find the text lines of a page with PP-OCR's detector."""

from collections.abc import Iterator
from functools import cache
from math import ceil, sqrt

import cv2
import numpy as np
import onnxruntime

from extraction.ocr import cores, onnx_models
from extraction.ocr.strips import Floats, Pixels, Strip

_TILE_PIXELS = 700_000
_TILE_ASPECT = 3.0
_MAX_PIXELS = 12 * _TILE_PIXELS
_THRESHOLD = 0.25
_MIN_SCORE = 0.45
_UNCLIP = 1.5
_MIN_FILL = 0.58  # one line's blob is a solid bar


@cache
def _session(threads: int) -> onnxruntime.InferenceSession:
    cv2.setNumThreads(1)
    return onnx_models.open_detector(threads)


def find_strips(gray: Pixels, zoom: float = 1.0) -> list[Strip]:
    """Every text line, in no particular order."""
    heat = _heat_map(gray, zoom)
    scale = np.array([gray.shape[1] / heat.shape[1], gray.shape[0] / heat.shape[0]], np.float32)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((heat > _THRESHOLD).astype(np.uint8))
    blobs = []
    for label in range(1, count):
        left, top, width, height, area = stats[label]
        window = np.s_[top : top + height, left : left + width]
        rows, columns = np.nonzero(labels[window] == label)
        if area >= 8 and min(width, height) >= 2 and heat[window][rows, columns].mean() >= _MIN_SCORE:
            blobs.append(((np.stack([columns + left, rows + top], 1) + 0.5) * scale - 0.5).astype(np.float32))
    return [_fit(blob, way, float(scale.mean())) for blob, way in zip(blobs, _directions(blobs), strict=True)]


def _heat_map(gray: Pixels, zoom: float) -> Floats:
    """The chance that each pixel is text. A long page is scaled by its width and read in tiles."""
    short, long = sorted(gray.shape)
    scale = zoom * min(sqrt(_TILE_PIXELS / (short * min(long, short * _TILE_ASPECT))), 2.0)
    scale = min(scale, sqrt(_MAX_PIXELS / gray.size), _MAX_PIXELS / 32 / long)
    size = [max(32, round(side * scale / 32) * 32) for side in gray.shape[::-1]]
    small = cv2.resize(gray, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    heat = np.zeros(small.shape, np.float32)
    session = _session(cores.share())
    # Tiles are cut across the longer side; the transposed views write through.
    wide = size[0] > size[1]
    source, target = (small.T, heat.T) if wide else (small, heat)
    for start, stop, keep in _tiles(max(size), max(256, ceil(_TILE_PIXELS * 1.3 / min(size) / 32) * 32)):
        tile = source[start:stop].astype(np.float32) / 127.5 - 1
        found = session.run(None, {"x": np.repeat((tile.T if wide else tile)[None, None], 3, 1)})[0][0, 0]
        target[keep:stop] = (found.T if wide else found)[keep - start :]
    return heat


def _tiles(length: int, tile: int, overlap: int = 128) -> Iterator[tuple[int, int, int]]:
    """(start, stop, first row to keep); the seam lies in the middle of each overlap."""
    for start in range(0, max(length - overlap, 1), tile - overlap):
        yield start, min(start + tile, length), start + overlap // 2 if start else 0


def _directions(blobs: list[Floats]) -> list[Floats]:
    """Which way each blob runs. A stubby one has no direction of its own and takes its nearest neighbour's."""
    centres, ways, long = [], [], []
    for index, blob in enumerate(blobs):
        box = cv2.boxPoints(cv2.minAreaRect(blob))
        across, along = sorted((box[1] - box[0], box[2] - box[1]), key=lambda e: abs(e[0]) / (np.hypot(*e) + 1e-6))
        centres.append(box.mean(0))
        ways.append((along / (np.hypot(*along) + 1e-6) * np.sign(along[0])).astype(np.float32))
        if np.hypot(*along) > 4 * np.hypot(*across):
            long.append(index)
    if not long:
        return [np.array([1, 0], np.float32)] * len(blobs)
    guides = np.array(centres)[long]
    return [ways[long[int(np.argmin((((guides - centre) * (0.4, 1)) ** 2).sum(1)))]] for centre in centres]


def _fit(points: Floats, direction: Floats, pixel: float) -> Strip:
    """The band around one blob of the heat map, grown back to the size of its print."""
    normal = np.array([-direction[1], direction[0]], np.float32)
    along, across = points @ direction, points @ normal
    middle_along, middle_across = (along.min() + along.max()) / 2, (across.min() + across.max()) / 2
    length, thickness = float(np.ptp(along)) + pixel, float(np.ptp(across)) + pixel
    bend = np.zeros(1, np.float32)
    if length > 6 * thickness:
        position = (along - middle_along) / (length / 2)
        curve = np.polyfit(position, across - middle_across, 3 if length > 14 * thickness else 2)
        rest = across - middle_across - np.polyval(curve, position)
        straightened = float(np.ptp(np.percentile(rest, (0.5, 99.5)))) + pixel
        if straightened < 0.85 * thickness:
            bend, thickness = curve.astype(np.float32), straightened
    centre = middle_along * direction + middle_across * normal
    filled = len(points) * pixel**2 / (length * thickness)
    if thickness > 8 * pixel and (filled < _MIN_FILL or thickness > 2.2 * length):
        return Strip(centre, direction, length, thickness, np.zeros(1, np.float32), tangled=True)
    growth = _UNCLIP * length * thickness / (length + thickness)
    return Strip(centre, direction, length + growth, thickness + growth, bend)
