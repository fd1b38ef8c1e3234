"""Tables as JSON lines, which either database can write and read."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

_BATCH = 200


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees one moment, and no writer waits. atomic() would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(rows: QuerySet[Any]) -> Iterator[bytes]:
    """Django's own JSON encoder would cut times to milliseconds."""
    for row in rows.order_by("pk").values().iterator(_BATCH):
        yield json.dumps(row, ensure_ascii=False, default=str).encode() + b"\n"


def load(model: type[Model], lines: Iterable[bytes]) -> None:
    """``model`` must be a migration's copy, since it is told to keep the times that it is given."""
    for field in model._meta.fields:
        vars(field).update(auto_now=False, auto_now_add=False)
    rows = (model(**json.loads(line)) for line in lines)
    while batch := list(islice(rows, _BATCH)):
        model._base_manager.bulk_create(batch)
