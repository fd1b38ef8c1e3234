"""Render invented receipts as a thermal printer prints them and a phone photographs them."""

import random
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

COLUMNS = 42
_CELL, _ROW, _MARGIN = 12, 32, 30
_FIGURE_COLUMNS = (11, 5, 9)  # widths from the right: amount, quantity, unit price
_FONTS = ("NanumGothicCoding.ttf", "NanumGothic.ttf", "malgun.ttf", "AppleSDGothicNeo.ttc", "NotoSansCJK-Regular.ttc")


@cache
def find_font() -> ImageFont.FreeTypeFont | None:
    """A Korean font from the system's font folders."""
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, 2 * _CELL - 1)
        except OSError:
            continue
    return None


def render_receipt(lines: Sequence[str], *, seed: int = 0, blur: float = 0) -> Image.Image:
    """A photo of a receipt.

    A tab starts a right-aligned column. A leading ``^`` centres the line, ``!`` prints it at double height,
    and ``~`` smudges all that follows its first tab. ``-`` alone is a rule.
    """
    draw = random.Random(seed)
    rows = [_print_row(line) for line in lines]
    paper = Image.new("L", (COLUMNS * _CELL + 2 * _MARGIN, sum(row.height for row in rows) + 5 * _MARGIN), 255)
    top = 2 * _MARGIN
    for row in rows:
        paper.paste(row, (_MARGIN, top))
        top += row.height
    return _photograph(paper, draw, blur)


def _width(text: str) -> int:
    return sum(1 if char.isascii() else 2 for char in text)


def _print_row(line: str) -> Image.Image:
    font = find_font()
    if font is None:
        raise RuntimeError("No Korean font was found. On Debian or Ubuntu: apt-get install fonts-nanum")
    text = "-" * COLUMNS if line == "-" else line.lstrip("^!~")
    marks = line[: len(line) - len(line.lstrip("^!~"))]
    text, *figures = text.split("\t")
    label_width = _width(text)
    if figures:
        widths = _FIGURE_COLUMNS[: len(figures)][::-1]
        tail = "".join(" " * max(1, width - _width(cell)) + cell for cell, width in zip(figures, widths, strict=True))
        text += " " * (COLUMNS - label_width - _width(tail)) + tail
    row = Image.new("L", (COLUMNS * _CELL, _ROW), 255)
    pen = ImageDraw.Draw(row)
    x = (COLUMNS - _width(text)) // 2 * _CELL if "^" in marks else 0
    for char in text:
        cell = _width(char) * _CELL
        pen.text((x + cell / 2, _ROW - 8), char, fill=0, font=font, anchor="ms")
        x += cell
    if "~" in marks:
        area = (label_width * _CELL if figures else 0, 0, row.width, _ROW)
        row.paste(row.crop(area).filter(ImageFilter.GaussianBlur(9)), area)
    return row.resize((row.width, _ROW * 7 // 4), Image.Resampling.BILINEAR) if "!" in marks else row


def _photograph(paper: Image.Image, draw: random.Random, blur: float) -> Image.Image:
    noise = np.random.default_rng(draw.randrange(2**32))
    paper = paper.resize((paper.width * 3 // 2, paper.height * 3 // 2), Image.Resampling.BICUBIC)
    fading = Image.fromarray(noise.integers(200, 240, (8, 4), np.uint8)).resize(paper.size, Image.Resampling.BICUBIC)
    ink = (1 - np.asarray(paper) / 255) * np.asarray(fading) / 255
    sheet = Image.fromarray(((1 - ink[..., None]) * (250, 248, 242)).astype(np.uint8)).convert("RGBA")
    sheet = sheet.rotate(draw.uniform(-2.5, 2.5), Image.Resampling.BICUBIC, expand=True)
    table = Image.new("RGB", (sheet.width + 120, sheet.height + 100), draw.choice(("#8a6a4c", "#5d6168", "#a8906f")))
    table.paste(sheet, (60, 50), sheet)
    light = np.linspace(1, draw.uniform(0.82, 0.95), table.height)[:, None, None]
    pixels = np.asarray(table.filter(ImageFilter.GaussianBlur(0.6 + blur))) * light
    return Image.fromarray(np.clip(pixels + noise.normal(0, 2, (*pixels.shape[:2], 1)), 0, 255).astype(np.uint8))
