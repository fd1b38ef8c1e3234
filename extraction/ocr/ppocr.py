"""The default engine: PP-OCR's detector and backbone with this project's Hangul head."""

import re
from functools import partial
from importlib.resources import files
from statistics import fmean, median

import numpy as np
from PIL import Image

from extraction.ocr import cores, onnx_models
from extraction.ocr.alphabet import FRAME_WIDTH
from extraction.ocr.backbone import run_backbone
from extraction.ocr.decoding import decode
from extraction.ocr.layout import Layout, find_layout
from extraction.ocr.strips import LINE_HEIGHT, Strip
from extraction.ocr.types import Char, OcrPage, TextLine
from extraction.ocr.untangling import bounds_of, covered_share, cut_apart, stacked_halves, usual_height

_COLUMN_FRAMES = 2.1  # frames to a half-width column at which both readings do best
_SURE = 0.9
_SPECK = 0.3
_PROSE_ASPECT = 11  # a longer line is an address or a notice, whose words are not worth a second look


class PpocrEngine:
    name = "ppocr"

    def __init__(self) -> None:
        self._head = onnx_models.open_session(files("extraction.ocr").joinpath("hangul_head.onnx").read_bytes())

    def read(self, image: Image.Image) -> OcrPage:
        with cores.reading_a_page():
            layout = find_layout(image)
            lines = self._read_lines(layout, layout.strips)
            self._part_thick_lines(layout, lines)
            self._unite_halves(layout, lines)
            return layout.page(_without_echoes(lines))

    def _read_lines(self, layout: Layout, strips: list[Strip]) -> dict[Strip, TextLine]:
        return dict(zip(strips, cores.side_by_side(partial(self._read_line, layout), strips), strict=True))

    def _part_thick_lines(self, layout: Layout, lines: dict[Strip, TextLine]) -> None:
        unit = usual_height(layout.strips) if layout.strips else 0
        for strip, line in list(lines.items()):
            if strip.height > 1.4 * unit and (line.confidence < _SURE or len(line.chars) < strip.length / strip.height):
                rows = cut_apart(layout.gray, strip, unit)
                parts = self._read_lines(layout, rows) if len(rows) > 1 else {}
                if parts and fmean(part.confidence for part in parts.values()) > line.confidence:
                    del lines[strip]
                    lines.update(parts)

    def _unite_halves(self, layout: Layout, lines: dict[Strip, TextLine]) -> None:
        """Only for words: two like amounts, one above the other, would read well enough as one."""
        for halves in stacked_halves(layout.strips):
            apart = [lines[half] for half in halves if half in lines]
            wordy = len(apart) == 2 and not any(len(_digits(line)) > 1 for line in apart)
            if wordy and min(line.confidence for line in apart) < 0.97:
                whole = bounds_of(*halves)
                line = self._read_line(layout, whole)
                if re.fullmatch("[가-힣 :]{2,}", line.text) and line.confidence > max(
                    0.85, sum(half.confidence for half in apart) / 2
                ):
                    del lines[halves[0]], lines[halves[1]]
                    lines[whole] = line

    def _read_line(self, layout: Layout, strip: Strip) -> TextLine:
        """Double-height print is too narrow for the frames and double-width too wide: read those again, rescaled."""
        line = self._recognise(layout, strip, 1.0)
        stretch = _fitting_stretch(line, strip)
        doubtful = [char.text for char in line.chars if char.confidence < _SURE and char.text != " "]
        if strip.length > _PROSE_ASPECT * strip.height and not any(map(str.isdigit, doubtful)):
            return line
        if stretch < 1.6 and not (doubtful and not 0.7 < stretch < 1.15):
            if not any(map(str.isdigit, doubtful)) or len(_digits(line)) < 3:
                return line
            stretch = 1.25  # a doubtful figure is worth a second look at any scale
        again = self._recognise(layout, strip, stretch)
        better = again.confidence > line.confidence - (0.05 if stretch >= 1.6 else 0)
        return _weighed(again, line) if better else _weighed(line, again)

    def _recognise(self, layout: Layout, strip: Strip, stretch: float) -> TextLine:
        features, stock = run_backbone(strip.crop(layout.gray, stretch))
        own = self._head.run(None, {"features": features})[0]
        return TextLine(chars=tuple(decode(own, stock)), corners=strip.outline())


def _digits(line: TextLine) -> list[int]:
    return [at for at, char in enumerate(line.chars) if char.text.isdigit()]


def _weighed(line: TextLine, other: TextLine) -> TextLine:
    """Keep the better of two looks, without hiding a digit on which they disagree."""
    chars = list(line.chars)
    if len(_digits(line)) == len(_digits(other)):
        for at, other_at in zip(_digits(line), _digits(other), strict=True):
            char, rival = chars[at], other.chars[other_at]
            if rival.text != char.text:
                share = char.confidence * rival.confidence / 2
                others = (each for each in char.runners_up if each[0] != rival.text)
                chars[at] = Char(char.text, char.position, char.confidence - share, ((rival.text, share), *others))
    return TextLine(chars=tuple(chars), corners=line.corners)


def _without_echoes(lines: dict[Strip, TextLine]) -> list[TextLine]:
    """Drop specks, and a worse reading of print that another strip also covers."""
    kept: list[Strip] = []
    for strip in sorted(lines, key=lambda strip: -(lines[strip].confidence ** 4) * strip.length):
        if lines[strip].confidence > _SPECK and all(covered_share(strip, other) < 0.62 for other in kept):
            kept.append(strip)
    return [lines[strip] for strip in sorted(kept, key=lambda strip: float(strip.centre[1]))]


def _fitting_stretch(line: TextLine, strip: Strip) -> float:
    frames = strip.length / strip.height * LINE_HEIGHT / FRAME_WIDTH
    pitches = [
        (right.position - left.position) * frames / (1 + (left.text >= "가") / 2 + (right.text >= "가") / 2)
        for left, right in zip(line.chars, line.chars[1:], strict=False)
        if " " not in (left.text, right.text)
    ]
    if len(pitches) < 2:
        return 1.0
    widest = 2 * median(pitches)
    usual = fmean(pitch for pitch in pitches if pitch <= widest)
    return float(np.clip(_COLUMN_FRAMES / max(usual, 0.5), 0.55, 2.0))
