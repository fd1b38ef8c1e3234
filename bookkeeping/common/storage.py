from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage, default_storage

from bookkeeping.common.disk import flush


class DurableStorage(FileSystemStorage):
    """A file is on the disk before the row that names it is committed, so a power cut cannot empty it."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = self.get_available_name(name or "", max_length)
        try:
            name = super().save(name, content, max_length)
            with Path(self.path(name)).open("rb+") as file:
                flush(file.fileno())
        except OSError:
            self.delete(name)  # half a file would only keep a full disk full
            raise
        return name


def chunks_of(name: str) -> Iterator[bytes]:
    """The file is opened only when the first chunk is wanted."""
    with default_storage.open(name) as file:
        yield from file.chunks()
