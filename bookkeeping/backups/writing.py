"""Makes a backup while the app runs."""

import os
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from bookkeeping.backups import tables
from bookkeeping.backups.archive import MANIFEST, Manifest, apps_after, kept_models
from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.storage import chunks_of


def back_up(path: Path) -> Manifest:
    """An earlier backup of that name is replaced only once the new one is whole."""
    if path.exists() and not _is_backup(path):
        raise RefusedError(f"{path} exists and is not a backup. Choose another name.")
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    if not migrations:
        raise RefusedError("there is nothing to back up. Check JANGBU_DATA_DIR and JANGBU_DATABASE_URL.")
    if not loader.graph.nodes.keys() >= set(migrations):
        raise RefusedError("the database is from a later release of Jangbu. Back it up with that one.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".jangbu-") as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest = _write(archive, migrations)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return manifest


def _write(archive: ZipFile, migrations: list[tuple[str, str]]) -> Manifest:
    manifest = Manifest(made_at=timezone.now(), migrations=migrations, rows={}, files=0, missing=[])
    apps = apps_after(migrations)
    with tables.snapshot():
        for name, model in kept_models(apps).items():
            with archive.open(name, "w", force_zip64=True) as member:
                manifest.rows[name] = sum(1 for line in tables.dump(model._base_manager.all()) if member.write(line))
        names = {each.name for each in stored_files(apps)}
    for name in sorted(names):  # a file is stored before its row and never changes, so it needs no snapshot
        if default_storage.exists(name):
            archive.writestr(f"files/{name}", b"".join(chunks_of(name)), ZIP_STORED)
            manifest.files += 1
        else:
            manifest.missing.append(name)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return bool(Manifest.of(archive))
    except (BadZipFile, KeyError, ValueError, OSError):
        return False
