"""Makes a backup while the app runs."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from bookkeeping.backups import tables
from bookkeeping.backups.archive import MANIFEST, UNREADABLE, Manifest, apps_after, file_in, kept_models
from bookkeeping.backups.stored_files import StoredFile, stored_files
from bookkeeping.common import disk, lost_files
from bookkeeping.common.errors import RefusedError

_NEVER_DELETED = ("ledger.entry", "receipts.receipt")  # unless they are samples, or go with their shop


def back_up(path: Path) -> Manifest:
    """An earlier backup of that name is replaced only once the new one is whole, and never by a worse one."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".jangbu-") as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with _earlier_backup(path) as earlier, partial.open("w+b") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest, files = write_tables(archive)
                if earlier:
                    _require_no_worse(path, earlier, archive)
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


def _require_no_worse(path: Path, earlier: ZipFile, new: ZipFile) -> None:
    """After a lost disk, a nightly job may go on to back up the empty or older books that took its place."""
    try:
        accounts = _identities(earlier, "shops.user")
        shop_ids = {pk for pk, _created_at in _identities(earlier, "shops.shop") & _identities(new, "shops.shop")}
        records = {table: _records(earlier, table, shop_ids) for table in _NEVER_DELETED}
    except UNREADABLE:
        return  # it cannot be restored, so any backup is better
    if accounts and accounts.isdisjoint(_identities(new, "shops.user")):
        raise RefusedError(f"{path} is a backup of other books. Choose another name.")
    if any(records[table] - _records(new, table, shop_ids) for table in _NEVER_DELETED):
        raise RefusedError(f"{path} holds entries or receipts that these books lack. Choose another name.")


def _identities(archive: ZipFile, table: str) -> set[tuple[int, str]]:
    return {(row["id"], row["created_at"]) for row in _rows(archive, table)}


def _records(archive: ZipFile, table: str, shop_ids: set[int]) -> set[tuple[int, str]]:
    rows = _rows(archive, table)
    return {(row["id"], row["created_at"]) for row in rows if row["shop_id"] in shop_ids and not row["is_sample"]}


def _rows(archive: ZipFile, table: str) -> Iterator[dict[str, Any]]:
    with archive.open(f"tables/{table}.jsonl") as member:
        yield from map(json.loads, member)
