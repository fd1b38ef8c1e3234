from datetime import date

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from bookkeeping.ledger import periods as closing
from bookkeeping.tax.periods import Period
from tests.bookkeeping.tax.books import DAY, save_filing, sheet_of

SPRING = date(2026, 3, 1)
QUESTION = "bill you for VAT in advance in October?"
AS_SHOWN = {"initial-prepaid_krw": "", "prepaid_krw": ""}


@pytest.fixture
def url(restaurant):
    return reverse("vat", args=[restaurant.pk], query={"period": DAY})


@pytest.mark.parametrize(
    ("answer", "stated_krw"),
    [({"no_prepayment": "yes"}, 0), ({"prepaid_krw": "0"}, 0), ({"prepaid_krw": "750,000"}, 750_000)],
)
def test_the_question_is_asked_until_it_is_answered(restaurant, browser, url, answer, stated_krw):
    assert QUESTION in browser.get(url).text
    assert QUESTION not in browser.post(url, AS_SHOWN | answer, follow=True).text
    assert sheet_of(restaurant).filing.stated_prepayment_krw == stated_krw


def test_saving_another_amount_is_no_answer(restaurant, browser, url):
    browser.post(url, AS_SHOWN | {"last_years_sales_krw": "5,000"})
    sheet = sheet_of(restaurant)
    assert (sheet.sales_limit.stated_krw, sheet.is_prepayment_unknown) == (5_000, True)


def test_no_bill_with_an_amount_is_refused_and_keeps_the_amount(restaurant, browser, url):
    page = browser.post(url, AS_SHOWN | {"prepaid_krw": "750,000", "no_prepayment": "yes"}).text
    assert "You typed an amount" in page
    assert 'value="750,000"' in page
    assert sheet_of(restaurant).is_prepayment_unknown


def test_an_answer_can_be_taken_back(restaurant):
    save_filing(restaurant, prepaid_krw=0)
    save_filing(restaurant, prepaid_krw=None)
    assert sheet_of(restaurant).is_prepayment_unknown


def test_it_is_not_asked_before_the_bill_can_have_come(restaurant):
    assert not sheet_of(restaurant, date(2099, 8, 1)).is_prepayment_unknown


def test_it_is_not_asked_once_the_period_is_closed(restaurant, owner):
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    assert not sheet_of(restaurant, SPRING).is_prepayment_unknown


@pytest.mark.parametrize(
    ("taxpayer", "start", "end", "month"),
    [
        ("general", date(2026, 1, 1), date(2026, 6, 30), date(2026, 4, 1)),
        ("general", date(2026, 7, 1), date(2026, 12, 31), date(2026, 10, 1)),
        ("simplified", date(2026, 1, 1), date(2026, 12, 31), date(2026, 7, 1)),
        ("simplified", date(2026, 1, 1), date(2026, 6, 30), None),
        ("simplified", date(2026, 7, 1), date(2026, 12, 31), None),
    ],
)
def test_the_month_of_the_bill(taxpayer, start, end, month):
    assert Period(start, end, taxpayer).prepayment_month == month


@pytest.mark.django_db(transaction=True)
def test_a_stored_amount_is_an_answer_and_a_stored_zero_is_not(restaurant):
    before = [("tax", "0005_move_stated_sales")]
    MigrationExecutor(connection).migrate(before)
    try:
        filings = MigrationExecutor(connection).loader.project_state(before).apps.get_model("tax.Filing").objects
        filings.create(shop_id=restaurant.pk, starts_on=date(2026, 1, 1), prepaid_krw=600_000)
        filings.create(shop_id=restaurant.pk, starts_on=date(2026, 7, 1), prepaid_krw=0)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    spring = sheet_of(restaurant, SPRING)
    assert (spring.result.prepaid_krw, spring.is_prepayment_unknown) == (600_000, False)
    assert sheet_of(restaurant).is_prepayment_unknown
