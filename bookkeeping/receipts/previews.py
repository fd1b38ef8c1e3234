"""Upright JPEGs of a receipt's pages, which every browser can show. They are a cache."""

import io
import shutil
import threading
import uuid
from contextlib import suppress
from math import sqrt
from pathlib import Path

from django.conf import settings
from PIL import ImageOps

from bookkeeping.common import lost_files
from bookkeeping.receipts.models import Receipt
from extraction import imaging

_PAGE_PIXELS = 5_000_000
_LONGEST_JPEG_SIDE = 65_000
_THUMBNAIL = (112, 144)
_decoding = threading.Semaphore(2)  # a list of thumbnails must not decode a photo on every web thread


def preview(receipt: Receipt, page: int, *, thumbnail: bool = False) -> bytes:
    """Raises BadFileError, or LostFileError. What is left of a damaged photo is still shown."""
    rotation = receipt.rotations[page]
    path = _folder(receipt) / f"{page}-{rotation}{'-small' if thumbnail else ''}.jpg"
    if path.exists():
        return path.read_bytes()
    output = io.BytesIO()
    with _decoding:
        image = imaging.render_page(lost_files.read_as_found(str(receipt.file.name)), page, rotation)
        if thumbnail:
            image = ImageOps.fit(image, _THUMBNAIL, centering=(0.5, 0.2))
        else:
            side = min(max(image.size) * sqrt(_PAGE_PIXELS / (image.width * image.height)), _LONGEST_JPEG_SIDE)
            image.thumbnail((side, side))
        image.save(output, "JPEG", quality=85)
    with suppress(OSError):  # without the cache the picture is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(uuid.uuid4().hex)
        partial.write_bytes(output.getvalue())
        partial.replace(path)
    return output.getvalue()


def forget(receipt: Receipt) -> None:
    shutil.rmtree(_folder(receipt), ignore_errors=True)


def _folder(receipt: Receipt) -> Path:
    return Path(settings.PREVIEW_DIR, str(receipt.shop_id), receipt.sha256)
