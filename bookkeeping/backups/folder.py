"""A folder of daily backups. Each generation has its own copy of the books, and all share one copy of each file.

    books/000012_2026-03-05_0900.zip     the rows, as in ``jangbu backup``
    books/000012_2026-03-05_0900.files   the hashes of the files that they name, as gzipped JSON
    files/3f/3fa9…                       a photo or statement, named by its SHA-256
    key.age, key-copy.age                only if encrypted; then books and files end in .age

Generations are ordered by their numbers, since a clock can be wrong. Nothing gets its name until it is whole.
"""

import gzip
import io
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _
from pydantic import BaseModel

from bookkeeping.backups import encryption
from bookkeeping.backups.encryption import Cipher
from bookkeeping.common import disk
from bookkeeping.common.errors import RefusedError

NAME_PREFIX = "Jangbu-backup-"
_BOOKS = "books"
_KEY_FILES = ("key.age", "key-copy.age")  # two, since nothing can be opened without it
_ENCRYPTED = ".age"
_PARTIAL = ".partial"
_TIME = "%Y-%m-%d_%H%M"
_GENERATION = re.compile(r"(?P<stem>(?P<number>\d{6})_(?P<time>\d{4}-\d\d-\d\d_\d{4}))\.zip(\.age)?")
_COPY = re.compile(r"(?P<sha256>[0-9a-f]{64})(\.age)?(\.partial)?")
_NEW_FOR_SECONDS = 24 * 3600  # a newer copy may belong to a generation that another machine is still writing


class FileList(BaseModel):
    """The hashes of the files that a generation names."""

    sound: set[str] = set()
    lost: set[str] = set()  # the folder has at most what was left of these


@dataclass(frozen=True, order=True)
class Generation:
    number: int
    made_at: datetime  # in Korea
    path: Path
    file_list: Path

    @classmethod
    def at(cls, path: Path) -> "Generation | None":
        named = _GENERATION.fullmatch(path.name)
        if named is None or path.parent.name != _BOOKS:
            return None
        made_at = datetime.strptime(f"{named['time']}+0900", f"{_TIME}%z")
        return cls(int(named["number"]), made_at, path, path.with_name(f"{named['stem']}.files"))

    @property
    def is_encrypted(self) -> bool:
        return self.path.suffix == _ENCRYPTED

    def files(self) -> FileList | None:
        """None if the list is missing or damaged, which gzip's checksum tells."""
        with suppress(OSError, EOFError, ValueError, zlib.error):
            return FileList.model_validate_json(gzip.decompress(self.file_list.read_bytes()))
        return None


@dataclass(frozen=True)
class BackupFolder:
    path: Path
    cipher: Cipher = field(default_factory=Cipher, repr=False)

    def create(self, explanation: str) -> None:
        self.path.mkdir(mode=0o700)
        (self.path / _BOOKS).mkdir()
        (self.path / "README.txt").write_text(explanation, encoding="utf-8-sig")

    def exists(self) -> bool:
        return (self.path / _BOOKS).is_dir()

    def keep_key(self, locked_key: bytes) -> None:
        for path in (self.path / name for name in _KEY_FILES):
            if not path.exists() or path.read_bytes() != locked_key:
                with _whole(path) as file:
                    file.write(locked_key)

    def unlocked(self, passphrase: str) -> "BackupFolder":
        paths = [path for name in _KEY_FILES if (path := self.path / name).exists()]
        if not paths:
            raise RefusedError(_("This backup is encrypted, and key.age is missing from its folder."))
        for path in paths:
            if key := encryption.unlock_key(path.read_bytes(), passphrase):
                return BackupFolder(self.path, Cipher(key))
        raise RefusedError(_("The backup's passphrase is wrong."))

    def generations(self) -> list[Generation]:
        """The newest first."""
        found = map(Generation.at, (self.path / _BOOKS).iterdir())
        return sorted(filter(None, found), reverse=True)

    def add_generation(self, books: Path, files: FileList, made_at: datetime) -> None:
        number = max((each.number for each in self.generations()), default=0) + 1
        stem = self.path / _BOOKS / f"{number:06}_{made_at:{_TIME}}"
        with _whole(stem.with_suffix(".files")) as file:
            file.write(gzip.compress(files.model_dump_json().encode()))
        with books.open("rb") as source, _whole(stem.with_suffix(f".zip{self._suffix}")) as file:
            self.cipher.encrypt(source, file)

    def copy_books(self, generation: Generation, target: Path) -> None:
        with generation.path.open("rb") as source, target.open("wb") as file:
            self.cipher.decrypt(source, file)

    def size_of(self, sha256: str) -> int:
        path = self._copy_path(sha256)
        return path.stat().st_size if path.exists() else 0

    def read_file(self, sha256: str) -> bytes | None:
        data = io.BytesIO()
        with suppress(OSError, ValueError), self._copy_path(sha256).open("rb") as source:
            self.cipher.decrypt(source, data)
            return data.getvalue()
        return None

    def write_file(self, sha256: str, data: bytes) -> None:
        path = self._copy_path(sha256)
        for folder in (path.parent.parent, path.parent):  # never the backup folder itself: its disk may have gone
            folder.mkdir(exist_ok=True)
        with _whole(path) as file:
            self.cipher.encrypt(io.BytesIO(data), file)

    def keep_only(self, kept: list[Generation]) -> None:
        """Deletes the other generations, and the files that only they named. A stranger's file is never touched."""
        for generation in set(self.generations()) - set(kept):
            generation.path.unlink()
            generation.file_list.unlink(missing_ok=True)
        for path in (self.path / _BOOKS).glob(f"*{_PARTIAL}"):
            path.unlink()
        needed: set[str] = set()
        for generation in kept:
            if (files := generation.files()) is None:
                return
            needed |= files.sound | files.lost
        for path in self.path.glob("files/??/*"):
            named = _COPY.fullmatch(path.name)
            if named and named["sha256"] not in needed and abs(time.time() - path.stat().st_mtime) > _NEW_FOR_SECONDS:
                path.unlink()

    @property
    def _suffix(self) -> str:
        return _ENCRYPTED if self.cipher.key else ""

    def _copy_path(self, sha256: str) -> Path:
        if not _COPY.fullmatch(sha256):
            raise ValueError(f"{sha256!r} is not a hash")
        return self.path / "files" / sha256[:2] / f"{sha256}{self._suffix}"


def is_zipped_folder(member_names: Iterable[str]) -> bool:
    """As a cloud drive's site gives a folder."""
    return any(Generation.at(Path(name)) for name in member_names)


def generations_under(path: Path) -> list[Generation]:
    """``path`` is a backup folder, its ``books``, or the folder that the owner chose. The newest come first."""
    candidates = [path.parent if path.name == _BOOKS else path, *path.glob(f"{NAME_PREFIX}*")]
    folders = [folder for folder in map(BackupFolder, candidates) if folder.exists()]
    lists = filter(None, (folder.generations() for folder in folders))
    return [each for generations in sorted(lists, key=lambda its: its[0].made_at, reverse=True) for each in generations]


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(path.name + _PARTIAL)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            disk.flush(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
