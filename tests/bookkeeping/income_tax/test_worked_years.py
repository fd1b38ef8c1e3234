"""Two whole years, to the won: through the books, the forms, the page, the workbook and the API."""

import io
from datetime import date

import openpyxl
import pytest
from django.test import Client
from django.urls import reverse

from bookkeeping.api import tokens
from bookkeeping.income_tax import services
from bookkeeping.income_tax.estimate import estimate
from bookkeeping.income_tax.form_lines import forms_of
from bookkeeping.income_tax.models import Dependant
from bookkeeping.reports.exports.book import simple_book
from bookkeeping.reports.exports.rows import Books


@pytest.fixture
def restaurant(trading_as, buy, spend, sell, post):
    shop = trading_as("restaurant", "general")
    for day in (date(2026, 3, 10), date(2026, 9, 10)):
        sell(69_300_000, "card", day)
        sell(7_700_000, "other", day)
        spend("goods", 10_900_000, day, exempt_is_food=True)
        buy("goods", 13_600_000, day)
        buy("rent", 12_000_000, day)
        post(account="wages", total_krw=13_700_000, evidence="transfer", purchased_on=day)
    post(account="repairs", total_krw=1_500_000, evidence="plain", purchased_on=date(2026, 5, 2))
    post(account="entertainment", total_krw=780_000, vat_krw=70_909, purchased_on=date(2026, 5, 3))
    post(account="entertainment", total_krw=120_000, evidence="plain", purchased_on=date(2026, 5, 4))
    buy("equipment", 6_000_000, date(2026, 4, 20), memo="냉장고")
    services.save_household(
        shop,
        2026,
        dependants=[Dependant(relation="spouse", birth_year=1980), Dependant(relation="child", birth_year=2014)],
    )
    services.save_year(
        shop,
        2026,
        opening_stock_krw=1_000_000,
        closing_stock_krw=1_400_000,
        national_pension_krw=2_850_000,
        umbrella_krw=3_600_000,
        interim_paid_krw=1_100_000,
    )
    return shop


@pytest.fixture
def greengrocer(trading_as, spend, sell, post):
    shop = trading_as("retail", "exempt")
    sell(280_000_000, tax_free_krw=280_000_000)
    spend("goods", 190_000_000)
    post(account="rent", total_krw=17_345_670, vat_krw=1_576_879, evidence="tax_invoice", purchased_on=date(2026, 2, 1))
    truck = post(account="car", total_krw=24_000_000, vat_krw=2_181_818, purchased_on=date(2025, 6, 1))
    services.save_asset_terms(truck, method="straight_line")
    post(account="equipment", total_krw=880_000, vat_krw=80_000, purchased_on=date(2026, 2, 2))
    services.save_household(shop, 2026, dependants=[Dependant(relation="parent", birth_year=1952)])
    services.save_year(
        shop,
        2026,
        opening_stock_krw=3_000_000,
        closing_stock_krw=2_500_000,
        national_pension_krw=4_560_000,
        umbrella_krw=6_000_000,
        interim_paid_krw=3_000_000,
    )
    return shop


def figures(shop):
    found = estimate(shop, 2026)
    return {
        "revenue": found.statement.revenue_krw,
        "expenses": found.statement.expenses_krw,
        "income": found.statement.income_krw,
        "tax base": found.tax.tax_base_krw,
        "tax at the rates": found.tax.computed_krw,
        "tax for the year": found.tax.income_tax_krw,
        "to pay": found.tax.payable_krw,
        "local tax to pay": found.tax.local_payable_krw,
    }


def test_the_restaurants_year(restaurant):
    assert figures(restaurant) == {
        "revenue": 141_801_800,
        "expenses": 102_509_500,
        "income": 39_292_300,
        "tax base": 28_342_300,
        "tax at the rates": 2_991_345,
        "tax for the year": 2_701_345,
        "to pay": 1_601_340,
        "local tax to pay": 270_130,
    }


def test_the_greengrocers_year(greengrocer):
    assert figures(greengrocer) == {
        "revenue": 280_000_000,
        "expenses": 213_525_670,
        "income": 66_474_330,
        "tax base": 53_914_330,
        "tax at the rates": 7_179_439,
        "tax for the year": 7_109_439,
        "to pay": 4_109_430,
        "local tax to pay": 710_940,
    }


def test_the_forms_hold_each_figure_on_its_line(restaurant):
    expenses, income = forms_of(estimate(restaurant, 2026).statement)

    assert {line.number: line.amount_krw for line in expenses.lines if line.amount_krw} == {
        11: 140_000_000,
        12: 1_801_800,
        13: 141_801_800,
        14: 1_000_000,
        15: 47_200_000,
        16: 1_400_000,
        17: 46_800_000,
        25: 27_400_000,
        27: 24_000_000,
        29: 900_000,
        31: 2_029_500,
        39: 1_500_000,
        40: 55_829_500,
        41: 102_629_500,
    }
    assert {line.number: line.amount_krw for line in income.lines if line.amount_krw} == {
        11: 141_801_800,
        14: 141_801_800,
        15: 102_629_500,
        16: 120_000,
        18: 102_509_500,
        19: 39_292_300,
        22: 39_292_300,
    }


def test_the_steps_lead_from_the_books_profit_to_the_income(restaurant):
    statement = estimate(restaurant, 2026).statement
    assert statement.book_profit_krw + sum(amount for _label, amount in statement.adjustments) == 39_292_300


def test_the_pages_show_the_tax_and_the_forms(restaurant, browser):
    def page(name):
        return browser.get(reverse(name, args=[restaurant.pk]), {"year": 2026}).text

    assert "₩1,871,470" in page("income_tax")
    assert "May 31, 2027" in page("income_tax")
    assert "₩1,350,000" in page("income_tax"), "next November's interim payment"
    assert "₩102,629,500" in page("income_tax_forms")
    assert "₩2,029,500" in page("income_tax_assets")


def workbook(shop, last_day):
    return openpyxl.load_workbook(io.BytesIO(b"".join(simple_book(Books(shop, date(2026, 1, 1), last_day)))))


def test_a_years_workbook_has_the_forms_the_assets_and_the_tax(restaurant):
    book = workbook(restaurant, date(2026, 12, 31))

    assert (41, "필요경비 합계 (17 + 40)", 102_629_500, None) in book["필요경비명세서"].values
    assert list(book["소득금액계산서"].values)[-1][2] == 39_292_300
    assert list(book["자산 대장"].values)[-1][4:10] == (6_000_000, "정률법", 5, 0, 2_029_500, 3_970_500)
    assert ("자녀세액공제", -250_000) in book["예상 세액"].values


def test_half_a_years_workbook_has_no_forms(restaurant):
    assert workbook(restaurant, date(2026, 6, 30)).sheetnames == ["간편장부", "과목별 합계"]


def test_the_api_gives_the_figures_to_the_shops_own_token_alone(restaurant, owner, outsider):
    def get(user, year=2026):
        secret = tokens.create(user.memberships.get(), name="")
        return Client().get(f"/api/v1/income-tax/{year}", headers={"Authorization": f"Bearer {secret}"})

    assert get(owner).json() == {
        "revenue_krw": 141_801_800,
        "expenses_krw": 102_509_500,
        "income_krw": 39_292_300,
        "tax_base_krw": 28_342_300,
        "income_tax_krw": 2_701_345,
    }
    assert set(get(outsider).json().values()) == {0}
    assert get(owner, 99_999).status_code == 422
