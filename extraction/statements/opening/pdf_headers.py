"""The headers in a PDF's lines, and the tables that they begin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from extraction.statements.opening.pdf_cells import Cell, cells_of, phrases_of
from extraction.statements.opening.pdf_lines import Line, Phrase

WIDEST_IN_A_CELL = 0.9  # between two lines, in heights of the type

_DATE_LABEL = re.compile(r"(일자|일시|날짜|[용래인출입성산문제]일|date)(/?시[간각])?(\(.*\))?$", re.IGNORECASE)
_AMOUNT_LABEL = re.compile(r"금액|합계|총액|출금|입금|잔액")
_TITLE = re.compile(r"내역|명세|조회|목록|단위|님|:")
_FEWEST_LABELS = 3
_MOST_HEADER_LINES = 13  # cells of one to seven lines, each centred
_SAME_GAP = 0.05
_SAME_PLACE = 2  # points


@dataclass
class PrintedTable:
    header: list[Cell]  # none for the lines above the first header
    dividers: list[float]
    lines: list[Line] = field(default_factory=list)

    def has_header(self, header: list[Cell]) -> bool:
        return len(header) == len(self.header) and all(
            mine.text == other.text and abs(mine.left - other.left) < _SAME_PLACE
            for mine, other in zip(self.header, header, strict=True)
        )


def tables_of(lines: Sequence[Line]) -> list[PrintedTable]:
    """A table runs on over the pages. Its header and the titles above it may be repeated, and are kept once."""
    tables = [PrintedTable([], [])]
    position = 0
    for start, end in _headers(lines):
        above, header = lines[position:start], _labels(lines[start:end])
        if tables[-1].has_header(header):
            titles = {line.text for line in tables[0].lines}
            above = [line for line in above if line.page != lines[start].page or line.text not in titles]
        tables[-1].lines += above
        if not tables[-1].has_header(header):
            tables.append(PrintedTable(header, lines[end - 1].dividers))
        position = end
    tables[-1].lines += lines[position:]
    return tables


def _headers(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Where each starts and ends: close lines with no figures, of whose cells one names a date.

    With no rule below it, the first row's wrapped name may follow as closely, so a header ends at the widest gap.
    """
    start = 0
    while start < len(lines):
        ends = [end for end in _possible_ends(lines, start) if _is_header(lines[start:end])]
        if not ends:
            start += 1
            continue
        gaps = {end: lines[end].gap if end < len(lines) else inf for end in ends}
        end = max(end for end, gap in gaps.items() if gap >= max(gaps.values()) - _SAME_GAP)
        yield start, end
        start = end


def _possible_ends(lines: Sequence[Line], start: int) -> Iterator[int]:
    if len(lines[start].phrases) < _FEWEST_LABELS and _TITLE.search(lines[start].text):
        return
    for index, line in enumerate(lines[start : start + _MOST_HEADER_LINES], start):
        if re.search(r"\d\d", line.text) or (index > start and line.gap > WIDEST_IN_A_CELL):
            return
        yield index + 1


def _is_header(lines: Sequence[Line]) -> bool:
    labels = [cell.text.replace(" ", "") for cell in _labels(lines)]
    if not any(map(_AMOUNT_LABEL.search, labels)):
        labels = [label for label in labels if label != "일시"]  # the first line of a row's wrapped 일시불
    return len(labels) >= _FEWEST_LABELS and any(map(_DATE_LABEL.search, labels))


def _labels(lines: Sequence[Line]) -> list[Cell]:
    """Without a label that stands over several others, as 결제금액 does over 원금 and 수수료."""
    return cells_of([phrase for phrase in phrases_of(lines) if not any(_spans_two(phrase, line) for line in lines)])


def _spans_two(phrase: Phrase, line: Line) -> bool:
    others = [other for other in line.phrases if other is not phrase]
    return any(phrase.left < first.right and second.left < phrase.right for first, second in pairwise(others))
