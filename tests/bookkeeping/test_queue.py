import errno
import io
import threading
import time
from concurrent.futures.process import BrokenProcessPool
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection
from django.utils import timezone

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import intake, quarantine, queue, reading
from bookkeeping.receipts.models import Receipt
from extraction import pipeline
from extraction.errors import BadFileError, EngineUnavailableError
from extraction.imaging.limits import refusal
from tests.bookkeeping.factories import extraction_of, picture, shown_form, url


@pytest.fixture
def extract(monkeypatch):
    monkeypatch.setattr(pipeline, "extract", Mock(return_value=extraction_of()))
    monkeypatch.setattr(quarantine, "extract", Mock(return_value=extraction_of()))
    return pipeline.extract


def interrupt(receipt):
    held = queue.claim(receipt.pk)
    Receipt.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    queue.sweep()
    return held


def test_a_message_delivered_twice_makes_one_entry(queued, extract):
    receipt = queued()
    reading.read(receipt.pk)
    reading.read(receipt.pk)
    assert (extract.call_count, Entry.objects.count()) == (1, 1)


def test_a_receipt_under_lease_is_left_alone(queued, sent):
    receipt = queued()
    assert queue.claim(receipt.pk)
    queue.sweep()
    assert queue.claim(receipt.pk) is None
    sent.assert_not_called()


def test_a_lost_message_is_sent_again_but_not_at_every_sweep(queued, sent, settings):
    queued()
    queue.sweep()
    queue.sweep()
    assert sent.call_count == 1
    Receipt.objects.update(sent_at=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS))
    queue.sweep()
    assert sent.call_count == 2


def test_a_receipt_survives_three_interruptions(queued, extract, sent):
    receipt = queued()
    for _ in range(3):
        interrupt(receipt)
    reading.read(receipt.pk)
    assert (sent.call_count, Entry.objects.count()) == (3, 1)


def test_shops_take_turns(queued, extract, outsider):
    batch = [queued() for _ in range(4)]
    reading.read(queue.next_due())
    upload = intake.start_upload(outsider.memberships.get().shop, user=outsider)
    late = [intake.receive(upload, intake.inspect("", io.BytesIO(picture(n))), user=outsider).receipt for n in (1, 2)]
    reading.read_all_due()
    order = Receipt.objects.order_by("reading")
    assert list(order) == [batch[0], late[0], batch[1], late[1], batch[2], batch[3]]


def test_an_interrupted_receipt_is_read_apart_and_fails_alone(queued, extract):
    poison, neighbour = queued(), queued()
    interrupt(poison)
    interrupt(neighbour)
    quarantine.extract.side_effect = [BrokenProcessPool, extraction_of(), *[BrokenProcessPool] * queue.MAX_TRIES]
    for _ in range(queue.MAX_TRIES):
        reading.read_all_due()
        Receipt.objects.update(due_at=timezone.now())
    outcomes = Receipt.objects.order_by("pk").values_list("status", "failure")
    assert (list(outcomes), extract.call_count) == ([("failed", "interrupted"), ("posted", "")], 0)


def test_quarantine_passes_on_a_refusal_and_ends_a_reading_that_overruns():
    with pytest.raises(BadFileError, match="empty"):
        quarantine.extract(b"", engine="ppocr", seconds=60)
    with pytest.raises(BrokenProcessPool):
        quarantine.extract(picture(), engine="ppocr", seconds=0)


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_costs_no_try(queued, extract):
    extract.side_effect, receipt = OSError(errno.ENOSPC, "full"), queued()
    for _ in range(queue.MAX_TRIES + 1):
        reading.read(receipt.pk)
        Receipt.objects.update(due_at=timezone.now())
    assert Receipt.objects.values_list("status", "tries", "attempt").get() == ("queued", 0, queue.MAX_TRIES + 1)


def test_an_overtaken_worker_writes_nothing(queued):
    receipt = queued()
    stale, fresh = interrupt(receipt), queue.claim(receipt.pk)
    reading.record(stale, extraction_of())
    queue.fail(stale.row(), "error")
    assert not receipt.readings.exists()
    reading.record(fresh, extraction_of())
    assert Entry.objects.count() == 1


def test_a_receipt_that_fails_for_good_says_so_and_can_be_retried(browser, queued, extract):
    receipt = queued()
    for _ in range(queue.MAX_TRIES):
        interrupt(receipt)
    assert "interrupted several times" in browser.get(url("receipt", receipt)).text
    browser.post(url("read_again", receipt))
    reading.read(receipt.pk)
    assert Receipt.objects.get().status == "posted"


@pytest.mark.parametrize(
    ("error", "shown"), [(refusal("locked"), "locked"), (EngineUnavailableError("Install it."), "Install it.")]
)
def test_a_lasting_fault_is_not_retried(browser, queued, extract, error, shown):
    extract.side_effect, receipt = error, queued()
    reading.read(receipt.pk)
    assert (Receipt.objects.get().status, Receipt.objects.get().tries) == ("failed", 1)
    assert shown in browser.get(url("receipt", receipt)).text


def test_an_unexpected_error_is_retried_later_and_then_fails(queued, extract):
    extract.side_effect, receipt = RuntimeError, queued()
    reading.read(receipt.pk)
    assert queue.claim(receipt.pk) is None
    for _ in range(queue.MAX_TRIES):
        Receipt.objects.update(due_at=timezone.now())
        reading.read(receipt.pk)
    assert (extract.call_count, Receipt.objects.get().failure) == (queue.MAX_TRIES, "error")


def test_a_crash_while_recording_leaves_no_half_entry(queued, extract, monkeypatch):
    monkeypatch.setattr("bookkeeping.receipts.models.Posting.objects.create", Mock(side_effect=OSError))
    reading.read(queued().pk)
    assert (Receipt.objects.get().status, Entry.objects.count()) == ("queued", 0)


@pytest.mark.django_db(transaction=True)
def test_the_lease_is_renewed_during_a_long_step(queued, settings):
    settings.LEASE_SECONDS = 0.2
    held = queue.claim(queued().pk)
    first = held.row().get().lease_until
    with queue.lease_kept(held):
        for _ in range(500):
            if held.row().get().lease_until > first:
                break
            time.sleep(0.02)
    assert held.row().get().lease_until > first


@pytest.mark.races
@pytest.mark.django_db(transaction=True)
def test_confirming_works_while_another_receipt_is_being_read(browser, read, queued, extract):
    waiting, started, finish = read(total_krw=8_600), threading.Event(), threading.Event()

    def slow(*args, **kwargs):
        started.set()
        finish.wait(60)
        return extraction_of()

    extract.side_effect = slow
    other = queued()
    worker = threading.Thread(target=lambda: (reading.read(other.pk), connection.close()))
    worker.start()
    try:
        assert started.wait(60)
        browser.post(url("confirm", waiting), shown_form(browser.get(url("receipt", waiting))))
        assert Entry.objects.count() == 1
    finally:
        finish.set()
        worker.join()
    assert Entry.objects.count() == 2
