"""Share the CPU's cores among the pages being read: a lone page gets them all, and each page of a batch one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

_MOST_FOR_A_PAGE = 4  # more threads would only wait for Python's lock

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_pages_being_read: set[object] = set()


@contextmanager
def reading_a_page() -> Iterator[None]:
    page = object()
    _pages_being_read.add(page)
    try:
        yield
    finally:
        _pages_being_read.remove(page)


def available() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share() -> int:
    """How many threads one page may use just now."""
    even_share = available() // max(len(_pages_being_read), 1)
    return min(max(even_share, 1), _MOST_FOR_A_PAGE)


def side_by_side(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The results, in the order of the items."""
    threads = min(share(), len(items))
    if threads < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
