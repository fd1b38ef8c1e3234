"""``jangbu worker``: a Celery worker for each queue, in child processes that are replaced when they die."""

import logging
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import Pipe

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from bookkeeping.celery import ASSISTANT_QUEUE, RECEIPT_QUEUE, STATEMENT_QUEUE
from bookkeeping.common.children import spawn
from bookkeeping.processes import lifetime
from bookkeeping.processes.consumer import EXIT_CANNOT_LOAD, work
from extraction.ocr.engines import advice_on_loading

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
    workers = {name: _Worker(name) for name in names}

    def replace_dead() -> None:
        for name, worker in workers.items():
            status = worker.process.exitcode
            if status == EXIT_CANNOT_LOAD:  # another would end the same way
                raise ImproperlyConfigured(f"the {name} worker cannot load a library. {advice_on_loading()}")
            if status is not None and time.monotonic() > worker.started + _RESTART_SECONDS:
                logger.warning("The %s worker ended with status %s; starting another.", name, status)
                workers[name] = _Worker(name)

    try:
        yield replace_dead
    finally:
        deadline = time.monotonic() + _GRACE_SECONDS
        for worker in workers.values():
            worker.ask_to_stop()
        for worker in workers.values():
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()
            worker.process.join()


class _Worker:
    def __init__(self, name: str) -> None:
        listener, self._line = Pipe(duplex=False)
        with listener:
            self.process = spawn(work, listener, QUEUES[name], _THREADS.get(name, settings.WORKER_THREADS))
        self.started = time.monotonic()

    def ask_to_stop(self) -> None:
        if sys.platform == "win32":  # where terminate() kills at once
            self._line.close()
        else:
            self.process.terminate()
