"""Against a real Dovecot."""

import socket
import threading
import uuid
from datetime import timedelta

import pytest
from django.db import connections
from django.urls import reverse
from django.utils import timezone

from bookkeeping import doctor
from bookkeeping.arrivals import inlets, queue, schedule, services, taking
from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.mail import polling, routing
from bookkeeping.arrivals.mail.polling import Mailbox
from bookkeeping.arrivals.mail.server import Server
from bookkeeping.arrivals.models import Arrival, Channel, Failure
from tests.bookkeeping.arrivals import dovecot
from tests.bookkeeping.arrivals.mails import RECEIPT_TEXT, SENDER, mail, photo
from tests.extraction.statements.containers import invoice_xml, secure_mail

pytestmark = [pytest.mark.slow, pytest.mark.needs("dovecot")]


@pytest.fixture(scope="module")
def server():
    with dovecot.running() as started:
        yield started


@pytest.fixture(autouse=True)
def imap(server, settings, shop):
    """A new mailbox, as another mail program sees it."""
    settings.IMAP_HOST = "127.0.0.1"
    settings.IMAP_PORT = server.port
    settings.IMAP_CA = server.ca
    settings.IMAP_USER = uuid.uuid4().hex
    settings.IMAP_PASSWORD = dovecot.PASSWORD
    settings.IMAP_ADDRESS = "books@mail.example"
    services.add_sender(shop, SENDER)
    with server.client(settings.IMAP_USER) as client:
        yield client


@pytest.fixture
def send(imap, shop):
    def deliver(*attachments, folder="INBOX", **options):
        data = bytes(mail(*attachments, **{"to": address_of(shop)} | options))
        imap.append(folder, data)
        return data

    return deliver


def address_of(shop):
    return routing.address_of(inlets.inlet_of(shop, Channel.MAIL))


def refusals(shop):
    return list(shop.arrivals.order_by("pk").values_list("refusal", flat=True))


def let_the_wait_pass():
    Arrival.objects.update(tried_at=timezone.now() - timedelta(days=1))


def test_each_kind_is_taken_and_the_mailbox_is_left_as_it_was(send, imap, shop):
    send(photo(1), photo(2), b"\0 a word processor's file")
    send(text=RECEIPT_TEXT)
    send(invoice_xml())
    send(secure_mail())
    Mailbox().check()
    assert sorted(shop.receipts.values_list("media_type", flat=True)) == ["image/png", "image/png", "message/rfc822"]
    assert shop.statements.count() == 2
    assert "This is not a JPEG" in shop.arrivals.earliest("pk").files.get(outcome="refused").refusal
    imap.select_folder("INBOX", readonly=True)
    assert len(imap.search(["UNSEEN", "UNDELETED", "UNFLAGGED"])) == 4


def test_a_message_is_taken_once_across_restarts_and_a_new_uidvalidity(send, imap, shop, settings):
    settings.IMAP_FOLDER = "영수증"
    imap.create_folder("영수증")
    first = send(photo(1), folder="영수증")
    mailbox = Mailbox()
    mailbox.check()
    Mailbox().check()
    imap.delete_folder("영수증")
    imap.create_folder("영수증")
    send(photo(2), folder="영수증")  # under the number that the first had
    imap.append("영수증", first)
    mailbox.check()
    assert shop.arrivals.count() == 2
    assert shop.receipts.count() == 2


def test_a_crash_half_way_is_made_up_for(send, shop, monkeypatch):
    def take_one_and_die(arrival, file):
        take(arrival, file)
        raise SystemExit

    take = taking.take
    send(photo(1), photo(2))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(taking, "take", take_one_and_die)
        Mailbox().check()
    assert shop.receipts.count() == 1
    let_the_wait_pass()
    Mailbox().check()
    assert shop.receipts.count() == 2
    assert [file.outcome for file in shop.arrivals.get().files.all()] == ["receipt", "receipt"]


