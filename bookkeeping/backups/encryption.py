"""Encrypts daily backups in the age format, which other programs can open too.

Files are encrypted with a random key. The owner's passphrase encrypts only that key, so backups can be made with nobody
there, and the passphrase is stored nowhere.
"""

import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import pyrage


@dataclass(frozen=True)
class Cipher:
    """With no key, it copies."""

    key: str = ""

    def encrypt(self, source: IO[bytes], target: IO[bytes]) -> None:
        if not self.key:
            shutil.copyfileobj(source, target)
            return
        with _raising_write_errors(target) as writer:
            pyrage.encrypt_io(source, writer, [pyrage.x25519.Identity.from_str(self.key).to_public()])

    def decrypt(self, source: IO[bytes], target: IO[bytes]) -> None:
        """Raises ValueError or OSError for damaged data."""
        if not self.key:
            shutil.copyfileobj(source, target)
            return
        try:
            with _raising_write_errors(target) as writer:
                pyrage.decrypt_io(source, writer, [pyrage.x25519.Identity.from_str(self.key)])
        except pyrage.DecryptError as error:
            raise ValueError(str(error)) from error


@dataclass
class _Writer:
    target: IO[bytes]
    error: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return self.target.write(data)
        except OSError as error:
            self.error = error
            raise

    def flush(self) -> None:
        """The target's owner does."""


@contextmanager
def _raising_write_errors(target: IO[bytes]) -> Iterator[_Writer]:
    """pyrage swallows an error in writing its last chunk, and hides the cause of any other."""
    writer = _Writer(target)
    try:
        yield writer
    finally:
        if writer.error:
            raise writer.error


def new_key() -> str:
    return str(pyrage.x25519.Identity.generate())


def lock_key(key: str, passphrase: str) -> bytes:
    return bytes(pyrage.passphrase.encrypt(f"{key}\n".encode(), _normal(passphrase)))


def unlock_key(locked: bytes, passphrase: str) -> str | None:
    try:
        return str(pyrage.passphrase.decrypt(locked, _normal(passphrase)).decode().strip())
    except pyrage.DecryptError:
        return None


def _normal(passphrase: str) -> str:
    """Systems differ in how they spell a Hangul syllable."""
    return unicodedata.normalize("NFC", passphrase)
