"""Proves the rows that were read against the count, the total and the balance that the file states.

Issuers differ in what they count: with or without cancelled rows, a page or the whole list. So a stated figure is set
beside each honest way of adding up the rows, and fails only when it equals none of them. Five lines of which one is
voided agree with a count of 5 or of 4, and fail against 6.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from operator import attrgetter

from extraction.statements import balances, stated
from extraction.statements.layouts import Source
from extraction.statements.lines import Listing
from extraction.statements.rows import Cancelled, Row
from extraction.statements.stated import Figure, Measure
from extraction.statements.tables import Check


@dataclass(slots=True)
class Tally:
    """Some lines, added up in each way that a list may do it."""

    lines: int = 0
    unread: int = 0
    empty: int = 0  # of 0 won
    refunds: int = 0
    voids: int = 0
    partly_cancelled: int = 0
    net: int = 0
    as_printed: int = 0
    signed_refunds: int = 0
    withdrawals: int = 0
    deposits: int = 0
    left_out: int = 0  # the won of lines that are no rows, such as a balance carried over
    repeated: int = 0  # the won of an invoice's further lines, one for each item

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def ways(self, measure: Measure) -> list[int]:
        """The usual way first."""
        if measure == "count":
            uncancelled = self.lines - self.refunds - self.voids
            counts = [self.lines, self.lines - self.refunds, self.lines - self.voids, uncancelled]
            counts += [uncancelled - self.partly_cancelled, uncancelled - self.refunds, self.lines - self.empty]
            return [count + unread for unread in (self.unread, 0) for count in counts]
        if measure in ("withdrawal", "deposit"):
            return [self.withdrawals] if measure == "withdrawal" else [self.deposits, self.deposits - self.left_out]
        nets = [self.net - self.repeated, self.net, self.net - self.signed_refunds]
        sums = nets if measure == "net" else [*nets, self.as_printed]
        return [each + left_out for left_out in (self.left_out, 0) for each in sums]


def prove(groups: Sequence[Sequence[Listing]], summaries: Sequence[Figure]) -> None:
    """Gives the last table of each group its checks. A group's tables continue each other.

    ``summaries`` are the figures that stand outside any table, and may be about one of them or all.
    """
    tallies = [[_tallies(listing) for listing in group] for group in groups]
    of_groups = [sum((each for of_table in group for each in of_table), Tally()) for group in tallies]
    of_file = sum(of_groups, Tally())
    for index, (group, of_tables, whole) in enumerate(zip(groups, tallies, of_groups, strict=True)):
        figures = [figure for listing in group for figure in stated.in_titles(listing.section.above)]
        scopes = [whole, of_file, *(sum(each, Tally()) for each in of_tables)]
        if index == 0:
            figures += summaries
            scopes += of_groups
        checks = [
            *_compared(_as_meant(figures, group[0], is_title=True), scopes),
            *_of_total_lines(group, of_tables, [whole, of_file]),
        ]
        checks = _one_of_a_kind(checks)
        rows = [row for listing in group for row in listing.table.rows]
        is_counted = bool(checks) and all(check.agrees for check in checks)
        checks += filter(None, [balances.check(rows, is_counted=is_counted), _of_payouts(group)])
        group[-1].table.checks = checks


def stated_totals(group: Sequence[Listing], summaries: Sequence[Figure]) -> set[int]:
    figures = list(summaries)
    for listing in group:
        figures += stated.in_titles(listing.section.above)
        figures += (
            each for aside in listing.asides for each in stated.in_total_line(aside.line, listing.table.columns)
        )
    return {figure.value for figure in figures if figure.is_firm and figure.measure in ("net", "sum")}


def _of_total_lines(group: Sequence[Listing], tallies: Sequence[list[Tally]], wider: list[Tally]) -> Iterator[Check]:
    """A total line sums what came since the total before it, or its page, or all so far."""
    so_far = Tally()
    for listing, of_table in zip(group, tallies, strict=True):
        since_total = of_page = Tally()
        for aside, before in zip(listing.asides, of_table, strict=False):
            since_total, of_page, so_far = since_total + before, of_page + before, so_far + before
            figures = _as_meant(stated.in_total_line(aside.line, listing.table.columns), listing, is_title=False)
            if any(figure.is_firm for figure in figures):
                yield from _compared(figures, [so_far, since_total, before, of_page, *wider])
                since_total = Tally()
            else:
                yield from _compared(figures, wider)
        so_far += of_table[-1]


def _as_meant(figures: Iterable[Figure], listing: Listing, *, is_title: bool) -> list[Figure]:
    """A bill totals this month's instalments, a settlement its payouts, and a bank's "합계" could be anything."""
    columns, layout = listing.table.columns, listing.table.layout
    is_bank = bool({"withdrawal", "deposit"} & columns.keys()) or bool(layout and layout.source == Source.BANK)
    is_settlement = any(role.startswith(("fee", "payout")) for role in columns)
    has_other_sales = any(role.startswith("other_sales") for role in columns)
    is_loose = "principal" in columns or has_other_sales or (is_settlement and (is_title or "fee" in columns))
    firm: set[Measure] = {"count", "net", "sum"}
    if is_bank:
        sides: set[Measure] = {"withdrawal", "deposit"}
        firm = {"count", *(sides & columns.keys() or sides)}
    elif is_loose or (layout and layout.is_monthly and is_title) or "amount" not in columns:
        firm = set()
    return [figure if figure.measure in firm else figure._replace(is_firm=False) for figure in figures]


def _compared(figures: Sequence[Figure], scopes: Sequence[Tally]) -> Iterator[Check]:
    """For each measure, a figure that agrees, or else the first firm one."""
    has_net = False
    measures: tuple[Measure, ...] = ("count", "net", "sum", "withdrawal", "deposit")
    for measure in measures:
        of_measure = [figure for figure in figures if figure.measure == measure]
        if not of_measure or (measure == "sum" and has_net):
            continue
        possible = {way for scope in scopes for way in scope.ways(measure)}
        if measure in ("withdrawal", "deposit"):
            of_measure = [figure._replace(value=abs(figure.value)) for figure in of_measure]
        agreeing = [figure for figure in of_measure if figure.value in possible and figure.value]
        firm = [figure for figure in of_measure if figure.is_firm and figure.value not in possible]
        if agreeing or firm:
            value = (agreeing or firm)[0].value
            read = value if agreeing else scopes[0].ways(measure)[0]
            has_net = measure == "net"
            yield Check("count" if measure == "count" else "total", value, read)


def _one_of_a_kind(checks: Sequence[Check]) -> list[Check]:
    """Of each kind, the first that fails, or else the last."""
    kept: dict[str, Check] = {}
    for check in checks:
        if check.kind not in kept or kept[check.kind].agrees:
            kept[check.kind] = check
    return list(kept.values())


def _of_payouts(group: Sequence[Listing]) -> Check | None:
    """Each sale less its fees is what the platform pays out."""
    paid = 0
    for listing in (each for each in group if each.payouts):
        last_of_each_line = {row.number: row for row in listing.table.rows}
        for number, row in last_of_each_line.items():
            payout, left = listing.payouts.get(number), row.amount_krw - (row.fee_krw or 0)
            if payout is not None and abs(payout) != abs(left):
                return Check("payout", payout, left, number)
            paid += left
    return Check("payout", paid, paid) if any(listing.payouts for listing in group) else None


def _tallies(listing: Listing) -> list[Tally]:
    """One for the lines before each aside, and one for those after the last."""
    tallies = [Tally() for _each in range(len(listing.asides) + 1)]
    ends = [aside.number for aside in listing.asides]
    is_invoices = "holder_number" in listing.table.columns
    invoices: set[str | None] = set()
    for problem in listing.table.problems:
        tallies[bisect(ends, problem.number)].unread += 1
    for number, won in listing.left_out.items():
        tallies[bisect(ends, number)].left_out += won
    for number, of_line in groupby(listing.table.rows, attrgetter("number")):
        rows = list(of_line)
        tally = tallies[bisect(ends, number)]
        _count(tally, rows, is_marked=number in listing.marks, is_reversal=number in listing.reversals)
        if is_invoices and rows[0].approval_number:
            tally.repeated += rows[0].amount_krw * (rows[0].approval_number in invoices)
            invoices.add(rows[0].approval_number)
    return tallies


def _count(tally: Tally, of_line: Sequence[Row], *, is_marked: bool, is_reversal: bool) -> None:
    """A line is one row, or a purchase and its cancellation."""
    first = of_line[0]
    net = sum(row.amount_krw for row in of_line)
    tally.lines += 1
    tally.empty += not first.amount_krw
    tally.refunds += first.cancelled != Cancelled.NO
    tally.voids += len(of_line) > 1 and not net
    tally.partly_cancelled += len(of_line) > 1 and bool(net)
    tally.net += net
    tally.as_printed += abs(first.amount_krw) if is_marked else first.amount_krw
    tally.signed_refunds += net if first.cancelled == Cancelled.SIGNED else 0
    if (net > 0) != is_reversal:
        tally.withdrawals += net
    else:
        tally.deposits -= net
