"""Every use of a name that waitress or kombu does not document. Check this module when either is upgraded.

Its tests, in test_library_internals.py, run the real libraries and fail if one of these names has changed.
"""

import socket
import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Empty
from typing import Any
from weakref import WeakSet

from kombu.transport import sqlalchemy as sql_transport
from sqlalchemy import create_engine, make_url, text
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server
from waitress.task import ThreadedTaskDispatcher

_ANY_WAITING = (
    "SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id WHERE visible = 1 AND name = ? LIMIT 1"
)
BROKER_LOCK_SECONDS = 20
_LOOP_WAIT_SECONDS = 10


class Lanes(ThreadedTaskDispatcher):
    """Uploads and other writes have threads of their own, so that they never queue behind pages."""

    def __init__(self, threads: int) -> None:
        super().__init__()
        self.writes = ThreadedTaskDispatcher()
        self.set_thread_count(threads)
        self.writes.set_thread_count(threads)

    def create_server(self, application: Any, **options: Any) -> BaseWSGIServer | MultiSocketServer:
        return create_server(application, _dispatcher=self, **options)

    def add_task(self, task: Any) -> None:
        if getattr(task.requests[0], "command", "") == "POST":  # a malformed request has no command
            self.writes.add_task(task)
        else:
            super().add_task(task)

    def shutdown(self, cancel_pending: bool = True, timeout: int = 5) -> bool:
        return self.writes.shutdown(cancel_pending, timeout) & super().shutdown(cancel_pending, timeout)


def listening_sockets(host: str, port: int) -> list[socket.socket]:
    """Those that waitress would make. It binds them with SO_REUSEADDR, which on Windows takes a port that is in use."""
    options: dict[str, Any] = {"host": host, "port": port}
    wanted: list[Any] = Adjustments(**options).listen
    with ExitStack() as on_failure:
        sockets = [
            on_failure.enter_context(socket.create_server(address, family=family))
            for family, _type, _protocol, address in wanted
        ]
        on_failure.pop_all()
    return sockets


def listen_also(socket_map: dict[int, Any], host: str, port: int) -> Callable[[], None]:
    """Gives the running server that was made with this ``map`` one more address. Returns what takes it away again."""
    server = next(each for each in list(socket_map.values()) if isinstance(each, BaseWSGIServer))
    listener = _ExtraListener(server, socket_map)
    listening = socket.create_server((host, port))
    _in_the_loop(server, lambda: listener.start(listening))
    return lambda: _in_the_loop(server, listener.hang_up)


def _in_the_loop(server: Any, action: Callable[[], None]) -> None:
    """Only the server's own thread may change the sockets that it watches."""
    done = threading.Event()

    def act() -> None:
        action()
        done.set()

    server.trigger.pull_trigger(act)
    done.wait(_LOOP_WAIT_SECONDS)


class _ExtraListener(wasyncore.dispatcher):
    """Hands its connections to a server, whose threads, limits and time-outs they then share."""

    def __init__(self, server: Any, socket_map: dict[int, Any]) -> None:
        super().__init__(map=socket_map)
        self._server = server
        self._socket_map = socket_map
        self._channels: WeakSet[Any] = WeakSet()

    def start(self, listening: Any) -> None:
        listening.setblocking(False)
        self.set_socket(listening)
        self.accepting = True

    def readable(self) -> bool:
        return not self._server.in_connection_overflow

    def writable(self) -> bool:
        return False

    def handle_accept(self) -> None:
        server = self._server
        with suppress(OSError):  # the other end has gone already; an error that got out would close this listener
            if accepted := self.accept():
                connection, peer = accepted
                server.set_socket_options(connection)
                self._channels.add(server.channel_class(server, connection, peer, server.adj, map=self._socket_map))

    def hang_up(self) -> None:
        """A browser keeps its connections open, and would go on using them."""
        self.close()
        for channel in self._channels:
            channel.will_close = True


class _SqliteChannel(sql_transport.Channel):
    """kombu's poll takes the write lock and builds two ORM queries, so one plain query first asks if it is needed."""

    _peeking: sqlite3.Connection | None = None

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if not self._may_have_message(queue):
            raise Empty
        return super()._get(queue)  # type: ignore[no-untyped-call]

    def _may_have_message(self, queue: str) -> bool:
        try:
            if self._peeking is None:
                path = str(make_url(self.connection.client.hostname).database)
                self._peeking = sqlite3.connect(path, timeout=BROKER_LOCK_SECONDS, check_same_thread=False)
            return bool(self._peeking.execute(_ANY_WAITING, [queue]).fetchall())
        except sqlite3.OperationalError:
            return True  # kombu meets the same trouble, in a form that its callers recover from

    def close(self) -> None:
        super().close()  # type: ignore[no-untyped-call]
        if self._peeking is not None:
            self._peeking.close()


class SqliteTransport(sql_transport.Transport):
    Channel = _SqliteChannel
    polling_interval = 0.1  # as a transport option it would be passed to create_engine, which rejects it


def delete_delivered_messages(database_url: str) -> None:
    """The SQL transport only hides them."""
    engine = create_engine(database_url, connect_args={"timeout": BROKER_LOCK_SECONDS})
    with engine.begin() as connection:
        connection.execute(text("DELETE FROM kombu_message WHERE visible = 0"))
    engine.dispose()
