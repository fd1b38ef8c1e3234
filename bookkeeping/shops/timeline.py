"""A value that changes on certain days.

A timeline is a list of spans that covers every day once. It is stored as the present value and, for each earlier
value, the last day on which it held. A shop that has had employees since 1 July has two spans:

    date.min to 30 June    no employees    stored as a past row that ends on 30 June
    1 July to date.max     employees       the present value

A value that never changed has no past rows, and so holds on every day.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Generic, TypeVar

Value = TypeVar("Value")
ONE_DAY = timedelta(days=1)
Days = tuple[date, date]  # the first and the last, both included


@dataclass(frozen=True)
class Span(Generic[Value]):
    start: date
    end: date
    value: Value


class Timeline(Generic[Value]):
    def __init__(self, past: Iterable[tuple[date, Value]], present: Value) -> None:
        """``past`` has each earlier value after its last day, oldest first. Equal neighbours become one span."""
        self.spans: list[Span[Value]] = []
        for end, value in [*past, (date.max, present)]:
            if not self.spans:
                self.spans.append(Span(date.min, end, value))
            elif self.spans[-1].value == value:
                self.spans[-1] = replace(self.spans[-1], end=end)
            else:
                self.spans.append(Span(self.spans[-1].end + ONE_DAY, end, value))
        self._ends = [span.end for span in self.spans]

    @property
    def present(self) -> Value:
        return self.spans[-1].value

    @property
    def past(self) -> list[Span[Value]]:
        return self.spans[:-1]

    def on(self, day: date) -> Value:
        return self.spans[bisect_left(self._ends, day)].value

    def between(self, start: date, end: date) -> list[Span[Value]]:
        """The spans that touch those days, cut to fit them."""
        touching = [span for span in self.spans if span.start <= end and start <= span.end]
        return [Span(max(span.start, start), min(span.end, end), span.value) for span in touching]

    def with_value(self, value: Value, start: date, end: date = date.max) -> "Timeline[Value]":
        """A copy in which those days have ``value``."""
        before = self.between(date.min, start - ONE_DAY) if start > date.min else []
        after = self.between(end + ONE_DAY, date.max) if end < date.max else []
        spans = [*before, Span(start, end, value), *after]
        return Timeline([(span.end, span.value) for span in spans[:-1]], spans[-1].value)


def days_outside(ranges: Iterable[Days]) -> list[Days]:
    """Every day that none of the ranges has."""
    is_outside = Timeline([], True)
    for start, end in ranges:
        is_outside = is_outside.with_value(False, start, end)
    return [(span.start, span.end) for span in is_outside.spans if span.value]
