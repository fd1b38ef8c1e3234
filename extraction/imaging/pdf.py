"""PDF pages as pictures, and as text where they have a text layer."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt
from typing import NamedTuple

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from extraction.imaging.limits import MAX_PAGES, refusal
from extraction.ocr.types import Char, OcrPage, TextLine

_PAGE_PIXELS = 8_000_000
_MAX_SIDE = 30_000
_MAX_TEXT_CHARS = 20_000
_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents


class _Letter(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                yield document
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise refusal("locked" if locked else "damaged") from error


def count_pages(data: bytes) -> int:
    with _opened(data) as document:
        if len(document) > MAX_PAGES:
            raise refusal("too_many_pages")
        return len(document)


def render(data: bytes, index: int) -> Image.Image:
    """The scale comes from a pixel budget, since a page may be any size."""
    with _opened(data) as document:
        page = document[index]
        width, height = page.get_size()
        scale = min(sqrt(_PAGE_PIXELS / (width * height)), _MAX_SIDE / max(width, height), 8)
        image: Image.Image = page.render(scale=scale).to_pil().convert("RGB")
        return image


def text_layer(data: bytes, index: int) -> OcrPage | None:
    """The page's own text, unless it is a scan: a scanner's hidden text is only another program's OCR."""
    with _opened(data) as document:
        page = document[index]
        left, bottom, right, top = page.get_bbox()
        pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        covered = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in pictures)
        text = page.get_textpage()
        if (
            page.get_rotation()
            or covered > 0.3 * (right - left) * (top - bottom)
            or text.count_chars() > _MAX_TEXT_CHARS
        ):
            return None
        letters = []
        for at in range(text.count_chars()):
            x0, y0, x1, y1 = text.get_charbox(at, loose=True)
            char = unicodedata.normalize("NFKC", chr(raw.FPDFText_GetUnicode(text, at)))
            if char.strip():
                letters.append(_Letter(char, x0 - left, top - y1, x1 - left, top - y0))
    # A font with no Unicode map yields private or control characters.
    if len(letters) < 20 or sum(not letter.text.isprintable() for letter in letters) > len(letters) / 20:
        return None
    lines = tuple(_line(run) for run in _runs([letter for letter in letters if letter.text.isprintable()]))
    return OcrPage(width=max(1, round(right - left)), height=max(1, round(top - bottom)), lines=lines, exact=True)


def _runs(letters: list[_Letter]) -> list[list[_Letter]]:
    """Letters that follow each other on one line with no wide gap."""
    runs = [[letters[0]]]
    for letter in letters[1:]:
        last, height = runs[-1][-1], letter.bottom - letter.top
        if abs(letter.bottom - last.bottom) < height / 2 and -height / 2 < letter.left - last.right < height:
            runs[-1].append(letter)
        else:
            runs.append([letter])
    return runs


def _line(run: list[_Letter]) -> TextLine:
    left, right = run[0].left, max(run[-1].right, run[0].left + 1)
    top, bottom = min(letter.top for letter in run), max(letter.bottom for letter in run)
    chars: list[Char] = []
    for before, letter in zip([run[0], *run], run, strict=False):
        if letter.left - before.right > 0.14 * (bottom - top):
            chars.append(Char(" ", (before.right - left) / (right - left), 1.0))
        middle = ((letter.left + letter.right) / 2 - left) / (right - left)
        chars.extend(Char(char, middle, 1.0) for char in letter.text)
    return TextLine(chars=tuple(chars), corners=((left, top), (right, top), (right, bottom), (left, bottom)))
