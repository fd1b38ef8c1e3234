"""Which column of a printed table a phrase stands in."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from extraction.statements.limits import refusal
from extraction.statements.opening.pdf_cells import Cell
from extraction.statements.opening.pdf_lines import Phrase, merged

_Span = tuple[float, float]
_SLACK = 1.5  # points; a cell's text may touch its rule


@dataclass(frozen=True)
class Columns:
    labels: list[str]
    starts: list[float]

    def index_of(self, phrase: Phrase) -> int:
        """By where it starts, since a long name may run on under the next cell."""
        return max(bisect(self.starts, phrase.left + _SLACK) - 1, 0)

    def holds(self, phrase: Phrase) -> bool:
        ends = [*self.starts[1:], inf]
        return phrase.right <= ends[self.index_of(phrase)] + _SLACK


def columns_of(header: Sequence[Cell], dividers: Sequence[float], phrases: Sequence[Phrase]) -> Columns:
    """By the rules if there is one between every two labels, and otherwise by the white between the rows' phrases."""
    between = [
        [x for x in dividers if left.right - _SLACK <= x <= right.left + _SLACK] for left, right in pairwise(header)
    ]
    if all(between):
        return _ruled(header, between)
    return _unruled(header, phrases)


def _ruled(header: Sequence[Cell], between: Sequence[Sequence[float]]) -> Columns:
    """Two rules with room between them enclose a column that has no label."""
    columns = Columns([header[0].text], [-inf])
    for label, rules in zip(header[1:], between, strict=True):
        if rules[-1] - rules[0] > label.phrases[0].size:
            columns.labels.append("")
            columns.starts.append(rules[0])
        columns.labels.append(label.text)
        columns.starts.append(rules[-1])
    return columns


def _unruled(header: Sequence[Cell], phrases: Sequence[Phrase]) -> Columns:
    """Seen from above, the rows' phrases form bands with white between them. A band belongs to the label over it.

    A centred label can miss its short values altogether:

           가맹점명          할부          이용금액
        달빛                                        900

    Such a band goes to the label beside it that has none. If both have none, it goes to the left if it is of figures,
    which are set to the right of their column, and otherwise to the right.
    """
    bands = merged((phrase.left, phrase.right) for phrase in phrases)
    spans: list[list[_Span]] = [[] for _label in header]
    strays = []
    for left, right in bands:
        over = [index for index, label in enumerate(header) if label.left < right and left < label.right]
        if len(over) > 1:
            raise refusal("pdf_no_table")
        if over:
            spans[over[0]].append((left, right))
        else:
            strays.append((left, right))

    unlabelled = []
    for left, right in strays:
        after = bisect([label.left for label in header], left)
        free = [index for index in (after - 1, after) if 0 <= index < len(header) and not spans[index]]
        inside = [phrase for phrase in phrases if left <= phrase.left < right]
        is_a_further_word = any(0 <= left - end < inside[0].size for _start, end in bands)
        if is_a_further_word and after and spans[after - 1]:
            spans[after - 1].append((left, right))
        elif free:
            is_of_figures = all(Cell([phrase]).is_figure for phrase in inside)
            spans[free[0] if is_of_figures else free[-1]].append((left, right))
        else:
            unlabelled.append((left, ""))

    starts = [min([label.left, *(left for left, _right in own)]) for label, own in zip(header, spans, strict=True)]
    found = sorted([*zip(starts, (label.text for label in header), strict=True), *unlabelled])
    return Columns([label for _start, label in found], [start for start, _label in found])
