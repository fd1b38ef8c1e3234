"""An invented receipt's text as a recogniser would hand it over: placed, misread and with chances."""

import random
import re
from dataclasses import dataclass, field

from extraction.ocr.types import Char, OcrPage, TextLine, evenly_spaced
from extraction.reader.names.strokes import lookalikes
from tools.sellers.inventing import BODY, BRANCH, END, FULL_NAME, LOGO

_COLUMN = 12  # pixels; a syllable takes two
_HEIGHT = 28
_NO_BODY = 99
_ERROR_RATES = (0.0, 0.01, 0.03, 0.06, 0.12, 0.22)  # of a receipt's characters
_MARKS = re.compile(f"[{FULL_NAME}{BRANCH}{LOGO}{END}{BODY}]")


@dataclass
class Scan:
    lines: list[TextLine] = field(default_factory=list)
    body: int = _NO_BODY
    prints: list[tuple[str, str]] = field(default_factory=list)  # each print of the seller: its mark, and as read

    @property
    def page(self) -> OcrPage:
        bottom = max(line.corners[2][1] for line in self.lines)
        return OcrPage(width=100 * _COLUMN, height=int(bottom) + _HEIGHT, lines=tuple(self.lines))

    @property
    def answers(self) -> list[str]:
        """The prints of the best kind that is on the paper."""
        return [text for mark, text in self.prints if mark == min(self.prints)[0]]


def scanned(rows: list[str], draw: random.Random) -> Scan:
    scan = Scan()
    error_rate = draw.choice(_ERROR_RATES)
    top = 0.0
    for index, row in enumerate(rows):
        if BODY in row and draw.random() < 0.9:  # the reader does not always find the first amount
            scan.body = min(scan.body, index)
        chars = [each for char in row for each in _misread(char, error_rate, draw)]
        text = "".join(char.text for char in chars)
        scan.prints += re.findall(f"([{FULL_NAME}{BRANCH}{LOGO}])(.*?){END}", text)
        tall_share = 0.6 if LOGO in row else 0.15 if FULL_NAME in row or index < 2 else 0.03
        height = _HEIGHT * (1.6 if draw.random() < tall_share else 1)
        scan.lines += _placed([char for char in chars if not _MARKS.match(char.text)], top, height)
        top += height * 1.2
    return scan


def _misread(char: str, error_rate: float, draw: random.Random) -> list[Char]:
    if draw.random() >= error_rate or _MARKS.match(char):
        return [Char(char, 0, 1 - draw.random() * (0.02 + error_rate))]
    confidence = draw.uniform(0.3, 0.95)
    if char == " ":
        return [Char(" ", 0, 1)] * draw.choice((0, 2, 2))
    if "가" <= char <= "힣":
        wrong = draw.choice(lookalikes(char) or (char,))
        if draw.random() < 0.3:
            wrong = draw.choice(lookalikes(wrong) or (wrong,))
        runners_up = ((char, (1 - confidence) * draw.random()),) if draw.random() < 0.6 else ()
        return [Char(wrong, 0, confidence, runners_up)]
    if char.isalnum():
        return [Char(draw.choice("0138" if char.isdigit() else "aceilnoI"), 0, confidence)] * (draw.random() < 0.6)
    return [Char(draw.choice("1I.'"), 0, confidence)] * (draw.random() < 0.3)


def _columns(text: str) -> int:
    return sum(2 if char >= "가" else 1 for char in text)


def _placed(chars: list[Char], top: float, height: float) -> list[TextLine]:
    text = "".join(char.text for char in chars)
    lines = []
    for box in re.finditer(r"\S+(?: \S+)*", text):
        left = _columns(text[: box.start()]) * _COLUMN
        right = _columns(text[: box.end()]) * _COLUMN
        places = evenly_spaced(box[0], 1)
        in_box = chars[box.start() : box.end()]
        placed = tuple(char._replace(position=place.position) for char, place in zip(in_box, places, strict=True))
        corners = ((left, top), (right, top), (right, top + height), (left, top + height))
        lines.append(TextLine(chars=placed, corners=corners))
    return lines
