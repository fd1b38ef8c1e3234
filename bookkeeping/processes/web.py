"""``jangbu web``: the pages and the API."""

import gc
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from bookkeeping import cli
from bookkeeping.library_internals import Lanes, listen_also, listening_sockets
from bookkeeping.phone import network
from bookkeeping.processes import lifetime
from bookkeeping.processes.greeting import greet

_BODY_IN_MEMORY = 10 * 2**20  # most photos, so that a full disk can still be answered in words
_CONNECTIONS = 500  # a browser keeps six open; Windows can watch 512


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 listens on every address")
    parser.add_argument("--port", type=cli.port_number, default=cli.DEFAULT_PORT)


def run(args: Namespace) -> int:
    lifetime.prepare()
    stop = lifetime.StopSignal()
    with running(args.host, args.port):
        greet(args.host, args.port)
        stop.wait()
    return 0


def calm_the_collector() -> None:
    """At its defaults, the garbage collector takes a third of a long import's time."""
    reverse("healthz")  # imports every view
    gc.freeze()
    gc.set_threshold(20_000)


@contextmanager
def running(host: str, port: int) -> Iterator[None]:
    application = get_wsgi_application()
    calm_the_collector()
    lanes = Lanes(settings.WEB_THREADS)
    socket_map: dict[int, Any] = {}
    try:
        server = lanes.create_server(
            application,
            map=socket_map,
            sockets=listening_sockets(host, port),
            connection_limit=_CONNECTIONS,
            asyncore_use_poll=True,
            inbuf_overflow=_BODY_IN_MEMORY,
            clear_untrusted_proxy_headers=False,  # the first visit looks at them to tell if a request is really local
        )
    except (OSError, ValueError) as error:
        raise OSError(f"cannot listen on {host}:{port} ({error}). Try another --port.") from error
    threading.Thread(target=server.run, name="web", daemon=True).start()
    try:
        with network.following(host, port, partial(listen_also, socket_map)):
            yield
    finally:
        lanes.shutdown(timeout=2)
