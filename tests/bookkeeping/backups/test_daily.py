"""Daily backups to a folder, their page and reminder, and restoring on the first visit."""

import errno
import io
import os
import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.core.files.storage import FileSystemStorage
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping.backups import daily, encryption, plans, retention, schedule
from bookkeeping.backups.folder import Generation
from bookkeeping.backups.models import BackupPlan
from bookkeeping.backups.restoring import restore_from
from bookkeeping.backups.verifying import verify
from bookkeeping.common import disk
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Entry
from bookkeeping.shops import services
from bookkeeping.shops.accounts import DEMO_EMAIL
from bookkeeping.shops.models import Shop, User
from tests.integration.server import BACKUP

PASSPHRASE = "달빛 아래 국수 한 그릇"


@pytest.fixture
def place(tmp_path):
    (tmp_path / "외장 디스크").mkdir()
    return tmp_path / "외장 디스크"


@pytest.fixture
def folder(place):
    return plans.choose(place).folder


@pytest.fixture
def operator(browser, owner):
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    return browser


@pytest.fixture
def visitor(settings):
    """On the computer itself."""
    client = Client(SERVER_NAME="localhost", SERVER_PROTOCOL="HTTP/1.1")
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    return client


def back_up_now():
    plans.ask_for_one_now()
    schedule.run(schedule.claim())
    return BackupPlan.current()


def copies(folder):
    return {path: path.stat().st_mtime_ns for path in folder.path.glob("files/*/*")}


def home(browser, shop):
    return browser.get(reverse("overview", args=[shop.pk])).text


def test_each_photo_is_stored_once_and_each_generation_restores(receipts, folder, read, lose_the_disk, books):
    first_books = books()
    back_up_now()
    first_copies = copies(folder)
    read(total_krw=4_000)
    back_up_now()
    assert len(copies(folder)) == 4 and copies(folder).items() >= first_copies.items()
    lose_the_disk()
    restore_from(folder.generations()[1].path)
    assert (books(), verify().problems, BackupPlan.current().path) == (first_books, [], "")


def test_a_lost_photo_is_put_back_from_the_folder(receipts, folder):
    back_up_now()
    Path(receipts[0].file.path).unlink()
    Path(receipts[1].file.path).write_bytes(b"half")
    assert (back_up_now().lost_files, verify().problems) == ([], [])


def test_a_rotten_copy_is_written_again_within_a_week(receipts, folder):
    back_up_now()
    rotten, cut_short, _sound = copies(folder)
    rotten.write_bytes(rotten.read_bytes()[:-1] + b"?")
    cut_short.write_bytes(b"")
    back_up_now()
    assert cut_short.stat().st_size
    for _day in range(daily.RUNS_TO_REREAD_ALL - 1):
        back_up_now()
    assert all(folder.read_file(each.sha256) == each.read_bytes() for each in receipts)


def test_a_photo_with_no_sound_copy_is_named(receipts, folder, operator, shop):
    Path(receipts[0].file.path).write_bytes(b"half")
    assert back_up_now().lost_files == [receipts[0].file.name]
    assert "found missing or damaged files" in home(operator, shop)
    assert receipts[0].get_absolute_url() in operator.get(reverse("daily_backups")).text


def test_a_deleted_photo_leaves_with_the_last_generation_that_names_it(receipts, folder):
    back_up_now()
    for path in copies(folder):
        os.utime(path, (0, 0))
    (note := next(iter(copies(folder))).with_name("메모.txt")).touch()
    receipts[0].posting.delete()
    receipts[0].delete()
    for _time in range(2):
        back_up_now()
    assert folder.read_file(receipts[0].sha256)
    back_up_now()
    assert (folder.read_file(receipts[0].sha256), len(folder.generations()), note.exists()) == (None, 3, True)


def test_generations_thin_out_with_age():
    kept = []
    for number in range(500):
        made_at = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)
        kept = retention.to_keep([Generation(number, made_at, Path(), Path()), *kept])
    days = [f"{each.made_at:%m-%d}" for each in kept]
    assert days[:7] == ["05-15", "05-14", "05-13", "05-12", "05-11", "05-10", "05-09"]
    assert days[7:11] == ["05-03", "04-30", "04-26", "04-19"]
    assert (len(kept), kept[-1].made_at.date().isoformat()) == (21, "2025-06-30")


