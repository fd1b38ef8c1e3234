"""Tesseract on straightened lines. On a whole photo it loses a fifth of the totals."""

import os
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytesseract
from PIL import Image
from rapidfuzz.distance import Levenshtein

from extraction.errors import EngineUnavailableError
from extraction.ocr.alphabet import normalise
from extraction.ocr.backbone import run_backbone
from extraction.ocr.decoding import stock_text
from extraction.ocr.layout import find_layout
from extraction.ocr.strips import Strip
from extraction.ocr.types import Char, OcrPage, TextLine, evenly_spaced
from extraction.ocr.untangling import usual_height

_BORDER = 10
_TIMEOUT_SECONDS = 60
_HOW_TO_INSTALL = (
    "Tesseract with its Korean data is not installed. Debian and Ubuntu: apt-get install tesseract-ocr-kor. "
    "macOS: brew install tesseract tesseract-lang. Windows: run Tesseract's installer, tick Korean, "
    "and add its folder to PATH."
)


class TesseractEngine:
    name = "tesseract"

    def __init__(self) -> None:
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # its threads cost more than they gain on single lines
        try:
            installed = set(pytesseract.get_languages())
        except pytesseract.TesseractNotFoundError:
            installed = set()
        if not {"kor", "eng"} <= installed:
            raise EngineUnavailableError(_HOW_TO_INSTALL)

    def read(self, image: Image.Image) -> OcrPage:
        layout = find_layout(image)
        unit = usual_height(layout.strips) if layout.strips else 0
        # Double-height print is too narrow for Tesseract, so a tall line is also tried wider.
        tries = [
            (strip, stretch) for strip in layout.strips for stretch in ((1, 1.7) if strip.height > 1.3 * unit else (1,))
        ]
        crops = [
            np.pad(normalise(strip.crop(layout.gray, stretch)), _BORDER, constant_values=235)
            for strip, stretch in tries
        ]
        lines: dict[Strip, TextLine] = {}
        for index, chars in _recognise([Image.fromarray(crop) for crop in crops]).items() if crops else ():
            strip = tries[index][0]
            if sum(char.text.isdigit() for char in chars) >= 3:
                chars = _cross_checked(chars, stock_text(run_backbone(crops[index][_BORDER:-_BORDER])[1]))
            line = TextLine(chars=tuple(chars), corners=strip.outline())
            if strip not in lines or line.confidence > lines[strip].confidence:
                lines[strip] = line
        return layout.page(list(lines.values()))


def _cross_checked(chars: list[Char], second_opinion: str) -> list[Char]:
    """Tesseract is often sure of a wrong digit, so a digit is clear only if PP-OCR sees it too."""
    places = [at for at, char in enumerate(chars) if char.text.isdigit()]
    mine, theirs = "".join(chars[at].text for at in places), "".join(filter(str.isdigit, second_opinion))
    checked = list(chars)
    for edit in Levenshtein.opcodes(mine, theirs):
        for offset, at in enumerate(places[edit.src_start : edit.src_end]):
            rivals = ((theirs[edit.dest_start + offset], 0.5),) if edit.tag == "replace" else ()
            confidence = max(chars[at].confidence, 0.9) if edit.tag == "equal" else 0.5
            checked[at] = Char(chars[at].text, chars[at].position, confidence, rivals)
    return checked


def _recognise(crops: list[Image.Image]) -> dict[int, list[Char]]:
    """One process for all lines, each a page of one TIFF."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.tiff"
        crops[0].save(path, save_all=True, append_images=crops[1:])
        words = pytesseract.image_to_data(
            str(path), "kor+eng", "--psm 7", output_type=pytesseract.Output.DICT, timeout=_TIMEOUT_SECONDS
        )
    lines: dict[int, list[Char]] = defaultdict(list)
    ends: dict[int, int] = {}
    columns = (words[key] for key in ("page_num", "text", "conf", "left", "width"))
    for page, text, confidence, left, width in zip(*columns, strict=True):
        if not (word := str(text).strip()):
            continue
        chars, span = lines[page - 1], crops[page - 1].width - 2 * _BORDER
        start, stop = (left - _BORDER) / span, (left + width - _BORDER) / span
        # Tesseract makes a word of nearly every syllable, so only a real gap between two is a space.
        if chars and (left - ends[page] > 14 or (word[0] < "가" and chars[-1].text < "가")):
            chars.append(Char(" ", start, 1.0))
        # Its scores top out near 96, and are too kind just below that.
        chars.extend(evenly_spaced(word, round(min(1.0, max(confidence, 0) / 94) ** 1.5, 3), start, stop))
        ends[page] = left + width
    return lines
