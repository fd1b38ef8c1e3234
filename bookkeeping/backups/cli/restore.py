"""``jangbu restore``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils import timezone

from bookkeeping.backups.cli import verify
from bookkeeping.backups.restoring import restore


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a zip from jangbu backup")


def run(args: Namespace) -> int:
    manifest = restore(args.file)
    made_at = timezone.localtime(manifest.made_at)
    print(f"Restored {sum(manifest.rows.values()):,} rows and {manifest.files:,} files of {made_at:%Y-%m-%d %H:%M %Z}.")
    return verify.check_and_print(fails_on_violations=False)
