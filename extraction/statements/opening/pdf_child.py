"""A child of ``watched``: a PDF in, each page's letters and ruled lines out. Places are in points from the top left."""

import io
import pickle
import sys
from typing import Any

import pdfplumber
import pypdfium2
from pdfplumber.page import Page
from pypdfium2 import raw

_MOST_LETTERS = 30_000  # on a page; the densest list has a third of that
_STEEPEST = 0.1  # steeper writing is a watermark


def read(data: bytes, password: str, most_pages: int, pages_to_read: int) -> list[dict[str, Any]] | str:
    try:
        document = pypdfium2.PdfDocument(data, password=password or None)
    except pypdfium2.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            return "damaged"
        return "wrong_password" if password else "locked"
    if len(document) > most_pages:
        return "too_many_pages"
    if any(page.get_textpage().count_chars() > _MOST_LETTERS for page in document):
        return "too_large_inside"
    with pdfplumber.open(io.BytesIO(data), password=password) as pdf:
        if len(pdf.pages) != len(document):
            return "damaged"
        return [_page(page, _is_scan(document[index])) for index, page in enumerate(pdf.pages[:pages_to_read])]


def _is_scan(page: pypdfium2.PdfPage) -> bool:
    """A scanner lays invisible text over its picture, and that is only a guess at the figures."""
    modes = [raw.FPDFTextObj_GetTextRenderMode(text) for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])]
    return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def _page(page: Page, is_scan: bool) -> dict[str, Any]:
    level = [char for char in page.chars if abs(char["matrix"][1]) < _STEEPEST * abs(char["matrix"][0])]
    described = {
        "height": page.height,
        "letters": [] if is_scan else list(map(_letter, level)),
        "across": [(edge["top"], edge["x0"], edge["x1"]) for edge in page.horizontal_edges],
        "down": [(edge["x0"], edge["top"], edge["bottom"]) for edge in page.vertical_edges],
        "has_drawing": bool(page.images or page.curves),
    }
    page.close()
    return described


def _letter(char: dict[str, Any]) -> tuple[str, float, float, float, float]:
    baseline = char["bottom"] + char["y0"] - char["matrix"][5]
    text = "\ufffd" if char["text"].startswith("(cid:") else char["text"]
    return text, char["x0"], char["x1"], baseline, char["size"]


if __name__ == "__main__":
    pickle.dump(read(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
