"""Cutting a list into batches, and letting other writers in between them."""

import time
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar

from django.db import connection

from bookkeeping.common.batches import batches

BATCH_ROWS = 300
LONGEST_WHOLE_DAY = 1_000

_PAUSE_SECONDS = 0.11  # a writer that waits for SQLite tries again at least every 0.1 s
_MOST_PAUSES = 5


class Dated(Protocol):
    @property
    def day(self) -> date: ...

    @property
    def channel(self) -> str: ...


_Row = TypeVar("_Row", bound=Dated)


def by_days(rows: Iterable[_Row]) -> Iterator[list[_Row]]:
    """The rows come in the order of their days, and a day stays whole, since its rows compete for the same entries.

    Days of 200, 80 and 150 rows make batches of 280 and 150. Only a day of more than a thousand purchases is cut. A
    day's sales are one entry, so they never are.
    """
    batch: list[_Row] = []
    for _day, grouped in groupby(rows, attrgetter("day")):
        of_the_day = list(grouped)
        if batch and len(batch) + len(of_the_day) > BATCH_ROWS:
            yield batch
            batch = []
        if len(of_the_day) > LONGEST_WHOLE_DAY and not any(row.channel for row in of_the_day):
            yield from batches(of_the_day, BATCH_ROWS)
        else:
            batch += of_the_day
    if batch:
        yield batch


def let_others_write() -> None:
    """SQLite keeps no queue for its write lock: those who wait only look now and then, and a busy writer always wins.

    So the worker stays away until each of them has looked. One request makes several writes, so while somebody is
    writing it stays away a little longer. PostgreSQL's locks are fair, and hold up only the same shop.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    for _pause in range(_MOST_PAUSES):
        before = _data_version()
        time.sleep(_PAUSE_SECONDS)
        if _data_version() == before:
            return


def _data_version() -> int:
    """It changes when another connection commits."""
    with connection.cursor() as cursor:
        return int(cursor.execute("PRAGMA data_version").fetchone()[0])
