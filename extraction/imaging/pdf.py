"""PDF pages as pictures, and as text where they have a text layer."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from extraction.imaging.letters import Letter, lines_of, rows_of
from extraction.imaging.limits import MAX_PAGES, refusal
from extraction.imaging.text_pages import names_money
from extraction.ocr.types import OcrPage, TextLine

_PAGE_PIXELS = 8_000_000
_MAX_SIDE = 30_000
_MAX_TEXT_CHARS = 20_000
_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents
_MIN_LETTERS = 20

# The share of a page that its pictures cover.
_SCAN_SHARE = 0.3
_LOGO_SHARE = 0.03

# In points.
_NARROWEST_SHEET = 400  # a till's own PDF is narrower, and has no margins
_MARGIN = 45
_SAME_ROW = 3

_WEB_ADDRESS = re.compile(r"[a-z]://|about:blank")
_PAGE_NUMBER = re.compile(r"(?<![0-9/])[0-9]{1,2} ?(/|of) ?[0-9]{1,2}(?![0-9/])")
_DATE = re.compile(r"[0-9]{1,4}[-./년] ?[0-9]{1,2}[-./월] ?[0-9]{1,4}")
_TIME = re.compile(r"[0-9]:[0-9]{2}")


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


def plain_text(data: bytes, pages: int) -> str:
    """The text of the first pages, in the order in which it was written."""
    with _opened(data) as document:
        texts = (document[index].get_textpage() for index in range(min(pages, len(document))))
        return "\n".join(text.get_text_range(count=min(text.count_chars(), _MAX_TEXT_CHARS)) for text in texts)


def render(data: bytes, index: int) -> Image.Image:
    """Without a browser's header and footer. The scale comes from a pixel budget, since a page may be any size."""
    with _opened(data) as document:
        page = document[index]
        width, height = page.get_size()
        scale = min(sqrt(_PAGE_PIXELS / (width * height)), _MAX_SIDE / max(width, height), 8)
        image: Image.Image = page.render(scale=scale).to_pil().convert("RGB")
        lines = _text_lines(page)
    for line in _added_by_browser(lines, width, height):
        (left, top), _, (right, bottom), _ = line.corners
        left, top, right, bottom = (round(edge * scale) for edge in (left - 1, top - 1, right + 1, bottom + 1))
        image.paste("white", (left, top, right, bottom))
    return image


def text_layer(data: bytes, index: int) -> OcrPage | None:
    """The page's own text, unless the receipt is in a picture. A scanner's hidden text is only another OCR."""
    with _opened(data) as document:
        page = document[index]
        width, height = page.get_size()
        pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        covered = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in pictures) / (width * height)
        if covered > _SCAN_SHARE:
            return None
        lines = _text_lines(page)
    added = _added_by_browser(lines, width, height)
    lines = [line for line in lines if line not in added]
    text = " ".join(line.text for line in lines)
    if len(text.replace(" ", "")) < _MIN_LETTERS or (covered > _LOGO_SHARE and not names_money(text)):
        return None
    return OcrPage(width=max(1, round(width)), height=max(1, round(height)), lines=tuple(lines), exact=True)


def _text_lines(page: pypdfium2.PdfPage) -> list[TextLine]:
    """Nothing if the text cannot be relied on."""
    left, _bottom, _right, top = page.get_bbox()
    text = page.get_textpage()
    if page.get_rotation() or text.count_chars() > _MAX_TEXT_CHARS:
        return []
    letters = []
    for at in range(text.count_chars()):
        x0, y0, x1, y1 = text.get_charbox(at, loose=True)
        char = unicodedata.normalize("NFKC", chr(raw.FPDFText_GetUnicode(text, at)))
        if char.strip():
            letters.append(Letter(char, x0 - left, top - y1, x1 - left, top - y0))
    # A font with no Unicode map yields private or control characters.
    printable = [letter for letter in letters if letter.text.isprintable()]
    if len(printable) < 0.95 * len(letters):
        return []
    return [line for row in rows_of(printable) for line in lines_of(row)]


def _added_by_browser(lines: list[TextLine], width: float, height: float) -> list[TextLine]:
    """The header and footer of a printed web page, whose date is the day of printing and not of the purchase.

    They are the outermost rows, lie in the margins, and hold a date with either a web address or a time and a page
    number: ``26. 4. 2. 오후 12:28  매출전표`` above and ``https://example.com/print  1/1`` below.
    """
    if not lines or width < _NARROWEST_SHEET:
        return []
    tops = [line.corners[0][1] for line in lines]
    header_ends = min(min(tops) + _SAME_ROW, _MARGIN)
    footer_starts = max(max(tops) - _SAME_ROW, height - _MARGIN)
    outermost = [line for line, top in zip(lines, tops, strict=True) if not header_ends < top < footer_starts]
    text = " ".join(line.text for line in outermost)
    is_from_web = _WEB_ADDRESS.search(text) or (_PAGE_NUMBER.search(text) and _TIME.search(text))
    return outermost if is_from_web and _DATE.search(text) else []
