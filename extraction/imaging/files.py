"""A file is known by its content, never by its name."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from PIL import Image

from extraction.geometry import Region
from extraction.imaging import electronic, html_text, pdf, raster, text_pages
from extraction.imaging.limits import MAX_FILE_BYTES, refusal
from extraction.ocr.types import OcrPage


@dataclass(frozen=True)
class FileInfo:
    media_type: str
    pages: int


def inspect_file(data: bytes) -> FileInfo:
    """Check the format and the limits without decoding any pixels; raises BadFileError."""
    if not data:
        raise refusal("empty")
    if len(data) > MAX_FILE_BYTES:
        raise refusal("too_large")
    if media_type := electronic.media_type(data):
        return FileInfo(media_type, len(electronic.pages_of(data)))
    if pdf.is_pdf(data):
        return FileInfo("application/pdf", pdf.count_pages(data))
    return FileInfo(*raster.describe(data))


def render_page(data: bytes, index: int = 0, rotation: int = 0) -> Image.Image:
    """One page of an inspected file in RGB, with no metadata; ``rotation`` is an OcrPage's."""
    page = _find_page(data, index)
    if isinstance(page, OcrPage):
        image = text_pages.draw(page)
    else:
        image = pdf.render(*page) if pdf.is_pdf(page.file) else raster.render(*page)
    return image.rotate(rotation, expand=True) if rotation else image


def text_layer(data: bytes, index: int) -> OcrPage | None:
    page = _find_page(data, index)
    if isinstance(page, OcrPage):
        return page
    return pdf.text_layer(*page) if pdf.is_pdf(page.file) else None


def extension_of(media_type: str) -> str:
    return "eml" if media_type == electronic.MAIL else media_type.rpartition("/")[2]


def cut_part(data: bytes, regions: Sequence[Region], rotations: Sequence[int]) -> bytes:
    """A new file of just these regions: a JPEG for one, a TIFF for several. ``rotations`` has one for each page.

    The text of an e-mail or a web page stays text, in an HTML file.
    """
    texts = [text for region in regions if isinstance(text := _find_page(data, region.page), OcrPage)]
    if len(texts) == len(regions):
        return html_text.as_html(chain.from_iterable(map(text_pages.rows_within, texts, regions)))
    pieces = []
    for region in regions:
        page = render_page(data, region.page, rotations[region.page])
        left, top = int(region.left * page.width), int(region.top * page.height)
        right, bottom = round(region.right * page.width), round(region.bottom * page.height)
        pieces.append(page.crop((left, top, max(right, left + 1), max(bottom, top + 1))))
    output = io.BytesIO()
    if len(pieces) == 1:
        pieces[0].save(output, "JPEG", quality=95)
    else:
        pieces[0].save(output, "TIFF", compression="jpeg", quality=90, save_all=True, append_images=pieces[1:])
    return output.getvalue()


def _find_page(data: bytes, index: int) -> electronic.Page:
    return electronic.pages_of(data)[index] if electronic.media_type(data) else electronic.FilePage(data, index)
