from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.income_tax import services
from bookkeeping.income_tax.estimate import estimate, years_to_pay
from bookkeeping.income_tax.form_lines import forms_of
from bookkeeping.income_tax.statement import facts_of, statement
from bookkeeping.income_tax.stock import Stock, stock_in


def test_a_simplified_taxpayers_revenue_has_its_vat_and_the_vat_paid_is_an_expense(trading_as, sell, buy):
    shop = trading_as("restaurant", "simplified")
    sell(60_000_000, "card")
    sell(10_000_000)
    buy("goods", 20_000_000)

    year = statement(shop, 2026)

    assert year.revenue_krw == 70_000_000 + 780_000
    assert year.expenses_krw == 22_000_000 + (1_050_000 - 110_000 - 780_000)


def test_a_waived_return_earns_no_credit(trading_as, sell):
    shop = trading_as("restaurant", "simplified")
    sell(40_000_000, "card")
    assert statement(shop, 2026).revenue_krw == 40_000_000


def test_private_spending_is_no_expense(trading_as, buy):
    shop = trading_as()
    buy("private", 100_000)
    assert statement(shop, 2026).expenses_krw == 0


@pytest.mark.parametrize(
    ("trade", "months", "allowed"),
    [("retail", 12, 36_300_000), ("nightlife", 12, 12_300_000), ("retail", 3, 9_300_000)],
)
def test_entertainment_is_capped(trading_as, sell, spend, trade, months, allowed):
    shop = trading_as(trade, "exempt")
    sell(100_000_000)
    spend("entertainment", 40_000_000)
    services.save_year(shop, 2026, months_in_business=months)
    assert statement(shop, 2026).expenses_krw == allowed


def test_donations_count_up_to_three_tenths_of_the_income_before_them(trading_as, sell, spend):
    shop = trading_as("retail", "exempt")
    sell(10_000_000)
    spend("donations", 5_000_000)
    assert statement(shop, 2026).income_krw == 7_000_000


def test_a_manufacturers_materials_reach_line_15_less_the_deemed_credit(trading_as, sell, spend):
    shop = trading_as("manufacturing")
    sell(55_000_000)
    spend("materials", 10_400_000, exempt_is_food=True)

    lines = {line.number: line.amount_krw for line in forms_of(statement(shop, 2026))[0].lines}

    assert [lines[number] for number in (15, 17, 19, 24)] == [10_000_000] * 4


def test_one_years_closing_stock_opens_the_next_and_holds_until_counted_again(shop):
    services.save_year(shop, 2025, opening_stock_krw=0, closing_stock_krw=900_000)
    assert stock_in(shop, 2025) == Stock(0, 900_000, is_counted=True)
    assert stock_in(shop, 2026) == Stock(900_000, 900_000, is_counted=False)


def test_giving_an_opening_stock_adds_no_income_to_the_year_before(shop):
    services.save_year(shop, 2026, opening_stock_krw=900_000)
    assert statement(shop, 2025).income_krw == 0


def test_a_closing_stock_needs_an_opening_one(shop):
    with pytest.raises(RefusedError, match="start of the year"):
        services.save_year(shop, 2026, closing_stock_krw=900_000)
    assert not shop.stock_counts.exists()


def test_a_page_opened_earlier_undoes_nothing(shop, browser):
    address = reverse("income_tax_answers", args=[shop.pk], query={"year": 2026})
    form = browser.get(address).context["form"]
    shown = {name: field.value() or "" for field in form for name in (field.html_name, field.html_initial_name)}
    services.save_year(shop, 2026, umbrella_krw=1_200_000)

    browser.post(address, shown | {"national_pension_krw": "2,850,000원", "interim_paid_krw": "0"})

    facts = facts_of(shop, 2026)
    assert facts.umbrella_krw == 1_200_000
    assert facts.national_pension_krw == 2_850_000
    assert facts.interim_paid_krw == 0


@pytest.mark.parametrize(
    ("trade", "sales", "warns"),
    [("restaurant", 149_999_999, False), ("restaurant", 150_000_000, True), ("retail", 299_000_000, False)],
)
def test_revenue_at_the_limit_warns_for_the_next_year(trading_as, sell, browser, trade, sales, warns):
    shop = trading_as(trade, "exempt")
    sell(sales, day=date(2025, 3, 1))

    def page(year):
        return browser.get(reverse("income_tax", args=[shop.pk]), {"year": year}).text

    assert ("from the next year you need double-entry" in page(2025)) == warns
    assert ("this year needs double-entry" in page(2026)) == warns


def test_last_year_is_to_pay_until_its_deadline(trading_as, sell):
    shop = trading_as()
    sell(1_000_000, day=date(2025, 3, 1))
    assert years_to_pay(shop, date(2026, 6, 1)) == [2025, 2026], "31 May 2026 is a Sunday"
    assert years_to_pay(shop, date(2026, 6, 2)) == [2026]


def test_what_to_set_aside_follows_the_years_pace(trading_as, sell):
    shop = trading_as("retail", "exempt")
    sell(8_000_000)

    fifth_of_the_year = estimate(shop, 2026, date(2026, 3, 14))

    assert fifth_of_the_year.tax.total_payable_krw == 352_000
    assert fifth_of_the_year.set_aside_krw == 978_000, "a fifth of the 4,889,500 on 40,000,000"


def test_what_was_prepaid_need_not_be_set_aside(trading_as, sell):
    shop = trading_as("retail", "exempt")
    sell(40_000_000)
    services.save_year(shop, 2026, interim_paid_krw=2_000_000)
    assert estimate(shop, 2026, date(2027, 1, 5)).set_aside_krw == 2_889_500
