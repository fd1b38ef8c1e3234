"""Makes a backup while the app runs."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from bookkeeping.backups import tables
from bookkeeping.backups.archive import MANIFEST, UNREADABLE, Manifest, apps_after, file_in, kept_models
from bookkeeping.backups.stored_files import StoredFile, stored_files
from bookkeeping.common import disk, lost_files
from bookkeeping.common.errors import RefusedError

_ACCOUNTS = "tables/shops.user.jsonl"


def back_up(path: Path) -> Manifest:
    """An earlier backup of that name is replaced only once the new one is whole, and never by a worse one."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".jangbu-") as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with _earlier_backup(path) as earlier, partial.open("w+b") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest, files = write_tables(archive)
                if earlier and _are_other_books(earlier, archive):
                    raise RefusedError(f"{path} is a backup of other books. Choose another name.")
                for stored in files:  # a file is stored before its row and never changes, so it needs no snapshot
                    _write_file(archive, manifest, stored, earlier)
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            file.flush()
            disk.flush(file.fileno())
        partial.replace(path)
    return manifest


def write_books(path: Path) -> list[StoredFile]:
    """Writes the rows alone, and returns the files that they name."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        manifest, files = write_tables(archive)
        manifest.files_are_apart = True
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return files


def write_tables(archive: ZipFile) -> tuple[Manifest, list[StoredFile]]:
    migrations = _applied_migrations()
    manifest = Manifest(made_at=timezone.now(), migrations=migrations, rows={}, files=0, missing=[])
    apps = apps_after(migrations)
    with tables.snapshot():
        for name, model in kept_models(apps).items():
            with archive.open(name, "w", force_zip64=True) as member:
                manifest.rows[name] = sum(1 for line in tables.dump(model._base_manager.all()) if member.write(line))
        by_name = {stored.name: stored for stored in stored_files(apps)}
    return manifest, list(by_name.values())


def _applied_migrations() -> list[tuple[str, str]]:
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    if not migrations:
        raise RefusedError("there is nothing to back up. Check JANGBU_DATA_DIR and JANGBU_DATABASE_URL.")
    if not loader.graph.nodes.keys() >= set(migrations):
        raise RefusedError("the database is from a later release of Jangbu. Back it up with that one.")
    return migrations


def _write_file(archive: ZipFile, manifest: Manifest, stored: StoredFile, earlier: ZipFile | None) -> None:
    """Takes the best copy there is: the storage's if it is sound, then the earlier backup's, then what is left."""
    data = None
    with suppress(lost_files.LostFileError):
        data = lost_files.read_as_found(stored.name)
    if not stored.is_sound(data):
        kept = file_in(earlier, stored.name) if earlier else None
        if stored.is_sound(kept):
            data = kept
            manifest.carried_over.append(stored.name)
        else:
            data = max(data or b"", kept or b"", key=len)
            (manifest.damaged if data else manifest.missing).append(stored.name)
    if data:
        archive.writestr(f"files/{stored.name}", data, ZIP_STORED)
        manifest.files += 1


@contextmanager
def _earlier_backup(path: Path) -> Iterator[ZipFile | None]:
    if not path.exists():
        yield None
        return
    try:
        with ZipFile(path) as archive:
            Manifest.of(archive)
    except (*UNREADABLE, OSError):
        raise RefusedError(f"{path} exists and is not a backup. Choose another name.") from None
    with ZipFile(path) as archive:
        yield archive


def _are_other_books(earlier: ZipFile, new: ZipFile) -> bool:
    """As when a disk was lost, and a nightly job goes on to back up the empty books that took its place."""
    try:
        accounts = _accounts_in(earlier)
    except UNREADABLE:
        return False
    return bool(accounts) and accounts.isdisjoint(_accounts_in(new))


def _accounts_in(archive: ZipFile) -> set[tuple[int, str]]:
    rows = map(json.loads, archive.read(_ACCOUNTS).splitlines())
    return {(row["id"], row["created_at"]) for row in rows}
