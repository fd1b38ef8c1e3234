"""What the labeller knows of a field: its words, its shape, its place, its figure's relatives and its neighbours.

Nothing here decides anything. A row that holds 불가 is no more than likelier to be a notice, and how much likelier is
fitted by ``tools.labeller``.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from math import log10
from statistics import median
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.reader.columns import factors_of, is_column, trailing_figures
from extraction.reader.fields import Field
from extraction.reader.labels import TERMS, cues_in, likeness_by_role, spellings_of
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import hangul, letters

Matrix = NDArray[np.float32]

_NEIGHBOURS = (-2, -1, 1, 2)
_UNLIKE = 0.4  # any two labels are about this alike
_VAT_SLACK_KRW = 5
_PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "date": r"[0-9]{2} ?[-./년] ?[0-9]{1,2} ?[-./월] ?[0-3]?[0-9](?![0-9]{2}[^:])",
        "time": r"[0-9]:[0-5][0-9]",
        "business_number": r"[0-9]{3}-[0-9]{2}-[0-9]{5}",
        "phone": r"[0-9]{3,4}-[0-9]{4}",
        "masked": r"\*\*",
        "barcode": r"[0-9]{12}",
        "eight_digits": r"(?<![0-9])[0-9]{8}(?![0-9])",
        "leading_code": r"^\W*[A-Z]*[0-9]{5}",
        "numbered": r"^\W?[0-9]{1,3}[.)*# \t]",
        "leading_mark": r"^[-+>└ㄴL·.]",
        "leading_star": r"^[*#]",
        "leading_bracket": r"^[\[(<]",
        "colon": r":",
        "percent": r"[0-9]%",
        "one_plus_one": r"[0-9MN] ?\+ ?[0-9MN]",
        "measure": r"[0-9](ml|ML|g|G|kg|L|입|개)",
    }.items()
}


@dataclass(frozen=True)
class _Paper:
    """The measures that a row's own are compared with."""

    left: float
    width: float
    line_height: float
    pitch: float

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        outliers = len(rows) // 8  # print in the background
        left = sorted(row.marks[0].x for row in rows)[outliers]
        right = sorted(row.marks[-1].x for row in rows)[-1 - outliers]
        height = median(row.height for row in rows)
        pitch = median([lower.y - upper.y for upper, lower in pairwise(rows)] or [height])
        return cls(left, max(right - left, height), height, max(pitch, 1))

    def across(self, x: float) -> float:
        return min(max((x - self.left) / self.width, -0.2), 1.2)


def describe(rows: Sequence[Row], fields: Sequence[Field]) -> Matrix:
    """One line of numbers for each field: its own, those of two fields each way, and the labels above and below."""
    paper = _Paper.of(rows)
    gaps = {lower: lower.y - upper.y for upper, lower in pairwise(rows)}
    shapes = [
        [*_row_shape(field.row).values(), *_field_shape(field).values(), *_place(field, paper, gaps).values()]
        for field in fields
    ]
    relatives = [list(each.values()) for each in _relatives(fields)]
    words = np.array([_words(field.label, field.row.text) for field in fields])
    own = np.hstack([words, np.array(shapes, np.float32), np.array(relatives, np.float32)])
    landmarks = np.hstack([words[:, : len(TERMS)] ** 2, [[_is_sale(field.row)] for field in fields]])
    above = _shifted(np.maximum.accumulate(landmarks), -1)
    below = _shifted(np.maximum.accumulate(landmarks[::-1])[::-1], 1)
    return np.hstack([own, *(_shifted(own, offset) for offset in _NEIGHBOURS), above, below]).astype(np.float32)


def _shifted(matrix: Matrix, offset: int) -> Matrix:
    """Each line takes the values of the one ``offset`` lines further down; beyond the paper there are zeros."""
    margin = np.zeros((abs(offset), matrix.shape[1]), matrix.dtype)
    if offset > 0:
        return np.vstack([matrix, margin])[offset:]
    return np.vstack([margin, matrix])[:offset]


@lru_cache(maxsize=4096)
def _words(label: str, row_text: str) -> Matrix:
    """How like each role the whole label is, the same of its first or last cell, and the cues in it and its row."""
    cells = [text for cell in re.split(r"[\t\[\]:/]", label) if (text := letters(cell))]
    cues, cues_in_row = cues_in(letters(label)), cues_in(letters(row_text))
    return np.concatenate(
        [
            _likeness(spellings_of(label)),
            _likeness({*cells[:1], *cells[-1:], "".join(cells[1:])} - {""}),
            [(cues[name] + cues_in_row[name]) / 2 for name in cues],
        ],
        dtype=np.float32,
    )


