"""A streamed zip that names the stored files which it could not include whole."""

import hashlib
from collections.abc import Iterator

from django.core.files.storage import default_storage
from zipstream import ZipStream

from bookkeeping.common.storage import chunks_of


class CheckedZip:
    """Each file is checked against its hash as it passes, so the download begins at once."""

    def __init__(self, *, list_of_losses: str) -> None:
        self.archive = ZipStream()
        self._list_of_losses = list_of_losses
        self._lost: list[str] = []

    def add_stored(self, stored: str, sha256: str, name: str) -> bool:
        """Tells whether the file is there."""
        if not default_storage.exists(stored):
            self._lost.append(name)
            return False
        self.archive.add(self._checked(stored, sha256, name), name)
        return True

    def __iter__(self) -> Iterator[bytes]:
        yield from self.archive.all_files()
        if self._lost:
            self.archive.add("\r\n".join(self._lost), self._list_of_losses)
        yield from self.archive.finalize()

    def _checked(self, stored: str, sha256: str, name: str) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks_of(stored):
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != sha256:
            self._lost.append(f"{name} (손상됨)")
