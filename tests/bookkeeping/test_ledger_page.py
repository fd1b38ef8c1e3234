"""The ledger page's figures, its closed days, and changing many accounts at once."""

from datetime import date

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains

from bookkeeping.ledger import periods, rules, services
from bookkeeping.ledger.models import Basis
from tests.bookkeeping.factories import values_of

MARCH = {"month": "2025-03"}
MARCH_DAYS = {"start": "2025-03-01", "end": "2025-03-31"}


def march(day):
    return date(2025, 3, day)


@pytest.fixture
def ledger(browser, shop):
    return lambda query: browser.get(reverse("ledger", args=[shop.pk]), query)


@pytest.fixture
def close(shop, owner):
    return lambda start, end: periods.close(shop, start, end, user=owner)


@pytest.fixture
def change(browser, shop):
    def send(query="", **data):
        return browser.post(reverse("change_account", args=[shop.pk]) + query, data, follow=True).text

    return send


@pytest.fixture
def sample(shop, owner):
    values = values_of(total_krw=700, purchased_on=march(5))
    return services.post_entry(shop, values, user=owner, basis=Basis.PERSON, is_sample=True)


def test_a_date_range_leaves_samples_out_of_its_figures(ledger, post, sample):
    post(purchased_on=march(5))
    page = ledger(MARCH_DAYS)
    assert page.context["totals"].total_krw == 11_000
    assertContains(page, '<dd id="count">1</dd>', html=True)


def test_a_months_own_page_counts_samples_as_it_says(ledger, sample):
    page = ledger(MARCH)
    assert page.context["totals"].total_krw == 700
    assertContains(page, '<dd id="count">1</dd>', html=True)


@pytest.mark.parametrize("query", [MARCH, MARCH_DAYS])
def test_a_void_entry_is_listed_but_not_counted(ledger, post, owner, query):
    post(purchased_on=march(5))
    services.set_void(post(purchased_on=march(6)), void=True, user=owner)
    page = ledger(query)
    assert len(page.context["page"]) == 2
    assertContains(page, '<dd id="count">1</dd>', html=True)


@pytest.mark.parametrize(("first", "last"), [(1, 2), (10, 11)])
def test_a_month_with_two_closed_days_is_partly_closed_and_names_them(ledger, close, first, last):
    close(march(first), march(last))
    page = ledger(MARCH)
    assert not page.context["closed"]
    assert "Partly closed" in page.text
    assert f"March {first} ~ March {last}" in page.text


def test_a_month_that_two_periods_cover_is_closed(ledger, close):
    close(date(2025, 2, 1), march(15))
    close(march(16), date(2025, 4, 30))
    page = ledger(MARCH)
    assert page.context["closed"]
    assert "Partly closed" not in page.text


def test_only_an_open_entry_has_a_tick_box(ledger, post, close):
    closed = post(purchased_on=march(1))
    still_open = post(purchased_on=march(9))
    close(march(1), march(2))
    page = ledger(MARCH).text
    assert f'name="entries" value="{still_open.pk}"' in page
    assert f'name="entries" value="{closed.pk}"' not in page


def test_a_closed_month_offers_no_change_of_account(ledger, post, close):
    post(purchased_on=march(1))
    close(march(1), march(31))
    assert "From now on too" not in ledger(MARCH).text


def test_all_results_passes_over_closed_entries_and_says_so(change, post, close, shop):
    post(purchased_on=march(1))
    still_open = post(purchased_on=march(9))
    close(march(1), march(2))
    page = change("?q=새벽", everything="on", account="rent")
    assert shop.entries.get(account="rent") == still_open
    assert "in a closed period: 1" in page


@pytest.mark.parametrize("account_before", ["other", "private"])
def test_remembering_a_private_account_makes_the_rule(change, post, account_before):
    page = change(entries=post(account=account_before).pk, account="private", remember="on")
    assert post().account == "private"
    assert "from now on: 1" in page


def test_an_asset_account_is_not_remembered_and_the_page_says_so(change, post, shop):
    page = change(entries=post().pk, account="equipment", remember="on")
    assert not shop.seller_rules.exists()
    assert "No seller rule was made: an asset" in page


def test_a_seller_without_a_name_is_not_remembered_and_the_page_says_so(change, post):
    assert "No seller rule was made: it needs" in change(entries=post(merchant="").pk, account="rent", remember="on")


def test_two_spellings_of_one_business_number_make_one_rule(change, post):
    entries = [post(merchant=name, business_number="9998100558").pk for name in ("새벽상회", "새벽 상회 본점")]
    assert "from now on: 1" in change(entries=entries, account="rent", remember="on")


@pytest.mark.parametrize("account_before", ["other", "private"])
def test_one_private_purchase_is_remembered_on_request(post, owner, account_before):
    entry = post(account=account_before)
    values = entry.values.but(account="private")
    rules.correct_and_learn(entry, values, user=owner, seen_revision=entry.revision, also_private=True)
    assert post().account == "private"
