"""Encrypts daily backups in the age format, which other programs can open too.

Files are encrypted with a random key. The owner's passphrase encrypts only that key, so backups can be made with nobody
there, and the passphrase is stored nowhere.
"""

import shutil
import unicodedata
from dataclasses import dataclass
from typing import IO

import pyrage


@dataclass(frozen=True)
class Cipher:
    """With no key, it copies."""

    key: str = ""

    def encrypt(self, source: IO[bytes], target: IO[bytes]) -> None:
        if self.key:
            pyrage.encrypt_io(source, target, [pyrage.x25519.Identity.from_str(self.key).to_public()])
        else:
            shutil.copyfileobj(source, target)

    def decrypt(self, source: IO[bytes], target: IO[bytes]) -> None:
        """Raises ValueError or OSError for damaged data."""
        if not self.key:
            shutil.copyfileobj(source, target)
            return
        try:
            pyrage.decrypt_io(source, target, [pyrage.x25519.Identity.from_str(self.key)])
        except pyrage.DecryptError as error:
            raise ValueError(str(error)) from error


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
