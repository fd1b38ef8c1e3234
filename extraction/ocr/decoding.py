"""From per-frame chances to characters, weighing the two readings of each digit."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from extraction.ocr.alphabet import ALPHABET, ASCII
from extraction.ocr.strips import Floats
from extraction.ocr.types import Char

_SPACE = ALPHABET.index(" ")
_ASCII_END = 1 + len(ASCII)
_RUNNERS_UP = 3
_MIN_CHANCE = 0.01


class _Peak(NamedTuple):
    """One character of the best CTC path."""

    frame: float
    chances: Floats  # where it is strongest
    best: int

    @property
    def text(self) -> str:
        return ALPHABET[self.best]

    @property
    def is_wide(self) -> bool:
        return self.best >= _ASCII_END


def _peaks(chances: Floats) -> Iterator[_Peak]:
    start = 0
    for best, run in groupby(chances.argmax(1).tolist()):
        stop = start + len(list(run))
        if best:
            yield _Peak((start + stop - 1) / 2, chances[start + int(chances[start:stop, best].argmax())], best)
        start = stop


def _without_doubles(peaks: Iterator[_Peak]) -> list[_Peak]:
    """Two syllables in neighbouring frames are one that the head wavered over."""
    kept: list[_Peak] = []
    for peak in peaks:
        if kept and peak.frame - kept[-1].frame <= 1.5 and peak.is_wide and kept[-1].is_wide:
            chances = (peak.chances + kept[-1].chances) / 2
            kept[-1] = _Peak((peak.frame + kept[-1].frame) / 2, chances, int(chances.argmax()))
        else:
            kept.append(peak)
    return kept


def _char(chances: Floats, frame: float, frames: int) -> Char:
    """Timing is CTC's own affair, so the chance of blank counts against a character only when it nearly wins."""
    inked = chances[1:] / max(float(chances[1:].sum()), 1e-9)
    likely = (inked >= _MIN_CHANCE).nonzero()[0].tolist() or [int(inked.argmax())]
    best, *others = sorted(likely, key=lambda index: -inked[index])[: _RUNNERS_UP + 1]
    confidence = float(inked[best]) * min(1.0, 1.25 * (1 - float(chances[0])))
    runners_up = tuple((ALPHABET[index + 1], round(float(inked[index]), 3)) for index in others)
    return Char(ALPHABET[best + 1], round((frame + 0.5) / frames, 4), round(confidence, 3), runners_up)


def stock_text(stock: Floats) -> str:
    return "".join(peak.text for peak in _peaks(stock))


def decode(own: Floats, stock: Floats) -> list[Char]:
    """The head decides where Hangul and spaces are. Between them, both readings of ASCII vote.

    PP-OCR's own reading learnt from real photos but knows no Hangul, where it sees stray letters.
    """
    mine = _without_doubles(_peaks(own))
    theirs = [peak for peak in _peaks(stock) if peak.best != _SPACE]
    ascii_frames = [peak.frame for peak in mine if peak.best != _SPACE and not peak.is_wide]
    partners = _pair(ascii_frames, [peak.frame for peak in theirs])
    hangul_frames = [peak.frame for peak in mine if peak.is_wide]
    merged = []
    for peak in mine:
        chances = peak.chances
        if peak.frame in partners:
            partner = theirs[partners[peak.frame]]
            weight = 0.6 if partner.text.isdigit() or peak.text.isdigit() else 0.5
            chances = chances * (1 - weight)
            chances[:_ASCII_END] += partner.chances * weight
        elif peak.text.isdigit():
            # Only one of the two saw it. Beside a syllable that says less, since the other is often lost there.
            doubt = 0.28 if any(abs(peak.frame - other) < 4 for other in hangul_frames) else 0.4
            chances = chances * (1 - doubt)
            chances[0] += doubt
        merged.append((peak.frame, chances))
    for index, peak in enumerate(theirs):
        if index in partners.values() or peak.text not in "0123456789,.-:/" or peak.chances[peak.best] <= 0.8:
            continue
        clear_of_hangul = all(abs(peak.frame - other) > 2 for other in hangul_frames)
        if clear_of_hangul and all(abs(peak.frame - other) >= 1 for other in ascii_frames):
            merged.append((peak.frame, np.concatenate([[0.4], peak.chances[1:] * 0.6]).astype(np.float32)))
    chars = [_char(chances, frame, len(own)) for frame, chances in sorted(merged, key=lambda pair: pair[0])]
    inked = [index for index, char in enumerate(chars) if char.text != " "]
    return chars[inked[0] : inked[-1] + 1] if inked else []


def _pair(mine: list[float], theirs: list[float], reach: float = 2.1) -> dict[float, int]:
    """Match two rising lists of frames in order, as many and as closely as can be."""
    gain = [[0.0] * (len(theirs) + 1) for _ in range(len(mine) + 1)]
    for i, frame in enumerate(mine):
        for j, other in enumerate(theirs):
            paired = gain[i][j] + 2 * reach - abs(frame - other) if abs(frame - other) < reach else 0.0
            gain[i + 1][j + 1] = max(paired, gain[i][j + 1], gain[i + 1][j])
    pairs, i, j = {}, len(mine), len(theirs)
    while i and j:
        if gain[i][j] == gain[i - 1][j]:
            i -= 1
        elif gain[i][j] == gain[i][j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs[mine[i]] = j
    return pairs
