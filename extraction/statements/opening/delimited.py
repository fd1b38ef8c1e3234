"""Text whose cells are separated by commas, tabs, semicolons or bars."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

from extraction.statements.limits import refusal

DELIMITERS = ",\t;|"
_SAMPLE = 20_000  # characters


def rows_of(text: str) -> Iterator[list[str]]:
    try:
        delimiter = max(DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE], each))
        yield from _split(text, delimiter)
    except csv.Error:
        raise refusal("damaged") from None


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> int:
    """csv.Sniffer is misled by titles and by "12,000", so the delimiter is the one that makes the largest table."""
    widths = Counter(map(len, _split(text, delimiter)))
    return max(((width - 1) * count for width, count in widths.items()), default=0)
