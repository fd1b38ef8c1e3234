from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.ledger import services
from bookkeeping.reports.profit import profit_by_month
from bookkeeping.reports.views import profit as views
from bookkeeping.shops import profile
from tests.bookkeeping.reports.pages import amount_in, follow, open_page, text_of, words

JULY = date(2026, 7, 10)
AUGUST = date(2026, 8, 10)


def profit_of(shop, day):
    (profit,) = profit_by_month(shop, day.replace(day=1), day.replace(day=31))
    return profit


def cells_of(page, key):
    return [words(cell) for cell in page.get_element_by_id(f"row-{key}").findall("td")]


def listed_amounts(page):
    return [amount_in(words(each)) for each in page.xpath("//span[@class='figure']/b")]


@pytest.fixture
def two_months(restaurant, sell, buy, owner):
    sell(JULY, 11_000_000)
    sell(JULY, 500_000, account="other_income", tax_free_krw=500_000)
    buy(JULY, 3_000_000, "materials", vat_krw=0, tax_free_krw=3_000_000)
    buy(JULY, 1_900_000, "wages", vat_krw=None, evidence="plain")
    buy(JULY, 110_000, "welfare")
    buy(JULY, 2_200_000, "equipment")
    buy(JULY, 55_000, "entertainment")
    lines = [{"amount_krw": 22_000}, {"amount_krw": 11_000, "account": "private"}]
    buy(AUGUST, 33_000, "goods", lines=lines)
    buy(AUGUST, 44_000, "supplies", kind="refund", merchant="담아")
    buy(AUGUST, 1_100_000, "rent")
    services.set_void(buy(AUGUST, 990_000, "repairs"), void=True, user=owner)
    return restaurant


def test_what_is_left_is_income_less_costs_without_the_vat_that_is_passed_on(two_months):
    july = profit_of(two_months, JULY)
    assert july.income_krw == 10_500_000
    assert july.costs_krw == 5_055_000  # the VAT on entertainment is not deducted, and so is a cost
    assert july.left_krw == 5_445_000
    assert july.assets_krw == 2_000_000


def test_shares_are_of_sales_without_other_income(two_months):
    july = profit_of(two_months, JULY)
    assert july.food_percent == 30
    assert july.labour_percent == 20


def test_a_month_without_sales_has_no_shares(two_months):
    assert profit_of(two_months, AUGUST).food_percent is None


def test_amounts_keep_their_vat_from_the_day_that_the_shop_is_simplified(restaurant, sell, buy):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 7, 1))
    for day in (date(2026, 6, 30), date(2026, 7, 1)):
        sell(day, 1_100_000)
        buy(day, 110_000, "goods")
    june, july = profit_by_month(restaurant, date(2026, 6, 1), JULY)
    assert june.left_krw == 900_000
    assert july.left_krw == 990_000


def test_the_table_has_the_months_that_have_begun_and_the_year(two_months, browser):
    page = open_page(browser, "profit", two_months)
    assert cells_of(page, "left") == [""] * 6 + ["5,445,000", "−980,000", "4,465,000"]
    assert cells_of(page, "food")[6:] == ["30.0%", "", "30.2%"]
    assert cells_of(page, "private")[6:] == ["", "11,000", "11,000"]
    assert not page.xpath("//*[@id='row-repairs']")


def test_every_amount_opens_entries_that_add_up_to_it(two_months, browser):
    links = open_page(browser, "profit", two_months).xpath("//td/a[not(contains(., '%'))]")
    assert len(links) == 30
    for link in links:
        opened = follow(browser, link.get("href"))
        assert amount_in(text_of(opened, "total")) == amount_in(words(link))
        assert sum(listed_amounts(opened)) == amount_in(words(link))


def test_every_share_opens_a_page_that_gives_it(two_months, browser):
    links = open_page(browser, "profit", two_months).xpath("//td/a[contains(., '%')]")
    assert len(links) == 4
    for link in links:
        assert text_of(follow(browser, link.get("href")), "share") == f"{words(link)} of sales of ₩10,000,000"


def test_a_long_list_has_each_entry_once(two_months, browser, monkeypatch):
    monkeypatch.setattr(views, "_PAGE", 4)
    pages = [open_page(browser, "profit_entries", two_months, figure="left", page=number) for number in (1, 2, 3)]
    assert [len(listed_amounts(page)) for page in pages] == [4, 4, 1]
    assert sum(amount for page in pages for amount in listed_amounts(page)) == 4_465_000


def test_a_phone_shows_the_chosen_month_and_the_year(two_months, browser):
    row = open_page(browser, "profit", two_months, year=2026, month=7).get_element_by_id("row-left")
    assert [words(cell) for cell in row.xpath("td[not(@class='other-month')]")] == ["5,445,000", "4,465,000"]


def test_another_shop_sees_none_of_it(two_months, browser_of, outsider):
    page = open_page(browser_of(outsider), "profit_entries", outsider.memberships.get().shop)
    assert text_of(page, "total") == "₩0"
    assert listed_amounts(page) == []


@pytest.mark.parametrize("name", ["profit", "profit_entries"])
@pytest.mark.parametrize("query", ["year=abc", "year=0", "year=2027", "month=13", "month=0", "month=1.5"])
def test_a_year_or_month_that_is_none_is_not_found(shop, browser, name, query):
    assert browser.get(f"{reverse(name, args=[shop.pk])}?{query}").status_code == 404


def test_an_unknown_figure_is_not_found(shop, browser):
    assert browser.get(reverse("profit_entries", args=[shop.pk]), {"figure": "luck"}).status_code == 404


def test_the_years_profit_leads_to_business_income(two_months, browser):
    bridge = open_page(browser, "profit", two_months).get_element_by_id("to-income")
    left, *steps, income = [amount_in(words(each)) for each in bridge.findall(".//dd")]
    assert left == 4_465_000
    assert -451_000 in steps  # half a year's depreciation of the 2,000,000
    assert left + sum(steps) == income
