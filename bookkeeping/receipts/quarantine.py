"""Reads a file in a process of its own, so that if it crashes or hangs it takes no other reading with it."""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor

from bookkeeping.common.children import follow_parent
from extraction import pipeline


def extract(data: bytes, *, engine: str, seconds: float) -> pipeline.Extraction:
    """Raises BrokenProcessPool if that process dies or runs out of time."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=follow_parent) as pool:
        return pool.submit(_extract, data, engine, seconds).result()


def _extract(data: bytes, engine: str, seconds: float) -> pipeline.Extraction:
    limit = threading.Timer(seconds, os._exit, [1])
    limit.daemon = True
    limit.start()
    return pipeline.extract(data, engine=engine)
