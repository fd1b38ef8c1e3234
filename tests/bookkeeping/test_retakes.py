import io

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.receipts import intake, lifecycle
from bookkeeping.receipts.models import Closed
from bookkeeping.reconciliation import entries
from tests.bookkeeping.factories import ILLEGIBLE, as_file, picture, url


@pytest.fixture
def retaken(read, owner):
    """Three photos of one receipt; the last is read as told."""

    def take_three(**last):
        photos = [read(**ILLEGIBLE)]
        for number, changes in ((101, ILLEGIBLE), (102, last)):
            incoming = intake.inspect("다시.jpg", io.BytesIO(picture(number)))
            photos.append(read(intake.replace_photo(photos[-1], incoming, user=owner), **changes))
        return photos

    return take_three


@pytest.mark.parametrize("place", [0, 1])
def test_an_earlier_photo_comes_back_after_two_retakes(retaken, browser, shop, place):
    photos = retaken(**ILLEGIBLE)
    browser.post(url("reopen", photos[place]))
    assert list(shop.receipts.filter(closed_as="")) == [photos[place]]


def test_the_first_photo_comes_back_after_the_last_was_set_aside(retaken, shop):
    first, _second, third = retaken(**ILLEGIBLE)
    lifecycle.close(third, Closed.DISCARDED)
    lifecycle.reopen(first)
    assert list(shop.receipts.waiting()) == [first]


def test_the_first_photo_stays_closed_while_the_last_is_in_the_ledger(retaken, shop):
    first, _second, _third = retaken()
    with pytest.raises(RefusedError, match="Void its entry first"):
        lifecycle.reopen(first)
    assert shop.receipts.filter(closed_as=Closed.REPLACED).count() == 2


def test_a_retake_that_is_sent_twice_replaces_once(read, browser, shop):
    first = read(**ILLEGIBLE)
    for _ in range(2):
        browser.post(reverse("upload", args=[shop.pk]), {"file": as_file(picture(101)), "replaces": first.pk})
    assert shop.receipts.get(closed_as="").parent == first
    assert shop.receipts.count() == 2


def test_a_voided_retake_is_not_restored_once_the_first_photo_is_back(retaken, owner):
    first, _second, third = retaken()
    entries.void(third.entry, user=owner)
    lifecycle.reopen(first)
    with pytest.raises(RefusedError, match="was brought back"):
        entries.restore(third.entry, user=owner)


def test_a_retake_that_was_undone_does_not_come_back_beside_a_later_one(retaken, shop, owner, browser):
    first, second, _third = retaken(**ILLEGIBLE)
    lifecycle.reopen(first)
    latest = intake.replace_photo(first, intake.inspect("또.jpg", io.BytesIO(picture(103))), user=owner)
    with pytest.raises(RefusedError, match="was brought back"):
        lifecycle.reopen(second)
    assert list(shop.receipts.filter(closed_as="")) == [latest]
    assert url("reopen", second) not in browser.get(second.get_absolute_url()).text


def test_the_first_photo_waits_until_its_retake_has_been_read(read, owner):
    first = read(**ILLEGIBLE)
    intake.replace_photo(first, intake.inspect("다시.jpg", io.BytesIO(picture(101))), user=owner)
    with pytest.raises(RefusedError, match="being read"):
        lifecycle.reopen(first)
