"""The backup commands, as an operator runs them."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.integration.server import BACKUP, RELEASED, Server, wait_for
from tools.rig.installation import Installation, session
from tools.rig.purchases import receipt, total_of

pytestmark = pytest.mark.slow


def place(tmp_path, name):
    (tmp_path / name).mkdir()
    return tmp_path / name


def contents(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}


def released_copy(tmp_path, release="0.1"):
    shutil.copytree(RELEASED / release / "data", place(tmp_path, "old") / "data")
    return tmp_path / "old"


@pytest.mark.needs("font")
def test_a_backup_of_a_running_app_restores_row_for_row_and_goes_on(tmp_path, back_ends):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    with Server(released_copy(tmp_path)) as old:
        token = old.token()
        session(token).post(f"{old.url}/api/v1/receipts", files={"file": ("1", receipt(1))}).raise_for_status()
        assert old.command("backup", str(first)).returncode == 0
    new = Server(place(tmp_path, "new"), JANGBU_LEASE_SECONDS="3", **back_ends)
    assert "Problems: 0." in new.command("restore", str(first)).stdout
    assert new.command("backup", str(second)).returncode == 0
    rows = [
        {name: [json.loads(line) for line in data.splitlines()] if "tables/" in name else data for name, data in each}
        for each in (contents(first).items(), contents(second).items())
    ]
    assert rows[0] == rows[1]
    assert "in use" in new.command("restore", str(first)).stderr
    with new:
        session(token).post(f"{new.url}/api/v1/receipts", files={"file": ("2", receipt(2))}).raise_for_status()
        assert [new.results()[name] for name in "12"] == [("posted", total_of(1)), ("posted", total_of(2))]
        assert session(token).get(f"{new.url}/api/v1/entries", params={"q": "양조간장"}).json()["items"]


def test_a_damaged_photo_is_named_and_the_rest_is_restored(tmp_path):
    fresh = Installation(tmp_path)
    with zipfile.ZipFile(BACKUP) as archive:
        photo = next(each for each in archive.infolist() if each.filename.startswith("files/receipts"))
    data, at = BACKUP.read_bytes(), photo.header_offset + 500
    (tmp_path / "bad.zip").write_bytes(data[:at] + b"rot" + data[at + 3 :])
    restored = fresh.command("restore", "bad.zip")
    assert restored.returncode == 1
    assert photo.filename.removeprefix("files/") in restored.stdout and "Problems: 1." in restored.stdout
    assert fresh.query("SELECT count(*) FROM ledger_entry") != [(0,)]
    assert "is not a backup" in fresh.command("backup", "data/secret-key").stderr


def test_serve_backs_up_to_the_chosen_folder_and_the_command_restores_it(tmp_path):
    disk, entries = place(tmp_path, "disk"), "SELECT id, total_krw FROM ledger_entry"
    with Server(released_copy(tmp_path)) as old:
        old.sign_in()
        old.post(f"{old.url}/backups/", {"place": str(disk)}).raise_for_status()
        wait_for(lambda: list(disk.glob("*/books/*.zip")))
    new = Installation(place(tmp_path, "new"))
    assert "Problems: 0." in new.command("restore", str(disk)).stdout
    assert new.query(entries) == old.query(entries) != []


def test_sqlite_is_copied_before_it_is_migrated(tmp_path):
    old = Installation(released_copy(tmp_path))
    assert old.command("manage", "migrate", "assistant", "zero").returncode == 0
    with Server(old.folder) as server:
        [copy] = (server.data / "backups").iterdir()
        with closing(sqlite3.connect(copy)) as before:
            assert before.execute("SELECT 1 FROM sqlite_master WHERE name = 'assistant_turn'").fetchall() == []
            entries = "SELECT id, total_krw FROM ledger_entry"
            assert before.execute(entries).fetchall() == server.query(entries) != []


@pytest.mark.parametrize("release", sorted(each.name for each in RELEASED.iterdir() if each.is_dir()))
def test_a_released_data_folder_opens_whole(tmp_path, release):
    expected = json.loads((RELEASED / release / "expected.json").read_text(encoding="utf-8"))
    with Server(released_copy(tmp_path, release)) as server:
        assert "Problems: 0." in server.command("verify").stdout
        for table, count in expected["rows"].items():
            assert server.query(f"SELECT count(*) FROM {table}") == [(count,)], table
        server.sign_in()
        for path, texts in expected["pages"].items():
            page = server.http.get(server.url + path, allow_redirects=False)
            assert (path, page.status_code, [text for text in texts if text not in page.text]) == (path, 200, [])


def test_what_the_first_release_stored_against_the_rules_opens_and_is_listed(tmp_path):
    folder = released_copy(tmp_path)
    with closing(sqlite3.connect(folder / "data" / "jangbu.sqlite3")) as old, old:
        # As when a total was corrected and its VAT was not.
        for table, where in (("entry", "id = 5"), ("part", "entry_id = 5"), ("daysum", "account = 'equipment'")):
            old.execute(f"UPDATE ledger_{table} SET total_krw = 242000, supply_krw = 22000 WHERE {where}")
    with Server(folder) as server:
        verified = server.command("verify")
        assert verified.returncode == 1
        assert "entry 5 of shop 1: VAT of ₩220,000 is more than an eleventh" in verified.stdout
        server.sign_in()
        assert "서리 주방기기" in server.http.get(f"{server.url}/shops/1/entries/unsettled/").text
        assert "242,000" in server.http.get(f"{server.url}/shops/1/entries/5/").text


def test_the_first_releases_totals_and_typing_are_kept(tmp_path):
    folder = released_copy(tmp_path)
    sums = "SELECT day, account, total_krw, vat_krw FROM ledger_daysum ORDER BY day, account"
    with closing(sqlite3.connect(folder / "data" / "jangbu.sqlite3")) as old:
        before = old.execute(sums).fetchall()
    with Server(folder) as server:
        assert server.query(sums) == before
        assert server.query("SELECT id FROM ledger_entry WHERE is_month_total") == [(6,)]
        typed = {pk: json.loads(fields) for pk, fields in server.query("SELECT id, typed FROM ledger_entry")}
    assert typed[1] == {"account": "goods"}  # a photo that posted by itself
    assert typed[2]["memo"] == "봄 재료"
