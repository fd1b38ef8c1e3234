"""What the owner types for the card-sales credit: payments in delivery apps, and last year's sales."""

from datetime import date
from functools import partial

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from tests.bookkeeping.tax.books import DAY, save_filing, sheet_of

SPRING = date(2026, 3, 1)
LAST_YEAR = date(2025, 12, 1)


@pytest.fixture
def sell(restaurant, post):
    return partial(post, purchased_on=DAY, kind="sale", channel="card")


@pytest.fixture
def url(restaurant):
    return reverse("vat", args=[restaurant.pk], query={"period": DAY})


def credit(shop, day=DAY):
    return sheet_of(shop, day).result.card.credit_krw


def test_the_worksheet_asks_what_was_paid_in_apps_and_credits_it(sell, restaurant, browser, url):
    sell(total_krw=22_000_000)
    sell(total_krw=11_000_000, channel="baemin")
    assert "not counted until you give the amount" in browser.get(url).text
    assert credit(restaurant) == 286_000

    page = browser.post(url, {"app_card_sales_krw": "10,000,000"}, follow=True).text
    assert "not counted until you give the amount" not in page
    assert credit(restaurant) == 416_000  # 1.3% of 32,000,000


@pytest.mark.parametrize(("stated", "expected"), [("", 143_000), ("1,000,000,000", 143_000), ("1,000,000,001", 0)])
def test_last_years_sales_outside_the_books_decide_the_credit(sell, restaurant, browser, url, stated, expected):
    sell(total_krw=11_000_000)
    browser.post(url, {"last_years_sales_krw": stated})
    assert credit(restaurant) == expected


def test_the_worksheet_says_what_it_assumed_of_last_year(sell, browser, url):
    sell(total_krw=3_300_000, purchased_on=LAST_YEAR)
    page = browser.get(url).text
    assert "assumes that sales in 2025 were no more than ₩1,000,000,000. The books hold ₩3,000,000" in page


@pytest.mark.parametrize(("total_krw", "is_warned"), [(550_000_000, False), (550_000_011, True)])
def test_a_shop_that_sells_at_the_limits_pace_is_asked_for_last_year(sell, browser, url, total_krw, is_warned):
    sell(total_krw=total_krw)
    assert ("The books may not hold all of them" in browser.get(url).text) is is_warned


def test_the_owners_figure_stands_but_books_over_the_limit_are_pointed_out(sell, restaurant, browser, url):
    sell(total_krw=1_210_000_000, purchased_on=LAST_YEAR)
    sell(total_krw=11_000_000)
    assert credit(restaurant) == 0
    save_filing(restaurant, last_years_sales_krw=0)
    assert credit(restaurant) == 143_000
    assert "The books hold ₩1,100,000,000 of sales" in browser.get(url).text


def test_last_years_sales_hold_for_both_open_halves_and_no_other_year(sell, restaurant):
    for day in (LAST_YEAR, SPRING):
        sell(total_krw=11_000_000, purchased_on=day)
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    assert credit(restaurant, SPRING) == 0
    assert credit(restaurant, LAST_YEAR) == 143_000


def test_last_years_sales_leave_a_closed_half_as_it_was(sell, restaurant, owner):
    sell(total_krw=11_000_000, purchased_on=SPRING)
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    filed = sheet_of(restaurant, SPRING).result
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    assert sheet_of(restaurant, SPRING).result == filed


def test_saving_other_amounts_keeps_last_years_sales(restaurant, owner):
    first_half = closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    closing.reopen(first_half, user=owner, reason="예정고지")
    save_filing(restaurant, SPRING, prepaid_krw=500_000, last_years_sales_krw=None)
    save_filing(restaurant, prepaid_krw=500_000)
    assert sheet_of(restaurant).is_too_large_for_card_credit


@pytest.mark.parametrize("typed", [{"last_years_sales_krw": 1_200_000_000}, {"app_card_sales_krw": 11_000_000}])
def test_an_open_half_cannot_move_the_credit_of_a_closed_later_one(sell, restaurant, owner, typed):
    spring, autumn = date(2025, 3, 1), date(2025, 9, 1)
    sell(total_krw=500_000_000, purchased_on=spring)
    sell(total_krw=11_000_000, purchased_on=spring, channel="baemin")
    sell(total_krw=500_000_000, purchased_on=autumn)
    closing.close(restaurant, date(2025, 7, 1), date(2025, 12, 31), user=owner)
    with pytest.raises(RefusedError, match="later period"):
        save_filing(restaurant, spring, **typed)
    assert credit(restaurant, autumn) == 3_500_000  # the cap of 10,000,000 less the spring's 6,500,000


def test_negative_sales_are_refused_and_nothing_is_saved(restaurant):
    with pytest.raises(RefusedError, match="negative"):
        save_filing(restaurant, prepaid_krw=500_000, last_years_sales_krw=-1)
    assert not restaurant.filings.exists()
