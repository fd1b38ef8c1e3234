"""Fills unused books from a backup: the rows whole or not at all, and every file that can be had.

The files go first, so that a restore which is cut short leaves no rows and can be run again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import translation
from django.utils.translation import gettext as _

from bookkeeping import commands
from bookkeeping.backups import loading, upgrading
from bookkeeping.backups.archive import UNREADABLE, Manifest, file_in
from bookkeeping.backups.dangling_keys import Repair
from bookkeeping.backups.folder import BackupFolder, FileList, Generation, is_zipped_folder
from bookkeeping.backups.scratch import scratch_folder
from bookkeeping.backups.stored_files import StoredFile, files_named_in, stored_files
from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import day_sums
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.shops import first_visit
from bookkeeping.shops.models import Shop, User

_BAD_ROWS = (TypeError, ValidationError, IntegrityError, DataError, SuspiciousFileOperation)

ReadFile = Callable[[StoredFile], bytes | None]


class AbsentFilesError(RefusedError):
    """The person may wait for them, or restore without them."""


@dataclass
class Restored:
    manifest: Manifest
    sound_files: int = 0
    lost_files: list[StoredFile] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)


@translation.override("en")
def restore(path: Path) -> Manifest:
    return restore_from(path).manifest


def restore_from(
    path: Path, *, passphrase: str = "", replaces_demo: bool = False, without_absent_files: bool = False
) -> Restored:
    """``path`` is a zip from ``jangbu backup``, or one generation in a folder of daily backups."""
    require_unused = partial(_require_unused, replaces_demo=replaces_demo)
    with scratch_folder("restoring") as scratch:
        require_unused()
        demo_files = {stored.name for stored in stored_files()} if replaces_demo else set()
        try:
            with _opened(path, passphrase, scratch) as (books, read_file):
                restored = _restore_files(books, read_file)
                if not without_absent_files:
                    _require_whole_folder(path, restored.lost_files)
                restored.repairs = _restore_rows(books, scratch, require_unused)
        except (*UNREADABLE, *_BAD_ROWS) as error:
            message = _("%(file)s is damaged, or is not a backup that this release can read. Nothing was restored.")
            raise RefusedError(message % {"file": path.name}) from error
        commands.migrate()
        if restored.repairs:
            _mend_what_lost_entries_leave()
        for name in demo_files - {stored.name for stored in stored_files()}:
            default_storage.delete(name)
    return restored


def _require_unused(*, replaces_demo: bool) -> None:
    if User._meta.db_table not in connection.introspection.table_names() or not User.objects.exists():
        return
    holds_only_demo = replaces_demo and first_visit.is_pending() and not Shop.objects.filter(is_demo=False).exists()
    if not holds_only_demo:
        raise RefusedError(_("The database is in use. Restore into an empty data folder, or an empty database."))


def _require_whole_folder(path: Path, lost: list[StoredFile]) -> None:
    """A cloud drive may still be bringing the files, and once the rows are in, nothing would look for them again."""
    generation = Generation.at(path)
    if generation is None:
        return
    lost_even_then = (generation.files() or FileList()).lost
    if count := sum(stored.sha256 not in lost_even_then for stored in lost):
        message = _(
            "The backup folder lacks a whole copy of some files (%(count)s), so nothing was restored yet. "
            "If a cloud drive is still bringing them, or a disk came loose, try again later."
        )
        raise AbsentFilesError(message % {"count": count})


@contextmanager
def _opened(path: Path, passphrase: str, scratch: Path) -> Iterator[tuple[Path, ReadFile]]:
    """The zip with the rows, and a way to read each file."""
    if generation := Generation.at(path):
        folder = BackupFolder(path.parent.parent)
        if generation.is_encrypted:
            folder = folder.unlocked(passphrase)
        folder.copy_books(generation, scratch / "books.zip")
        yield scratch / "books.zip", lambda stored: folder.read_file(stored.sha256)
        return
    with ZipFile(path) as archive:
        if is_zipped_folder(archive.namelist()):
            raise RefusedError(_("This zip holds a backup folder. Unzip it, and choose that folder."))
        if Manifest.of(archive).files_are_apart:
            raise RefusedError(_("This file holds the books without the photos. Choose its whole backup folder."))
        yield path, lambda stored: file_in(archive, stored.name)


def _restore_files(books: Path, read_file: ReadFile) -> Restored:
    with ZipFile(books) as archive:
        restored = Restored(Manifest.of(archive))
        files = list(files_named_in(archive))
    if not MigrationLoader(connection).graph.nodes.keys() >= set(restored.manifest.migrations):
        raise RefusedError(_("This backup is from a later release of Jangbu. Install that one."))
    for stored in files:
        if _restore_file(stored, read_file):
            restored.sound_files += 1
        else:
            restored.lost_files.append(stored)
    return restored


def _restore_file(stored: StoredFile, read_file: ReadFile) -> bool:
    """Tells whether the file is sound now. A sound one that is still in the storage is left as it is."""
    if lost_files.loss_of(stored.name, stored.sha256) is None:
        return True
    data = read_file(stored)
    if data:  # even a damaged photo may be legible
        default_storage.delete(stored.name)
        default_storage.save(stored.name, ContentFile(data))
    return stored.is_sound(data)


def _restore_rows(books: Path, scratch: Path, require_unused: Callable[[], None]) -> list[Repair]:
    repairs: list[Repair] = []
    with ZipFile(books) as archive:
        migrations = set(Manifest.of(archive).migrations)
    if not MigrationLoader(connection).applied_migrations.keys() <= migrations:
        books, repairs = upgrading.upgrade(books, scratch)
    with ZipFile(books) as archive:
        return repairs + loading.load(archive, require_unused=require_unused)


@transaction.atomic
def _mend_what_lost_entries_leave() -> None:
    """Their receipts wait to be booked again, and the home page stops counting them."""
    Receipt.objects.filter(status=Status.POSTED, posting=None).update(status=Status.CONFIRM)
    for shop_id in Shop.objects.values_list("pk", flat=True):
        day_sums.rebuild(shop_id, day_sums.wrong_days(shop_id))
