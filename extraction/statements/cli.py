"""``jangbu statement``: print a statement's rows as read, with no database."""

import argparse
import json
import sys
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from extraction.errors import BadFileError
from extraction.statements.limits import MAX_FILE_BYTES
from extraction.statements.reading import read_statement
from extraction.statements.rows import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="xlsx, xls, an HTML table or delimited text")
    parser.add_argument("--json", action="store_true", help="print one JSON line a row, in UTF-8")


def run(args: argparse.Namespace) -> int:
    """0 if every row was read; 1 if the file or any row was not."""
    try:
        with args.file.open("rb") as file:
            tables = read_statement(file.read(MAX_FILE_BYTES + 1))
    except (BadFileError, OSError) as error:
        print(f"{args.file}: {error.strerror if isinstance(error, OSError) else error}", file=sys.stderr)
        return 1
    lines = [_public(row) for table in tables for row in table.rows]
    if args.json:
        sys.stdout.write("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    else:
        Console().print(_for_people(lines))
    for table in tables:
        where = f"{args.file}: sheet {table.sheet}," if len(tables) > 1 else f"{args.file}:"
        for problem in table.problems:
            print(f"{where} row {problem.number}: {problem.message}", file=sys.stderr)
    return int(any(table.problems for table in tables))


def _public(row: Row) -> dict[str, str | int | None]:
    return {
        "date": row.date.isoformat(),
        "merchant": row.merchant,
        "amount_krw": row.amount_krw,
        "business_number": row.business_number,
        "approval_number": row.approval_number,
    }


def _for_people(lines: list[dict[str, str | int | None]]) -> Table:
    table = Table("Date", "Seller", "Won", "Business number", "Approval number")
    table.columns[2].justify = "right"
    for line in lines:
        table.add_row(*(Text(f"{value:,}" if isinstance(value, int) else value or "") for value in line.values()))
    return table
