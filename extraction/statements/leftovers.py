"""The parts of a file that are not read as rows: which are summaries, and which must be named as unread."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import islice

from extraction.statements import amounts, stated, titles
from extraction.statements.headers import Section
from extraction.statements.labels import PURCHASES, label
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.lines import Listing
from extraction.statements.rows import Row
from extraction.statements.stated import Figure

_SUMMARY_SHEET = re.compile("요약|뱅샐현황|안내|summary", re.IGNORECASE)
_BENEFITS = re.compile("할인|혜택|적립|포인트|마일리지|캐시백")
_WORDS_OF_TRANSACTIONS = {*PURCHASES["date"].split(), *PURCHASES["merchant"].split()}
_LINES_LOOKED_AT = 1_000


def holds_transactions(section: Section) -> bool:
    """Whether a section that has no layout has lines with a date and an amount, and is no summary or breakdown."""
    names = {name for of_column in section.names for name in of_column}
    if is_summary_or_breakdown(section):
        return False
    days = set()
    for _number, line in islice(section.lines(), _LINES_LOOKED_AT):
        day = titles.day_in(line)
        if day and any(cell != day and _is_amount(cell) for cell in line):
            days.add(day)
    return len(days) >= (1 if names & _WORDS_OF_TRANSACTIONS else 2)


def is_summary_or_breakdown(section: Section) -> bool:
    return bool(_SUMMARY_SHEET.search(section.sheet.name)) or tells_more_of_rows(section)


def tells_more_of_rows(section: Section) -> bool:
    """Such as a bill's discounts, or the sheet 품목, which has a line for each item of the listed invoices."""
    header = set(map(label, section.header))
    is_of_items = "품목순번" in header or ("품목" in section.sheet.name and "승인번호" in header)
    return is_of_items or _is_of_benefits(section)


def _is_of_benefits(section: Section) -> bool:
    """A bill's table of discounts or points lists its purchases a second time."""
    names = {name for of_column in section.names for name in of_column}
    if "적용구분" in names and not names & {"이용카드", "회차"}:
        return True
    title = [line for line in section.above[-1:] if len(set(filter(None, line))) == 1]
    return any(_BENEFITS.search(cell) and len(cell) < 30 for line in [[section.sheet.name], *title] for cell in line)


class Seen:
    """The rows of a file so far, to tell a further table from a copy or a breakdown of one that was read."""

    def __init__(self) -> None:
        self._waiting: list[Listing] = []  # most files have one table, and never need the sets
        self._rows: set[tuple[object, ...]] = set()
        self._sellers: dict[tuple[date, str], set[int]] = {}
        self._headers: set[tuple[str, ...]] = set()

    def add(self, listing: Listing) -> None:
        self._waiting.append(listing)

    def is_copy(self, listing: Listing) -> bool:
        """Every row was read before, as on a duplicated sheet. One unnumbered row may be a second purchase."""
        self._catch_up()
        rows = listing.table.rows
        is_telling = len(rows) > 1 or any(row.approval_number for row in rows)
        return is_telling and all(_whole_row(listing, row) in self._rows for row in rows)

    def is_breakdown(self, listing: Listing) -> bool:
        """It says more of purchases that were read, as a bill's sheet of charges abroad does."""
        if not self.overlaps(listing):
            return False
        amounts_read = ((row.amount_krw, self._sellers.get((row.date, row.merchant), ())) for row in listing.table.rows)
        is_of_benefits = any(_BENEFITS.search(cell) for cell in listing.section.header)
        return is_of_benefits or all(amount in read for amount, read in amounts_read)

    def overlaps(self, listing: Listing) -> bool:
        """It has another header, and most of its days and sellers were read before."""
        self._catch_up()
        rows = listing.table.rows
        is_new_header = _header(listing) not in self._headers
        return is_new_header and 2 * sum((row.date, row.merchant) in self._sellers for row in rows) > len(rows)

    def _catch_up(self) -> None:
        while self._waiting:
            listing = self._waiting.pop()
            self._headers.add(_header(listing))
            for row in listing.table.rows:
                self._rows.add(_whole_row(listing, row))
                self._sellers.setdefault((row.date, row.merchant), set()).add(row.amount_krw)


def _whole_row(listing: Listing, row: Row) -> tuple[object, ...]:
    marks = (row.approval_number, row.card_last4, row.balance_krw, listing.table.account)
    return row.date, row.time, row.merchant, row.amount_krw, *marks


def _header(listing: Listing) -> tuple[str, ...]:
    return tuple(filter(None, listing.table.header))


def summary_figures(sections: Iterable[Section]) -> list[Figure]:
    """Only a summary with both a count and a sum is surely about the list."""
    figures = []
    for section in sections:
        lines = [section.header, *(line for _number, line in islice(section.lines(), HEADER_WITHIN))]
        found = list(stated.in_titles(lines))
        labels = "\t".join(map(label, section.header))
        is_firm = "건수합계" in labels and "금액합계" in labels
        figures += [figure._replace(is_firm=is_firm and figure.is_firm) for figure in found]
    return figures


def _is_amount(cell: str) -> bool:
    return bool(amounts.optional(cell) or re.fullmatch(r"([A-Z]{3}|\$)? ?-?[\d,]+\.\d\d", cell))
