import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from bookkeeping import doctor
from bookkeeping.common import sqlite

MEGABYTE = 2**20
LONG = sqlite.LONGEST_LOG_BYTES + MEGABYTE


@pytest.fixture
def path(tmp_path):
    return tmp_path / "books.sqlite3"


@pytest.fixture
def books(path):
    with closing(sqlite3.connect(path, factory=sqlite.Connection, isolation_level=None)) as opened:
        opened.execute("PRAGMA journal_mode = WAL")
        opened.execute("CREATE TABLE notes (body)")
        yield opened


@pytest.fixture
def other(books, path):
    with closing(sqlite3.connect(path, factory=sqlite.Connection, timeout=0, isolation_level=None)) as opened:
        yield opened


def write(database, size):
    database.execute("BEGIN IMMEDIATE")
    database.execute("INSERT INTO notes VALUES (zeroblob(?))", [size])
    database.commit()


def can_write(database):
    try:
        write(database, 1)
    except sqlite3.OperationalError:
        return False
    return True


def test_nobody_can_write_during_a_checkpoint(books, other):
    tries = []
    books.set_trace_callback(lambda sql: "wal_checkpoint" in sql and tries.append(can_write(other)))
    write(books, LONG)
    assert tries == [False]
    assert can_write(other)


def test_there_is_no_checkpoint_while_another_connection_writes(books, other, path):
    books.execute("INSERT INTO notes VALUES (zeroblob(?))", [LONG])  # SQLite's own checkpoint would follow this
    other.execute("BEGIN IMMEDIATE")
    books.commit()
    assert path.stat().st_size < MEGABYTE
    other.rollback()
    write(books, 1)
    assert path.stat().st_size > LONG


def test_the_log_stays_short(books, other, path):
    for database in [books, other] * 10:
        write(database, MEGABYTE)
    assert path.with_name(f"{path.name}-wal").stat().st_size < LONG + MEGABYTE
    assert books.execute("SELECT sum(length(body)) FROM notes").fetchone() == (20 * MEGABYTE,)


def test_a_commit_succeeds_in_the_middle_of_a_query(books):
    write(books, 1)
    write(books, 2)
    rows = books.execute("SELECT length(body) FROM notes")
    write(books, LONG)
    assert rows.fetchone() == (1,)


@pytest.mark.parametrize(
    ("version", "has_it"),
    [
        ("3.40.1", True),
        ("3.44.5", True),
        ("3.44.6", False),
        ("3.45.9", True),
        ("3.50.6", True),
        ("3.50.7", False),
        ("3.51.2", True),
        ("3.51.3", False),
        ("3.53.0", False),
    ],
)
def test_the_versions_with_the_bug(version, has_it):
    assert sqlite.has_wal_reset_bug(tuple(map(int, version.split(".")))) is has_it


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the books are in PostgreSQL")
@pytest.mark.django_db
class TestTheBooks:
    @pytest.mark.parametrize(("pragma", "value"), [("wal_autocheckpoint", 0), ("synchronous", 2), ("fullfsync", 1)])
    def test_settings(self, pragma, value):
        with connection.cursor() as cursor:
            assert cursor.execute(f"PRAGMA {pragma}").fetchone() == (value,)

    @pytest.mark.parametrize(("version", "warned"), [((3, 40, 1), True), ((3, 51, 3), False)])
    def test_doctor_names_the_version(self, monkeypatch, version, warned):
        monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
        said = doctor.check_database()
        assert sqlite3.sqlite_version in said
        assert ("WAL-reset" in said) is warned
