"""The days in which some evidence can have relatives, so that no more of the books is read than that."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from bookkeeping.common.batches import batches
from bookkeeping.ledger.identity import approval_spellings
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation.comparison import CHARGED_WITHIN, NEARBY, REFUNDED_WITHIN, MatchKey
from bookkeeping.reconciliation.covering import PAID_WITHIN

_MOST_RANGES = 20

Days = tuple[date, date]


class Reach:
    """A slip's relatives are within three days, an invoice's within 45 and a refund's within 120.

    So around a slip, the books are read for three days, invoices and foreign papers for 45, and refunds for 120.
    """

    def __init__(self, keys: Iterable[MatchKey]) -> None:
        keys = list(keys)
        self._everything = ranges_of({(key.purchased_on, _reach_of(key)) for key in keys})
        self._invoices = ranges_of({(key.purchased_on, PAID_WITHIN) for key in keys})
        self._refunds = ranges_of({(key.purchased_on, REFUNDED_WITHIN) for key in keys})
        self._numbers = {key.approval_number for key in keys}

    def rows(self, rows: QuerySet[Any], day: str, total: str, wanted: Q | None = None) -> Iterator[Any]:
        """Those of the rows that are within reach, given the names of two of their columns. Some may come twice.

        ``wanted`` narrows those that are found by their days.
        """
        by_days = rows.filter(wanted) if wanted else rows
        yield from by_days.filter(self.nearby(day))
        # A query for each kind, and for each run of days, so that each can use its own index.
        for days in _less(self._invoices, self._everything):
            yield from by_days.filter(within(day, [days]), evidence__in=INVOICES)
            yield from by_days.filter(within(day, [days]), currency__gt="")
        for days in _less(self._refunds, self._everything):
            yield from by_days.filter(within(day, [days]), **{f"{total}__lt": 0})
        # Further away only an approval number can find a relative, such as a photo whose month was misread.
        beyond = rows.filter(self.beyond(day))
        if beyond.exists():
            spellings = {spelling for number in self._numbers for spelling in approval_spellings(number)}
            for numbers in batches(spellings):
                yield from beyond.filter(approval_number__in=numbers)

    def nearby(self, day: str) -> Q:
        return within(day, self._everything)

    def beyond(self, day: str) -> Q:
        return ~self.nearby(day)


def _reach_of(key: MatchKey) -> timedelta:
    if key.is_refund:
        return REFUNDED_WITHIN
    if key.is_invoice:
        return PAID_WITHIN
    return CHARGED_WITHIN if key.currency else NEARBY


def ranges_of(centres: Iterable[tuple[date, timedelta]]) -> list[Days]:
    """Overlapping ones are joined. Very many become one, to keep the query short."""
    ranges: list[Days] = []
    for first, last in sorted((day - reach, day + reach) for day, reach in centres):
        if ranges and first <= ranges[-1][1]:
            ranges[-1] = (ranges[-1][0], max(last, ranges[-1][1]))
        else:
            ranges.append((first, last))
    return ranges if len(ranges) <= _MOST_RANGES else [(ranges[0][0], ranges[-1][1])]


def _less(ranges: list[Days], taken: list[Days]) -> list[Days]:
    """The days 1 to 9 less the days 3 to 5 are 1 to 2 and 6 to 9. A database would read all nine to find those."""
    one_day = timedelta(days=1)
    for start, end in taken:
        before = [(first, min(last, start - one_day)) for first, last in ranges if first < start]
        after = [(max(first, end + one_day), last) for first, last in ranges if last > end]
        ranges = [*before, *after]
    return ranges


def within(day: str, ranges: list[Days]) -> Q:
    return Q(*((f"{day}__range", days) for days in ranges), _connector=Q.OR) if ranges else Q(pk__in=[])
