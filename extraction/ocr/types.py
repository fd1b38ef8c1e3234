"""The OCR protocol: an engine turns a page into text lines with boxes and confidence."""

from typing import Literal, NamedTuple, Protocol

from PIL import Image
from pydantic import BaseModel, ConfigDict

Rotation = Literal[0, 90, 180, 270]
Point = tuple[float, float]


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


class OcrPage(BaseModel):
    model_config = ConfigDict(frozen=True)

    width: int
    height: int
    rotation: Rotation = 0  # degrees anticlockwise that made the decoded page upright
    lines: tuple[TextLine, ...]
    blots: tuple[tuple[int, int, int, int], ...] = ()  # unreadable marks: left, top, right, bottom
    exact: bool = False  # a PDF's own text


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
