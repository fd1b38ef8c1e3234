"""The switch that opens Jangbu to the shop's network, and the sockets that follow it.

The server's own socket on 127.0.0.1 is never touched. While the switch is on, the server also listens on the same port
of each private address that the computer has. Say it starts with Windows, before the Wi-Fi is up: there is no such
address yet. A later look finds 192.168.0.12 and listens there, and moves when the router hands out another.

The switch is a file in the data folder. So it outlasts a restart, but no backup carries it to another computer.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.phone import addresses
from bookkeeping.shops.models import User

logger = logging.getLogger(__name__)

Close = Callable[[], None]
Listen = Callable[[str, int], Close]

EVERY_ADDRESS = ("0.0.0.0", "::")
_SWITCH_LOOK_SECONDS = 1
_ADDRESS_LOOK_SECONDS = 15  # listing the adapters costs far more than looking for a file


class Listeners:
    """Where one running web server listens."""

    def __init__(self, host: str, port: int, listen: Listen) -> None:
        self.host, self.port = host, port
        self._listen = listen
        self._open: dict[str, Close] = {}
        self._lock = threading.Lock()

    @property
    def follows_switch(self) -> bool:
        """Otherwise ``--host`` or a proxy decides who gets in."""
        return addresses.is_loopback(self.host) and not settings.PUBLIC_URL

    def urls(self) -> list[str]:
        """Where a phone finds the server now, the likeliest first."""
        if self.host in EVERY_ADDRESS:
            hosts = [str(each) for each in addresses.own()]
        elif not addresses.is_loopback(self.host):
            hosts = [self.host]
        else:
            hosts = self.update()
        return [addresses.url_of(host, self.port) for host in hosts]

    def update(self) -> list[str]:
        """Brings the sockets in step with the switch and the computer's addresses. Returns those that are open."""
        with self._lock:
            wanted = addresses.private() if self.follows_switch and is_on() else []
            for host in self._open.keys() - wanted:
                self._open.pop(host)()
            for host in wanted:
                if host not in self._open:
                    self._try_to_open(host)
            return [host for host in wanted if host in self._open]

    def _try_to_open(self, host: str) -> None:
        try:
            self._open[host] = self._listen(host, self.port)
        except OSError as error:
            logger.warning("Phones cannot be let in at %s:%s: %s", host, self.port, error)

    def watch(self, stopped: threading.Event) -> None:
        was_on, next_look = False, 0.0
        while not stopped.wait(_SWITCH_LOOK_SECONDS):
            try:
                is_on_now = is_on()
                has_changed = is_on_now != was_on or (bool(self._open) and not is_on_now)
                if has_changed or time.monotonic() >= next_look:
                    was_on, next_look = is_on_now, time.monotonic() + _ADDRESS_LOOK_SECONDS
                    self.update()
            except (OSError, RuntimeError):  # psutil raises either while an adapter comes or goes
                logger.exception("The network could not be looked at, and will be again.")


_running: Listeners | None = None  # None under any server but Jangbu's own


@contextmanager
def following(host: str, port: int, listen: Listen) -> Iterator[None]:
    """For the life of a web server. ``listen`` opens one more address for it, and returns what closes that again."""
    global _running
    _running = Listeners(host, port, listen)
    stopped = threading.Event()
    threading.Thread(target=_running.watch, args=[stopped], name="phone network", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        _running = None


def has_switch() -> bool:
    return _running is not None and _running.follows_switch


def is_on() -> bool:
    return _switch_file().exists()


def may_switch(user: User) -> bool:
    """It exposes every shop's sign-in, so it is for whoever runs the installation, not for one shop's owner."""
    return user.is_superuser


def switch(*, on: bool, by: User) -> None:
    """The sockets follow within a second, which leaves time to answer a phone that turns itself off."""
    if not may_switch(by):
        raise RefusedError(_("Only whoever runs Jangbu can turn phone access on or off."))
    if not has_switch():
        raise RefusedError(_("The server's own settings decide who can reach it, so this cannot be changed here."))
    if on:
        _switch_file().touch()
    else:
        _switch_file().unlink(missing_ok=True)


def urls() -> list[str]:
    return _running.urls() if _running else []


def _switch_file() -> Path:
    return Path(settings.DATA_DIR) / "phone-access"
