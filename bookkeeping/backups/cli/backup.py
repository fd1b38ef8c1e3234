"""``jangbu backup``."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bookkeeping.backups import plans
from bookkeeping.backups.writing import back_up


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip to write")


def run(args: Namespace) -> int:
    manifest = back_up(args.file)
    print(f"Wrote {sum(manifest.rows.values()):,} rows and {manifest.files:,} files to {args.file}.")
    problems = [
        *(f"{name} was not in the storage, so it is not in the backup." for name in manifest.missing),
        *(f"{name} is damaged in the storage, and so in the backup." for name in manifest.damaged),
        *(
            f"{name} is missing or damaged in the storage. The earlier backup's sound copy was kept."
            for name in manifest.carried_over
        ),
    ]
    for problem in problems:
        print(f"jangbu: {problem}", file=sys.stderr)
    plans.note_backup_by_command(manifest)
    return int(bool(problems))
