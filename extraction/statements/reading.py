"""A file's sheets as tables of rows: find the headers, read the lines, settle cancellations, and prove the result."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from operator import attrgetter

from extraction.statements import cancellations, leftovers, proof, titles
from extraction.statements.headers import Line, Mapped, Section, section_from, sections_of
from extraction.statements.layouts import REQUIRED, Columns, Layout, Marked, Source, columns_of
from extraction.statements.limits import HEADER_WITHIN, MAX_ROWS, refusal
from extraction.statements.lines import Listing, listing_of
from extraction.statements.problems import Problem
from extraction.statements.recognising import table_for
from extraction.statements.sheets import Sheet, load_sheets
from extraction.statements.stated import Figure
from extraction.statements.tables import Check, Table

__all__ = [
    "Check",
    "Table",
    "labelled_header",
    "likely_header",
    "read_sheets",
    "read_statement",
    "read_table",
    "within_limit",
]


def read_statement(data: bytes, *, password: str = "", year: int | None = None) -> list[Table]:
    if not (tables := read_sheets(load_sheets(data, password=password), year=year)):
        raise refusal("unknown_layout")
    return tables


def read_sheets(sheets: Sequence[Sheet], *, year: int | None = None, mapped: Mapped | None = None) -> list[Table]:
    """Every table that is recognised, or none. A table that is not is a problem of the first.

    ``year`` is that of the latest row, for a list that states none. ``mapped`` gives the owner's columns for a header.
    """
    files = [_File(list(of_file), year, mapped) for _member, of_file in groupby(sheets, attrgetter("member"))]
    listings = _without_empty_guesses([listing for file in files for listing in file.listings])
    unread = [problem for file in files for problem in file.unread]
    if sure := [each for each in listings if not each.table.doubt]:
        doubted = (each.section for each in listings if each.table.doubt)
        unread += [_unread(section) for section in doubted if not leftovers.is_summary_or_breakdown(section)]
        listings = sure
    tables = within_limit([listing.table for listing in listings])
    for file in files:
        _settle(file.listings, leftovers.summary_figures(file.summaries))
    if tables:
        tables[0].problems += unread
    return tables


class _File:
    """The sheets of one file, or of one member of a zip, sorted into lists, summaries and what was not read."""

    def __init__(self, sheets: Sequence[Sheet], year: int | None, mapped: Mapped | None) -> None:
        self.listings: list[Listing] = []
        self.summaries: list[Section] = []
        self.unread = [Problem(1, "unread_table", sheet.name[:80]) for sheet in sheets if sheet.unread]
        self._year = year
        self._seen = leftovers.Seen()
        self._titles: list[Line] = []  # the latest first, since a later page or sheet may have none of its own
        for sheet in sheets:
            for section in sections_of(sheet, mapped):
                self._remember(section.above)
                self._sort(section, table_for(section) if section.header else None)

    def _sort(self, section: Section, table: Table | None) -> None:
        is_further_table = bool(self.listings) and section.header != self.listings[-1].section.header
        if table and (_is_known(table) or not (is_further_table and leftovers.tells_more_of_rows(section))):
            self._add(_listing(section, table, self._titles, self._year))
        elif leftovers.holds_transactions(section):
            self.unread.append(_unread(section))
        else:
            self.summaries.append(section)
            self._remember([line for _number, line in islice(section.lines(), HEADER_WITHIN)])

    def _add(self, listing: Listing) -> None:
        is_guess = not _is_known(listing.table)
        if is_guess and not listing.table.doubt and not listing.table.problems and self._seen.is_breakdown(listing):
            return
        if self._seen.is_copy(listing) or (is_guess and self._seen.overlaps(listing)):
            self.unread.append(_unread(listing.section))
        else:
            self.listings.append(listing)
            self._seen.add(listing)

    def _remember(self, lines: Sequence[Line]) -> None:
        self._titles = [*lines, *self._titles][:HEADER_WITHIN]


def read_table(sheet: Sheet, header_index: int, columns: Columns, layout: Layout | None) -> Table:
    """All that is under one header, as one table. A second section, such as purchases abroad, has its own columns."""
    first = section_from(sheet, header_index)
    later = [each for each in sections_of(sheet) if each.index > header_index and each.names != first.names]
    found = [(each, table) for each in later if (table := table_for(each))]
    if found:
        first.spans = [range(first.spans[0].start, found[0][0].index)]
    whole = Table(sheet.name, sheet.rows[header_index], layout, columns=columns)
    listings = [_listing(section, table, first.above, None) for section, table in [(first, whole), *found]]
    _settle(listings, [])
    for listing in listings[1:]:
        whole.rows += listing.table.rows
        whole.problems += listing.table.problems
        whole.checks += listing.table.checks
    return whole


def within_limit(tables: list[Table]) -> list[Table]:
    if sum(len(table.rows) + len(table.problems) for table in tables) > MAX_ROWS:
        raise refusal("too_many_rows")
    return tables


def labelled_header(sheet: Sheet) -> int | None:
    """The first line that names a date, a seller and an amount."""
    for index, line in enumerate(sheet.rows[:HEADER_WITHIN]):
        if columns_of(line).keys() >= set(REQUIRED):
            return index
    return None


def likely_header(sheet: Sheet) -> int:
    """For a layout that nobody has described: the first line with the most words and no figures."""
    if (index := labelled_header(sheet)) is not None:
        return index
    words = [
        0 if any(re.fullmatch(r"[-\d,./: ]{4,}", cell) for cell in line) else sum(map(bool, line))
        for line in sheet.rows[:HEADER_WITHIN]
    ]
    return words.index(max(words))


def _listing(section: Section, table: Table, titled: titles.Lines, year: int | None) -> Listing:
    table.period = titles.period(titled)
    if table.layout is None or table.layout.source == Source.BANK:
        table.account = titles.account(titled)
    return listing_of(section, table, titled, year)


def _unread(section: Section) -> Problem:
    return Problem(section.index + 1, "unread_table", section.name[:80])


def _is_known(table: Table) -> bool:
    return table.is_mapped or bool(table.layout and not table.layout.is_guessed)


def _without_empty_guesses(listings: list[Listing]) -> list[Listing]:
    kept = [each for each in listings if _is_known(each.table) or each.table.rows or each.table.problems]
    return kept or listings[:1]


def _settle(listings: Sequence[Listing], summaries: Sequence[Figure]) -> None:
    groups: list[list[Listing]] = []
    for listing in listings:
        if groups and _continues(listing.table, groups[-1][-1].table):
            groups[-1].append(listing)
        else:
            groups.append([listing])
    for group in groups:
        if any(listing.marks for listing in group):
            _settle_cancellations(group, summaries)
    if groups:
        proof.prove(groups, summaries)


def _continues(table: Table, earlier: Table) -> bool:
    """A further page of the same list. Two accounts' lists cover the same days, and two pages do not."""
    if list(filter(None, table.header)) != list(filter(None, earlier.header)) or table.account != earlier.account:
        return False
    if table.account or "balance" not in table.columns or not (table.rows and earlier.rows):
        return True
    days, earlier_days = ([row.date for row in each.rows] for each in (table, earlier))
    return min(days) >= max(earlier_days) or max(days) <= min(earlier_days)


def _settle_cancellations(group: Sequence[Listing], summaries: Sequence[Figure]) -> None:
    """In a guessed layout, the meaning of a mark that gives the file's own total is the right one."""
    relatives = cancellations.Relatives(group)
    layout = group[0].table.layout
    totals = proof.stated_totals(group, summaries) if layout and layout.is_guessed else set()
    results = [cancellations.resolved(listing, relatives) for listing in group]
    for meaning in (Marked.VOID, Marked.REFUND) if totals else ():
        tried = [cancellations.resolved(listing, relatives, meaning) for listing in group]
        if sum(row.amount_krw for rows, _problems in tried for row in rows) in totals:
            results = tried
            break
    for listing, (rows, problems) in zip(group, results, strict=True):
        listing.table.rows = rows
        listing.table.problems = sorted([*listing.table.problems, *problems], key=lambda problem: problem.number)
