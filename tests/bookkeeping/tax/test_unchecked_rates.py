"""Each figure from the table of rates says so when its days are not those for which the table was checked."""

from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.reports.exports import book
from bookkeeping.reports.exports.rows import Books
from bookkeeping.shops import profile
from bookkeeping.tax import rates
from tests.bookkeeping.tax.books import DAY

NOTICE = "checked for 2026 only"


@pytest.fixture(params=[True, False], ids=["checked", "unchecked"])
def is_checked(request, monkeypatch):
    """For all days alike, since the home page shows whichever period is next."""
    monkeypatch.setattr(rates, "CHECKED_FROM", date.min if request.param else date.max)
    monkeypatch.setattr(rates, "CHECKED_UNTIL", date.max)
    return request.param


@pytest.fixture
def credited_purchase(restaurant, post):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 1, 1))
    return post(purchased_on=DAY, account="goods")


def test_the_checked_days_are_those_of_the_year_that_the_notice_names():
    assert (date(2026, 1, 1), date(2026, 12, 31)) == (rates.CHECKED_FROM, rates.CHECKED_UNTIL)
    assert rates.is_checked(date(2026, 12, 31))
    assert not rates.is_checked(date(2027, 1, 1))


@pytest.mark.parametrize("page", ["overview", "vat", "unqualified"])
def test_a_shops_pages(credited_purchase, restaurant, browser, is_checked, page):
    assert (NOTICE in browser.get(reverse(page, args=[restaurant.pk])).text) is not is_checked


def test_the_offices_table(restaurant, browser, is_checked):
    assert (NOTICE in browser.get(reverse("clients")).text) is not is_checked


def test_a_simplified_taxpayers_entry(credited_purchase, browser, is_checked):
    assert (NOTICE in browser.get(credited_purchase.get_absolute_url()).text) is not is_checked


def test_a_simplified_taxpayers_csv(credited_purchase, restaurant, is_checked):
    exported = b"".join(book.ledger_csv(Books(restaurant, DAY, DAY))).decode()
    assert ("기준으로만 확인했습니다" in exported) is not is_checked
