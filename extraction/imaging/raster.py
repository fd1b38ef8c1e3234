"""Photos, scans and screenshots."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt

import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from extraction.imaging.limits import MAX_PAGES, MAX_PIXELS, refusal

WORKING_PIXELS = 13_000_000  # a 12-megapixel photo stays as it is; more adds memory, not legibility
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*")

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MAX_PIXELS


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise refusal("too_many_pixels") from error
    except UnidentifiedImageError as error:
        raise refusal("damaged" if data.startswith(_SIGNATURES) else "unsupported") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error) as error:
        raise refusal("damaged") from error


def describe(data: bytes) -> tuple[str, int]:
    """The media type and page count, from the headers alone."""
    with _opened(data) as image:
        pages = 0
        # Only a TIFF's frames are pages; elsewhere they are previews, depth maps or animation.
        while pages == 0 or (image.format == "TIFF" and _seek(image, pages)):
            pages += 1
            if image.width * image.height > MAX_PIXELS:
                raise refusal("too_many_pixels")
            if pages > MAX_PAGES:
                raise refusal("too_many_pages")
        return "image/jpeg" if image.format == "MPO" else Image.MIME[str(image.format)], pages


def _seek(image: Image.Image, frame: int) -> bool:
    try:
        image.seek(frame)
    except EOFError:
        return False
    return True


def render(data: bytes, index: int) -> Image.Image:
    """One page in RGB, turned as its EXIF tag says and no larger than is useful."""
    with _opened(data) as source:
        if index:
            source.seek(index)
        scale = min(1.0, sqrt(WORKING_PIXELS / (source.width * source.height)))
        source.draft(None, (max(1, int(source.width * scale * 0.75)), max(1, int(source.height * scale * 0.75))))
        source.load()
        image = _eight_bit(source)
        if (scale := sqrt(WORKING_PIXELS / (image.width * image.height))) < 1:
            size = (max(1, int(image.width * scale)), max(1, int(image.height * scale)))
            image = image.resize(size, Image.Resampling.BOX)
        image.getexif().update({0x0112: source.getexif().get(0x0112, 1)})
        image = ImageOps.exif_transpose(image)
        paper = Image.new("RGB", image.size, "white")
        paper.paste(image, mask=image.getchannel("A") if image.mode == "RGBA" else None)
        return paper


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # Pillow clips deep grays instead of scaling them
        deep = image.convert("F")
        brightest = max(float(deep.getextrema()[1]), 1e-6)  # type: ignore[arg-type]
        return deep.point(lambda value: value * (255 / brightest)).convert("L")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)
