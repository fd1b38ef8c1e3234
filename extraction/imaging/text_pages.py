"""Rows of text laid out as pages, so that an electronic receipt is read, marked and shown like a printed one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, zip_longest

from PIL import Image, ImageDraw, ImageFont

from extraction.geometry import Region
from extraction.imaging.limits import MAX_PAGES, refusal
from extraction.ocr.types import OcrPage, TextLine, evenly_spaced

TextRow = list[str]  # its cells, from left to right
_Placed = list[tuple[int, str]]  # a printed row: each cell after the column in which it starts

# A column is as wide as a digit, and a syllable takes two.
_MIN_COLUMNS = 44
_MAX_COLUMNS = 110
_GUTTER = 4
_MOST_CELLS = 12
_ROWS_A_PAGE = 120
_MOST_CHARS = 60_000

# In pixels.
_COLUMN_WIDTH = 14
_TEXT_HEIGHT = 32
_ROW_PITCH = 40
_MARGIN = 40

# Linux, Windows and macOS. Pillow looks for them in the system's font folders.
_FONTS = ("NanumGothic.ttf", "NotoSansCJK-Regular.ttc", "malgun.ttf", "AppleSDGothicNeo.ttc")
_FONT_SIZE = 27

_FIGURE = re.compile(r"[-+(]? ?[₩\\$€¥£]? ?[0-9][0-9,.]* ?[원개]?\)?")
_MONEY = re.compile(r"[0-9],[0-9]{3}(?![0-9])|[0-9] ?원|[₩$€¥£] ?[0-9]|[0-9]\.[0-9]{2} ?[A-Z]{3}|[A-Z]{3} ?[0-9]+\.")


def names_money(text: str) -> bool:
    """Tells a receipt from a covering note or a heading."""
    return _MONEY.search(text) is not None


def tidy(text: str) -> str:
    """With single spaces, ordinary digits, and none of the invisible characters that pad an e-mail."""
    if len(text) > 10 * _MOST_CHARS:
        raise refusal("too_many_pages")
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    visible = (char for char in spaced if char.isprintable() and unicodedata.category(char) != "Mn")
    return " ".join("".join(visible).split())


def lay_out(rows: Sequence[TextRow]) -> list[OcrPage]:
    """At least one page. Neighbouring rows with the same number of cells are a table, and share its columns."""
    if len(rows) > MAX_PAGES * _ROWS_A_PAGE or sum(len(cell) for row in rows for cell in row) > _MOST_CHARS:
        raise refusal("too_many_pages")
    short_rows = (row[at : at + _MOST_CELLS] for row in rows for at in range(0, len(row), _MOST_CELLS))
    tables = [list(table) for _count, table in groupby(short_rows, key=len)]
    needed = [_table_width(_column_widths(table)) for table in tables if len(table[0]) > 1]
    columns = max([_MIN_COLUMNS, *needed])
    placed = [row for table in tables for row in _place(table, columns)]
    return [_page(placed[at : at + _ROWS_A_PAGE], columns) for at in range(0, len(placed) or 1, _ROWS_A_PAGE)]


def rows_within(page: OcrPage, region: Region) -> list[TextRow]:
    """The cells of a laid-out page whose middles lie in the region."""

    def is_inside(line: TextLine) -> bool:
        (left, top), _, (right, bottom), _ = line.corners
        x = (left + right) / 2 / page.width
        y = (top + bottom) / 2 / page.height
        return region.left <= x < region.right and region.top <= y < region.bottom

    rows = groupby(filter(is_inside, page.lines), key=lambda line: line.corners[0][1])
    return [[line.text for line in row] for _top, row in rows]


def draw(page: OcrPage) -> Image.Image:
    """Each letter stands where the page says that it does, whatever the font, so the reader's marks fit."""
    image = Image.new("RGB", (page.width, page.height), "white")
    pen = ImageDraw.Draw(image)
    font = korean_font() or ImageFont.load_default(_FONT_SIZE)
    for line in page.lines:
        (left, top), _, (right, bottom), _ = line.corners
        for char in line.chars:
            pen.text((left + char.position * (right - left), (top + bottom) / 2), char.text, "black", font, "mm")
    return image


@cache
def korean_font() -> ImageFont.FreeTypeFont | None:
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, _FONT_SIZE)
        except OSError:
            continue
    return None


def _width(text: str) -> int:
    return sum(2 if char >= "가" else 1 for char in text)


def _table_width(widths: list[int]) -> int:
    return sum(widths) + _GUTTER * (len(widths) - 1)


def _column_widths(table: list[TextRow]) -> list[int]:
    """As wide as their cells, but the widest gives way until the table fits."""
    widths = [min(max(map(_width, column)), _MAX_COLUMNS) for column in zip(*table, strict=True)]
    while _table_width(widths) > _MAX_COLUMNS:
        widths[widths.index(max(widths))] -= 1
    return widths


def _place(table: list[TextRow], columns: int) -> Iterator[_Placed]:
    """The last column takes the spare room. Figures stand at the right of their columns, as on a till's paper."""
    widths = _column_widths(table)
    widths[-1] += columns - _table_width(widths)
    for row in table:
        wrapped = [_wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
        for texts in zip_longest(*wrapped, fillvalue=""):
            placed = []
            start = 0
            for text, width in zip(texts, widths, strict=True):
                indent = width - _width(text) if _FIGURE.fullmatch(text) else 0
                placed.append((start + indent, text))
                start += width + _GUTTER
            yield placed


def _wrapped(text: str, width: int) -> list[str]:
    """Broken at spaces. A figure is never broken, and a word only if it is wider than the column."""
    lines = [""]
    for word in text.split():
        if _width(f"{lines[-1]} {word}".strip()) <= width:
            lines[-1] = f"{lines[-1]} {word}".strip()
        elif _width(word) <= width or _FIGURE.fullmatch(word):
            lines.append(word)
        else:
            step = max(width // 2, 1)
            lines.extend(word[at : at + step] for at in range(0, len(word), step))
    return [line for line in lines if line]


def _page(rows: list[_Placed], columns: int) -> OcrPage:
    lines = []
    for number, row in enumerate(rows):
        top = _MARGIN + number * _ROW_PITCH
        bottom = top + _TEXT_HEIGHT
        for start, text in row:
            left = _MARGIN + start * _COLUMN_WIDTH
            right = left + _width(text) * _COLUMN_WIDTH
            corners = ((left, top), (right, top), (right, bottom), (left, bottom))
            if text:
                lines.append(TextLine(chars=tuple(evenly_spaced(text, 1.0)), corners=corners))
    width = 2 * _MARGIN + columns * _COLUMN_WIDTH
    return OcrPage(width=width, height=2 * _MARGIN + len(rows) * _ROW_PITCH, lines=tuple(lines), exact=True)
