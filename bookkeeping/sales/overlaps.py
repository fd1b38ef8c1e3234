"""Sales in the ledger that a list's new rows may repeat, where the rows alone cannot settle it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Exists, OuterRef, Q

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import approval_key
from bookkeeping.ledger.models import Entry, EntryQuerySet
from bookkeeping.ledger.selectors import month_end
from bookkeeping.sales import lines, versions
from bookkeeping.sales.lines import Line, total_krw
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import StatementRow


@dataclass
class Overlap:
    """Each sale is given with the new line that would replace it."""

    same_typed: dict[Entry, Line] = field(default_factory=dict)  # of the very amount, and so replaced unasked
    other_typed: dict[Entry, Line] = field(default_factory=dict)
    other_lines: dict[Line, Line] = field(default_factory=dict)


def days_with_other_sales(shop: Shop, new: Sequence[StatementRow], known: Sequence[StatementRow]) -> list[date]:
    """Days on which the owner has to say whether a file adds to the ledger's sales or replaces them."""
    overlap = find(shop, new, known)
    return sorted({entry.purchased_on for entry in overlap.other_typed} | {line.day for line in overlap.other_lines})


def find(shop: Shop, new: Sequence[StatementRow], known: Sequence[StatementRow]) -> Overlap:
    """The answer is the same before and after the new rows are stored."""
    overlap = Overlap()
    new_keys = {row.key for row in new}
    keys_in_file = new_keys | {row.key for row in known}
    for channel in {row.channel for row in new} - {""}:
        added = [Line.of(row) for row in new if row.channel == channel and not row.is_month_total]
        if not added:
            continue
        first = min(line.starts_on for line in added)
        last = max(line.day for line in added)
        stored = lines.between(shop, channel, first, last)
        earlier = [line for line in stored if line.key not in new_keys and not (line.is_month_total or line.twin_id)]
        _add_other_lines(overlap, added, [line for line in earlier if line.key not in keys_in_file])
        if not known:
            _add_shrunk_summaries(overlap, shop, added)

        # What was typed beside a day's rows is in addition to them: the owner has said so.
        typed = typed_sales(shop, channel, first.replace(day=1), month_end(last)).live().filter(is_month_total=False)
        listed_days = versions.days_of(line for line in earlier if not line.is_invoice)
        unlisted = [entry for entry in typed.order_by("pk") if entry.purchased_on not in listed_days]
        if added[0].is_invoice:
            _add_typed_invoices(overlap, added, unlisted)
        else:
            _add_typed_days(overlap, added, unlisted)
    return overlap


def typed_sales(shop: Shop, channel: str, first: date, last: date) -> EntryQuerySet:
    """Those that no row stands behind, void ones too."""
    has_rows = Exists(shop.statement_rows.filter(entry=OuterRef("pk")))
    sales = shop.entries.sales().filter(Q(account=Account.SALES) | Q(is_month_total=True), is_sample=False)
    return sales.filter(~has_rows, channel=channel, purchased_on__range=(first, last))


def _add_typed_days(overlap: Overlap, added: list[Line], typed: list[Entry]) -> None:
    """A row that sums up several days is compared with all that was typed on those."""
    by_day = _by_day(added)
    covering = {day: line for line in added if line.first_day for day in versions.days_of([line])}
    typed_by_line = defaultdict[Line, list[Entry]](list)
    for entry in typed:
        if entry.purchased_on in by_day:
            typed_by_line[by_day[entry.purchased_on][0]].append(entry)
        elif entry.purchased_on in covering:
            typed_by_line[by_day[covering[entry.purchased_on].day][0]].append(entry)
    for line, entries in typed_by_line.items():
        is_same = sum(entry.total_krw for entry in entries) == total_krw(by_day[line.day])
        (overlap.same_typed if is_same else overlap.other_typed).update(dict.fromkeys(entries, line))


def _add_typed_invoices(overlap: Overlap, added: list[Line], typed: list[Entry]) -> None:
    """An invoice is often dated some days from the sale, so anything typed in its month may be it."""
    unmatched = _by_day(added)
    for entry in typed:
        of_the_day = unmatched.get(entry.purchased_on, [])
        same = [line for line in of_the_day if line.amount_krw == entry.total_krw][:1]
        if not same and total_krw(of_the_day) == entry.total_krw:
            same = of_the_day
        of_the_month = [line for line in added if line.month == entry.purchased_on.replace(day=1)]
        if same:
            overlap.same_typed[entry] = same[0]
            unmatched[entry.purchased_on] = [line for line in of_the_day if line not in same]
        elif of_the_month:
            overlap.other_typed[entry] = min(of_the_month, key=lambda line: abs(line.amount_krw - entry.total_krw))


def _add_other_lines(overlap: Overlap, added: list[Line], others: list[Line]) -> None:
    by_day = _by_day(added)
    by_order = {_order(line): line for line in added if line.approval_number}
    for other in others:
        if restated := by_order.get(_order(other)):
            overlap.other_lines[other] = restated
        elif other.day in by_day and not _can_be_told_apart(other, by_day[other.day][0]):
            overlap.other_lines[other] = by_day[other.day][0]


def _add_shrunk_summaries(overlap: Overlap, shop: Shop, added: list[Line]) -> None:
    """For a file that shares no row with any other.

    A day that is smaller in the later of two such files may have had a cancellation, or may be settled in two parts.
    """
    summaries = [line for line in added if line.is_summary]
    if not summaries:
        return
    new_keys = {line.key for line in added}
    last_day = max(line.day for line in added)
    stored = lines.between(shop, added[0].channel, min(line.starts_on for line in summaries), month_end(last_day))
    others = [line for line in stored if line.is_summary and line.key not in new_keys and not line.twin_id]
    downloads = lines.downloads_of(shop, others)
    for other in others:
        ours = [line for line in summaries if line.restates(other)]
        if not ours or not downloads[other]:
            continue
        their_download = max(downloads[other])
        theirs = [line for line in others if line.restates(other) and their_download in downloads[line]]
        growth_krw = total_krw(ours) - total_krw(theirs)
        days_later = (last_day - their_download.last_day).days
        if growth_krw * days_later < 0:
            overlap.other_lines[other] = ours[0]


def _order(line: Line) -> tuple[object, ...]:
    """Two rows with this in common are one order at two amounts, or two orders under one number."""
    return line.day, line.time, approval_key(line.approval_number), line.amount_krw < 0


def _can_be_told_apart(one: Line, other: Line) -> bool:
    """Known layouts can, by ``versions``. Rows that the owner mapped can only by their numbers."""
    if not (one.is_mapped or other.is_mapped):
        return True
    are_numbered = bool(one.approval_number and other.approval_number)
    return are_numbered and (one.layout == other.layout or (one.is_invoice and other.is_invoice))


def _by_day(added: Iterable[Line]) -> dict[date, list[Line]]:
    by_day: dict[date, list[Line]] = {}
    for line in added:
        by_day.setdefault(line.day, []).append(line)
    return by_day
