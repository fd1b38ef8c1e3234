"""Which pages of a file belong to one invoice."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from extraction.geometry import Region
from extraction.reader.foreign.dates import find_date
from extraction.reader.foreign.summary import charged, summary_of
from extraction.reader.rows import Row

_NUMBER = re.compile(r"(invoice|receipt|order)\s*(?:number|no\.?|#|id)[\s:#]*([-\w]*[0-9][-\w]*)", re.IGNORECASE)


class _Heading(NamedTuple):
    numbers: dict[str, str]  # by what they number: the invoice, the receipt or the order
    day: date | None
    total: Decimal | None

    def differs_from(self, earlier: "_Heading") -> bool:
        """A later page of one invoice, or its receipt, repeats its number or has no date, whatever total it shows."""
        if shared := self.numbers.keys() & earlier.numbers.keys():
            return any(self.numbers[kind] != earlier.numbers[kind] for kind in shared)
        return bool(self.day and earlier.day) and (self.day, self.total) != (earlier.day, earlier.total)


def invoices_by_page(rows: Sequence[Row], today: date) -> list[list[Region]]:
    """Where each invoice lies, if the file holds several. Each begins on a page with a total."""
    invoices: list[list[Region]] = []
    first: _Heading | None = None
    for index, page in groupby(rows, lambda row: row.page_index):
        own = _heading_of(list(page), today)
        if first is None or (own.total is not None and own.differs_from(first)):
            invoices.append([])
            first = own
        invoices[-1].append(Region(page=index))
    return invoices if len(invoices) > 1 else []


def _heading_of(page: Sequence[Row], today: date) -> _Heading:
    numbers: dict[str, str] = {}
    for kind, number in _NUMBER.findall("\n".join(row.text for row in page)):
        numbers.setdefault(kind.casefold(), number)
    dated = find_date(page, today)
    total = charged(summary_of(page))
    return _Heading(numbers, dated.day if dated else None, total.money.value if total else None)
