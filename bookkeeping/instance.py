"""The one ``serve`` of a data folder: whether it runs, where it listens, and asking it to stop.

All three are files in that folder, so they work alike on every system, and only for those who may read the books.
Nothing here needs Django.
"""

import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from bookkeeping.common.errors import RefusedError
from bookkeeping.environment import data_dir

POLL_SECONDS = 0.2
_STOP_SECONDS = 60


class Instance:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._address = folder / "serve-address"
        self._stop_request = folder / "serve-stop"

    @contextmanager
    def claimed(self) -> Iterator[str | None]:
        """Gives None to the first ``serve``, and the first one's address to any other."""
        with self.first_to_lock("serve.lock") as first_address:
            if not first_address:  # one that was killed may have left them
                self.withdraw()
                self._stop_request.unlink(missing_ok=True)
            yield first_address

    @contextmanager
    def first_to_lock(self, name: str) -> Iterator[str | None]:
        """Waits until it holds the lock, or until the holder has announced an address, which it then gives."""
        lock = FileLock(self._folder / name)
        while not _try_to_take(lock):
            if address := self.address():
                yield address
                return
            time.sleep(POLL_SECONDS)
        try:
            yield None
        finally:
            lock.release()

    def announce(self, address: str) -> None:
        with suppress(OSError):  # a full disk must not keep the pages from being read
            self._address.write_text(address, encoding="utf-8")

    def withdraw(self) -> None:
        with suppress(OSError):  # Windows refuses while another process reads it
            self._address.unlink()

    def address(self) -> str | None:
        """None until it is ready, and again once it is stopping."""
        try:
            address = self._address.read_text(encoding="utf-8")
        except OSError:
            return None
        return address if address and self.is_running() else None

    def is_running(self) -> bool:
        lock = FileLock(self._folder / "serve.lock")
        was_free = _try_to_take(lock)
        lock.release()
        return not was_free

    def ask_to_stop(self) -> None:
        self._stop_request.touch()

    def is_asked_to_stop(self) -> bool:
        return self._stop_request.exists()


def _try_to_take(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def stop(args: Namespace) -> int:
    """``jangbu stop``."""
    instance = Instance(data_dir())
    deadline = time.monotonic() + _STOP_SECONDS
    while instance.is_running():
        if time.monotonic() > deadline:
            raise RefusedError(f"the server has not stopped after {_STOP_SECONDS} seconds.")
        instance.ask_to_stop()  # again and again, since one that is just starting clears the request
        time.sleep(POLL_SECONDS)
    print("Jangbu is stopped.")
    return 0
