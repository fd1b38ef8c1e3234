"""The numbers in a row, each with the other ways that it could be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

from rapidfuzz.distance import Levenshtein

from extraction.geometry import Box
from extraction.ocr.types import Char
from extraction.reader.rows import Row

CLEAR = 0.85  # a digit below this was misread, or read differently by the two recognisers, too often to trust
_LOOKALIKE_CONFIDENCE = 0.8
_PART_FOR_WHOLE = 0.1
_MIN_CHANCE = 0.01
_LEAST_MENDED = 100  # any two smaller numbers are a slip or two apart
_LOOKALIKES = str.maketrans("OoDQUIl|iSbB", "000001111568")
_NEAR_DIGITS = re.compile(r"(?<![A-Za-z])(?:[0-9OoDQIl|iSbB]{1,3}[,.][0-9OoDQUb]{3}(?![A-Za-z])|(?<=\t)[Oo](?=\t|$))")
# The empty cents of KRW 33,000.00, and the day and year of November 5, 2026.
_NO_FIGURE = re.compile(r"(?<=[0-9],[0-9]{3})\.00(?![0-9])|(?<=[A-Za-z]{3}[ .]) ?[0-9]{1,2}, 20[0-9]{2}(?![0-9])")
_NUMBER = re.compile(
    r"""(?<![0-9A-Za-z*#/]) (?<![0-9][-:.,]) (?P<minus>[-△▲]\ ?)? [₩\\W]?\ ?
    (?: (?P<grouped>[0-9]{1,3} (?: (?:\s?[,.]{1,2}\s? | \ (?=0)) [0-9]{3} )+ | (?<![^\t-])[0-9]{2,3}\ [0-9]{3}$ )
      | (?P<broken>[0-9]{1,3} (?:,[0-9]{3})* \ ?,\ ? (?:[0-9]{4}|[0-9]{1,2}) )
      | (?P<decimal>[0-9]{1,4}\.[0-9]{1,2})
      | (?P<plain>[0-9]+) )
    (?![0-9]|[-:/.,][0-9*]|\*\*|-\*) (?P<trailing_minus>-(?=\ ?T?(?:\s|$)))?
    (?P<unit>\s?원|\ ?(?:개|EA|ea|L|l)(?=\s|$))?""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class Figure:
    row: Row
    start: int
    stop: int
    digits: tuple[Char, ...]
    negative: bool
    grouped: bool  # has a thousands separator
    broken: bool  # its separators show that a digit is missing or doubled
    unit: str
    attached: bool  # runs straight into letters, as in 500ml
    as_quantity: float  # with a full stop taken for a decimal point

    @cached_property
    def value(self) -> int:
        """Without its sign. A fourth digit after the last comma is most often a misread 원."""
        return int(self._text[:-1] if self._last_group == 4 else self._text)

    @property
    def _text(self) -> str:
        return "".join(char.text for char in self.digits)

    @property
    def _last_group(self) -> int:
        tail = self.row.text[self.start : self.stop].rpartition(",")[2]
        return len(re.findall("[0-9]", tail)) if self.broken else 3

    @property
    def signed(self) -> int:
        return -self.value if self.negative else self.value

    @cached_property
    def confidence(self) -> float:
        return min(char.confidence for char in self.digits) * (0.4 if self.broken else 1)

    @property
    def clear(self) -> bool:
        return self.confidence >= CLEAR

    @property
    def is_code(self) -> bool:
        return not self.grouped and (len(self.digits) > 7 or (len(self.digits) > 1 and self.digits[0].text == "0"))

    @property
    def is_money(self) -> bool:
        """Could be an amount of won."""
        whole = self.grouped or self.as_quantity == self.value
        return whole and not self.is_code and not self.attached and self.unit in ("", "원") and len(self.digits) <= 11

    @property
    def looks_like_money(self) -> bool:
        """Is an amount even with no label beside it."""
        return self.is_money and (self.grouped or self.unit == "원" or (self.value >= 100 and self.value % 10 == 0))

    @property
    def x(self) -> float:
        return (self.row.marks[self.start].x + self.right) / 2

    @property
    def right(self) -> float:
        return self.row.marks[self.stop - 1].x

    @cached_property
    def readings(self) -> dict[int, float]:
        """Each value that the recogniser thought possible, with its chance relative to the first."""
        if self.broken and self._last_group == 3:  # only a part of the figure was read
            return {self.value: _PART_FOR_WHOLE}
        if self.broken:
            return {self.value: 1.0} | {value: 0.3 for value in self._mended() if value != self.value}
        return {int(text): chance for text, chance in digit_readings(self.digits)}

    def _mended(self) -> Iterator[int]:
        """A run of like digits is where the recogniser drops or doubles one."""
        text, last_group = self._text, self._last_group
        if last_group == 1:
            yield int(text + "00")
        for at in range(max(0, len(text) - last_group), len(text)):
            if last_group == 2:
                yield int(text[:at] + text[at] + text[at:])
            elif last_group == 4:
                yield int(text[:at] + text[at + 1 :])

    def could_be(self, value: int) -> bool:
        """Whether one wrong, lost or extra digit would turn this value into what was read."""
        digits = str(value)
        cut_short = self.broken and digits.startswith(self._text)
        return value >= _LEAST_MENDED and (cut_short or Levenshtein.distance(digits, str(self.value)) <= 1)

    def box(self) -> Box:
        return self.row.box(self.start, self.stop)


def digit_readings(digits: Sequence[Char]) -> list[tuple[str, float]]:
    """The best reading first, then those that take runners-up."""
    found = [("", 1.0)]
    for char in digits:
        options = [(char.text, 1.0)]
        options += [
            (text, min(1.0, chance / max(char.confidence, 0.01))) for text, chance in char.runners_up if text.isdigit()
        ]
        longer = [(text + more, prod((chance, other))) for text, chance in found for more, other in options]
        found = sorted((each for each in longer if each[1] >= _MIN_CHANCE), key=lambda each: -each[1])[:12]
    return found


def digits_in(row: Row, start: int, stop: int, text: str | None = None) -> tuple[Char, ...]:
    """The digits of a stretch of a row; ``text`` is the row's text with lookalikes replaced."""
    pairs = zip((text or row.text)[start:stop], row.marks[start:stop], strict=True)
    return tuple(_as_digit(mark.char, char) for char, mark in pairs if char in "0123456789")


def _as_digit(seen: Char, digit: str) -> Char:
    """A G where a digit belongs is a 6. That is clear only if the recogniser itself wavered between the two."""
    if seen.text == digit:
        return seen
    others = dict(seen.runners_up)
    if digit not in others:
        return Char(digit, seen.position, min(seen.confidence, _LOOKALIKE_CONFIDENCE))
    confidence = seen.confidence + others.pop(digit)
    return Char(digit, seen.position, confidence, tuple(others.items()))


@lru_cache(maxsize=512)
def figures_in(row: Row) -> tuple[Figure, ...]:
    text = _NEAR_DIGITS.sub(lambda match: match[0].translate(_LOOKALIKES), row.text)
    text = _NO_FIGURE.sub(lambda match: " " * len(match[0]), text)
    found = []
    for match in _NUMBER.finditer(text):
        body = match["grouped"] or match["broken"] or match["decimal"] or match["plain"]
        if len(body) > 30:
            continue
        start = match.start() + len(match[0]) - len(match[0].lstrip())
        after = text[match.end() : match.end() + 1]
        decimal = re.fullmatch(r"[0-9]+\.[0-9]+", body.replace(" ", ""))
        found.append(
            Figure(
                row,
                start,
                match.end(),
                digits_in(row, start, match.end(), text),
                # A minus at the end of a run of dashes is a leader, not a sign.
                negative=bool(match["minus"] or match["trailing_minus"]) and text[:start][-1:] != "-",
                grouped=bool(match["grouped"] or match["broken"]),
                broken=bool(match["broken"]) or _lost_a_group(match),
                unit=(match["unit"] or "").strip(),
                attached=(after.isalpha() or after in ("%", "+")) and not (match["unit"] or match["grouped"]),
                as_quantity=float(decimal[0] if decimal else re.sub("[^0-9]", "", body)),
            )
        )
    return tuple(found)


def _lost_a_group(match: re.Match[str]) -> bool:
    """Its own digits are in order, but what stands before or after shows that it is only a part.

    That is so in ``02,000``, in ``?,500`` and in ``150,C00``.
    """
    if match["grouped"]:
        return match["grouped"].startswith("0")
    before, after = match.string[: match.start()], match.string[match.end() :]
    return len(match["plain"] or "") == 3 and (before.endswith(",") or bool(re.match(",[A-Za-z]", after)))
