"""``jangbu restore``."""

from argparse import ArgumentParser, Namespace
from getpass import getpass
from pathlib import Path

from django.utils import timezone, translation

from bookkeeping.backups.cli import verify
from bookkeeping.backups.folder import Generation, generations_under
from bookkeeping.backups.restoring import AbsentFilesError, restore_from
from bookkeeping.common.errors import RefusedError


def add_arguments(parser: ArgumentParser) -> None:
    choices = "a zip from jangbu backup, a folder of daily backups, or one generation in it"
    parser.add_argument("file", type=Path, metavar="FILE", help=choices)
    parser.add_argument("--without-absent-files", action="store_true", help="even if the folder lacks some photos")


@translation.override("en")
def run(args: Namespace) -> int:
    path = _newest_in(args.file) if args.file.is_dir() else args.file.absolute()
    without_absent_files = getattr(args, "without_absent_files", False)
    try:
        restored = restore_from(path, passphrase=_passphrase_for(path), without_absent_files=without_absent_files)
    except AbsentFilesError as refusal:
        raise RefusedError(f"{refusal} Or add --without-absent-files.") from None
    rows = sum(restored.manifest.rows.values())
    made_at = timezone.localtime(restored.manifest.made_at)
    print(f"Restored {rows:,} rows and {restored.sound_files:,} files of {made_at:%Y-%m-%d %H:%M %Z}.")
    for repair in restored.repairs:
        print(f"FAIL  {repair}")
    return max(verify.check_and_print(fails_on_violations=False), int(bool(restored.repairs)))


def _newest_in(folder: Path) -> Path:
    generations = generations_under(folder.resolve())
    backup_folders = sorted({str(generation.path.parent.parent) for generation in generations})
    if not generations:
        raise RefusedError(f"{folder} holds no daily backup.")
    if len(backup_folders) > 1:  # they may be of different books
        raise RefusedError(f"{folder} holds several backup folders. Name one of: {', '.join(backup_folders)}")
    return generations[0].path


def _passphrase_for(path: Path) -> str:
    generation = Generation.at(path)
    try:
        return getpass("Passphrase: ") if generation and generation.is_encrypted else ""
    except EOFError:
        raise RefusedError("this backup is encrypted. Type its passphrase, or give it on standard input.") from None
