"""The connection to the books, when they are in SQLite.

SQLite writes to a log (the WAL), and a checkpoint copies the log into the database. Before 3.51.3, if another
connection starts the log afresh just as a checkpoint begins, the checkpoint marks pages as copied that are not, and a
committed write is lost: see sqlite.org/wal.html#walresetbug. Python uses the SQLite that its system has, so here the
automatic checkpoint is replaced by one that holds the write lock, during which nobody can start the log afresh. The
checkpoint made as the last connection closes is safe, since that connection is alone.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

LONGEST_LOG_BYTES = 4 * 2**20  # about where SQLite itself would checkpoint

_WAL_RESET_FIXED_IN = (3, 51, 3)
_WAL_RESET_BACKPORTS = {(3, 44): 6, (3, 50): 7}  # the first fixed release of an older series


class Connection(sqlite3.Connection):
    def __init__(self, database: str | Path, **options: Any) -> None:
        super().__init__(database, **options)
        self._database = database
        self.execute("PRAGMA wal_autocheckpoint = 0")
        self.execute(f"PRAGMA journal_size_limit = {LONGEST_LOG_BYTES}")  # a log that starts afresh is cut to this
        self.execute("PRAGMA synchronous = FULL")  # some builds do not flush each commit by default
        self.execute("PRAGMA fullfsync = ON")  # macOS: through the drive's cache, for commits and checkpoints alike

    def commit(self) -> None:
        super().commit()
        # The commit stands. If another writer is busy or the disk is full, a later commit makes the checkpoint.
        with suppress(OSError, sqlite3.OperationalError):
            if Path(f"{self._database}-wal").stat().st_size > LONGEST_LOG_BYTES:
                self._checkpoint()

    def _checkpoint(self) -> None:
        """A second connection holds the lock: a FULL checkpoint would ask for it too, but goes ahead if refused."""
        with closing(sqlite3.connect(self._database, timeout=0, isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    major, minor, patch = version
    if (major, minor) in _WAL_RESET_BACKPORTS:
        return patch < _WAL_RESET_BACKPORTS[major, minor]
    return version < _WAL_RESET_FIXED_IN
