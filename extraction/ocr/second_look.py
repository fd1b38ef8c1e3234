"""Which lines are read a second time, at what width, and how the two readings become one.

The heads do best when a half-width column of print takes about two frames. Double-height print is narrower than
that and loses syllables (합계금액 comes out as 계금액), and double-width print is wider. A second look costs as
much as the first, so it is taken only where it may change a figure, a label or a name.
"""

import re
from collections import defaultdict
from statistics import fmean, median

from extraction.ocr.alphabet import FRAME_WIDTH
from extraction.ocr.strips import LINE_HEIGHT, Strip
from extraction.ocr.types import Char, TextLine

SURE = 0.9
_COLUMN_FRAMES = 2.1
_STRETCH_LIMITS = (0.55, 2.0)
_USUAL_STRETCH = (0.7, 1.15)
_DOUBLE_HEIGHT = 1.6  # a line that needs this much stretching was hardly legible without it
_ANOTHER_WIDTH = 1.25  # for print of the usual width, to see its strokes fall on other frames
_PROSE_ASPECT = 11  # a longer line is an address or a notice, whose words are not worth a second look
_SENTENCE = re.compile("니 ?다|세 ?요|십 ?시")
_FIGURE = re.compile(r"[0-9](?:[ ,.:/-]{0,2}[0-9]){2,}")  # an amount, a date or a number has three digits at least
_RUNNERS_UP = 3


def stretch_for(line: TextLine, strip: Strip) -> float | None:
    """How much wider to draw the line for a second look, or None if the first will do."""
    stretch = _fitting_stretch(line, strip)
    usual_width = _USUAL_STRETCH[0] < stretch < _USUAL_STRETCH[1]
    if _has_doubtful_figure(line):
        return _ANOTHER_WIDTH if usual_width else stretch
    if usual_width or strip.length > _PROSE_ASPECT * strip.height or _SENTENCE.search(line.text):
        return None
    in_doubt = any(char.confidence < SURE for char in line.chars if char.text != " ")
    return stretch if in_doubt else None


def combined(first: TextLine, second: TextLine, stretch: float) -> TextLine:
    """The surer of two looks, with the other's say on each digit and syllable."""
    allowance = 0.05 if stretch >= _DOUBLE_HEIGHT else 0
    line, other = (second, first) if second.confidence > first.confidence - allowance else (first, second)
    chars = list(line.chars)
    if len(digit_places(line)) == len(digit_places(other)):
        for at, other_at in zip(digit_places(line), digit_places(other), strict=True):
            chars[at] = _contested(chars[at], other.chars[other_at])
    if not allowance and len(_syllable_places(line)) == len(_syllable_places(other)):
        for at, other_at in zip(_syllable_places(line), _syllable_places(other), strict=True):
            if abs(chars[at].position - other.chars[other_at].position) < 0.4 / len(chars):
                chars[at] = _averaged(chars[at], other.chars[other_at])
    return TextLine(chars=tuple(chars), corners=line.corners)


def digit_places(line: TextLine) -> list[int]:
    return [at for at, char in enumerate(line.chars) if char.text.isdigit()]


def _syllable_places(line: TextLine) -> list[int]:
    return [at for at, char in enumerate(line.chars) if char.text >= "가"]


def _has_doubtful_figure(line: TextLine) -> bool:
    figures = (line.chars[found.start() : found.end()] for found in _FIGURE.finditer(line.text))
    return any(char.confidence < SURE and char.text.isdigit() for figure in figures for char in figure)


def _contested(digit: Char, rival: Char) -> Char:
    """A digit on which the looks disagree stays, but is doubtful and keeps the other reading."""
    if rival.text == digit.text:
        return digit
    share = digit.confidence * rival.confidence / 2
    others = (each for each in digit.runners_up if each[0] != rival.text)
    return Char(digit.text, digit.position, digit.confidence - share, ((rival.text, share), *others))


def _averaged(one: Char, other: Char) -> Char:
    """당 at 0.9 in one look and 담 at 0.6 over 당 at 0.4 in the other give 당 at 0.65."""
    chances: dict[str, float] = defaultdict(float)
    for char in (one, other):
        for text, chance in ((char.text, char.confidence), *char.runners_up):
            chances[text] += chance / 2
    best, *others = sorted(chances, key=lambda text: -chances[text])
    runners_up = tuple((text, round(chances[text], 3)) for text in others[:_RUNNERS_UP])
    return Char(best, one.position, round(chances[best], 3), runners_up)


def _fitting_stretch(line: TextLine, strip: Strip) -> float:
    """The stretch that would give each column of this line its two frames; a syllable takes two columns."""
    frames = strip.length / strip.height * LINE_HEIGHT / FRAME_WIDTH
    pitches = [
        (right.position - left.position) * frames / (1 + (left.text >= "가") / 2 + (right.text >= "가") / 2)
        for left, right in zip(line.chars, line.chars[1:], strict=False)
        if " " not in (left.text, right.text)
    ]
    if len(pitches) < 2:
        return 1.0
    widest = 2 * median(pitches)
    usual = fmean(pitch for pitch in pitches if pitch <= widest)
    stretch = _COLUMN_FRAMES / max(usual, 0.5)
    return min(max(stretch, _STRETCH_LIMITS[0]), _STRETCH_LIMITS[1])
