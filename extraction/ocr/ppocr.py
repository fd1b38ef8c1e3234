"""The default engine: PP-OCR's detector and backbone with this project's Hangul head."""

from importlib.resources import files

import numpy as np
from PIL import Image

from extraction.ocr import onnx_models
from extraction.ocr.alphabet import FRAME_WIDTH
from extraction.ocr.backbone import run_backbone
from extraction.ocr.decoding import decode
from extraction.ocr.layout import Layout, find_layout
from extraction.ocr.strips import LINE_HEIGHT, Strip
from extraction.ocr.types import OcrPage, TextLine
from extraction.ocr.untangling import bounds_of, stacked_halves

_COLUMN_FRAMES = 2.1  # frames to a half-width column at which both readings do best
_SURE = 0.9


class PpocrEngine:
    name = "ppocr"

    def __init__(self) -> None:
        self._head = onnx_models.open_session(files("extraction.ocr").joinpath("hangul_head.onnx").read_bytes())

    def read(self, image: Image.Image) -> OcrPage:
        layout = find_layout(image)
        lines = {strip: self._read_line(layout, strip) for strip in layout.strips}
        for halves in stacked_halves(layout.strips):
            apart = [lines[half].confidence for half in halves if half in lines]
            if len(apart) == 2 and min(apart) < 0.97:
                whole = bounds_of(*halves)
                line = self._read_line(layout, whole)
                if len(line.chars) > 1 and line.confidence > max(_SURE, sum(apart) / 2):
                    del lines[halves[0]], lines[halves[1]]
                    lines[whole] = line
        return layout.page([line for line in lines.values() if line.chars])

    def _read_line(self, layout: Layout, strip: Strip) -> TextLine:
        """Double-height print is too narrow for the frames and double-width too wide: read those again, rescaled."""
        line = self._recognise(layout, strip, 1.0)
        stretch = _fitting_stretch(line, strip)
        doubtful = any(char.confidence < _SURE for char in line.chars if char.text != " ")
        if stretch > 1.6 or (doubtful and not 0.7 < stretch < 1.2):
            again = self._recognise(layout, strip, stretch)
            if again.confidence > line.confidence - (0.05 if stretch > 1.6 else 0):
                return again
        return line

    def _recognise(self, layout: Layout, strip: Strip, stretch: float) -> TextLine:
        features, stock = run_backbone(strip.crop(layout.gray, stretch))
        own = self._head.run(None, {"features": features})[0]
        return TextLine(chars=tuple(decode(own, stock)), corners=strip.outline())


def _fitting_stretch(line: TextLine, strip: Strip) -> float:
    frames = strip.length / strip.height * LINE_HEIGHT / FRAME_WIDTH
    pitches = [
        (right.position - left.position) * frames / (1 + (left.text >= "가") / 2 + (right.text >= "가") / 2)
        for left, right in zip(line.chars, line.chars[1:], strict=False)
        if " " not in (left.text, right.text)
    ]
    if len(pitches) < 2:
        return 1.0
    usual = [pitch for pitch in pitches if pitch <= 2 * np.median(pitches)]
    return float(np.clip(_COLUMN_FRAMES / max(float(np.mean(usual)), 0.5), 0.55, 2.0))
