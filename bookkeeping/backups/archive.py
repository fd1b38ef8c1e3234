"""The backup format: a zip with a manifest, each table as JSON lines, and the files. See docs/operations.md."""

import zlib
from datetime import datetime
from typing import Literal
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from pydantic import BaseModel

MANIFEST = "manifest.json"
# What reading a damaged zip raises. A flipped bit can also make a member look encrypted, or oddly compressed.
UNREADABLE = (BadZipFile, KeyError, ValueError, EOFError, zlib.error, RuntimeError)
# Sessions are worth nothing without the secret key, which is left out too. The daily plan belongs to one machine.
_APPS_LEFT_OUT = ("sessions", "backups")


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_at: datetime
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    files: int
    missing: list[str]  # named by a row, but not in the storage
    damaged: list[str] = []  # kept as found, for want of a sound copy
    carried_over: list[str] = []  # lost from the storage, and taken from the backup that this one replaced
    files_are_apart: bool = False  # a daily backup's books, whose files lie in its folder

    @classmethod
    def of(cls, archive: ZipFile) -> "Manifest":
        return cls.model_validate_json(archive.read(MANIFEST))


def apps_after(migrations: list[tuple[str, str]]) -> Apps:
    """The models as they were then, so that a later release can restore this one's rows and migrate them."""
    return MigrationLoader(connection).project_state(migrations).apps


def kept_models(apps: Apps) -> dict[str, type[Model]]:
    """By member name."""
    models = apps.get_models(include_auto_created=True)
    return {
        f"tables/{model._meta.label_lower}.jsonl": model
        for model in models
        if model._meta.app_label not in _APPS_LEFT_OUT
    }


def file_in(archive: ZipFile, name: str) -> bytes | None:
    """None if the archive lacks the file, or cannot give it whole."""
    try:
        return archive.read(f"files/{name}")
    except (*UNREADABLE, OSError):
        return None