@pytest.mark.parametrize(("age", "is_due"), [(0, False), (1, True), (-365, True)])
def test_one_is_due_on_each_day_even_after_a_wrong_clock(folder, age, is_due):
    back_up_now()
    BackupPlan.objects.update(succeeded_at=timezone.now() - timedelta(days=age))
    assert bool(schedule.claim()) == is_due
    assert schedule.claim() is None  # a second sweeper


def test_an_unplugged_disk_is_said_and_tried_again(receipts, folder, place, operator, shop):
    away = folder.path.rename(place.parent / "away")
    assert (back_up_now().failure, list(place.iterdir()), schedule.claim()) == ("absent", [], None)
    assert "Is its disk plugged in?" in home(operator, shop)
    away.rename(folder.path)
    BackupPlan.objects.update(started_at=timezone.now() - schedule.RETRY_AFTER)
    schedule.run(schedule.claim())
    assert 'id="backup-reminder"' not in home(operator, shop)


def test_a_full_disk_leaves_the_earlier_generations_whole(receipts, folder, read, monkeypatch):
    good = back_up_now().last_good_at
    before = set(folder.path.rglob("*.*")), copies(folder)
    read(total_krw=4_000)

    def full(fd):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk, "flush", full)
    plan = back_up_now()
    assert (plan.failure, plan.last_good_at) == ("full", good)
    assert (set(folder.path.rglob("*.*")), copies(folder)) == before


@pytest.mark.parametrize(("days", "is_shown"), [(6, False), (8, True)])
def test_home_shows_a_backup_over_a_week_old(folder, browser, shop, days, is_shown):
    BackupPlan.objects.update(last_good_at=timezone.now() - timedelta(days=days))
    assert ("The last good backup was on" in home(browser, shop)) == is_shown


def test_only_whoever_runs_the_installation_chooses_the_folder(browser, shop, place):
    assert browser.post(reverse("daily_backups"), {"place": place}).status_code == 403
    assert "not being backed up" not in home(browser, shop)


def test_the_page_takes_a_path_as_windows_copies_it(operator, shop, place):
    assert "not being backed up" in home(operator, shop)
    page = operator.post(reverse("daily_backups"), {"place": f' "{place}" '}, follow=True).text
    assert "same disk as the books" in page and BackupPlan.current().folder.exists()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"place": "백업"}, "Give the whole path"),
        ({"place": "{place}/없음"}, "no such folder"),
        ({"place": "{data}"}, "own data folder"),
        ({"place": "{place}", "passphrase": PASSPHRASE, "repeated": "다른 암호"}, "differ"),
    ],
)
def test_an_unsuitable_choice_is_explained(operator, place, settings, typed, message):
    typed = {name: text.format(place=place, data=settings.DATA_DIR) for name, text in typed.items()}
    assert message in operator.post(reverse("daily_backups"), typed).text
    assert (BackupPlan.current().path, list(place.iterdir())) == ("", [])


def test_an_encrypted_backup_shows_nothing_and_restores_on_the_first_visit(
    receipts, place, lose_the_disk, books, visitor
):
    before = books()
    folder = plans.choose(place, passphrase=PASSPHRASE).folder
    back_up_now()
    readable = [path for path in folder.path.rglob("*.*") if not path.read_bytes().startswith(b"age-encryption.org")]
    assert sorted(path.suffix for path in readable) == [".files", ".txt"]
    lose_the_disk()
    (folder.path / "key.age").write_bytes(b"rotten")

    here, newest = reverse("restore_backup"), folder.generations()[0].path
    assert here in visitor.get(reverse("setup")).text
    assert str(newest) in visitor.post(here, {"place": place}).text
    chosen = {"place": place, "backup": newest, "restore": "1"}
    assert "passphrase is wrong" in visitor.post(here, chosen | {"passphrase": "guess"}).text
    assert "Your books are back" in visitor.post(here, chosen | {"passphrase": PASSPHRASE}).text
    assert (books(), verify().problems) == (before, [])
    assert visitor.post(here, chosen).status_code == 302


def test_a_stranger_cannot_restore():
    assert Client(REMOTE_ADDR="192.0.2.7").post(reverse("restore_backup"), {"restore": "1"}).status_code == 403


def test_the_books_alone_are_not_taken_for_a_whole_backup(receipts, folder, lose_the_disk, tmp_path):
    back_up_now()
    lose_the_disk()
    with pytest.raises(RefusedError, match="without the photos"):
        restore_from(Path(shutil.copy(folder.generations()[0].path, tmp_path)))


