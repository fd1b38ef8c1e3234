from datetime import timedelta

import pytest

from bookkeeping.ledger import day_sums
from bookkeeping.ledger.models import DaySum
from tests.bookkeeping.factories import DAY

DAY_BEFORE = DAY - timedelta(days=1)


@pytest.fixture
def two_days(post):
    post(total_krw=11_000, vat_krw=1_000)
    post(total_krw=22_000, vat_krw=2_000, merchant="달빛상회")
    post(total_krw=33_000, vat_krw=3_000, purchased_on=DAY_BEFORE)


def stored_totals():
    return sorted(DaySum.objects.filter(day=DAY).values_list("total_krw", flat=True))


def test_parts_that_tax_treats_alike_make_one_sum(two_days):
    assert stored_totals() == [33_000]


def test_a_slip_without_vat_is_summed_apart(two_days, post):
    post(total_krw=5_000)
    assert stored_totals() == [5_000, 33_000]


def test_an_exempt_sellers_slip_is_summed_apart(two_days, post):
    post(total_krw=5_500, vat_krw=500, business_number="1239212345")
    assert stored_totals() == [5_500, 33_000]


def test_sound_books_have_no_wrong_days(two_days, shop):
    assert day_sums.wrong_days(shop.pk) == []


@pytest.mark.parametrize("damage", [{"vat_krw": 1}, {"account": "rent"}, {"business_number": "1239212345"}])
def test_a_changed_sum_makes_its_day_wrong(two_days, shop, damage):
    DaySum.objects.filter(day=DAY).update(**damage)
    assert day_sums.wrong_days(shop.pk) == [DAY]


def test_a_missing_sum_makes_its_day_wrong(two_days, shop):
    DaySum.objects.filter(day=DAY_BEFORE).delete()
    assert day_sums.wrong_days(shop.pk) == [DAY_BEFORE]


def test_a_sum_stored_twice_makes_its_day_wrong(two_days, shop):
    copy = DaySum.objects.get(day=DAY)
    copy.pk = None
    copy.save()
    assert day_sums.wrong_days(shop.pk) == [DAY]
