"""Turn a page upright and find its lines; both engines start here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from PIL import Image

from extraction.ocr.alphabet import ALPHABET
from extraction.ocr.backbone import run_backbone
from extraction.ocr.blots import find_blots
from extraction.ocr.decoding import stock_text
from extraction.ocr.detector import find_strips
from extraction.ocr.garbled import find_garbled
from extraction.ocr.strips import Pixels, Strip
from extraction.ocr.types import OcrPage, Rotation, TextLine
from extraction.ocr.untangling import untangle

_MAX_LINES = 1500
_SMALL_PRINT = 0.45  # of the frame's area, below which the print is searched again on its own
_AMOUNT = re.compile(r"[1-9][0-9]{0,2} ?[,.] ?[0-9]{2}0")
_AMOUNT_ASPECT = 3.0
_DATE_ASPECT = 9.0
_DIGIT_CLASSES = [ALPHABET.index(char) for char in "23457,"]  # the others read as well upside down


@dataclass(frozen=True)
class Layout:
    gray: Pixels
    rotation: Rotation
    strips: list[Strip]
    seen: Sequence[Strip] = ()  # all that the detector found at first sight, whichever way it runs

    def page(self, lines: list[TextLine]) -> OcrPage:
        height, width = self.gray.shape
        blots = find_blots(self.gray, [line for line in lines if line.confidence > 0.8])
        garbled = find_garbled(self.gray.shape, self.seen, lines)
        return OcrPage(
            width=width, height=height, rotation=self.rotation, lines=tuple(lines), blots=blots, garbled=garbled
        )


def find_layout(image: Image.Image) -> Layout:
    gray = np.asarray(image.convert("L"))
    strips = find_strips(gray)
    sideways = False
    if sum(strip.height for strip in strips) > sum(strip.length for strip in strips):
        turned = np.ascontiguousarray(np.rot90(gray))
        turned_strips = find_strips(turned)
        # A blur has no direction, and should stay as it was taken.
        if sideways := _line_length(turned_strips) > max(_line_length(strips), 15):
            gray, strips = turned, turned_strips
    seen = strips
    strips = _closer_look(gray, strips)
    upside_down = _is_upside_down(gray, strips)
    if upside_down:
        strips = [strip.half_turned(gray.shape) for strip in strips]
        seen = [strip.half_turned(gray.shape) for strip in seen]
        gray = np.ascontiguousarray(gray[::-1, ::-1])
    pieces = untangle(gray, strips[:_MAX_LINES])
    rotations: tuple[Rotation, ...] = (0, 90, 180, 270)
    pieces.sort(key=lambda strip: float(strip.centre[1]))
    return Layout(gray, rotations[sideways + 2 * upside_down], pieces, seen)


def _line_length(strips: list[Strip]) -> float:
    """The length of all proper lines, in line heights."""
    return sum(aspect for strip in strips if (aspect := strip.length / strip.height) > 2 and not strip.tangled)


def _closer_look(gray: Pixels, strips: list[Strip]) -> list[Strip]:
    """A receipt far from the camera gets too few of the detector's pixels, and its lines run together."""
    lines = [strip for strip in strips if strip.length > 2 * strip.height and not strip.tangled]
    if len(lines) < 4:
        return strips
    height = float(np.median([strip.height for strip in lines]))
    corners = np.concatenate([strip.corners() for strip in lines])
    left, top = np.maximum(corners.min(0) - 4 * height, 0).astype(int)
    right, bottom = (corners.max(0) + 4 * height).astype(int)
    window = gray[top:bottom, left:right]
    if height > 0.03 * np.sqrt(gray.size):
        return strips
    if window.size > _SMALL_PRINT * gray.size:
        return find_strips(gray, zoom=1.5) if height < 0.015 * np.sqrt(gray.size) else strips
    return [strip.moved(left, top) for strip in find_strips(window)]


def _shows_amounts(gray: Pixels, lines: list[Strip]) -> bool:
    """Two amounts at the right-hand edge settle it cheaply, as on most receipts."""
    short = [strip for strip in lines if strip.length < 5 * strip.height]
    short.sort(key=lambda strip: -float(strip.centre[0]) - strip.length / 2)
    amounts = (strip for strip in short[:10] if _AMOUNT.match(stock_text(run_backbone(strip.crop(gray))[1])))
    return len(list(islice(amounts, 2))) == 2


def _is_upside_down(gray: Pixels, strips: list[Strip]) -> bool:
    """Read short lines both ways up until one way has clearly shown more digits."""
    lines = [strip for strip in strips if strip.length > 1.5 * strip.height and not strip.tangled]
    if _shows_amounts(gray, lines):
        return False
    lines.sort(key=lambda strip: abs(strip.length / strip.height - _AMOUNT_ASPECT))
    lead = 0
    for strip in lines[:30]:
        lead += _upright_lead(strip.crop(gray)[:, :320])
        if lead >= 6 or lead <= -10:
            return lead < 0
    # Amounts such as 6,000 and 9,000 tell nothing, but dates and telephone numbers do.
    if abs(lead) < 4:
        lines.sort(key=lambda strip: abs(strip.length / strip.height - _DATE_ASPECT))
        lead += sum(_upright_lead(strip.crop(gray)) for strip in lines[:6])
    return lead < -2


def _upright_lead(crop: Pixels) -> int:
    """How many more digits show in the line as it lies than turned over."""
    upright, turned = (int((run_backbone(crop[::way, ::way])[1][:, _DIGIT_CLASSES] > 0.9).sum()) for way in (1, -1))
    return upright - turned
