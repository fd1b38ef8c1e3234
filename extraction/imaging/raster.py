"""Photos, scans and screenshots."""

import io
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from math import sqrt

import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from extraction.imaging import strips
from extraction.imaging.limits import MAX_PAGES, MAX_PIXELS, refusal

WORKING_PIXELS = 13_000_000  # a 12-megapixel photo stays as it is; more adds memory, not legibility
_DRAFT_SHARE = 0.75  # a JPEG shrinks by halves as it is decoded, and may come out this much smaller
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


def size(data: bytes) -> tuple[int, int]:
    with _opened(data) as image:
        return image.size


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
        source.draft(None, _scaled(source.width, source.height, _DRAFT_SHARE))
        if source.width * source.height > WORKING_PIXELS:
            picture = strips.decode(source, data)
            image, orientation = _shrunk(picture), picture.orientation
        else:
            source.load()
            image = _on_paper(source, _brightest([source]))
            orientation = source.getexif().get(ExifTags.Base.Orientation, 1)
        image.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(image, in_place=True)
        page = Image.new("RGB", image.size)  # a new one has no metadata
        page.paste(image)
        return page


def _scaled(width: int, height: int, share: float = 1.0) -> tuple[int, int]:
    scale = min(1.0, sqrt(WORKING_PIXELS / (width * height)))
    return max(1, int(width * scale * share)), max(1, int(height * scale * share))


def _shrunk(picture: strips.Strips) -> Image.Image:
    """Each strip is narrowed, and then the whole is shortened: the same two passes as one ``resize`` makes."""
    width, height = _scaled(picture.width, picture.height)
    brightest = _brightest(strip for _top, strip in picture)
    narrow = Image.new("RGB", (width, picture.height))
    for top, strip in picture:
        narrow.paste(_on_paper(strip, brightest).resize((width, strip.height), Image.Resampling.BOX), (0, top))
    return narrow.resize((width, height), Image.Resampling.BOX)


def _is_deep_gray(image: Image.Image) -> bool:
    return image.mode.startswith("I") or image.mode == "F"


def _brightest(parts: Iterable[Image.Image]) -> float:
    """The value that stands for white in a gray picture of over 8 bits."""
    brightest = 1e-6
    for part in takewhile(_is_deep_gray, parts):
        brightest = max(brightest, float(part.convert("F").getextrema()[1]))  # type: ignore[arg-type]
    return brightest


def _on_paper(image: Image.Image, brightest: float) -> Image.Image:
    """In 8 bits, and white where it was transparent."""
    if _is_deep_gray(image):  # Pillow clips deep grays instead of scaling them
        return image.convert("F").point(lambda value: value * (255 / brightest)).convert("L")
    if not image.has_transparency_data:
        return image.convert("L" if image.mode in ("1", "L") else "RGB")
    clear = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(clear, mask=clear)
    return paper
