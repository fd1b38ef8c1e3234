"""The photos of one receipt as the pages of one file, for whatever shows or sends a receipt's picture."""

import io
from collections.abc import Sequence
from math import sqrt

from extraction import imaging

_PAGE_PIXELS = 4_000_000


def bind(files: Sequence[bytes]) -> bytes:
    """A TIFF with every page of these files, in order and unturned. Raises BadFileError."""
    pages = []
    for data in files:
        for index in range(imaging.inspect_file(data).pages):
            page = imaging.render_page(data, index)
            side = max(page.size) * sqrt(_PAGE_PIXELS / (page.width * page.height))
            page.thumbnail((side, side))
            pages.append(page)
    output = io.BytesIO()
    pages[0].save(output, "TIFF", compression="jpeg", quality=85, save_all=True, append_images=pages[1:])
    return output.getvalue()
