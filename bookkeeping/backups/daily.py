"""Makes one generation of the daily backup.

Every stored file is checked against its hash. A sound one is copied if the folder lacks it. A lost one is put back from
the folder. The copies are read again in turn, a seventh of them each time, since a cloud drive may have to download
them; one that has rotted is written anew.
"""

import errno
from contextlib import suppress

from django.utils import timezone

from bookkeeping.backups import retention, writing
from bookkeeping.backups.folder import BackupFolder, FileList
from bookkeeping.backups.scratch import scratch_folder
from bookkeeping.backups.stored_files import StoredFile, stored_files
from bookkeeping.common import lost_files
from bookkeeping.receipts import intake
from bookkeeping.shops.models import Shop
from bookkeeping.statements import importing

RUNS_TO_REREAD_ALL = 7


def back_up_to(folder: BackupFolder, *, locked_key: bytes = b"") -> list[StoredFile]:
    """Returns the files of which no sound copy is left. Raises OSError."""
    if not folder.exists():  # never made again, or an unplugged disk's mount point would take the backups
        raise FileNotFoundError(errno.ENOENT, "the backup folder is not there", str(folder.path))
    if locked_key:
        folder.keep_key(locked_key)
    with scratch_folder("backing-up") as scratch:
        books = scratch / "books.zip"  # not in the folder, where it would lie unencrypted
        made_at = timezone.localtime()
        files = writing.write_books(books)
        trusted = _trusted_this_time(folder)
        lost = [stored for stored in files if not _secure(stored, folder, is_trusted=stored.sha256 in trusted)]
        lost_hashes = {stored.sha256 for stored in lost}
        sound_hashes = {stored.sha256 for stored in files} - lost_hashes
        folder.add_generation(books, FileList(sound=sound_hashes, lost=lost_hashes), made_at)
        folder.keep_only(retention.to_keep(folder.generations()))
    return [stored for stored in lost if _is_still_named(stored)]


def _trusted_this_time(folder: BackupFolder) -> set[str]:
    """The copies that were sound last time, less those whose turn it is to be read again."""
    generations = folder.generations()
    files = generations[0].files() if generations else None
    if files is None:
        return set()
    turn = generations[0].number % RUNS_TO_REREAD_ALL
    return {sha256 for sha256 in files.sound if int(sha256, 16) % RUNS_TO_REREAD_ALL != turn}


def _secure(stored: StoredFile, folder: BackupFolder, *, is_trusted: bool) -> bool:
    """Tells whether the storage and the folder both have a sound copy now."""
    try:
        data = lost_files.read_sound(stored.name, stored.sha256)
    except lost_files.LostFileError as loss:
        return _recover(stored, folder, is_missing=loss.is_missing)
    is_cut_short = folder.size_of(stored.sha256) < len(data)
    if is_cut_short or (not is_trusted and folder.read_file(stored.sha256) != data):
        folder.write_file(stored.sha256, data)
        if folder.read_file(stored.sha256) != data:
            raise OSError(errno.EIO, "a copy reads back differently", str(folder.path))
    return True


def _recover(stored: StoredFile, folder: BackupFolder, *, is_missing: bool) -> bool:
    copy = folder.read_file(stored.sha256)
    if copy and stored.is_sound(copy):
        if shop := Shop.objects.filter(pk=stored.shop_id).first():
            intake.put_back(shop, copy)
            importing.put_back(shop, copy)
        return True
    if not is_missing and not folder.size_of(stored.sha256):
        with suppress(lost_files.LostFileError):  # a damaged photo may still be legible, so it is better than none
            folder.write_file(stored.sha256, lost_files.read_as_found(stored.name))
    return False


def _is_still_named(stored: StoredFile) -> bool:
    """A sample or a discarded statement may have been deleted while the backup ran."""
    return any(stored_files(shop=stored.shop_id, file=stored.name))
