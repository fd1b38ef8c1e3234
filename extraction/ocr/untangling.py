"""Mend the detector's worst habit on receipts: it takes a stack of letter-spaced labels for vertical text."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from extraction.ocr.alphabet import normalise
from extraction.ocr.strips import Floats, Pixels, Strip

_UNIT_ROWS = 24  # a line's height while a tangle is examined
_STRAIGHT = np.zeros(1, np.float32)


def untangle(gray: Pixels, strips: list[Strip]) -> list[Strip]:
    """Cut each tangle into rows along the gaps in its ink, then join the fragments of each row."""
    lines = [strip for strip in strips if not strip.tangled]
    if not lines:
        return []
    unit = usual_height(lines)
    zones = _merge_zones([_padded(strip, unit) for strip in strips if strip.tangled], unit)
    return _join_fragments(lines + [piece for zone in zones for piece in _cut_rows(gray, zone, lines, unit)])


def usual_height(lines: list[Strip]) -> float:
    return float(np.median([line.height for line in lines if line.length > 1.5 * line.height] or [lines[0].height]))


def cut_apart(gray: Pixels, strip: Strip, unit: float) -> list[Strip]:
    """The rows of a thick strip that did not read as one line."""
    return _cut_rows(gray, strip, [], unit, depth=0.85)


def _padded(strip: Strip, unit: float) -> Strip:
    return replace(strip, length=strip.length + 0.8 * unit, height=strip.height + 0.8 * unit)


def _gaps(one: Strip, other: Strip) -> tuple[float, float]:
    """The space between two strips, along and across; negative where they overlap."""
    # Plain floats: this runs for most pairs of lines, and numpy is slow on two numbers.
    x, y = (other.centre - one.centre).tolist()
    cos, sin = one.direction.tolist()
    return (
        abs(x * cos + y * sin) - (one.length + other.length) / 2,
        abs(y * cos - x * sin) - (one.height + other.height) / 2,
    )


def bounds_of(one: Strip, other: Strip) -> Strip:
    axes = np.stack([one.direction, one.normal])
    corners = np.concatenate([one.corners(), other.corners()]) @ axes.T
    length, height = np.ptp(corners, axis=0).tolist()
    return Strip((corners.min(0) + corners.max(0)) / 2 @ axes, one.direction, length, height, _STRAIGHT)


def _merge_zones(zones: list[Strip], unit: float) -> list[Strip]:
    """Columns of one block show its row gaps better together than apart."""
    merged: list[Strip] = []
    for zone in sorted(zones, key=lambda zone: float(zone.centre[0])):
        for other in list(merged):
            along, across = _gaps(other, zone)
            if along < 1.2 * unit and across < -0.6 * min(zone.height, other.height):
                merged.remove(other)
                zone = bounds_of(other, zone)
        merged.append(zone)
    return merged


def _ink(gray: Pixels, zone: Strip, rows: int) -> Floats:
    flat = normalise(zone.crop(gray, rows=rows))
    ink = cv2.morphologyEx(flat, cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8)).astype(np.float32)
    return np.maximum(ink / max(float(np.percentile(ink, 97)), 1) - 0.25, 0)


def _tilts(zone: Strip, unit: float) -> list[Strip]:
    """The zone at the slopes that its rows may have; a narrow one's slope does not matter."""
    slopes = (0, -0.03, 0.03, -0.06, 0.06) if zone.length > 3 * unit else (0,)
    ways = (zone.direction + np.float32(slope) * zone.normal for slope in slopes)
    return [replace(zone, direction=way / np.hypot(*way)) for way in ways]


def _cut_rows(gray: Pixels, zone: Strip, lines: list[Strip], unit: float, depth: float = 0.65) -> list[Strip]:
    rows = int(np.clip(zone.height / unit * _UNIT_ROWS, 8, 2000))
    views = ((tilted, _ink(gray, tilted, rows)) for tilted in _tilts(zone, unit))
    zone, ink = max(views, key=lambda view: float(np.square(np.diff(view[1].mean(1))).sum()))
    profile = np.convolve(ink.mean(1), (0.25, 0.5, 0.25), "same")
    profile /= max(float(np.percentile(profile, 80)), 1e-6)
    cuts = _row_gaps(profile, _beside(zone, lines, rows, unit), depth)
    pieces = []
    for top, bottom in pairwise(cuts):
        inked_rows = np.flatnonzero(profile[top:bottom] > 0.12) + top
        columns = np.flatnonzero(ink[top:bottom].max(0) > 0.3)
        if len(inked_rows) < 0.35 * _UNIT_ROWS or not len(columns):
            continue
        middle = (columns[0] + columns[-1] + 1) / ink.shape[1] - 1, (inked_rows[0] + inked_rows[-1] + 1) / rows - 1
        centre = zone.points(np.array(middle[:1], np.float32), np.array(middle[1:], np.float32))[0]
        length = (np.ptp(columns) + 1) / ink.shape[1] * zone.length + 0.4 * unit
        height = (np.ptp(inked_rows) + 1) / rows * zone.height * 1.2
        pieces.append(Strip(centre, zone.direction, float(length), float(height), _STRAIGHT))
    return pieces


