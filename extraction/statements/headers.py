"""A sheet cut into sections, each a header of one to three rows with the lines under it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from extraction.statements import labels, titles
from extraction.statements.labels import Columns, Names, label
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.sheets import Sheet

Line = list[str]
Mapped = Callable[[Line], Columns | None]

_MOST_ROWS = 3
_FIGURE = re.compile(r"[-+(₩]?\d[-\d,./:~ 년월일원건)]*")
_HEADER_WORD = re.compile(r".*(일|일자|일시|연월|액|번호|구분|건수|합계|소계|기간|계좌)(\(.*\))?")
_USUAL_WORDS = {word for words in (*labels.PURCHASES.values(), *labels.BANKS.values()) for word in words.split()}
_DATE_WORDS = set(labels.PURCHASES["date"].split())


@dataclass
class Section:
    sheet: Sheet
    index: int  # of the header's main row
    header: Line  # empty for what comes before a sheet's first header
    names: list[Names]
    above: list[Line]  # its titles
    mapping: Columns | None = None  # the owner's
    spans: list[range] = field(default_factory=list)  # of its lines: one for each time that the header is printed

    def lines(self) -> Iterator[tuple[int, Line]]:
        """Those that are not empty, each with its number in the sheet."""
        rows = self.sheet.rows
        return ((index + 1, rows[index]) for span in self.spans for index in span if any(rows[index]))

    def values(self, column: int) -> Iterator[str]:
        return (line[column] for _number, line in self.lines() if column < len(line))

    @property
    def name(self) -> str:
        return self.sheet.name or " · ".join([cell for cell in self.header if cell][:4])


def _has_figure(line: Sequence[str]) -> bool:
    return any(map(_FIGURE.fullmatch, line))


def sections_of(sheet: Sheet, mapped: Mapped | None = None) -> list[Section]:
    """A header that repeats, as on each printed page, goes on with its section unless its account or subject is new."""
    sections = [Section(sheet, 0, [], [], [])]
    start = 0
    for index, line in enumerate(sheet.rows):
        if index < start or not any(line) or (index >= HEADER_WITHIN and _has_figure(line)):
            continue
        mapping = mapped(line) if mapped and (index < HEADER_WITHIN or _is_header(line)) else None
        if not (mapping or _is_header(line)):
            continue
        sections[-1].spans.append(range(start, index))
        section, end = _section_at(sheet, index, start)
        if mapping:
            section.mapping, section.index, section.header = mapping, index, line
        if not _repeats(section, sections[-1]):
            sections.append(section)
        start = end
    sections[-1].spans.append(range(start, len(sheet.rows)))
    return sections


def section_from(sheet: Sheet, index: int) -> Section:
    """All that is under the header in this row."""
    section, end = _section_at(sheet, index, 0)
    section.spans.append(range(end, len(sheet.rows)))
    return section


def _is_header(line: Line) -> bool:
    filled = {name for cell in line if len(cell) < 40 for name in labels.spellings(cell)[-1:]}
    usual = filled & _USUAL_WORDS
    if usual & _DATE_WORDS and len(usual) >= 3:
        return True
    if len(filled) < 3 or _has_figure(line):
        return False
    return len(usual | set(filter(_HEADER_WORD.fullmatch, filled))) >= 2


def _repeats(section: Section, earlier: Section) -> bool:
    account = titles.account(section.above)
    has_heading = bool(titles.heading(section.above))
    is_same_subject = not has_heading or titles.subject(section.above) == titles.subject(earlier.above)
    return section.names == earlier.names and account in ("", titles.account(earlier.above)) and is_same_subject


def _section_at(sheet: Sheet, index: int, earliest: int) -> tuple[Section, int]:
    """The section whose header starts at this row, and the index of its first line."""
    rows = sheet.rows
    end = index + 1
    while end < min(index + _MOST_ROWS, len(rows)) and _continues(rows[end], rows[index]):
        end += 1
    has_groups = index > earliest and _is_words(rows[index - 1])
    paths = _paths(rows[index - has_groups : end])
    names = [labels.names_of(path, groups=has_groups and any(path[1:])) for path in paths]
    while names and not names[-1]:
        names.pop()
    above = titles.lines_above(rows[max(earliest, index - HEADER_WITHIN) : index], is_first=not earliest)
    # In a header that starts with a row of groups, the row with the date says most.
    main = next((at for at in range(index, end) if _DATE_WORDS.intersection(map(label, rows[at]))), index)
    return Section(sheet, main, rows[main], names, above), end


def _continues(line: Line, top: Line) -> bool:
    """A lower row of a header divides merged cells, which reach it as blanks or as their text again."""
    if not _is_words(line) or line == top or titles.is_total(next(filter(None, line))):
        return False
    pairs = list(zip_longest(top, line, fillvalue=""))
    first_top, first_lower = next(pair for pair in pairs if pair[0])
    if first_lower in ("", first_top) or any(lower and upper in ("", lower) for upper, lower in pairs):
        return True
    return _is_header(line) and not _DATE_WORDS.intersection(map(label, top))


def _is_words(line: Line) -> bool:
    return sum(map(bool, line)) >= 2 and not any(re.search(r"\d\d", cell) for cell in line)


def _paths(rows: Sequence[Line]) -> list[list[str]]:
    """Each column's cells from the top down. A blank with text below it is part of the merged cell to its left.

    ["납부금액", ""] over ["원금", "수수료"] gives ["납부금액", "원금"] and ["납부금액", "수수료"].
    """
    paths: list[list[str]] = []
    for column in range(max(map(len, rows))):
        path = [line[column] if column < len(line) else "" for line in rows]
        first_filled = next((depth for depth, cell in enumerate(path) if cell), 0)
        if paths:
            path[:first_filled] = paths[-1][:first_filled]
        paths.append(path)
    return paths
