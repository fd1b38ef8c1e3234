from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from bookkeeping.arrivals import folder, notices, queue, services
from bookkeeping.arrivals.folder import Watcher
from bookkeeping.arrivals.mail.contents import files_of
from bookkeeping.statements import importing
from tests.bookkeeping.arrivals.mails import SENDER, mail, photo
from tests.extraction.statements.containers import csv_of


@pytest.fixture
def scans(settings, tmp_path, shop, monkeypatch):
    monkeypatch.setattr(folder, "SETTLING_SECONDS", 0)
    settings.WATCH_DIR = tmp_path / "scans"
    path = settings.WATCH_DIR / str(shop.pk)
    path.mkdir(parents=True)
    return path


@pytest.fixture
def home(browser, shop):
    return lambda: browser.get(reverse("overview", args=[shop.pk])).text


def test_it_takes_no_query_until_a_channel_is_set_up_and_then_two(shop, settings, django_assert_num_queries):
    with django_assert_num_queries(0):
        notices.of(shop)
    settings.IMAP_HOST = "mail.example"
    with django_assert_num_queries(2):
        notices.of(shop)


def test_a_refusal_is_on_home_until_it_was_seen(scans, shop, browser, home):
    (scans / "a.png").write_bytes(photo())
    Watcher().check()
    assert "arrival-notices" not in home()
    (scans / "b.pdf").write_bytes(b"%PDF-1.4 cut")
    Watcher().check()
    assert "not taken in: 1." in home()
    shown = browser.get(reverse("arrivals", args=[shop.pk]), {"refused": 1}).context["unseen_ids"]
    (scans / "c.pdf").write_bytes(b"%PDF-1.4 cut too")
    Watcher().check()
    assert "not taken in: 2." in home()
    browser.post(reverse("acknowledge_arrivals", args=[shop.pk]), {"arrivals": list(shown)})
    assert "not taken in: 1." in home()


def test_a_mail_that_is_refused_anew_is_on_home_again(shop, settings):
    settings.IMAP_HOST = "mail.example"
    arrival = shop.arrivals.create(channel="mail", sender=SENDER, status="refused", refusal="unlisted")
    services.acknowledge(shop, [arrival.pk])
    assert notices.of(shop).refused == 0
    services.add_sender(shop, SENDER)
    queue.take(shop.arrivals.get(), lambda _arrival: files_of(bytes(mail(photo(), text="대용량 첨부 1개"))))
    assert (shop.receipts.count(), notices.of(shop).refused) == (1, 1)


def test_a_list_that_came_is_on_home_while_it_waits(scans, shop, home):
    (scans / "a.csv").write_bytes(csv_of())
    (scans / "copy.csv").write_bytes(csv_of())
    Watcher().check()
    assert "not imported yet: 1." in home()
    importing.discard(shop.statements.get())
    assert "arrival-notices" not in home()


def test_only_a_check_that_keeps_failing_is_on_home(scans, shop, home):
    scans.rmdir()
    Watcher().check()
    assert "arrival-notices" not in home()
    shop.inlets.update(succeeded_at=timezone.now())
    assert "arrival-notices" not in home()
    shop.inlets.update(succeeded_at=timezone.now() - timedelta(hours=1))
    assert "The receipts folder cannot be checked." in home()
    scans.mkdir()
    Watcher().check()
    assert "arrival-notices" not in home()


def test_a_mailbox_that_never_let_jangbu_in_is_on_home(shop, settings, home):
    settings.IMAP_HOST = "mail.example"
    shop.inlets.create(channel="mail", failure="sign_in")
    assert "The mailbox cannot be checked." in home()


def test_a_shop_with_no_entry_yet_is_told_too(scans, shop, browser):
    (scans / "a.pdf").write_bytes(b"%PDF-1.4 cut")
    Watcher().check()
    assert "not taken in: 1." in browser.get(reverse("shop", args=[shop.pk]), follow=True).text
