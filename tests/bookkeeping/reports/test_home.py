from datetime import date

import pytest

from bookkeeping.income_tax.estimate import estimate
from bookkeeping.tax import services
from bookkeeping.tax.periods import period_on
from tests.bookkeeping.reports.conftest import TODAY
from tests.bookkeeping.reports.pages import amount_in, follow, open_page, text_of, words

LAST_MONTH = date(2026, 7, 10)


def taxes_on(page):
    """Each row's address after the shop's, and its amount."""
    rows = page.xpath("//ul[@class='taxes-ahead']//a")
    return {row.get("href").split("/", 3)[3]: amount_in(words(row.find(".//b"))) for row in rows}


@pytest.mark.parametrize(
    ("taxpayer", "left", "note"),
    [
        ("general", "₩900,000", "VAT is taken off already."),
        ("simplified", "₩990,000", "VAT and income tax are still to pay"),
        ("exempt", "₩990,000", "Income tax is still to pay"),
    ],
)
def test_home_leads_with_what_is_left_and_says_how_it_treats_vat(
    restaurant_as, sell, buy, browser, taxpayer, left, note
):
    shop = restaurant_as(taxpayer)
    sell(TODAY, 1_100_000, **({"tax_free_krw": 1_100_000} if taxpayer == "exempt" else {}))
    buy(TODAY, 110_000, "goods")
    page = open_page(browser, "overview", shop)
    assert text_of(page, "left") == left
    assert note in text_of(page, "left-this-month")


def test_its_figures_open_lists_that_agree(restaurant, sell, buy, browser):
    sell(TODAY, 1_100_000)
    buy(TODAY, 110_000, "goods")
    buy(LAST_MONTH, 220_000, "goods")
    page = open_page(browser, "overview", restaurant)
    for figure, amount in {"earned": "₩1,000,000", "spent": "₩100,000"}.items():
        link = page.get_element_by_id(figure)
        assert words(link) == text_of(follow(browser, link.get("href")), "total") == amount


def test_a_month_that_begins_with_rent_is_short_and_shows_the_last_one(restaurant, sell, buy, browser):
    sell(LAST_MONTH, 5_500_000)
    buy(TODAY, 1_100_000, "rent")
    card = text_of(open_page(browser, "overview", restaurant), "left-this-month")
    assert card.startswith("Short this month")
    assert "₩1,000,000 This month's sales are not in the books yet." in card
    assert "Left last month ₩5,000,000" in card
    assert "−" not in card


def test_it_says_what_the_figure_leaves_out(restaurant, buy, read, browser):
    buy(TODAY, 2_200_000, "equipment")
    read(total_krw=8_600)
    page = open_page(browser, "overview", restaurant)
    assert text_of(page, "left") == "₩0"
    assert "assets of ₩2,000,000 are not counted" in text_of(page, "left-this-month")
    assert text_of(page, "not-counted").endswith("receipts (1)")


def test_an_empty_shop_has_nothing_to_set_aside_and_is_asked_for_its_profile(shop, browser):
    page = open_page(browser, "overview", shop)
    assert text_of(page, "left") == text_of(page, "set-aside") == "₩0"
    assert "needs the shop's trade and taxpayer type" in text_of(page, "vat-so-far")


def test_an_exempt_shop_sets_aside_income_tax_alone(restaurant_as, sell, browser):
    shop = restaurant_as("exempt")
    sell(TODAY, 30_000_000, tax_free_krw=30_000_000)
    income_tax_krw = estimate(shop, 2026).set_aside_krw
    assert income_tax_krw > 0
    assert taxes_on(open_page(browser, "overview", shop)) == {"income-tax/?year=2026": income_tax_krw}


def test_a_refund_has_no_minus_sign_and_lowers_no_other_tax(restaurant, sell, buy, browser):
    sell(date(2026, 3, 1), 33_000_000)
    buy(TODAY, 440_000, "goods")
    page = open_page(browser, "overview", restaurant)
    assert "₩40,000 to come back to you" in text_of(page, "vat-so-far")
    assert "−" not in text_of(page, "vat-so-far")
    assert amount_in(text_of(page, "set-aside")) == taxes_on(page)["income-tax/?year=2026"] > 0


def test_a_simplified_shop_is_told_that_its_waiver_rests_on_its_sales(restaurant_as, sell, browser):
    shop = restaurant_as("simplified")
    sell(TODAY, 30_000_000)
    assert "₩0 waived at these sales" in text_of(open_page(browser, "overview", shop), "vat-so-far")


LAST_HALF = "vat/?period=2025-07-01"
THIS_HALF = "vat/?period=2026-01-01"
LAST_YEAR = "income-tax/?year=2025"
THIS_YEAR = "income-tax/?year=2026"


@pytest.mark.parametrize(
    ("today", "listed"),
    [
        (date(2026, 1, 26), [LAST_HALF, LAST_YEAR, THIS_HALF, THIS_YEAR]),  # the 25th is a Sunday
        (date(2026, 1, 27), [LAST_YEAR, THIS_HALF, THIS_YEAR]),
        (date(2026, 6, 1), [LAST_YEAR, THIS_HALF, THIS_YEAR]),  # and so is 31 May
        (date(2026, 6, 2), [THIS_HALF, THIS_YEAR]),
    ],
)
def test_last_years_taxes_are_set_aside_until_they_are_due(restaurant, sell, browser, set_today, today, listed):
    sell(date(2025, 12, 1), 33_000_000)
    sell(date(2026, 1, 5), 11_000_000)
    set_today(today)
    page = open_page(browser, "overview", restaurant)
    taxes = taxes_on(page)
    assert list(taxes) == listed
    assert taxes[THIS_HALF] == 1_000_000
    assert amount_in(text_of(page, "set-aside")) == sum(taxes.values())


def test_last_years_income_tax_has_its_local_tax(restaurant, sell, browser, set_today):
    sell(date(2025, 12, 1), 33_000_000)
    set_today(date(2026, 5, 1))
    # 15% of (30,000,000 - 1,500,000), less 1,260,000 and the standard credit of 70,000; and a tenth of that.
    assert taxes_on(open_page(browser, "overview", restaurant))[LAST_YEAR] == 2_945_000 + 294_500


def test_a_new_year_without_sales_adds_no_lines(restaurant, sell, browser, set_today):
    sell(date(2025, 12, 1), 33_000_000)
    set_today(date(2026, 1, 2))
    assert list(taxes_on(open_page(browser, "overview", restaurant))) == [LAST_HALF, LAST_YEAR]


def test_a_prepayment_is_pointed_out_until_it_is_given_and_then_taken_off(restaurant, sell, browser, set_today):
    sell(TODAY, 1_100_000)
    set_today(date(2026, 10, 30))
    assert "₩100,000 before any prepayment" in text_of(open_page(browser, "overview", restaurant), "vat-so-far")
    services.save_filing(restaurant, period_on(restaurant, TODAY), prepaid_krw=30_000)
    page = open_page(browser, "overview", restaurant)
    assert text_of(page, "set-aside") == "₩70,000"
    assert "prepayment" not in text_of(page, "vat-so-far")
