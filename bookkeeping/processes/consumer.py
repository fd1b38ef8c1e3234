"""The body of a worker's process. Nothing at the top may need Django, which is not set up yet."""

import logging
import signal
import sys
import threading
from contextlib import suppress
from typing import Protocol

import psutil

from bookkeeping.cli import set_up_django

logger = logging.getLogger(__name__)

EXIT_CANNOT_LOAD = 78  # EX_CONFIG, which Windows does not name


class _Line(Protocol):
    """The receiving end of a pipe, whose class differs by system."""

    def recv(self) -> object: ...


def work(line: _Line, queue: str, threads: int) -> None:
    """Consumes until SIGTERM, or until the parent closes its end of ``line``."""
    threading.Thread(target=stop_when_closed, args=[line], daemon=True).start()
    try:
        consume(queue, threads)
    except ImportError:
        logger.exception("The worker cannot load a library.")
        sys.exit(EXIT_CANNOT_LOAD)


def stop_when_closed(line: _Line) -> None:
    """On Windows only the process itself can raise the signal on which Celery finishes its tasks and ends."""
    with suppress(EOFError, OSError):
        line.recv()
    signal.raise_signal(signal.SIGTERM)


def consume(queue: str, threads: int) -> None:
    set_up_django()
    from django.conf import settings

    from bookkeeping.celery import RECEIPT_QUEUE, STATEMENT_QUEUE, app
    from bookkeeping.processes.web import calm_the_collector
    from extraction.errors import EngineUnavailableError
    from extraction.ocr.engines import get_engine

    if queue == RECEIPT_QUEUE:
        _yield_to_the_pages()
        try:
            get_engine(settings.OCR_ENGINE)  # loaded once, and before the first receipt has to wait for it
        except EngineUnavailableError as error:
            logger.error("%s", error)
    if queue == STATEMENT_QUEUE:  # it keeps its priority, since others wait while it holds the write lock
        calm_the_collector()
    pool = [f"--queues={queue}", "--pool=threads", f"--concurrency={threads}"]
    app.worker_main(["--quiet", "worker", *pool, "--without-mingle", "--without-gossip", "--without-heartbeat"])


def _yield_to_the_pages() -> None:
    """Reading fills every core that it is given, and people wait for pages."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        psutil.Process().nice(max(psutil.Process().nice(), 10))
