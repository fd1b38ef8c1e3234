from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_T = TypeVar("_T")
BATCH_SIZE = 500  # well within what any database takes as one query's parameters


def batches(items: Iterable[_T], size: int = BATCH_SIZE) -> Iterator[list[_T]]:
    """As ``itertools.batched``, which Python 3.11 lacks."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