def _beside(zone: Strip, lines: list[Strip], rows: int, unit: float) -> Floats:
    """1 where a double-height line runs beside the zone: a gap there is one inside its syllables."""
    taken = np.zeros(rows, np.float32)
    offsets = (np.arange(rows) / rows - 0.5) * zone.height
    for line in lines:
        if line.height > 1.35 * unit and _gaps(zone, line)[0] < 16 * unit:
            taken[np.abs(offsets - (line.centre - zone.centre) @ zone.normal) < 0.22 * line.height] = 1
    return taken


def _row_gaps(profile: Floats, taken: Floats, depth: float) -> list[int]:
    """The emptiest heights, no closer together than a row can be."""
    cost = profile + 0.1 * np.convolve(profile, np.ones(5) / 5, "same") + 0.4 * taken
    inked = np.flatnonzero(profile > 0.12)
    if not len(inked):
        return []
    cuts: list[int] = []
    for at in np.argsort(cost, kind="stable").tolist():
        inside = inked[0] + 2 < at < inked[-1] - 2
        reach = _UNIT_ROWS // 2
        crest = min(profile[max(0, at - reach) : at + 1].max(), profile[at : at + reach].max())
        if cost[at] < max(0.38, depth * crest) and inside and all(abs(at - cut) > 0.6 * _UNIT_ROWS for cut in cuts):
            cuts.append(at)
    return [0, *sorted(cuts), len(profile)]


def _join_fragments(strips: list[Strip]) -> list[Strip]:
    """Lone syllables read better in company, and overlapping strips would read the same print twice."""
    joined: list[Strip] = []
    for strip in sorted(strips, key=lambda strip: float(strip.centre @ strip.direction) - strip.length / 2):
        near = [other for other in joined if abs(other.centre[1] - strip.centre[1]) < other.length + other.height]
        partner = next((other for other in reversed(near) if _belong_together(other, strip)), None)
        if partner is None:
            joined.append(strip)
        else:
            joined[joined.index(partner)] = _joined(partner, strip)
    return joined


def _belong_together(left: Strip, right: Strip) -> bool:
    low, high = sorted((left.height, right.height))
    offset = abs(float((right.centre - left.centre) @ left.normal))
    gap, shortest = _gaps(left, right)[0], min(left.length, right.length)
    if gap < -0.7 * shortest:
        return offset < 0.4 * low and (high < 1.6 * low or shortest < 1.5 * low)
    lone_syllable = right.length < 1.7 * right.height and left.length < 9 * left.height
    reach = 0.9 * low if lone_syllable or left.length < 1.7 * left.height else -0.45 * low
    return offset < 0.3 * low and high < 1.5 * low and gap < reach


def covered_share(strip: Strip, other: Strip) -> float:
    """How much of the strip lies under the other."""
    along, across = _gaps(strip, other)
    if along >= 0 or across >= 0:
        return 0.0
    width = min(-along, strip.length, other.length)
    height = min(-across, strip.height, other.height)
    return width * height / (strip.length * strip.height)


def stacked_halves(strips: list[Strip]) -> list[tuple[Strip, Strip]]:
    """Pairs that may be the top and bottom of one double-height line."""
    return [
        (upper, lower)
        for at, upper in enumerate(strips)
        for lower in strips[at + 1 : at + 8]
        if _gaps(upper, lower)[1] < -0.22 * min(upper.height, lower.height)
        and _gaps(upper, lower)[0] < -0.8 * max(upper.length, lower.length)
        and upper.length < 7 * upper.height
    ]


def _joined(left: Strip, right: Strip) -> Strip:
    main = max(left, right, key=lambda strip: strip.length)
    bounds = bounds_of(main, right if main is left else left)
    if bounds.length < 1.05 * main.length:
        return main
    share = left.length / (left.length + right.length)
    middle = left.centre * share + right.centre * (1 - share)
    centre = bounds.centre + ((middle - bounds.centre) @ main.normal) * main.normal
    height = max(left.height * share + right.height * (1 - share), 0.9 * main.height)
    return Strip(centre, main.direction, bounds.length, height, main.bend)
