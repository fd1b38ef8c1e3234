"""From per-frame chances to characters, weighing the two readings of each digit."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from extraction.ocr.alphabet import ALPHABET, ASCII
from extraction.ocr.strips import Floats
from extraction.ocr.types import Char

_SPACE = ALPHABET.index(" ")
_ASCII_END = 1 + len(ASCII)
_RUNNERS_UP = 3
_MIN_CHANCE = 0.01


def _peaks(chances: Floats) -> Iterator[tuple[float, Floats]]:
    """Each character of the best CTC path: its frame, and the chances where it is strongest."""
    start = 0
    for best, run in groupby(chances.argmax(1).tolist()):
        stop = start + len(list(run))
        if best:
            yield (start + stop - 1) / 2, chances[start + int(chances[start:stop, best].argmax())]
        start = stop


def _without_doubles(peaks: list[tuple[float, Floats]]) -> list[tuple[float, Floats]]:
    """Two syllables in neighbouring frames are one that the head wavered over."""
    kept: list[tuple[float, Floats]] = []
    for frame, chances in peaks:
        if kept and frame - kept[-1][0] <= 1.5 and min(chances.argmax(), kept[-1][1].argmax()) >= _ASCII_END:
            kept[-1] = ((frame + kept[-1][0]) / 2, (chances + kept[-1][1]) / 2)
        else:
            kept.append((frame, chances))
    return kept


def _char(chances: Floats, frame: float, frames: int) -> Char:
    """Timing is CTC's own affair, so the chance of blank counts against a character only when it nearly wins."""
    inked = chances[1:] / max(float(chances[1:].sum()), 1e-9)
    likely = np.flatnonzero(inked >= _MIN_CHANCE).tolist() or [int(inked.argmax())]
    best, *others = sorted(likely, key=lambda index: -inked[index])[: _RUNNERS_UP + 1]
    confidence = float(inked[best]) * min(1.0, 1.25 * (1 - float(chances[0])))
    runners_up = tuple((ALPHABET[index + 1], round(float(inked[index]), 3)) for index in others)
    return Char(ALPHABET[best + 1], round((frame + 0.5) / frames, 4), round(confidence, 3), runners_up)


def stock_text(stock: Floats) -> str:
    return "".join(ALPHABET[chances.argmax()] for _, chances in _peaks(stock))


def decode(own: Floats, stock: Floats) -> list[Char]:
    """The head decides where Hangul and spaces are. Between them, both readings of ASCII vote.

    PP-OCR's own reading learnt from real photos but knows no Hangul, where it sees stray letters.
    """
    mine = _without_doubles(list(_peaks(own)))
    theirs = [(frame, chances) for frame, chances in _peaks(stock) if chances.argmax() != _SPACE]
    ascii_frames = [frame for frame, chances in mine if _SPACE < chances.argmax() < _ASCII_END]
    partners = _pair(ascii_frames, [frame for frame, _ in theirs])
    hangul_frames = [frame for frame, chances in mine if chances.argmax() >= _ASCII_END]
    merged = []
    for frame, chances in mine:
        if frame in partners:
            other = theirs[partners[frame]][1]
            weight = 0.6 if ALPHABET[other.argmax()].isdigit() or ALPHABET[chances.argmax()].isdigit() else 0.5
            chances = chances * (1 - weight)
            chances[:_ASCII_END] += other * weight
        elif frame in ascii_frames and ALPHABET[chances.argmax()].isdigit():
            # Only one of the two saw it. Beside a syllable that says less, since the other is often lost there.
            doubt = 0.28 if any(abs(frame - other) < 4 for other in hangul_frames) else 0.4
            chances = chances * (1 - doubt)
            chances[0] += doubt
        merged.append((frame, chances))
    for index, (frame, chances) in enumerate(theirs):
        clear_of_hangul = all(abs(frame - other) > 2 for other in hangul_frames)
        missed = index not in partners.values() and all(abs(frame - other) >= 1 for other in ascii_frames)
        if missed and clear_of_hangul and chances.max() > 0.8 and ALPHABET[chances.argmax()] in "0123456789,.-:/":
            merged.append((frame, np.concatenate([[0.4], chances[1:] * 0.6]).astype(np.float32)))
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
