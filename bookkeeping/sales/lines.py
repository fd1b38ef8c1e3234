"""The stored rows of lists of sales, read with only what counting and booking them needs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, time
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from bookkeeping.common.batches import batches
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import INVOICES
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import State, StatementRow

_DIGEST = re.compile("[0-9a-f]{32}")  # the layout of a list that no declaration describes


@dataclass(eq=False, slots=True)
class Line:
    """Named as a ``StatementRow``'s columns. A month may have many thousands, and these are much quicker to read."""

    pk: int
    key: str
    channel: str
    layout: str
    day: date
    first_day: date | None
    time: time | None
    is_month_total: bool
    amount_krw: int
    supply_krw: int | None
    vat_krw: int | None
    fee_krw: int | None
    fee_vat_krw: int | None
    evidence: str
    merchant: str
    business_number: str
    approval_number: str
    item: str
    state: str
    entry_id: int | None
    twin_id: int | None  # the row that the owner said replaces it
    refused: list[str]  # the keys of summaries that the owner said it is in addition to

    @classmethod
    def of(cls, row: StatementRow) -> "Line":
        return cls(*(getattr(row, name) for name in _COLUMNS))

    @property
    def is_mapped(self) -> bool:
        """Then nothing is known of what one of its rows stands for."""
        return _DIGEST.fullmatch(self.layout) is not None

    @property
    def is_summary(self) -> bool:
        """It sums up one or more days, so another download may state them differently."""
        return self.first_day is not None and not self.is_month_total and not self.is_mapped

    @property
    def is_invoice(self) -> bool:
        return self.evidence in INVOICES and not self.is_month_total

    @property
    def is_booked(self) -> bool:
        """Its entry is live, or a person has voided it. One that gave way keeps its void entry, for its edits."""
        return self.state == State.LINKED

    @property
    def starts_on(self) -> date:
        return self.first_day or self.day

    @property
    def month(self) -> date:
        return self.day.replace(day=1)

    def restates(self, other: "Line") -> bool:
        """Of two summaries. One of refunds or of fees alone is a later settlement, and no version of a day's sales."""
        has_same_sign = (self.amount_krw > 0, self.amount_krw < 0) == (other.amount_krw > 0, other.amount_krw < 0)
        shares_a_day = self.starts_on <= other.day and other.starts_on <= self.day
        was_told_apart = other.key in self.refused or self.key in other.refused
        return self.item == other.item and has_same_sign and shares_a_day and not was_told_apart


_COLUMNS = [field.name for field in fields(Line)]


@dataclass(frozen=True, order=True)
class Download:
    """An imported file. No file says when it was made, but a later one reaches later days."""

    last_day: date
    statement_id: int


class Fee(NamedTuple):
    day: date
    total_krw: int  # negative if it was given back
    vat_krw: int | None


def between(shop: Shop, channel: str, first: date, last: date) -> list[Line]:
    rows = _rows(shop, channel).filter(day__range=(first, last)).order_by("day", "pk")
    return [Line(*columns) for columns in rows.values_list(*_COLUMNS)]


def whole_months(shop: Shop, channel: str, first: date, last: date) -> tuple[date, date]:
    """The first and last day of the months that hold these days, and of those that a summary joins to them."""
    first, last = first.replace(day=1), month_end(last)
    summaries = _rows(shop, channel).filter(first_day__isnull=False)
    while reaching_back := summaries.filter(day__range=(first, month_end(first)), first_day__lt=first).first():
        first = (reaching_back.first_day or first).replace(day=1)
    while reaching_on := summaries.filter(day__gt=last, first_day__lte=last).first():
        last = month_end(reaching_on.day)
    return first, last


def simply_add_up(shop: Shop, channel: str, first: date, last: date) -> bool:
    """Whether these days have only orders and invoices, all of which count. Then no day depends on another."""
    stands_for_others = Q(first_day__isnull=False) | Q(is_month_total=True)
    rows = _rows(shop, channel).filter(day__range=(first, last))
    return not rows.filter(stands_for_others | Q(state=State.TWIN)).exists()


def fees_of(lines: Iterable[Line]) -> list[Fee]:
    return [Fee(line.day, line.fee_krw, line.fee_vat_krw) for line in lines if line.fee_krw is not None]


def fees_in(shop: Shop, channel: str, month: date) -> list[Fee]:
    """Of a month whose rows simply add up."""
    rows = _rows(shop, channel).filter(day__range=(month, month_end(month)), fee_krw__isnull=False, twin=None)
    return [Fee._make(columns) for columns in rows.values_list("day", "fee_krw", "fee_vat_krw")]


def downloads_of(shop: Shop, lines: Iterable[Line]) -> dict[Line, list[Download]]:
    """The files that hold each line."""
    by_id = {line.pk: line for line in lines}
    holdings = StatementRow.statements.through.objects.filter(statement__shop=shop)
    pairs = [
        pair
        for batch in batches(by_id)
        for pair in holdings.filter(statementrow__in=batch).values_list("statementrow", "statement")
    ]
    statements = shop.statements.filter(pk__in={statement_id for _row_id, statement_id in pairs})
    last_days = dict(statements.values_list("pk").annotate(Max("rows__day")))
    found = defaultdict[Line, list[Download]](list)
    for row_id, statement_id in pairs:
        found[by_id[row_id]].append(Download(last_days[statement_id], statement_id))
    return found


def total_krw(lines: Iterable[Line]) -> int:
    return sum(line.amount_krw for line in lines)


def set_state(shop: Shop, lines: Iterable[Line], state: State, entry_id: int | None) -> None:
    changed = [line for line in lines if (line.state, line.entry_id) != (state, entry_id)]
    for line in changed:
        line.state = state
        line.entry_id = entry_id
    for batch in batches(line.pk for line in changed):
        shop.statement_rows.filter(pk__in=batch).update(state=state, entry=entry_id)


def _rows(shop: Shop, channel: str) -> QuerySet[StatementRow]:
    return shop.statement_rows.filter(channel=channel)
