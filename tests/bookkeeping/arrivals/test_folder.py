import os
import sys

import pytest
from django.urls import reverse

from bookkeeping import doctor
from bookkeeping.arrivals import folder
from bookkeeping.arrivals.folder import Watcher
from bookkeeping.backups import whole_shop
from bookkeeping.receipts import lifecycle, posting
from bookkeeping.receipts.models import Closed
from bookkeeping.reconciliation import entries
from bookkeeping.statements import importing
from tests.bookkeeping.factories import PASSWORD, codes, picture, shown_form, url
from tests.extraction.statements.containers import csv_of


@pytest.fixture(autouse=True)
def scans(settings, tmp_path, shop, monkeypatch):
    """The shop's folder, in which files settle at once."""
    monkeypatch.setattr(folder, "SETTLING_SECONDS", 0)
    settings.WATCH_DIR = tmp_path / "scans"
    path = settings.WATCH_DIR / str(shop.pk)
    path.mkdir(parents=True)
    return path


def test_a_file_is_taken_once_it_has_stopped_growing(scans, shop, monkeypatch):
    def check_at(second):
        with monkeypatch.context() as patch:
            patch.setattr(folder.time, "monotonic", lambda: second)
            watcher.check()

    monkeypatch.setattr(folder, "SETTLING_SECONDS", 10)
    watcher = Watcher()
    (scans / "a.png").write_bytes(picture()[:50])
    check_at(0)
    (scans / "a.png").write_bytes(picture())
    check_at(10)
    check_at(19)
    assert not shop.arrivals.exists()
    check_at(20)
    assert shop.receipts.get().file.read() == picture()


def test_files_are_taken_once_as_one_upload_and_stay(scans, shop):
    (scans / "1월").mkdir()
    (scans / "1월" / "a.png").write_bytes(picture(1))
    (scans / "b.png").write_bytes(picture(2))
    (scans / "카드.csv").write_bytes(csv_of())
    Watcher().check()
    Watcher().check()
    assert shop.arrivals.count() == 3
    assert shop.uploads.get().receipts.count() == 2
    assert shop.statements.get().status == "preview"
    assert (scans / "b.png").read_bytes() == picture(2)


@pytest.mark.parametrize("name", [".a.png", "~$a.xlsx", "a.png.PART", "a.tmp", "Thumbs.db", ".thumbnails/a.png"])
def test_hidden_and_temporary_files_are_passed_over(scans, shop, name):
    (scans / name).parent.mkdir(exist_ok=True)
    (scans / name).write_bytes(picture())
    Watcher().check()
    assert not shop.arrivals.exists()


def test_a_file_that_changes_is_looked_at_again(scans, shop, browser):
    watcher = Watcher()
    (scans / "scan.pdf").write_bytes(b"%PDF-1.4 cut")
    watcher.check()
    assert "damaged" in browser.get(reverse("arrivals", args=[shop.pk]), {"refused": 1}).text
    (scans / "scan.pdf").write_bytes(picture())
    watcher.check()
    assert shop.receipts.count() == 1


def test_what_the_owner_threw_out_does_not_come_back(scans, shop):
    (scans / "a.png").write_bytes(picture())
    (scans / "b.csv").write_bytes(csv_of())
    Watcher().check()
    shop.receipts.update(status="confirm")
    lifecycle.close(shop.receipts.get(), Closed.DISCARDED)
    importing.discard(shop.statements.get())
    (scans / "a.png").rename(scans / "renamed.png")
    os.utime(scans / "b.csv", (1_000_000, 1_000_000))
    Watcher().check()
    assert shop.arrivals.count() == 4
    assert shop.receipts.get().closed_as == Closed.DISCARDED
    assert not shop.statements.exists()


def test_a_file_over_the_limit_is_refused(scans, shop, monkeypatch):
    monkeypatch.setattr(folder, "MAX_FILE_BYTES", 10)
    (scans / "a.png").write_bytes(picture())
    Watcher().check()
    assert shop.arrivals.get().refusal == "file_too_large"


def test_each_shop_has_its_own_subfolder_and_no_link_leads_out(scans, shop, outsider):
    other = outsider.memberships.get().shop
    theirs = scans.with_name(str(other.pk))
    theirs.mkdir()
    (theirs / "a.png").write_bytes(picture())
    if sys.platform != "win32":  # where making one takes a privilege
        (scans / "link").symlink_to(theirs)
        (scans / "link.png").symlink_to(theirs / "a.png")
    Watcher().check()
    assert other.receipts.count() == 1
    assert not shop.arrivals.exists()


def test_one_shop_can_have_the_whole_folder(settings, shop, outsider, browser_of):
    other = outsider.memberships.get().shop
    settings.WATCH_SHOP = shop.pk
    (settings.WATCH_DIR / "a.png").write_bytes(picture())
    Watcher().check()
    assert shop.receipts.count() == 1
    assert not other.arrivals.exists()
    assert "No folder is connected" in browser_of(outsider).get(reverse("arrivals", args=[other.pk])).text
    assert "Files in them: 1." in doctor.CHECKS["Watched folder"]()


def test_a_missing_folder_is_shown_and_named_by_the_doctor(scans, shop, browser):
    scans.rmdir()
    Watcher().check()
    assert "The folder is not there." in browser.get(reverse("arrivals", args=[shop.pk])).text
    with pytest.raises(doctor.UnwellError, match="JANGBU_WATCH_DIR"):
        doctor.CHECKS["Watched folder"]()


def test_only_the_owner_lists_senders(shop, browser_of, member):
    answer = browser_of(member("bookkeeper")).post(reverse("arrivals", args=[shop.pk]), {"address": "a@b.example"})
    assert answer.status_code == 403
    assert not shop.senders.exists()


def test_arrivals_go_with_their_shop_and_the_files_stay(scans, shop, owner):
    (scans / "a.png").write_bytes(picture())
    Watcher().check()
    assert {"arrivedfile", "arrival", "inlet"} <= {rows.model._meta.model_name for rows in whole_shop.rows_of(shop)}
    whole_shop.delete(shop, user=owner, typed_name=shop.name, password=PASSWORD)
    assert (scans / "a.png").exists()


@pytest.mark.parametrize("name", ["~3월/a.png", "4월~/a.png", "$12 앱.png"])
def test_an_owners_own_names_are_not_taken_for_temporary_ones(scans, shop, name):
    (scans / name).parent.mkdir(exist_ok=True)
    (scans / name).write_bytes(picture())
    Watcher().check()
    assert shop.receipts.count() == 1


def test_a_voided_purchase_whose_file_is_saved_anew_asks_first(scans, shop, owner, read, browser):
    (scans / "a.png").write_bytes(picture(1))
    Watcher().check()
    entries.void(read(shop.receipts.get()).entry, user=owner)
    (scans / "a.png").write_bytes(picture(2, (400, 600)))
    Watcher().check()
    again = read(shop.receipts.latest("pk"))
    assert codes(again) == ["dismissed"]
    assert not shop.entries.live().exists()
    answered = [posting.answer_key(doubt) for doubt in posting.open_doubts(again)]
    browser.post(url("confirm", again), shown_form(browser.get(url("receipt", again))) | {"answered": answered})
    assert shop.entries.live().get().total_krw == 8_700
