"""A file is known by its content, never by its name."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from extraction.geometry import Region
from extraction.imaging import pdf, raster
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
    if pdf.is_pdf(data):
        return FileInfo("application/pdf", pdf.count_pages(data))
    return FileInfo(*raster.describe(data))


def render_page(data: bytes, index: int = 0, rotation: int = 0) -> Image.Image:
    """One page of an inspected file in RGB, with no metadata; ``rotation`` is an OcrPage's."""
    image = pdf.render(data, index) if pdf.is_pdf(data) else raster.render(data, index)
    return image.rotate(rotation, expand=True) if rotation else image


def text_layer(data: bytes, index: int) -> OcrPage | None:
    return pdf.text_layer(data, index) if pdf.is_pdf(data) else None


def cut_part(data: bytes, regions: Sequence[Region], rotations: Sequence[int]) -> bytes:
    """A new file of just these regions: a JPEG for one, a TIFF for several. ``rotations`` has one for each page."""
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
