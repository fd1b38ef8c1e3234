"""``jangbu verify``."""

from argparse import ArgumentParser, Namespace

from django.db import connection

from bookkeeping import commands
from bookkeeping.backups.verifying import verify
from bookkeeping.common.errors import RefusedError


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    if not connection.introspection.table_names():
        raise RefusedError("there is nothing to check. Check JANGBU_DATA_DIR and JANGBU_DATABASE_URL.")
    commands.migrate()
    return check_and_print()


def check_and_print(*, fails_on_violations: bool = True) -> int:
    report = verify()
    for problem in report.problems:
        print(f"FAIL  {problem}")
    for name in sorted(report.strays):
        print(f"note  {name} belongs to no row.")
    print(f"Checked {report.checked:,} files and the ledger. Problems: {len(report.problems)}.")
    if report.violations:
        print("Entries that break the ledger's rules still count. Each shop's home page lists them for its owner.")
    return int(len(report.problems) > (0 if fails_on_violations else len(report.violations)))
