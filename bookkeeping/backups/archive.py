"""The backup format: a zip with a manifest, each table as JSON lines, and the files. See docs/operations.md."""

from datetime import datetime
from typing import Literal
from zipfile import ZipFile

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from pydantic import BaseModel

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_at: datetime
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    files: int
    missing: list[str]  # named by a row, but not in the storage

    @classmethod
    def of(cls, archive: ZipFile) -> "Manifest":
        return cls.model_validate_json(archive.read(MANIFEST))


def apps_after(migrations: list[tuple[str, str]]) -> Apps:
    """The models as they were then, so that a later release can restore this one's rows and migrate them."""
    return MigrationLoader(connection).project_state(migrations).apps


def kept_models(apps: Apps) -> dict[str, type[Model]]:
    """By member name. Sessions are left out: they are worth nothing without the secret key, which is too."""
    models = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label != "sessions"]
    return {f"tables/{model._meta.label_lower}.jsonl": model for model in models}