@pytest.mark.django_db(transaction=True)
def test_two_pollers_take_each_message_once(send, shop):
    def poll():
        together.wait()
        Mailbox().check()
        connections.close_all()

    for number in range(6):
        send(photo(number))
    together = threading.Barrier(2)
    threads = [threading.Thread(target=poll) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert list(shop.arrivals.values_list("status", "tries")) == [("opened", 1)] * 6
    assert shop.receipts.count() == 6


def test_a_message_that_always_breaks_the_connection_holds_up_no_other(send, shop, monkeypatch):
    def break_on_the_first(server, uid):
        if uid == 1:
            raise CheckError(Failure.UNREACHABLE)
        return download(server, uid)

    download = Server.download
    monkeypatch.setattr(Server, "download", break_on_the_first)
    send(photo(1))
    send(photo(2))
    mailbox = Mailbox()
    mailbox.check()
    mailbox.check()
    assert shop.receipts.count() == 1
    for _ in range(queue.MAX_TRIES):
        let_the_wait_pass()
        mailbox.check()
    assert refusals(shop) == ["error", ""]
    monkeypatch.setattr(Server, "download", download)
    services.try_again(shop.arrivals.get(refusal="error"))
    mailbox.check()
    assert shop.receipts.count() == 2


def test_nor_does_one_whose_header_cannot_be_fetched(send, shop, monkeypatch):
    def break_on_the_first(server, uids):
        if 1 in uids:
            raise CheckError(Failure.UNREACHABLE)
        return headings(server, uids)

    headings = Server.headings
    monkeypatch.setattr(Server, "headings", break_on_the_first)
    send(photo(1))
    send(photo(2))
    mailbox = Mailbox()
    for _ in range(4):
        mailbox.check()
    assert shop.receipts.count() == 1


def test_what_is_refused_by_its_header_is_not_downloaded(send, shop, monkeypatch):
    downloaded = []
    monkeypatch.setattr(Server, "download", lambda server, uid: downloaded.append(uid))
    monkeypatch.setattr(polling, "MAX_MAIL_BYTES", 100)
    send(photo(), sender="stranger@else.example")
    send(photo(), headers=[("Authentication-Results", "mx.example; dmarc=fail")])
    send(photo())
    Mailbox().check()
    assert refusals(shop) == ["unlisted", "unverified", "mail_too_large"]
    assert downloaded == []


def test_refused_mail_is_taken_once_its_sender_is_listed_and_vouched_for(send, shop, browser):
    send(photo(1), sender="lee@else.example")
    send(photo(2), sender="lee@else.example", headers=[("Authentication-Results", "mx.example; dmarc=fail")])
    mailbox = Mailbox()
    mailbox.check()
    page = reverse("arrivals", args=[shop.pk])
    assert "The sender is not on the list." in browser.get(page).text
    browser.post(page, {"address": " Lee@Else.example "})
    mailbox.check()
    assert refusals(shop) == ["", "unverified"]
    browser.post(reverse("retry_arrival", args=[shop.pk, shop.arrivals.latest("pk").pk]))
    mailbox.check()
    assert shop.receipts.count() == 2


def test_mail_that_was_moved_away_says_so_and_is_taken_when_it_returns(send, imap, shop):
    data = send(photo(), sender="lee@else.example")
    mailbox = Mailbox()
    mailbox.check()
    imap.select_folder("INBOX")
    imap.delete_messages([1])
    imap.expunge()
    services.add_sender(shop, "lee@else.example")
    mailbox.check()
    assert refusals(shop) == ["gone"]
    imap.append("INBOX", data)
    mailbox.check()
    assert shop.receipts.count() == 1


def test_a_plus_address_leads_to_its_shop_alone(send, shop, outsider):
    other = outsider.memberships.get().shop
    services.add_sender(other, SENDER)
    send(photo(1))
    send(photo(2), to="kim@shop.example", headers=[("Delivered-To", address_of(other).upper())])
    send(photo(3), to="books@mail.example")
    Mailbox().check()
    assert shop.receipts.get().file.read() == photo(1)
    assert other.receipts.get().file.read() == photo(2)
    assert "Of the latest 3 messages, 1 went to no shop's address." in doctor.CHECKS["Mailbox"]()


def test_a_folder_leads_to_its_shop_alone_and_a_missing_one_stops_no_other(send, imap, shop, outsider, settings):
    other = outsider.memberships.get().shop
    services.add_sender(other, SENDER)
    settings.IMAP_FOLDER = "shop-{shop}"
    imap.create_folder(f"shop-{shop.pk}")
    send(photo(), folder=f"shop-{shop.pk}")
    Mailbox().check()
    assert shop.receipts.count() == 1
    assert not other.arrivals.exists()
    assert other.inlets.get().failure == "no_folder"
    assert f"Missing: shop-{other.pk}." in doctor.CHECKS["Mailbox"]()


@pytest.mark.parametrize(
    ("name", "value", "shown", "remedy"),
    [
        ("IMAP_CA", "", "could not be trusted", "JANGBU_IMAP_CA"),
        ("IMAP_PASSWORD", "wrong-secret", "refused the user name", "JANGBU_IMAP_PASSWORD"),
        ("IMAP_FOLDER", "Nowhere", "is not there", "JANGBU_IMAP_FOLDER"),
    ],
)
def test_a_failed_check_is_shown_until_one_goes_through(shop, browser, settings, name, value, shown, remedy):
    page = reverse("arrivals", args=[shop.pk])
    right = getattr(settings, name)
    setattr(settings, name, value)
    Mailbox().check()
    assert shown in browser.get(page).text
    with pytest.raises(doctor.UnwellError, match=remedy):
        doctor.CHECKS["Mailbox"]()
    setattr(settings, name, right)
    Mailbox().check()
    assert shown not in browser.get(page).text


@pytest.mark.django_db(transaction=True)
def test_a_silent_server_holds_up_only_its_own_thread(shop, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        settings.IMAP_PORT = silent.getsockname()[1]
        (chore,) = schedule.chores()
        chore.start_if_due()
        thread = chore.thread
        with silent.accept()[0]:
            chore.start_if_due()
            assert chore.thread is thread
            assert thread.is_alive()
            assert thread.daemon
    thread.join()
    assert shop.inlets.get().failure == "unreachable"
