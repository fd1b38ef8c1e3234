"""What the drill does to a running installation. Each fault has passed when its method returns."""

import random
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from tools.rig.installation import Installation
from tools.rig.servers import Servers, kill_tree

POISON_SIZE = (613, 617)
# On the PYTHONPATH of every process, it stands for a fault in a decoder's native code.
CRASHING_DECODER = f"""
import ctypes
from PIL import ImageOps

real = ImageOps.exif_transpose
ImageOps.exif_transpose = lambda image: ctypes.string_at(0) if image.size == {POISON_SIZE} else real(image)
"""
_OUTAGE_SECONDS = 25  # longer than SQLite's patience with a lock


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "jangbu-drill", str(folder)], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", str(folder)], check=True)


class Faults:
    def __init__(self, app: Installation, servers: Servers | None, disk: Path, dice: random.Random) -> None:
        self.app, self.servers, self.disk, self.dice = app, servers, disk, dice

    def revive(self) -> None:
        """What systemd or Docker would do."""
        if self.servers:
            self.servers.postgres.revive()
            self.servers.redis.revive()
        for name, process in list(self.app.processes.items()):
            if process.poll() is not None:
                self.app.launch(name)

    def kill_a_worker(self) -> None:
        if self.servers:
            kill_tree(self.app.processes[self.dice.choice(["worker 1", "worker 2"])])
            return
        for child in self.app.children():
            with suppress(psutil.NoSuchProcess):
                child.kill()

    def kill_the_web_process(self) -> None:
        self.app.processes["web" if self.servers else "serve"].kill()

    def kill_everything(self) -> None:
        for process in self.app.processes.values():
            kill_tree(process)

    def restart_the_broker(self) -> None:
        if self.servers:
            self.servers.redis.kill()
            time.sleep(10)
        else:
            self._hold_sqlite("broker.sqlite3", 10, "DELETE FROM kombu_message")

    def take_the_database_away(self) -> None:
        if self.servers:
            self.servers.postgres.kill()
            time.sleep(_OUTAGE_SECONDS)
        else:
            self._hold_sqlite("jangbu.sqlite3", _OUTAGE_SECONDS, "SELECT 1")

    def fill_the_disk(self) -> None:
        until = time.monotonic() + _OUTAGE_SECONDS
        with (ballast := self.disk / "ballast").open("wb", buffering=0) as file:
            while time.monotonic() < until:
                try:
                    file.write(bytes(2**20))
                except OSError:
                    time.sleep(0.05)
        ballast.unlink()

    def _hold_sqlite(self, name: str, seconds: float, statement: str) -> None:
        with closing(sqlite3.connect(self.app.data / name, timeout=60, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
            database.execute(statement)
            time.sleep(seconds)
            database.execute("COMMIT")
