"""The default engine: PP-OCR's detector and backbone with this project's Hangul head."""

import re
from functools import partial
from importlib.resources import files
from statistics import fmean

from PIL import Image

from extraction.ocr import cores, onnx_models, second_look
from extraction.ocr.backbone import run_backbone
from extraction.ocr.decoding import decode
from extraction.ocr.layout import Layout, find_layout
from extraction.ocr.second_look import SURE
from extraction.ocr.strips import Strip
from extraction.ocr.types import OcrPage, TextLine
from extraction.ocr.untangling import bounds_of, covered_share, cut_apart, stacked_halves, usual_height

_SPECK = 0.3


class PpocrEngine:
    name = "ppocr"

    def __init__(self) -> None:
        self._head = onnx_models.open_head(files("extraction.ocr").joinpath("hangul_head.onnx").read_bytes())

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
            if strip.height > 1.4 * unit and (line.confidence < SURE or len(line.chars) < strip.length / strip.height):
                rows = cut_apart(layout.gray, strip, unit)
                parts = self._read_lines(layout, rows) if len(rows) > 1 else {}
                if parts and fmean(part.confidence for part in parts.values()) > line.confidence:
                    del lines[strip]
                    lines.update(parts)

    def _unite_halves(self, layout: Layout, lines: dict[Strip, TextLine]) -> None:
        """Only for words: two like amounts, one above the other, would read well enough as one."""
        for halves in stacked_halves(layout.strips):
            apart = [lines[half] for half in halves if half in lines]
            wordy = len(apart) == 2 and not any(len(second_look.digit_places(line)) > 1 for line in apart)
            if wordy and min(line.confidence for line in apart) < 0.97:
                whole = bounds_of(*halves)
                line = self._read_line(layout, whole)
                if re.fullmatch("[가-힣 :]{2,}", line.text) and line.confidence > max(
                    0.85, sum(half.confidence for half in apart) / 2
                ):
                    del lines[halves[0]], lines[halves[1]]
                    lines[whole] = line

    def _read_line(self, layout: Layout, strip: Strip) -> TextLine:
        line = self._recognise(layout, strip, 1.0)
        stretch = second_look.stretch_for(line, strip)
        if stretch is None:
            return line
        return second_look.combined(line, self._recognise(layout, strip, stretch), stretch)

    def _recognise(self, layout: Layout, strip: Strip, stretch: float) -> TextLine:
        features, stock = run_backbone(strip.crop(layout.gray, stretch))
        own = self._head.run(None, {"features": features})[0]
        return TextLine(chars=tuple(decode(own, stock)), corners=strip.outline())


def _without_echoes(lines: dict[Strip, TextLine]) -> list[TextLine]:
    """Drop specks, and a worse reading of print that another strip also covers."""
    kept: list[Strip] = []
    for strip in sorted(lines, key=lambda strip: -(lines[strip].confidence ** 4) * strip.length):
        if lines[strip].confidence > _SPECK and all(covered_share(strip, other) < 0.62 for other in kept):
            kept.append(strip)
    return [lines[strip] for strip in sorted(kept, key=lambda strip: float(strip.centre[1]))]
