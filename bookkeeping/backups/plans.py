"""Turning daily backups on and off. They hold every shop, so only whoever runs the installation may."""

import secrets
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.backups import encryption
from bookkeeping.backups.archive import Manifest
from bookkeeping.backups.folder import NAME_PREFIX, BackupFolder
from bookkeeping.backups.models import BackupPlan
from bookkeeping.common.errors import RefusedError

_AFRESH = {"started_at": None, "is_running": False, "failure": "", "succeeded_at": None}


def choose(place: Path, *, passphrase: str = "") -> BackupPlan:
    """Begins a new backup folder inside ``place``. An earlier one is left as it is, and can still be restored."""
    key = encryption.new_key() if passphrase else ""
    locked_key = encryption.lock_key(key, passphrase) if passphrase else b""
    folder = BackupFolder(place / f"{NAME_PREFIX}{timezone.localdate()}-{secrets.token_hex(2)}")
    try:
        _require_suitable(place)
        folder.create(_explanation())
    except OSError as error:
        raise RefusedError(_("Jangbu cannot write in this folder. Choose another.")) from error
    chosen = {"path": str(folder.path), "chosen_at": timezone.now(), "key": key, "locked_key": locked_key}
    return _save(**chosen, **_AFRESH, is_wanted_now=True)


def stop() -> None:
    _save(path="", chosen_at=None, key="", locked_key=b"", **_AFRESH, is_wanted_now=False)


def ask_for_one_now() -> None:
    BackupPlan.objects.exclude(path="").update(is_wanted_now=True)


def note_backup_by_command(manifest: Manifest) -> None:
    """So that the home page does not warn those who back up with a job of their own."""
    if BackupPlan._meta.db_table in connection.introspection.table_names():  # the command does not migrate
        _save(**BackupPlan.current().outcome_of_success(manifest.made_at, manifest.missing + manifest.damaged))


def _save(**values: object) -> BackupPlan:
    plan, _is_new = BackupPlan.objects.update_or_create(pk=BackupPlan.ID, defaults=values)
    return plan


def _require_suitable(place: Path) -> None:
    if not place.is_dir():
        raise RefusedError(_("There is no such folder on the computer that runs Jangbu. Make it first."))
    real = place.resolve()
    if real.is_relative_to(settings.DATA_DIR):
        raise RefusedError(_("That is inside Jangbu's own data folder, and would be lost with it. Choose another."))
    if any(part.startswith(NAME_PREFIX) for part in real.parts):
        raise RefusedError(_("That is itself a backup. Choose the folder around it."))


def _explanation() -> str:
    return _(
        "Jangbu backs up into this folder every day. Do not change or delete anything in it. To restore, install "
        "Jangbu, choose 'Restore from a backup' on its first page, and give it this folder."
    )
