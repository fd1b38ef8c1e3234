"""``jangbu backup``."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bookkeeping.backups.writing import back_up


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip to write")


def run(args: Namespace) -> int:
    manifest = back_up(args.file)
    print(f"Wrote {sum(manifest.rows.values()):,} rows and {manifest.files:,} files to {args.file}.")
    for name in manifest.missing:
        print(f"jangbu: {name} was not in the storage, so it is not in the backup.", file=sys.stderr)
    return int(bool(manifest.missing))
