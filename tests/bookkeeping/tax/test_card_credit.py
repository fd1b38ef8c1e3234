"""What the owner types for the card-sales credit: payments in delivery apps, and last year's sales."""

import re
from datetime import date
from functools import partial

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.shops import profile
from tests.bookkeeping.tax.books import DAY, save_filing, sheet_of

SPRING = date(2026, 3, 1)
LAST_YEAR = date(2025, 12, 1)


@pytest.fixture
def sell(restaurant, post):
    return partial(post, purchased_on=DAY, kind="sale", channel="card")


@pytest.fixture
def url(restaurant):
    return reverse("vat", args=[restaurant.pk], query={"period": DAY})


@pytest.fixture
def simplified(restaurant):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 1, 1))


def become_general_in_july(shop):
    return profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2026, 7, 1))


def open_form(browser, shop, day):
    """Returns a function that saves the page as it is now shown, with some amounts typed."""
    url = reverse("vat", args=[shop.pk], query={"period": day})
    shown = dict(re.findall(r'name="([\w-]+_krw)"(?: value="([^"]*)")?', browser.get(url).text))
    return lambda **typed: browser.post(url, shown | typed)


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


def test_a_closed_half_keeps_its_figure_through_several_changes_until_reopened(restaurant, owner):
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    first_half = closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    save_filing(restaurant, last_years_sales_krw=None)
    save_filing(restaurant, last_years_sales_krw=900_000_000)
    assert sheet_of(restaurant, SPRING).sales_limit.stated_krw == 1_200_000_000

    closing.reopen(first_half, user=owner, reason="예정고지")
    assert sheet_of(restaurant, SPRING).sales_limit.stated_krw == 900_000_000
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    assert sheet_of(restaurant, SPRING).sales_limit.stated_krw == 900_000_000


def test_saving_other_amounts_keeps_last_years_sales(restaurant):
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    save_filing(restaurant, prepaid_krw=500_000)
    assert sheet_of(restaurant).is_too_large_for_card_credit


def test_last_years_sales_survive_a_change_of_taxpayer_type(sell, restaurant, simplified):
    sell(total_krw=110_000_000)
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    become_general_in_july(restaurant)
    assert credit(restaurant) == 0


@pytest.mark.parametrize("shown_krw", [None, 900_000_000])
def test_a_page_opened_earlier_does_not_undo_last_years_sales(sell, restaurant, browser, shown_krw):
    sell(total_krw=110_000_000)
    save_filing(restaurant, last_years_sales_krw=shown_krw)
    save_first_half = open_form(browser, restaurant, SPRING)
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    save_first_half(prepaid_krw="500,000")
    assert credit(restaurant) == 0
    assert sheet_of(restaurant, SPRING).result.prepaid_krw == 500_000


def test_emptying_last_years_sales_goes_back_to_the_books(restaurant, browser):
    save_filing(restaurant, last_years_sales_krw=1_200_000_000)
    open_form(browser, restaurant, SPRING)(last_years_sales_krw="")
    assert sheet_of(restaurant).sales_limit.is_assumed


def test_the_years_app_payments_are_asked_again_once_it_is_cut_in_two(sell, restaurant, simplified, browser):
    for day in (SPRING, DAY):
        sell(total_krw=11_000_000, purchased_on=day, channel="baemin")
    save_filing(restaurant, app_card_sales_krw=10_000_000)
    save_the_years_page = open_form(browser, restaurant, SPRING)
    become_general_in_july(restaurant)
    save_the_years_page(prepaid_krw="500,000")
    assert sheet_of(restaurant, SPRING).lacks_app_share
    assert sheet_of(restaurant).lacks_app_share

    open_form(browser, restaurant, SPRING)(app_card_sales_krw="4,000,000")
    assert sheet_of(restaurant, SPRING).paid_in_apps_krw == 4_000_000


def test_a_halfs_app_payments_are_asked_again_once_it_becomes_a_year(sell, restaurant, simplified):
    sell(total_krw=11_000_000, purchased_on=SPRING, channel="baemin")
    july = become_general_in_july(restaurant)
    save_filing(restaurant, SPRING, app_card_sales_krw=4_000_000)
    profile.remove(july)
    assert sheet_of(restaurant).lacks_app_share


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


@pytest.mark.django_db(transaction=True)
def test_amounts_stored_by_period_are_migrated(sell, restaurant, owner):
    sell(total_krw=11_000_000, channel="baemin")
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    by_period = [("tax", "0003_evidence_answers")]
    MigrationExecutor(connection).migrate(by_period)
    try:
        old_apps = MigrationExecutor(connection).loader.project_state(by_period).apps
        store = partial(old_apps.get_model("tax.Filing").objects.create, shop_id=restaurant.pk)
        store(starts_on=date(2026, 1, 1), last_years_sales_krw=900_000_000)
        store(starts_on=date(2026, 7, 1), last_years_sales_krw=800_000_000, app_card_sales_krw=10_000_000)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    assert sheet_of(restaurant, SPRING).sales_limit.stated_krw == 900_000_000
    assert sheet_of(restaurant).sales_limit.stated_krw == 800_000_000
    assert sheet_of(restaurant).paid_in_apps_krw == 10_000_000

    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 10, 1))
    assert sheet_of(restaurant).lacks_app_share
