"""The clock runs fast for a while, and is then put right."""

import time
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping import settings as real_settings
from bookkeeping.assistant import queue as turns
from bookkeeping.assistant.models import Turn
from bookkeeping.form_keys import services as form_keys
from bookkeeping.receipts import queue, selectors
from bookkeeping.receipts.models import Receipt
from extraction.model_reader.asking import LONGEST_WAIT_SECONDS
from tests.bookkeeping.factories import PASSWORD

YEAR = timedelta(days=365)


@contextmanager
def clock_ahead(by):
    now, seconds = timezone.now, time.time
    with (
        patch.object(timezone, "now", lambda: now() + by),
        patch.object(time, "time", lambda: seconds() + by.total_seconds()),
    ):
        yield


@pytest.mark.parametrize("error", [YEAR, timedelta(hours=9), timedelta(minutes=5)])
def test_an_upload_is_read_at_once(queued, sent, error):
    receipt = queued()
    Receipt.objects.update(due_at=timezone.now() + error, sent_at=timezone.now() + error)
    queue.sweep()
    assert sent.call_count == 1
    assert queue.next_due() == receipt.pk


@pytest.mark.parametrize(
    "put_off", [lambda held: queue.try_later(held, "oops"), lambda held: queue.wait_for_model(held, 60)]
)
def test_a_retry_is_not_put_off_for_a_year(queued, put_off):
    receipt = queued()
    with clock_ahead(YEAR):
        put_off(queue.claim(receipt.pk))
    queue.sweep()
    assert queue.next_due() == receipt.pk


def test_the_longest_real_waits_are_kept(queued):
    Receipt.objects.filter(pk=(failing := queued()).pk).update(tries=queue.MAX_TRIES - 2)
    queue.try_later(queue.claim(failing.pk), "oops")
    queue.wait_for_model(queue.claim(queued().pk), LONGEST_WAIT_SECONDS)
    queue.sweep()
    assert queue.next_due() is None


def test_a_lost_message_is_sent_again(queued, sent):
    queued()
    Receipt.objects.update(sent_at=timezone.now() + YEAR)
    queue.sweep()
    assert sent.call_count == 1


def test_a_lease_ends_after_its_usual_length(queued, settings):
    receipt = queued()
    with clock_ahead(YEAR):
        held = queue.claim(receipt.pk)
    queue.sweep()
    assert held.row().exists()
    with clock_ahead(timedelta(seconds=settings.LEASE_SECONDS + 1)):
        queue.sweep()
    assert queue.next_due() == receipt.pk


def test_a_shop_keeps_its_turn(queued, read, outsider):
    mine, theirs, their_next = queued(), queued(), queued()
    Receipt.objects.filter(pk__in=[theirs.pk, their_next.pk]).update(shop=outsider.memberships.get().shop)
    with clock_ahead(YEAR):
        read()
    queue.claim(theirs.pk)
    assert queue.next_due() == mine.pk


def test_a_question_is_sent_again(shop, owner, sent):
    Turn.objects.create(shop=shop, user=owner, sent_at=timezone.now() + YEAR)
    turns.sweep()
    assert sent.call_count == 1


def test_an_interrupted_answer_is_taken_up_again(shop, owner):
    turn = Turn.objects.create(shop=shop, user=owner)
    with clock_ahead(YEAR):
        held = turns.held(turns.claim(turn.pk))
    turns.sweep()
    assert held.exists()
    with clock_ahead(timedelta(hours=1)):
        turns.sweep()
    assert turns.claim(turn.pk)


def test_a_form_still_takes_effect_once(owner):
    with clock_ahead(YEAR):
        form_keys.mark_done(form_keys.claim(owner.pk, "key", "data")[0], "/")
    form_keys.sweep()
    _form_key, may_run = form_keys.claim(owner.pk, "key", "data")
    assert not may_run


def test_an_upload_does_not_stay_the_latest_news(read, shop):
    with clock_ahead(YEAR):
        read()
        assert selectors.just_posted_upload(shop)
    assert selectors.latest_progress(Receipt.objects.all()) is None
    assert selectors.just_posted_upload(shop) is None


def test_wrong_passwords_do_not_lock_the_owner_out_for_a_year(owner, settings):
    def signs_in(password):
        return Client().post(reverse("account_login"), {"login": owner.email, "password": password}).status_code == 302

    settings.CACHES = {
        "default": settings.CACHES["default"] | {"KEY_FUNCTION": real_settings.CACHES["default"]["KEY_FUNCTION"]}
    }
    with patch.object(time, "time", return_value=time.time() + YEAR.total_seconds()):
        for _ in range(5):
            signs_in("wrong")
        assert not signs_in(PASSWORD)
    assert signs_in(PASSWORD)
