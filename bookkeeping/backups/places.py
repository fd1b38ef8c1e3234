"""Folders that suit a backup. A web page cannot open the computer's own folder dialog, so these are offered."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from django.conf import settings

# Where cloud drives' programs put their folders, under the home folder.
_CLOUD_FOLDERS = (
    "OneDrive*",
    "Dropbox*",
    "Google Drive",
    "iCloudDrive",
    "MYBOX*",
    "Library/CloudStorage/*",
    "Library/Mobile Documents/com~apple~CloudDocs",
)
_DRIVE_ROOTS = ("내 드라이브", "My Drive")  # Google Drive's own disk is writable only under these
_REMOVABLE = ("/media/", "/run/media/", "/mnt/", "/Volumes/")


def suggestions() -> list[Path]:
    found = []
    for place in (*_other_disks(), *_cloud_folders()):
        with suppress(OSError):  # an empty card reader, or a network drive that is away
            inner = [place / name for name in _DRIVE_ROOTS if (place / name).is_dir()]
            found += [each for each in inner or [place] if each.is_dir() and os.access(each, os.W_OK)]
    return found


def shares_the_disk(path: Path) -> bool:
    """Whether a backup there would be lost with the books' own disk."""
    if any(path.is_relative_to(cloud) for cloud in _cloud_folders()):
        return False
    with suppress(OSError):
        return _is_on_the_books_disk(path)
    return False


def _other_disks() -> Iterator[Path]:
    for partition in psutil.disk_partitions():
        with suppress(OSError):
            is_offered = os.name == "nt" or partition.mountpoint.startswith(_REMOVABLE)
            if is_offered and not _is_on_the_books_disk(Path(partition.mountpoint)):
                yield Path(partition.mountpoint)


def _cloud_folders() -> list[Path]:
    return [folder for pattern in _CLOUD_FOLDERS for folder in sorted(Path.home().glob(pattern))]


def _is_on_the_books_disk(path: Path) -> bool:
    return bool(path.stat().st_dev == settings.DATA_DIR.stat().st_dev)
