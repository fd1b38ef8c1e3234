"""Stored files that are gone or have changed. Each row keeps its file's SHA-256, so the same bytes can put it back."""

import errno
import hashlib
from collections.abc import Iterable

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.errors import RefusedError

MISSING = _("The stored file is missing. Upload the same file again to put it back.")
DAMAGED = _("The stored file is damaged. Upload the same file again to put it back.")
PUT_BACK = _("This file had been lost, and is now back in its place.")
_UNREADABLE = (errno.EIO, errno.EBADMSG, errno.EACCES)  # a bad sector, a failed checksum, another account's file


class LostFileError(RefusedError):
    def __init__(self, *, is_missing: bool) -> None:
        super().__init__(str(MISSING if is_missing else DAMAGED))
        self.is_missing = is_missing


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_as_found(name: str) -> bytes:
    """For showing what is left of a damaged file. Nothing may be booked from these bytes."""
    try:
        with default_storage.open(name) as file:
            return bytes(file.read())
    except FileNotFoundError:
        raise LostFileError(is_missing=True) from None
    except OSError as error:
        if error.errno in _UNREADABLE:
            raise LostFileError(is_missing=False) from error
        raise


def read_sound(name: str, sha256: str) -> bytes:
    data = read_as_found(name)
    if sha256_of(data) != sha256:
        raise LostFileError(is_missing=False)
    return data


def loss_of(name: str, sha256: str) -> LostFileError | None:
    try:
        read_sound(name, sha256)
    except LostFileError as loss:
        return loss
    return None


def put_back(names: Iterable[str], data: bytes) -> list[str]:
    """Each name's row must have the hash of ``data``. Returns the names that had been lost."""
    sha256 = sha256_of(data)
    lost = [name for name in names if loss_of(name, sha256)]
    for name in lost:
        default_storage.delete(name)
        default_storage.save(name, ContentFile(data))
    return lost