def test_the_first_releases_zip_replaces_the_demo_on_the_first_visit(visitor):
    services.create_shop(name="데모", owner=User.objects.create_user(DEMO_EMAIL))
    Shop.objects.update(is_demo=True)
    with BACKUP.open("rb") as file:
        assert "Your books are back" in visitor.post(reverse("restore_backup"), {"file": file, "restore": "1"}).text
    assert (verify().problems, Entry.objects.filter(is_month_total=True).count()) == ([], 1)
    assert not User.objects.filter(email=DEMO_EMAIL).exists()


def test_a_half_synced_folder_is_restored_only_when_the_owner_says_so(receipts, folder, place, lose_the_disk, visitor):
    back_up_now()
    lose_the_disk()
    next(iter(copies(folder))).unlink()
    here, chosen = reverse("restore_backup"), {"place": place, "backup": folder.generations()[0].path, "restore": "1"}
    assert "Restore without those files" in visitor.post(here, chosen).text
    assert not User.objects.exists()
    assert "Missing or damaged files" in visitor.post(here, chosen | {"without_absent_files": "on"}).text
    assert (Entry.objects.count(), len(verify().problems)) == (3, 1)


def test_a_zipped_backup_folder_is_not_called_damaged(receipts, folder, place, lose_the_disk, tmp_path):
    back_up_now()
    lose_the_disk()
    with pytest.raises(RefusedError, match="Unzip it"):
        restore_from(Path(shutil.make_archive(tmp_path / "download", "zip", place)))


@pytest.mark.parametrize("code", [errno.EIO, errno.EACCES])
def test_one_photo_that_cannot_be_opened_stops_nothing(receipts, folder, monkeypatch, code):
    open_stored, unreadable = FileSystemStorage.open, receipts[0].file.name

    def refuse_one(self, name, mode="rb"):
        if name == unreadable:
            raise OSError(code, os.strerror(code))
        return open_stored(self, name, mode)

    monkeypatch.setattr(FileSystemStorage, "open", refuse_one)
    assert (back_up_now().lost_files, len(folder.generations()), len(copies(folder))) == ([unreadable], 1, 2)


def test_a_photo_that_was_put_back_replaces_its_damaged_copy_at_once(receipts, folder):
    photos = {receipt: receipt.read_bytes() for receipt in receipts}
    for receipt, photo in photos.items():
        Path(receipt.file.path).write_bytes(photo[::-1])
    back_up_now()
    for receipt, photo in photos.items():
        Path(receipt.file.path).write_bytes(photo)
    assert back_up_now().lost_files == []
    assert {receipt: folder.read_file(receipt.sha256) for receipt in receipts} == photos


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:30] + bytes([data[30] ^ 1]) + data[31:]])
def test_a_damaged_file_list_deletes_no_photo(receipts, folder, damage):
    back_up_now()
    for path in copies(folder):
        os.utime(path, (0, 0))
    [first] = folder.generations()
    first.file_list.write_bytes(damage(first.file_list.read_bytes()))
    folder.keep_only([first])
    assert len(copies(folder)) == 3


def test_what_an_overlapping_run_has_just_copied_is_kept(folder):
    back_up_now()
    folder.write_file("a" * 64, b"photo")
    (copy,) = folder.path.glob(f"files/aa/{'a' * 64}*")
    os.utime(copy, (time.time(), time.time()))  # the disk does not follow the tests' clock
    folder.keep_only(folder.generations())
    assert folder.read_file("a" * 64) == b"photo"


def test_what_a_killed_run_left_is_deleted(folder, settings):
    (left := settings.DATA_DIR / "backing-up").mkdir()
    (left / "books.zip").touch()
    assert (back_up_now().failure, left.exists()) == ("", False)


def test_a_first_backup_that_never_ends_is_told_after_a_week(folder, operator, shop):
    schedule.claim()
    BackupPlan.objects.update(chosen_at=timezone.now() - timedelta(days=8))
    assert "No backup has succeeded yet." in home(operator, shop)


@pytest.mark.parametrize("room", [1_000, 70_000])
def test_a_disk_that_fills_while_encrypting_is_not_overlooked(room):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with pytest.raises(OSError, match="No space left"):
        encryption.Cipher(encryption.new_key()).encrypt(io.BytesIO(bytes(70_000)), Full())


def test_mending_a_mistyped_folder_does_not_drop_the_passphrase(operator, place):
    typed = {"place": f"{place}x", "passphrase": PASSPHRASE, "repeated": PASSPHRASE}
    page = operator.post(reverse("daily_backups"), typed)
    assert (page.text.count(PASSPHRASE), "no-store" in page["Cache-Control"]) == (2, True)
