"""The first dated lines of a section, whose cells say what a header's words leave open."""

import re
from itertools import islice

from extraction.statements import amounts, titles
from extraction.statements.headers import Section

_LINES = 2_000


class Sample:
    def __init__(self, section: Section, date_column: int) -> None:
        self.section = section
        first = (line for _number, line in islice(section.lines(), _LINES) if date_column < len(line))
        self.lines = [line for line in first if _is_dated(line[date_column])]

    def texts(self, column: int | None) -> list[str]:
        """One for each line; all blank for a column that the table lacks."""
        return [line[column] if column is not None and column < len(line) else "" for line in self.lines]

    def figures(self, column: int | None) -> list[int]:
        return [amounts.optional(text) or 0 for text in self.texts(column)]

    def has_label(self, words: re.Pattern[str]) -> bool:
        return any(words.search(name) for of_column in self.section.names for name in of_column)

    def has_title(self, words: re.Pattern[str]) -> bool:
        return any(words.search(cell) for line in self.section.above for cell in line)


def _is_dated(cell: str) -> bool:
    return bool(re.search(r"\d.*\d", cell)) and not titles.is_total(cell)
