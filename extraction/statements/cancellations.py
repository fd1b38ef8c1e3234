"""What a line that is marked as cancelled counts as.

A negative line is a refund. A positive line with a mark may be the purchase itself or money back, and the other
lines with its approval number decide first: beside a negative one it is the purchase, and beside an unmarked one it
is the refund. If it stands alone, a column with the cancelled amount decides, and then the layout. So 80,000 with
20,000 cancelled gives the rows 80,000 and -20,000, and a voided 8,000 gives 8,000 and -8,000.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.statements.layouts import Layout, Marked
from extraction.statements.lines import Listing, Mark
from extraction.statements.problems import Problem, UnreadableError
from extraction.statements.rows import Cancelled, Row

_Key = str | tuple[str, int]


class Relatives:
    """The lines that may be about the same purchase as a marked one, in tables that continue each other."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        wanted = {_key(row) for each in listings for row in each.table.rows if row.number in each.marks}
        self._plain: dict[_Key, list[Row]] = defaultdict(list)
        self._signed: dict[_Key, int] = defaultdict(int)
        self._marked: dict[_Key, list[Row]] = defaultdict(list)
        for row in (row for each in listings for row in each.table.rows if wanted and _key(row) in wanted):
            if row.cancelled == Cancelled.SIGNED:
                self._signed[_key(row)] += 1
            else:
                (self._marked if row.cancelled else self._plain)[_key(row)].append(row)
        self._first = {key: min(rows, key=_purchase_first) for key, rows in self._marked.items()}
        self._earliest_plain = {key: min(map(_moment, rows)) for key, rows in self._plain.items()}

    def is_cancelled_elsewhere(self, row: Row, *, in_list_of_refunds: bool) -> bool:
        """Whether this marked line is the purchase, and another line is its cancellation."""
        key = _key(row)
        if not row.approval_number:
            return not in_list_of_refunds and self._signed[key] >= len(self._marked[key])
        if self._plain[key]:
            return False
        if self._signed[key]:
            return True
        if self._first[key] is not row:
            return False
        others = [each for each in self._marked[key] if each is not row]
        return any(each.cancelled > row.cancelled or not in_list_of_refunds for each in others)

    def has_its_purchase(self, row: Row) -> bool:
        key = _key(row)
        return bool(row.approval_number) and (bool(self._plain[key]) or self._first[key] is not row)

    def follows_its_like(self, row: Row) -> bool:
        """With no approval number, an earlier purchase of that seller and amount may be what it refunds."""
        earliest = self._earliest_plain.get(_key(row))
        return not row.approval_number and earliest is not None and earliest <= _moment(row)


def resolved(listing: Listing, relatives: Relatives, marked: Marked | None = None) -> tuple[list[Row], list[Problem]]:
    """The table's rows with each marked line as what it counts for. ``marked`` overrules the layout."""
    rows: list[Row] = []
    problems = []
    for row in listing.table.rows:
        if row.number not in listing.marks:
            rows.append(row)
            continue
        try:
            rows += _rows_for(row, listing.marks[row.number], relatives, listing.table.layout, marked)
        except UnreadableError as error:
            problems.append(Problem(row.number, error.code, error.value))
    return rows, problems


def _rows_for(row: Row, mark: Mark, others: Relatives, layout: Layout | None, marked: Marked | None) -> Iterable[Row]:
    whole = -row.amount_krw
    usual = layout.marked if layout else Marked.LIKELY_REFUND  # of a list that a person mapped, nothing is known
    in_list_of_refunds = usual in (Marked.REFUND, Marked.LIKELY_REFUND)
    if others.is_cancelled_elsewhere(row, in_list_of_refunds=in_list_of_refunds):
        return [_purchase(row)]
    if others.has_its_purchase(row):
        return [_refund(row, mark.part, row.date)] if 0 < mark.part != whole else [row]
    if 0 < mark.part < whole:
        return [_purchase(row), _refund(row, mark.part, max(mark.on or row.date, row.date))]
    if mark.part > whole or (not mark.part and "부분" in mark.status and not in_list_of_refunds):
        raise UnreadableError("unclear_cancellation", mark.status or f"{mark.part:,}")
    meaning = Marked.VOID if mark.part else marked or (_meaning(row, mark, others, layout) if layout else usual)
    if meaning == Marked.UNSURE:
        raise UnreadableError("unclear_cancellation", mark.status)
    if meaning == Marked.LIKELY_REFUND or not whole:
        return [row]
    refund = replace(row, cancelled=Cancelled.SIGNED)
    return [refund] if meaning == Marked.REFUND else [_purchase(row), refund]


def _meaning(row: Row, mark: Mark, others: Relatives, layout: Layout) -> Marked:
    if layout.refund_status and layout.refund_status in mark.status:
        return Marked.REFUND
    is_declared_refund = layout.marked in (Marked.REFUND, Marked.LIKELY_REFUND)
    if not is_declared_refund and mark.status and others.follows_its_like(row):
        return Marked.REFUND if layout.marked == Marked.UNSURE else Marked.UNSURE
    return layout.marked


def _purchase(row: Row) -> Row:
    return replace(
        row,
        amount_krw=-row.amount_krw,
        cancelled=Cancelled.NO,
        fee_krw=row.fee_krw and -row.fee_krw,
        fee_vat_krw=row.fee_vat_krw and -row.fee_vat_krw,
    )


def _refund(row: Row, amount: int, day: datetime.date) -> Row:
    """Of a part of the purchase, whose VAT and foreign amount are therefore not the refund's."""
    return replace(
        row,
        date=day,
        time=row.time if day == row.date else None,
        amount_krw=-amount,
        cancelled=Cancelled.SIGNED,
        supply_krw=None,
        vat_krw=None,
        tax_free_krw=None,
        currency="",
        foreign_total="",
    )


def _key(row: Row) -> _Key:
    return row.approval_number or (row.merchant, abs(row.amount_krw))


def _moment(row: Row) -> tuple[datetime.date, datetime.time]:
    return row.date, row.time or datetime.time.min


def _purchase_first(row: Row) -> tuple[int, Cancelled, tuple[datetime.date, datetime.time]]:
    """Where both lines are marked, the purchase is the larger, then the less plainly marked, then the earlier."""
    return row.amount_krw, row.cancelled, _moment(row)
