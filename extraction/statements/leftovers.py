"""The parts of a file that are not read as rows: which are summaries, and which must be named as unread."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from extraction.statements import amounts, stated, titles
from extraction.statements.headers import Section
from extraction.statements.labels import PURCHASES, label
from extraction.statements.limits import HEADER_WITHIN
from extraction.statements.lines import Listing
from extraction.statements.stated import Figure

_SUMMARY_SHEET = re.compile("요약|뱅샐현황|안내|summary", re.IGNORECASE)
_BENEFITS = re.compile("할인|혜택|적립|포인트|마일리지|캐시백")
_ITEMS_OF_INVOICES = re.compile("품목")
_WORDS_OF_TRANSACTIONS = {*PURCHASES["date"].split(), *PURCHASES["merchant"].split()}
_LINES_LOOKED_AT = 1_000


def holds_transactions(section: Section) -> bool:
    """Whether a section that has no layout has lines with a date and an amount, and is no summary or breakdown."""
    names = {name for of_column in section.names for name in of_column}
    if _SUMMARY_SHEET.search(section.sheet.name) or is_of_benefits(section) or _ITEMS_OF_INVOICES.search(section.name):
        return False
    days = set()
    for _number, line in islice(section.lines(), _LINES_LOOKED_AT):
        day = titles.day_in(line)
        if day and any(cell != day and _is_amount(cell) for cell in line):
            days.add(day)
    return len(days) >= (1 if names & _WORDS_OF_TRANSACTIONS else 2)


def is_of_benefits(section: Section) -> bool:
    """A bill's table of discounts or points lists its purchases a second time."""
    names = {name for of_column in section.names for name in of_column}
    if "적용구분" in names and not names & {"이용카드", "회차"}:
        return True
    title = [line for line in section.above[-1:] if len(set(filter(None, line))) == 1]
    return any(_BENEFITS.search(cell) and len(cell) < 30 for line in [[section.sheet.name], *title] for cell in line)


def repeats(listing: Listing, earlier: Sequence[Listing]) -> bool:
    """Whether a table in another layout lists purchases that were already read, as a breakdown of them does."""
    others = [each for each in earlier if each.table.layout != listing.table.layout]
    seen = {(row.date, row.merchant) for each in others for row in each.table.rows}
    return 2 * sum((row.date, row.merchant) in seen for row in listing.table.rows) > len(listing.table.rows)


def mentions_benefits(section: Section) -> bool:
    return any(_BENEFITS.search(cell) for cell in section.header)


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
