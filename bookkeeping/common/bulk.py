"""Writing many rows at once.

Django compiles an expression for every cell of a ``bulk_create``, and a CASE for every cell of a ``bulk_update``. That
was over half the time of an import, so these send one statement with many sets of parameters instead.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, Field, JSONField, Model, TimeField

_NEED_ADAPTING = (DateField, TimeField, JSONField)


def insert(rows: Sequence[Model]) -> None:
    """The rows do not learn their ids."""
    if not rows:
        return
    fields = [field for field in rows[0]._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(_quoted(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    _execute(f"INSERT INTO {_quoted(rows[0]._meta.db_table)} ({columns}) VALUES ({places})", fields, rows, is_new=True)


def update(rows: Sequence[Model], names: Iterable[str]) -> None:
    if not rows:
        return
    meta = rows[0]._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    settings = ", ".join(f"{_quoted(field.column)} = %s" for field in fields)
    statement = f"UPDATE {_quoted(meta.db_table)} SET {settings} WHERE {_quoted(meta.pk.column)} = %s"
    _execute(statement, [*fields, meta.pk], rows, is_new=False)


def _execute(statement: str, fields: Sequence["Field[Any, Any]"], rows: Sequence[Model], *, is_new: bool) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    columns = [
        [field.get_db_prep_save(field.pre_save(row, is_new), connection) for row in rows]
        if isinstance(field, _NEED_ADAPTING)
        else [getattr(row, field.attname) for row in rows]
        for field in fields
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*columns, strict=True)))


def _quoted(name: str | None) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(name or "")
