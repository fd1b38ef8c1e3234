"""Runs ``serve`` as a hidden child, so that even its crash can be told to the owner."""

import socket
import subprocess
import sys
import threading
import time
import traceback
import webbrowser
from contextlib import suppress
from pathlib import Path

from bookkeeping.cli import DEFAULT_PORT
from bookkeeping.desktop import shell
from bookkeeping.desktop.wording import gettext as _
from bookkeeping.environment import data_dir, load_env_file
from bookkeeping.instance import POLL_SECONDS, Instance

LOG_NAME = "jangbu.log"
_LONGEST_LOG_BYTES = 5 * 2**20
_LONGEST_CAUSE = 400
_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 20)
_NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start(home: Path, *, port: int | None, opens_browser: bool) -> int:
    """Returns once Jangbu has stopped. ``home`` holds the log, even if the settings put the books elsewhere."""
    log = home / LOG_NAME
    try:
        home.mkdir(parents=True, exist_ok=True)
        load_env_file()
        status = _run(Instance(data_dir()), log, port=port, opens_browser=opens_browser)
        cause = _last_line(log) if status else ""
    except Exception as error:  # there is no console to show it
        status, cause = 1, str(error)
        with suppress(OSError), log.open("a", encoding="utf-8") as stream:
            traceback.print_exc(file=stream)
    if status:
        message = _(
            "Jangbu could not start, or has stopped. Please start it once more. "
            "If you see this again, show this file to someone who can help:"
        )
        shell.show_error(f"{message}\n\n{log}\n\n{cause[:_LONGEST_CAUSE]}")
    return status


def _run(instance: Instance, log: Path, *, port: int | None, opens_browser: bool) -> int:
    with instance.first_to_lock("tray.lock") as first_address:
        if first_address is None:
            server = Server(instance, log, port=port or first_free_port(), opens_browser=opens_browser)
            try:
                shell.show_tray(server.wait, on_open=server.open, on_stop=server.stop, greets=opens_browser)
            except Exception:  # without its icon, the owner could not stop it
                server.stop()
                server.wait()
                raise
            return server.wait()
    if opens_browser:
        webbrowser.open(first_address)
    return 0


class Server:
    def __init__(self, instance: Instance, log: Path, *, port: int, opens_browser: bool) -> None:
        self._instance = instance
        self._is_unwanted = threading.Event()
        self._is_to_open = threading.Event()
        _set_aside_if_long(log)
        with log.open("ab") as stream:
            self._process = subprocess.Popen(
                serve_command(port, opens_browser=opens_browser),
                cwd=log.parent,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                creationflags=_NO_WINDOW,
            )

    def open(self) -> None:
        """In the browser, as soon as it is ready."""
        self._is_to_open.set()

    def stop(self) -> None:
        self._is_unwanted.set()

    def wait(self) -> int:
        """If another ``serve`` ran already, the child ends at once, and this looks after that one instead."""
        while self._process.poll() is None or self._instance.is_running():
            if self._is_unwanted.is_set():
                self._instance.ask_to_stop()
            elif self._is_to_open.is_set() and (address := self._instance.address()):
                self._is_to_open.clear()
                webbrowser.open(address)
            time.sleep(POLL_SECONDS)
        return self._process.wait()


def serve_command(port: int, *, opens_browser: bool) -> list[str]:
    """By python.exe, whose hidden console its own children share. Under pythonw.exe they would have no streams."""
    python = sys.executable.replace("pythonw.exe", "python.exe")
    return [python, "-m", "bookkeeping", "serve", "--port", str(port), *(["--open"] if opens_browser else [])]


def first_free_port(ports: range = _PORTS) -> int:
    """A till's software may hold the usual one, and an owner cannot type --port."""
    for port in ports:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError(f"no port from {ports[0]} to {ports[-1]} is free.")


def _set_aside_if_long(log: Path) -> None:
    with suppress(OSError):
        if log.stat().st_size > _LONGEST_LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))


def _last_line(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
