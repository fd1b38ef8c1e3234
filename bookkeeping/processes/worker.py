"""``jangbu worker``: a Celery worker for each queue, in child processes that are replaced when they die."""

import logging
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from django.conf import settings

from bookkeeping.celery import ASSISTANT_QUEUE, RECEIPT_QUEUE, STATEMENT_QUEUE
from bookkeeping.common.children import spawn
from bookkeeping.processes import lifetime
from bookkeeping.processes.consumer import consume

logger = logging.getLogger(__name__)

QUEUES = {"receipts": RECEIPT_QUEUE, "statements": STATEMENT_QUEUE, "assistant": ASSISTANT_QUEUE}
_THREADS = {
    "statements": 1,  # a second would take the write lock in the pauses that the first leaves for others
    "assistant": 8,  # they mostly wait for the model
}
_GRACE_SECONDS = 5
_RESTART_SECONDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--queue", choices=QUEUES, help="serve only this one; receipts includes statements")


def run(args: Namespace) -> int:
    lifetime.prepare()
    stop = lifetime.StopSignal()
    names = [args.queue] if args.queue else list(QUEUES)
    if args.queue == "receipts":  # a site that runs one worker for receipts and one for the assistant must import too
        names.append("statements")
    with running(names) as replace_dead:
        print(f"Jangbu's worker is running, for {', '.join(names)}.")
        stop.wait(replace_dead)
    return 0


@contextmanager
def running(names: Iterable[str]) -> Iterator[Callable[[], None]]:
    """Gives the duty that replaces dead workers. Work that the end cuts short is taken up again later."""
    processes = {name: _start(name) for name in names}
    started = dict.fromkeys(processes, time.monotonic())

    def replace_dead() -> None:
        for name, process in processes.items():
            if not process.is_alive() and time.monotonic() > started[name] + _RESTART_SECONDS:
                logger.warning("The %s worker ended with status %s; starting another.", name, process.exitcode)
                processes[name] = _start(name)
                started[name] = time.monotonic()

    try:
        yield replace_dead
    finally:
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()


def _start(name: str) -> BaseProcess:
    return spawn(consume, QUEUES[name], _THREADS.get(name, settings.WORKER_THREADS))
