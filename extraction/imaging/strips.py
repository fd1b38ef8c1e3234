"""A large picture, decoded once and handed out a strip at a time, so that nothing copies the whole of it.

At 120 megapixels one copy is 480 MB. Pillow makes another to convert a mode or to turn a TIFF, and its HEIC and WebP
plugins make up to three on the way in, so those two formats are taken straight from a decoder.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pillow_heif
from PIL import ExifTags, Image

_STRIP_PIXELS = 1_000_000


@dataclass(frozen=True)
class Strips:
    width: int
    height: int
    rows: Callable[[int, int], Image.Image]  # from a top row to just above a bottom one
    orientation: int  # EXIF's, still to be applied

    def __iter__(self) -> Iterator[tuple[int, Image.Image]]:
        """Each strip, after the number of its top row."""
        step = max(1, _STRIP_PIXELS // self.width)
        for top in range(0, self.height, step):
            yield top, self.rows(top, min(top + step, self.height))


def decode(source: Image.Image, data: bytes) -> Strips:
    """``source`` is ``data``, opened and not yet loaded."""
    if source.format == "HEIF":
        return _from_heif(data)
    if source.format == "WEBP" and not getattr(source, "is_animated", False):
        return _from_webp(source, data)
    # Without the tag a TIFF loads unturned, so only the loaded pixels know its size.
    orientation = source.getexif().pop(ExifTags.Base.Orientation, 1)
    source.load()
    width, height = source.im.size
    return Strips(width, height, lambda top, bottom: source.crop((0, top, width, bottom)), orientation)


def _from_heif(data: bytes) -> Strips:
    picture = pillow_heif.open_heif(data, remove_stride=False)
    pixels = memoryview(picture.data)  # decoding turns it upright, so the size is read after
    width, height = picture.size

    def rows(top: int, bottom: int) -> Image.Image:
        strip = bytes(pixels[top * picture.stride : bottom * picture.stride])
        return Image.frombytes(picture.mode, (width, bottom - top), strip, "raw", picture.mode, picture.stride)

    return Strips(width, height, rows, orientation=1)


def _from_webp(source: Image.Image, data: bytes) -> Strips:
    import cv2  # here, so that a web process seldom loads them
    import numpy as np

    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("the WebP file cannot be decoded")
    height, width, channels = pixels.shape
    to_rgb = cv2.COLOR_BGRA2RGBA if channels == 4 else cv2.COLOR_BGR2RGB

    def rows(top: int, bottom: int) -> Image.Image:
        return Image.fromarray(cv2.cvtColor(pixels[top:bottom], to_rgb))

    return Strips(width, height, rows, source.getexif().get(ExifTags.Base.Orientation, 1))
