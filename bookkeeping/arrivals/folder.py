"""Watches the folder. Its files are only ever read.

A file is known by its path, size and time of change. It is taken once those have stayed the same for a while, and is a
new arrival whenever they change. The folder is listed rather than subscribed to, which works on network drives too.
"""

import hashlib
import os
import stat
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from bookkeeping.arrivals import inlets, queue
from bookkeeping.arrivals.models import Arrival, Channel, Failure, Inlet, Refusal
from bookkeeping.arrivals.queue import ArrivalRefusedError
from bookkeeping.arrivals.taking import File, storable
from extraction.imaging import MAX_FILE_BYTES

SETTLING_SECONDS = 10
_SHORTEST_REST_SECONDS = 5
_REST_PER_CPU_SECOND = 300  # so listing takes a third of a percent of a core, however large the album
_FILES_AT_ONCE = 200
# Not every "~" or "$": owners name things "~3월" and "$12 앱". The last two are a Synology drive's.
_HIDDEN_STARTS = (".", "~$", "~syncthing~", "$recycle.bin", "@eadir", "#recycle")
_TEMPORARY_ENDS = (".tmp", ".temp", ".part", ".partial", ".crdownload", ".download", ".filepart", ".!sync")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


class Version(NamedTuple):
    path: str  # within the shop's folder
    size: int
    changed_ns: int

    @property
    def key(self) -> str:
        return hashlib.sha256(ascii(tuple(self)).encode()).hexdigest()


@dataclass
class Listing:
    versions: set[Version] = field(default_factory=set)
    failure: str = ""


def folder_of(shop_id: int) -> Path:
    root = Path(settings.WATCH_DIR or "")
    return root if settings.WATCH_SHOP else root / str(shop_id)


def list_files(folder: Path) -> Listing:
    """With its subfolders. Links are not followed, since one could lead to another shop's files."""
    listing = Listing()
    prefixes = [""]
    while prefixes:
        prefix = prefixes.pop()
        try:
            with os.scandir(folder / prefix) as entries:
                for entry in entries:
                    if (status := _status_of(entry)) is None:
                        continue
                    if stat.S_ISDIR(status.st_mode):
                        prefixes.append(f"{prefix}{entry.name}/")
                    elif stat.S_ISREG(status.st_mode) and status.st_size:
                        listing.versions.add(Version(prefix + entry.name, status.st_size, status.st_mtime_ns))
        except FileNotFoundError:
            if not prefix:
                listing.failure = Failure.NO_FOLDER
        except OSError:
            listing.failure = Failure.UNREADABLE
    return listing


def _status_of(entry: os.DirEntry[str]) -> os.stat_result | None:
    """None for what is hidden, temporary or just gone."""
    name = entry.name.lower()
    is_temporary = name.endswith(_TEMPORARY_ENDS) or (name.endswith("~") and not entry.is_dir())
    if is_temporary or name.startswith(_HIDDEN_STARTS) or name in _SYSTEM_FILES:
        return None
    try:
        status = entry.stat(follow_symlinks=False)
    except FileNotFoundError:
        return None
    return None if getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN else status


class Watcher:
    def __init__(self) -> None:
        self._shops: dict[int, _ShopFolder] = {}

    def check(self) -> float:
        """Returns the seconds until the next check."""
        cpu_seconds = 0.0
        for inlet in inlets.served(Channel.FOLDER, settings.WATCH_SHOP):
            began = time.thread_time()
            waited_before = queue.waiting([inlet], Channel.FOLDER)
            listing = list_files(folder_of(inlet.shop_id))
            cpu_seconds += time.thread_time() - began
            self._shops.setdefault(inlet.shop_id, _ShopFolder()).take_settled(inlet, listing.versions)
            if waited_before and not listing.failure:
                queue.give_up_missing(waited_before, {version.key for version in listing.versions})
            inlets.record_check([inlet], listing.failure)
        return max(_SHORTEST_REST_SECONDS, cpu_seconds * _REST_PER_CPU_SECOND)


class _ShopFolder:
    def __init__(self) -> None:
        self._first_seen: dict[Version, float] = {}  # of those that have not settled yet
        self._registered: set[Version] = set()

    def take_settled(self, inlet: Inlet, present: set[Version]) -> None:
        now = time.monotonic()
        self._registered &= present
        self._first_seen = {version: self._first_seen.get(version, now) for version in present - self._registered}
        settled = sorted(version for version, seen in self._first_seen.items() if now - seen >= SETTLING_SECONDS)
        for start in range(0, len(settled), _FILES_AT_ONCE):
            batch = settled[start : start + _FILES_AT_ONCE]
            queue.register(inlet, [Arrival(key=version.key, name=storable(version.path)) for version in batch])
            self._registered.update(batch)

        if waiting := queue.waiting([inlet], Channel.FOLDER):
            by_key = {version.key: version for version in self._registered}
            for arrival in waiting:
                if version := by_key.get(arrival.key):
                    queue.take(arrival, partial(_fetch, version))


def _fetch(version: Version, arrival: Arrival) -> list[File]:
    if version.size > MAX_FILE_BYTES:
        raise ArrivalRefusedError(Refusal.FILE_TOO_LARGE)
    path = folder_of(arrival.shop_id) / version.path
    with path.open("rb") as file:
        data = file.read(version.size + 1)
    status = path.lstat()
    if (len(data), status.st_mtime_ns) != (version.size, version.changed_ns):
        raise ArrivalRefusedError(Refusal.GONE)
    return [File(path.name, data)]
