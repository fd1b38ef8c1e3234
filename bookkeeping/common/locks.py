from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_MIGRATION_KEY = int.from_bytes(b"jangbu")


@contextmanager
def migration_lock() -> Iterator[None]:
    """One migration at a time among machines that share a PostgreSQL database."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_KEY])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_KEY])
