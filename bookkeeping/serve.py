"""``jangbu serve``: the web server, a Celery worker and the sweeper, under one supervisor."""

import logging
import signal
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from waitress.server import create_server

from bookkeeping import celery, commands, worker
from bookkeeping.assistant import queue as assistant_queue
from bookkeeping.llm.services import current_reader
from bookkeeping.receipts import queue
from bookkeeping.shops import first_visit

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 3
_PRUNE_SECONDS = 3600
_EVERY_ADDRESS = ("0.0.0.0", "::")


def run(args: Namespace) -> int:
    stopping: list[int] = []  # not an Event: a signal handler must not take a lock that its own thread may hold
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, frame: stopping.append(received))

    current_reader()  # a mistake in the model's settings stops the start, not each receipt
    commands.migrate()
    celery.declare_queue()
    try:
        # The first visit looks at proxy headers to tell whether a request is really local.
        server = create_server(
            get_wsgi_application(), host=args.host, port=args.port, threads=8, clear_untrusted_proxy_headers=False
        )
    except (OSError, ValueError) as error:
        print(f"jangbu: cannot listen on {args.host}:{args.port} ({error}). Try another --port.", file=sys.stderr)
        return 1

    threading.Thread(target=server.run, name="web", daemon=True).start()
    _announce(args)
    _supervise(lambda: bool(stopping))
    server.task_dispatcher.shutdown(timeout=2)
    return 0


def _supervise(should_stop: Callable[[], bool]) -> None:
    processes = {name: worker.start(name) for name in (celery.RECEIPT_QUEUE, celery.ASSISTANT_QUEUE)}
    next_sweep = next_prune = time.monotonic()
    try:
        while not should_stop():
            now = time.monotonic()
            if now >= next_sweep:
                next_sweep = now + _SWEEP_SECONDS
                for name, process in processes.items():
                    if not process.is_alive():
                        logger.warning("A worker ended with status %s; starting another.", process.exitcode)
                        processes[name] = worker.start(name)
                _do_chore(assistant_queue.sweep)
                _do_chore(queue.sweep)
            if now >= next_prune:
                next_prune = now + _PRUNE_SECONDS
                _do_chore(celery.prune_broker)
            time.sleep(0.2)
    finally:
        for process in processes.values():
            worker.stop(process)


def _do_chore(chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception:
        logger.exception("%s failed and will be tried again.", chore.__name__)
        connections.close_all()


def _announce(args: Namespace) -> None:
    host = "127.0.0.1" if args.host in _EVERY_ADDRESS else args.host
    local = f"http://[{host}]:{args.port}" if ":" in host else f"http://{host}:{args.port}"
    commands.remember_address(local)
    url = settings.PUBLIC_URL or local
    print(f"Jangbu is running at {url}/ (Ctrl+C stops it). Its data is in {settings.DATA_DIR}")
    if args.host in _EVERY_ADDRESS:
        with suppress(OSError):
            for address in socket.gethostbyname_ex(socket.gethostname())[2]:
                if not address.startswith("127."):
                    print(f"From a phone on the same network: http://{address}:{args.port}/")
    if first_visit.is_pending():
        url += f"{reverse('setup')}?key={first_visit.key()}"
        print(f"Set up the first shop with this one-time link: {url}")
    if args.open:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
