"""``jangbu statement``: print a statement's rows as read, with no database."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from extraction.errors import BadFileError
from extraction.statements.limits import MAX_FILE_BYTES
from extraction.statements.problems import DOUBTS, UNNAMED_KIND
from extraction.statements.reading import Table, read_statement
from extraction.statements.rows import Row

_YEARS = range(2000, 2100)
_DIFFERENCES = {
    "count": "the file states {stated:,} rows, and {read:,} were read",
    "total": "the file states a total of {stated:,}, and its rows come to {read:,}",
    "balance": "row {number}: the balance is {stated:,}, and the rows before it leave {read:,}",
    "payout": "row {number}: the payout is {stated:,}, and the sale less its fees is {read:,}",
}
_AGREEMENTS = {"count": "count", "total": "total", "balance": "running balance", "payout": "payouts"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a list from a card company, bank, Hometax or platform")
    parser.add_argument("--json", action="store_true", help="print one JSON line a row, in UTF-8")
    parser.add_argument("--password", default="", help="of a locked file; for an invoice's mail, the business number")
    parser.add_argument("--year", type=_year, help="of the latest row, for a list whose dates have none")


def run(args: argparse.Namespace) -> int:
    """0 if all of the file was read and agrees with its own totals; otherwise 1."""
    password, year = getattr(args, "password", ""), getattr(args, "year", None)  # a caller may build its own args
    try:
        with args.file.open("rb") as file:
            tables = read_statement(file.read(MAX_FILE_BYTES + 1), password=password, year=year)
    except (BadFileError, OSError) as error:
        print(f"{args.file}: {error.strerror if isinstance(error, OSError) else error}", file=sys.stderr)
        return 1
    lines = (_public(row) for table in tables for row in table.rows)
    if args.json:
        sys.stdout.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    else:
        Console().print(_for_people(lines))
    faults = [fault for table in tables for fault in _faults(table, names_sheet=len(tables) > 1)]
    for fault in faults:
        print(f"{args.file}: {fault}", file=sys.stderr)
    if any(table.doubt == UNNAMED_KIND for table in tables):
        print(f"{args.file}: {DOUBTS[UNNAMED_KIND]}", file=sys.stderr)
    proved = dict.fromkeys(_AGREEMENTS[check.kind] for table in tables for check in table.checks)
    if proved and not faults:
        print(f"{args.file}: the rows agree with the file's {' and '.join(proved)}", file=sys.stderr)
    return int(bool(faults))


def _year(text: str) -> int:
    if not (text.isdecimal() and int(text) in _YEARS):
        raise argparse.ArgumentTypeError("give the year in four digits, such as 2026")
    return int(text)


def _faults(table: Table, *, names_sheet: bool) -> Iterator[str]:
    where = f"sheet {table.sheet}, " if names_sheet and table.sheet else ""
    if table.doubt and table.doubt != UNNAMED_KIND:
        yield where + DOUBTS[table.doubt]
    for problem in table.problems:
        is_of_this_table = problem.code != "unread_table"
        yield f"{where if is_of_this_table else ''}row {problem.number}: {problem.message}"
    for check in table.checks:
        if not check.agrees:
            difference = _DIFFERENCES[check.kind].format(stated=check.stated, read=check.read, number=check.number)
            yield f"{where}{difference}: they differ by {abs(check.stated - check.read):,}"


def _public(row: Row) -> dict[str, str | int | None]:
    return {
        "date": row.date.isoformat(),
        "merchant": row.merchant,
        "amount_krw": row.amount_krw,
        "business_number": row.business_number,
        "approval_number": row.approval_number,
    }


def _for_people(lines: Iterable[dict[str, str | int | None]]) -> Grid:
    table = Grid("Date", "Seller", "Won", "Business number", "Approval number")
    table.columns[2].justify = "right"
    for line in lines:
        table.add_row(*(Text(f"{value:,}" if isinstance(value, int) else value or "") for value in line.values()))
    return table