def _likeness(texts: set[str]) -> Matrix:
    best = np.max([likeness_by_role(text) for text in texts or {""}], axis=0)
    scaled: Matrix = (np.maximum(best - _UNLIKE, 0) / (1 - _UNLIKE)) ** 2
    return scaled


def _is_sale(row: Row) -> bool:
    figures = trailing_figures(row)
    return len(figures) > 2 and figures[-1].value > 0 and factors_of(figures[-1], figures[:-1]) is not None


def _row_shape(row: Row) -> dict[str, float]:
    figures = trailing_figures(row)
    columns = [figure for figure in figures if is_column(figure)]
    return {name: bool(pattern.search(row.text)) for name, pattern in _PATTERNS.items()} | {
        "length": min(len(row.packed), 40) / 40,
        "letters": min(len(letters(row.text)), 24) / 24,
        "confidence": row.confidence(),
        "price_times_quantity": _is_sale(row),
        "two_columns": len(columns) > 1,
        "two_amounts": sum(figure.looks_like_money for figure in figures) > 1,
        "count_column": any(0 < figure.value < 30 for figure in figures[:-1]),
        "ends_in_count": bool(figures) and 0 < figures[-1].value < 30,
    }


def _field_shape(field: Field) -> dict[str, float]:
    label = letters(field.label)
    figure = field.figure
    after = field.row.text[figure.stop :] if figure else ""
    return {
        "no_label": not label,
        "short_label": 0 < len(label) < 3,
        "label_length": min(len(label), 12) / 12,
        "latin_label": len(hangul(label)) < len(label) / 2,
        "letter_spaced": len(label) > 1 and len(field.label.split()) >= len(label),
        "label_is_above": field.label_is_above,
        "has_figure": figure is not None,
        "looks_like_money": bool(figure and figure.looks_like_money),
        "grouped": bool(figure and figure.grouped),
        "in_won": bool(figure and figure.unit),
        "zero": bool(figure and figure.value == 0),
        "negative": bool(figure and figure.negative),
        "round": bool(figure and figure.value % 10 == 0),
        "size": log10(figure.value + 1) / 6 if figure else 0,
        "stands_apart": bool(figure and field.row.text[figure.start - 1 : figure.start] in ("", GAP)),
        "words_follow": min(len(letters(after)), 4) / 4,
        "bracket_follows": after.startswith(("]", ")")),
    }


def _place(field: Field, paper: _Paper, gaps: dict[Row, float]) -> dict[str, float]:
    row = field.row
    return {
        "on_paper": 1,
        "row_start": paper.across(row.marks[0].x),
        "row_end": paper.across(row.marks[-1].x),
        "figure_end": paper.across(field.figure.right) if field.figure else 0,
        "tall": row.height > 1.4 * paper.line_height,
        "gap_above": gaps.get(row, 0) > 1.5 * paper.pitch,
    }


def _relatives(fields: Sequence[Field]) -> list[dict[str, float]]:
    """How each figure relates to the others: a label that is past reading is often known by this alone."""
    values = [field.figure.signed if field.figure and field.figure.looks_like_money else 0 for field in fields]
    counts = Counter(abs(value) for value in values if value)
    running = [0, *accumulate(values)]
    sums_so_far: set[int] = set()
    found: list[dict[str, float]] = []
    previous = 0
    for at, field in enumerate(fields):
        value = field.figure.value if field.figure and field.figure.value > 50 else 0
        found.append(
            {
                "shares_row": at > 0 and fields[at - 1].row is field.row,
                "repeats_previous": value > 0 and value == previous,
                "printed_again": counts[value] > 1,
                "printed_thrice": counts[value] > 2,
                "largest": value > 0 and value >= max(counts, default=0),
                "sums_rows_above": value not in (0, previous) and running[at] - value in sums_so_far,
                "is_vat_of_another": _is_near(value, 10, counts) or _is_near(value, 11, counts),
                "is_base_of_another": _is_near(value, 1.1, counts) or _is_near(value, 0.1, counts),
                "includes_vat_of_another": _is_near(value, 1 / 11, counts),
            }
        )
        sums_so_far.add(running[at])
        previous = abs(values[at]) or previous
    return found


def _is_near(value: int, factor: float, others: Counter[int]) -> bool:
    slack = _VAT_SLACK_KRW * max(factor, 1)
    return value > 0 and any(abs(value * factor - other) <= slack for other in others)
