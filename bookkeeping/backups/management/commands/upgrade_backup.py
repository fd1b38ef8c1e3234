import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from bookkeeping import commands
from bookkeeping.backups import loading, writing


class Command(BaseCommand):
    help = "Used by restoring, in a scratch data folder: writes an earlier release's rows as this release's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("books", type=Path)
        parser.add_argument("upgraded", type=Path)

    def handle(self, *args: Any, books: Path, upgraded: Path, **options: Any) -> str:
        if connection.introspection.table_names():
            raise CommandError("This needs an empty data folder.")
        with ZipFile(books) as archive:
            repairs = loading.load(archive)
        commands.migrate()
        writing.write_books(upgraded)
        return json.dumps(repairs)
