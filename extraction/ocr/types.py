"""The OCR protocol: an engine turns a page into text lines with boxes and confidence."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from PIL import Image
from pydantic import BaseModel, ConfigDict

Rotation = Literal[0, 90, 180, 270]
Point = tuple[float, float]

_LEGIBLE = 0.9
_VARIED = 4  # different characters: 1,000 and ---- read as well upside down


class Char(NamedTuple):
    text: str
    position: float  # along its line, from 0 to 1
    confidence: float
    runners_up: tuple[tuple[str, float], ...] = ()


class TextLine(BaseModel):
    model_config = ConfigDict(frozen=True)

    chars: tuple[Char, ...]
    corners: tuple[Point, ...]  # pixels of the upright page, clockwise from the top left

    @property
    def text(self) -> str:
        return "".join(char.text for char in self.chars)

    @property
    def confidence(self) -> float:
        inked = [char.confidence for char in self.chars if char.text != " "]
        return sum(inked) / len(inked) if inked else 0.0

    @property
    def is_legible(self) -> bool:
        """Surely print, and surely the right way up."""
        return self.confidence > _LEGIBLE and len(set(self.text)) >= _VARIED

    @property
    def middle(self) -> Point:
        xs, ys = zip(*self.corners, strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)


class Area(NamedTuple):
    """A rectangle, in pixels of the upright page."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, lines: Sequence[TextLine]) -> "Area":
        return cls.spanning([corner for line in lines for corner in line.corners])

    @classmethod
    def spanning(cls, points: Sequence[Point]) -> "Area":
        xs, ys = zip(*(points or [(0, 0)]), strict=True)
        return cls(int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys)))

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom


class Inset(BaseModel):
    """An area that was cut out and read as a page of its own, because its print lies another way up."""

    model_config = ConfigDict(frozen=True)

    area: Area
    page: "OcrPage"

    def place(self, point: Point) -> Point:
        """A point of the inset's upright page, in pixels of the page that it was cut from."""
        x = point[0] / self.page.width
        y = point[1] / self.page.height
        for _quarter in range(self.page.rotation // 90):
            x, y = 1 - y, x
        left, top, right, bottom = self.area
        return left + x * (right - left), top + y * (bottom - top)


class OcrPage(BaseModel):
    model_config = ConfigDict(frozen=True)

    width: int
    height: int
    rotation: Rotation = 0  # degrees anticlockwise that made the decoded page upright
    lines: tuple[TextLine, ...]
    blots: tuple[tuple[int, int, int, int], ...] = ()  # unreadable marks: left, top, right, bottom
    exact: bool = False  # a file's own text
    garbled: tuple[Area, ...] = ()  # where an engine saw much print and read little of it
    # These three are set by ``whole_page.read_whole``.
    insets: tuple[Inset, ...] = ()
    unread: tuple[Area, ...] = ()  # another paper that stayed illegible, or the whole page
    is_blurred: bool = False  # measured only if the page is unread

    @property
    def is_unread(self) -> bool:
        """It is not blank, yet next to nothing on it was legible."""
        return Area(0, 0, self.width, self.height) in self.unread


class OcrEngine(Protocol):
    name: str

    def read(self, image: Image.Image) -> OcrPage: ...


def evenly_spaced(text: str, confidence: float, start: float = 0.0, stop: float = 1.0) -> list[Char]:
    """Characters for a word whose parts have no places of their own; a syllable takes two columns."""
    widths = [2 if char >= "가" else 1 for char in text]
    step, chars = (stop - start) / max(sum(widths), 1), []
    for char, width in zip(text, widths, strict=True):
        chars.append(Char(char, start + step * width / 2, confidence))
        start += step * width
    return chars
