import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on the disk before the row that names it is committed, so a power cut cannot empty it."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = super().save(name, content, max_length)
        with Path(self.path(name)).open("rb+") as file:
            os.fsync(file.fileno())
        return name
