from datetime import date

import pytest

from bookkeeping.assistant import display
from bookkeeping.shops import profile

YEAR = {"start": "2025-01-01", "end": "2025-12-31"}


@pytest.fixture
def last_year(shop, post):
    profile.update_profile(shop, trade="restaurant", has_employees=True)
    profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2020, 1, 1))
    post(kind="sale", channel="other", total_krw=44_000_000, purchased_on=date(2025, 3, 10))
    post(account="goods", total_krw=11_000_000, vat_krw=1_000_000, purchased_on=date(2025, 4, 10))


def test_profit_is_without_vat_and_has_its_shares_and_months(chat, last_year):
    data = chat.result("ledger_get_totals", **YEAR, report="profit", group_by="month").data
    assert data["left_krw"] == 30_000_000
    assert data["food_percent_of_sales"] == 25
    assert data["costs"] == [{"account": "상품매입", "amount_krw": 10_000_000}]
    assert [month["left_krw"] for month in data["months"]] == [40_000_000, -10_000_000]


def test_profit_is_of_the_days_asked_and_warns_if_they_have_no_sales(chat, last_year):
    data = chat.result("ledger_get_totals", start="2025-03-11", end="2025-04-10", report="profit").data
    assert data["left_krw"] == -10_000_000
    assert data["warnings"] == ["No sales are booked for these days."]


def test_income_tax_is_the_whole_years_with_what_it_assumes(chat, last_year):
    data = chat.result("ledger_get_totals", start="2025-12-01", end="2025-12-31", report="income_tax").data
    assert data["business_income_krw"] == 30_000_000
    assert data["income_tax_krw"] == 2_945_000
    assert data["both_payable_krw"] == 3_239_500
    assert "rates have not been checked" in " ".join(data["warnings"])


@pytest.mark.parametrize(
    ("asked", "error"),
    [
        ({"report": "profit", "words": "배민"}, "whole shop"),
        ({"report": "profit", "accounts": ["급료"]}, "whole shop"),
        ({"report": "profit", "group_by": "seller"}, "whole shop"),
        ({"report": "income_tax", "start": "2024-06-01"}, "one calendar year"),
        ({"report": "income_tax", "start": "2099-01-01", "end": "2099-12-31"}, "not begun"),
    ],
)
def test_a_report_refuses_what_it_cannot_honour(chat, asked, error):
    assert error in chat.result("ledger_get_totals", **YEAR | asked).error


@pytest.mark.parametrize(
    ("report", "page", "answer"),
    [("profit", "/profit/?year=2025", "30,000,000원"), ("income_tax", "/income-tax/?year=2025", "3,239,500원")],
)
def test_the_answer_may_quote_a_report_and_links_to_its_page(chat, last_year, browser, report, page, answer):
    shown = display.shown(chat.ask([("ledger_get_totals", YEAR | {"report": report})], answer))
    assert not shown.has_unfounded_amount
    assert page in shown.steps[0].link.url
    assert browser.get(shown.steps[0].link.url).status_code == 200
