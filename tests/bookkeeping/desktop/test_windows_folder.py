import os

import pytest

from bookkeeping import windows_folder

STORE = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12_3.12.2800.0_x64__qbz5n2kfra8p0"
PLAIN = r"C:\Users\owner\AppData\Local\Programs\Jangbu"
USUAL = "AppData/Local/jangbu"
OUTSIDE = "jangbu-data"


def private(version):
    return f"AppData/Local/Packages/PythonSoftwareFoundation.Python.{version}_qbz5n2kfra8p0/LocalCache/Local/jangbu"


def books(folder, text="books", written=1_000):
    folder.mkdir(parents=True)
    (folder / "jangbu.sqlite3").write_text(text)
    os.utime(folder / "jangbu.sqlite3", (written, written))
    return folder


def choose(home, python):
    return windows_folder.choose(home / USUAL, home=home, python=python)


def test_new_books_of_a_store_python_are_outside_app_data(tmp_path):
    assert choose(tmp_path, STORE) == tmp_path / OUTSIDE
    assert choose(tmp_path, PLAIN) == tmp_path / USUAL


@pytest.mark.parametrize("python", [STORE, PLAIN])
@pytest.mark.parametrize("place", [USUAL, OUTSIDE])
def test_every_python_finds_the_books_of_another(tmp_path, python, place):
    folder = books(tmp_path / place)
    assert choose(tmp_path, python) == folder


@pytest.mark.parametrize("python", [STORE, PLAIN])
def test_the_latest_private_books_are_moved_out_and_older_ones_are_left(tmp_path, python):
    books(tmp_path / private("3.11"), "latest", written=2_000)
    older = books(tmp_path / private("3.12"), "older")
    assert choose(tmp_path, python) == choose(tmp_path, python) == tmp_path / OUTSIDE
    assert (tmp_path / OUTSIDE / "jangbu.sqlite3").read_text() == "latest"
    assert (older / "jangbu.sqlite3").read_text() == "older"


@pytest.mark.skipif(os.name == "nt", reason="a link stands in for the redirection")
def test_private_books_seen_under_the_usual_name_are_moved_too(tmp_path):
    books(tmp_path / private("3.11"), "another Python's", written=2_000)
    (tmp_path / USUAL).symlink_to(books(tmp_path / private("3.12"), "in use"))
    assert (choose(tmp_path, STORE) / "jangbu.sqlite3").read_text() == "in use"
    assert not (tmp_path / private("3.12")).exists()


def test_books_that_cannot_be_moved_are_used_where_they_are(tmp_path, caplog):
    folder = books(tmp_path / private("3.12"))
    (tmp_path / OUTSIDE / "in the way").mkdir(parents=True)
    assert choose(tmp_path, STORE) == folder
    assert "Moving them failed" in caplog.text
