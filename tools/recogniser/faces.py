"""The typefaces of the training lines, from Debian's font packages."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import freetype
import numpy as np
from numpy.typing import NDArray

FONT_ROOT = Path("/usr/share/fonts")
DEBIAN_PACKAGES = (
    "fonts-nanum fonts-nanum-extra fonts-baekmuk fonts-lexi-gulim fonts-lexi-saebom fonts-unfonts-core "
    "fonts-naver-d2coding fonts-noto-cjk fonts-noto-cjk-extra fonts-unifont fonts-wqy-zenhei fonts-dejavu-core "
    "fonts-liberation2 fonts-woowa-bm fonts-spleen xfonts-base xfonts-baekmuk xfonts-terminus hunspell-ko"
)

# Weights follow what tills print: mostly thin Gulim and Dotum shapes, sometimes a Myeongjo.
_PRINTER = {
    "LexiGulim.ttf": 22, "gulim.ttf": 11, "dotum.ttf": 5, "UnDotum.ttf": 5, "UnDotumBold.ttf": 1,
    "NanumGothic.ttf": 4, "NanumGothicCoding.ttf": 4, "NanumGothicBold.ttf": 2, "NanumGothicLight.ttf": 1,
    "NanumBarunGothic.ttf": 3, "NanumBarunGothicLight.ttf": 2, "NanumSquareRoundR.ttf": 2, "NanumSquareR.ttf": 1,
    "D2Coding-Ver1.3.2-20180524-all.ttc": 3, "UnDinaru.ttf": 3, "UnDinaruLight.ttf": 1, "UnGraphic.ttf": 1,
    "LexiSaebomR.ttf": 1, "UnBatang.ttf": 1, "batang.ttf": 1, "NanumMyeongjoBold.ttf": 1, "wqy-zenhei.ttc": 2,
    "NotoSansCJK-DemiLight.ttc": 3, "NotoSansCJK-Medium.ttc": 1, "unifont.otf": 2,
    "gulim24.pcf.gz": 9, "gulim20.pcf.gz": 2, "gulim18.pcf.gz": 2, "gulim16.pcf.gz": 2, "gulim14.pcf.gz": 1,
    "gulim12.pcf.gz": 1, "gulim24b.pcf.gz": 1, "dotum24.pcf.gz": 4, "dotum20.pcf.gz": 1, "dotum16.pcf.gz": 1,
    "dotum12.pcf.gz": 1, "batang24.pcf.gz": 1, "hanglm24.pcf.gz": 3, "hanglg16.pcf.gz": 2, "hanglm16.pcf.gz": 1,
    "18x18ko.pcf.gz": 2, "gulim20b.pcf.gz": 1, "gulim16b.pcf.gz": 1, "dotum18.pcf.gz": 1, "NanumSquareRoundL.ttf": 2,
    "NanumGothicCodingBold.ttf": 1,
}  # fmt: skip
_SCREEN = {
    "NotoSansCJK-Regular.ttc": 5, "NotoSansCJK-Medium.ttc": 3, "NotoSansCJK-Bold.ttc": 4, "NotoSansCJK-Black.ttc": 1,
    "NotoSansCJK-Light.ttc": 1, "NanumBarunGothic.ttf": 3, "NanumBarunGothicBold.ttf": 2, "NanumGothic.ttf": 2,
    "NanumGothicExtraBold.ttf": 1, "NanumSquareB.ttf": 1, "NanumSquareEB.ttf": 1, "NanumSquareRoundB.ttf": 1,
    "LexiGulim.ttf": 1, "UnDotumBold.ttf": 1, "NotoSerifCJK-Medium.ttc": 1, "hline.ttf": 1,
    "BMDOHYEON_ttf.ttf": 1, "BMJUA_ttf.ttf": 1, "BMHANNAPro.ttf": 1,
}  # fmt: skip
_LATIN = (
    "NanumGothicCoding.ttf", "NanumGothicCoding.ttf", "D2Coding-Ver1.3.2-20180524-all.ttc", "DejaVuSansMono.ttf",
    "LiberationMono-Regular.ttf", "LiberationSans-Regular.ttf", "LexiGulim.ttf", "LexiGulim.ttf", "UnDotum.ttf",
    "12x24.pcf.gz", "ter-u24n_unicode.pcf.gz", "ter-u24b_unicode.pcf.gz", "10x20.pcf.gz", "NotoSansCJK-DemiLight.ttc",
    "spleen-12x24.otf", "gulim.ttf", "NanumGothicCodingBold.ttf",
)  # fmt: skip


@dataclass(frozen=True)
class Glyph:
    ink: NDArray[np.uint8]
    left: int
    top: int
    advance: int


@dataclass(frozen=True)
class Face:
    """One font at one size; a bitmap font has its own size only."""

    name: str
    size: int
    one_bit: bool

    def glyph(self, char: str) -> Glyph | None:
        return _glyph(self, char)


def missing_fonts() -> list[str]:
    return sorted({*_PRINTER, *_SCREEN, *_LATIN} - set(_installed()))


def printer_face(draw: random.Random) -> Face:
    name = draw.choices(list(_PRINTER), list(_PRINTER.values()))[0]
    size = 16 if name == "unifont.otf" else draw.choice((17, 20, 22, 23, 24, 24, 26, 32))
    return Face(name, size, one_bit=draw.random() < 0.7)


def screen_face(draw: random.Random) -> Face:
    return Face(draw.choices(list(_SCREEN), list(_SCREEN.values()))[0], draw.choice((24, 32)), one_bit=False)


def latin_face(draw: random.Random) -> Face:
    return Face(draw.choice(_LATIN), draw.choice((22, 24, 26)), one_bit=draw.random() < 0.7)


@cache
def _installed() -> dict[str, Path]:
    return {path.name: path for path in sorted(FONT_ROOT.rglob("*"))}


@cache
def _open(name: str) -> freetype.Face:
    font = freetype.Face(str(_installed()[name]))
    if not font.is_scalable:
        font.select_size(0)
        font.set_charmap(font.charmaps[0])
    return font


@cache
def _glyph(face: Face, char: str) -> Glyph | None:
    font = _open(face.name)
    code = ord(char)
    if font.is_scalable:
        font.set_pixel_sizes(0, face.size)
    elif font.charmap.encoding_name == "FT_ENCODING_NONE":  # X11's Korean bitmaps are indexed by KS X 1001
        code = int.from_bytes(char.encode("euc-kr")) & 0x7F7F if char >= "가" else 0
    if not code or not font.get_char_index(code):
        return None
    flags = freetype.FT_LOAD_RENDER | (freetype.FT_LOAD_TARGET_MONO if face.one_bit else 0)
    font.load_glyph(font.get_char_index(code), flags)
    bitmap = font.glyph.bitmap
    rows = np.array(bitmap.buffer, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    ink = np.unpackbits(rows, axis=1) * 255 if bitmap.pixel_mode == freetype.FT_PIXEL_MODE_MONO else rows
    if not ink.any():
        return None
    (top, bottom), (left, right) = ((int(hits.min()), int(hits.max()) + 1) for hits in np.nonzero(ink))
    return Glyph(
        ink[top:bottom, left:right],
        font.glyph.bitmap_left + left,
        font.glyph.bitmap_top - top,
        font.glyph.advance.x // 64,
    )
