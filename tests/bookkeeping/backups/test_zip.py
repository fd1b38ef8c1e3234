"""One zip, made and restored when something is damaged."""

import json
import zipfile
from argparse import Namespace
from pathlib import Path

import pytest

from bookkeeping.backups import whole_shop
from bookkeeping.backups.cli import backup as backup_command
from bookkeeping.backups.models import BackupPlan
from bookkeeping.backups.restoring import restore_from
from bookkeeping.backups.verifying import verify
from bookkeeping.backups.writing import back_up
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import DaySum, Entry
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import PASSWORD


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def member(path, receipt):
    with zipfile.ZipFile(path) as archive:
        return archive.read(f"files/{receipt.file.name}")


def flip_a_bit(path, name):
    with zipfile.ZipFile(path) as archive:
        info = archive.getinfo(name)
    data = bytearray(path.read_bytes())
    data[info.header_offset + 30 + len(name) + 20 + info.compress_size // 2] ^= 1
    path.write_bytes(data)


def without_row(table, pk):
    def change(members):
        name = f"tables/{table}.jsonl"
        members[name] = b"".join(line for line in members[name].splitlines(True) if json.loads(line)["id"] != pk)
        manifest = json.loads(members["manifest.json"])
        manifest["rows"][name] -= 1
        members["manifest.json"] = json.dumps(manifest)

    return change


def test_a_good_copy_is_never_replaced_by_a_worse_one(receipts, path, capsys):
    cut, gone, _sound = receipts
    photos = [cut.read_bytes(), gone.read_bytes()]
    assert backup_command.run(Namespace(file=path)) == 0
    Path(cut.file.path).write_bytes(photos[0][:50])
    Path(gone.file.path).unlink()
    for _again in range(2):
        assert backup_command.run(Namespace(file=path)) == 1
        complaints = capsys.readouterr().err
        assert cut.file.name in complaints and gone.file.name in complaints
        assert [member(path, cut), member(path, gone)] == photos


def test_with_no_good_copy_what_is_left_is_kept_and_named(receipts, path):
    cut = receipts[0]
    Path(cut.file.path).write_bytes(b"half")
    assert back_up(path).damaged == [cut.file.name]
    Path(cut.file.path).unlink()
    assert (back_up(path).damaged, member(path, cut)) == ([cut.file.name], b"half")


def test_the_empty_books_of_a_new_disk_do_not_replace_the_backup(receipts, path, lose_the_disk):
    back_up(path)
    before = path.read_bytes()
    lose_the_disk()
    User.objects.create_user("owner@example.com")
    with pytest.raises(RefusedError, match="other books"):
        back_up(path)
    assert path.read_bytes() == before


def test_one_flipped_bit_costs_one_photo(receipts, path, lose_the_disk, books):
    before = books()
    back_up(path)
    flip_a_bit(path, f"files/{receipts[1].file.name}")
    lose_the_disk()
    restored = restore_from(path)
    assert (restored.sound_files, [stored.pk for stored in restored.lost_files]) == (2, [receipts[1].pk])
    assert (books(), len(verify().problems)) == (before, 1)


def test_damaged_rows_restore_nothing(receipts, path, lose_the_disk):
    back_up(path)
    flip_a_bit(path, "tables/ledger.entry.jsonl")
    lose_the_disk()
    with pytest.raises(RefusedError, match="is damaged"):
        restore_from(path)
    assert not User.objects.exists()


def test_a_lost_entry_is_named_and_no_longer_counts(receipts, path, lose_the_disk, rewrite):
    lost = receipts[0].entry.pk
    back_up(path)
    rewrite(path, without_row("ledger.entry", lost))
    lose_the_disk()
    repairs = restore_from(path).repairs
    assert ("left_out", "posting", receipts[0].pk, f"entry {lost}") in repairs
    assert sum(DaySum.objects.values_list("total_krw", flat=True)) == 5_000
    assert (verify().problems, list(Receipt.objects.waiting())) == ([], [receipts[0]])


def test_a_lost_account_takes_no_entry_with_it(receipts, owner, path, lose_the_disk, rewrite):
    back_up(path)
    rewrite(path, without_row("shops.user", owner.pk))
    lose_the_disk()
    assert {repair.action for repair in restore_from(path).repairs} == {"stand_in"}
    assert (Entry.objects.count(), verify().problems, User.objects.get().is_active) == (3, [], False)


def test_a_file_name_cannot_lead_out_of_the_storage(receipts, path, lose_the_disk, rewrite, tmp_path):
    def lead_out(members):
        name = receipts[0].file.name
        members["files/../outside"] = members[f"files/{name}"]
        table = "tables/receipts.receipt.jsonl"
        members[table] = members[table].replace(name.encode(), b"../outside")

    back_up(path)
    rewrite(path, lead_out)
    lose_the_disk()
    with pytest.raises(RefusedError):
        restore_from(path)
    assert not (tmp_path / "outside").exists()


def test_books_in_use_are_never_restored_over(receipts, path, read, books):
    back_up(path)
    read(total_krw=4_000)
    before = books()
    with pytest.raises(RefusedError, match="in use"):
        restore_from(path, replaces_demo=True)
    assert books() == before


def test_a_lost_upload_takes_no_receipt_with_it(receipts, path, lose_the_disk, rewrite):
    back_up(path)
    rewrite(path, without_row("receipts.upload", receipts[0].upload_id))
    lose_the_disk()
    restore_from(path)
    assert (Receipt.objects.count(), verify().problems) == (3, [])


def test_older_books_do_not_replace_a_newer_backup(receipts, path, read, lose_the_disk, tmp_path):
    back_up(tmp_path / "last month.zip")
    read(total_krw=4_000)
    back_up(path)
    lose_the_disk()
    restore_from(tmp_path / "last month.zip")
    with pytest.raises(RefusedError, match="that these books lack"):
        back_up(path)


def test_deleting_a_shop_does_not_stop_the_nightly_backup(receipts, path, shop, owner):
    back_up(path)
    whole_shop.delete(shop, user=owner, typed_name=shop.name, password=PASSWORD)
    assert back_up(path).files == 0


def test_the_home_page_learns_what_the_command_could_not_back_up(receipts, path):
    Path(receipts[0].file.path).unlink()
    backup_command.run(Namespace(file=path))
    assert BackupPlan.current().has_new_losses
