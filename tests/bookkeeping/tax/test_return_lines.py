import random
from datetime import date
from functools import partial

import pytest
from django.urls import reverse

from bookkeeping.shops import profile
from bookkeeping.tax import return_lines, schedules
from tests.bookkeeping.tax.books import DAY, save_filing, sheet_of

SPRING = date(2026, 2, 1)


@pytest.fixture
def buy(restaurant, post):
    return partial(post, purchased_on=DAY, account="goods")


@pytest.fixture
def sell(restaurant, post):
    return partial(post, purchased_on=DAY, kind="sale", channel="card")


def all_lines(shop):
    return [line for section in return_lines.of(sheet_of(shop)).sections for line in section.lines]


def figures(shop):
    """Each line's amount and tax, by its number or else its name."""
    return {line.number or line.name: (line.amount_krw, line.tax_krw) for line in all_lines(shop)}


def make_simplified(shop):
    profile.set_taxpayer(shop, taxpayer="simplified", starts_on=date(2025, 7, 1))


@pytest.fixture
def half_year(buy, sell, restaurant):
    sell(total_krw=88_000_000)
    sell(total_krw=2_200_000, channel="tax_invoice")
    sell(total_krw=11_000_000, channel="baemin")
    sell(total_krw=1_100_000, channel="other")
    sell(total_krw=300_000, channel="other", tax_free_krw=300_000)
    sell(total_krw=550_000, channel="other", account="other_income")
    buy(total_krw=27_500_000, vat_krw=2_500_000, evidence="tax_invoice")
    buy(total_krw=110_000, vat_krw=10_000, evidence="tax_invoice", account="entertainment")
    buy(total_krw=3_300_000, vat_krw=300_000, evidence="tax_invoice", account="equipment")
    buy(total_krw=440_000, vat_krw=40_000)
    buy(total_krw=1_650_000, vat_krw=150_000, account="equipment")
    buy(total_krw=77_000, vat_krw=7_000, account="entertainment")
    buy(total_krw=10_900_000, evidence="exempt_invoice", exempt_is_food=True)
    save_filing(restaurant, prepaid_krw=1_000_000, app_card_sales_krw=8_800_000)


def test_a_general_taxpayers_lines(half_year, restaurant):
    assert list(figures(restaurant).items()) == [
        (1, (2_000_000, 200_000)),
        (3, (88_000_000, 8_800_000)),
        (4, (3_500_000, 350_000)),
        (9, (93_500_000, 9_350_000)),
        (10, (25_100_000, 2_510_000)),
        (12, (3_000_000, 300_000)),
        (15, (12_800_000, 1_090_000)),
        (16, (40_900_000, 3_900_000)),
        (17, (100_000, 10_000)),
        (18, (40_800_000, 3_890_000)),
        ("납부(환급)세액", (None, 5_460_000)),
        (44, (400_000, 40_000)),
        (45, (1_500_000, 150_000)),
        (46, (10_900_000, 900_000)),
        ("기업업무추진비 관련", (100_000, 10_000)),
        (53, (100_000, 10_000)),
        (20, (96_800_000, 1_258_400)),
        (24, (None, 1_000_000)),
        (30, (None, 3_201_600)),
        (31, (93_000_000, None)),
        (32, (500_000, None)),
        (35, (93_500_000, None)),
        (85, (300_000, None)),
        (90, (10_900_000, None)),
    ]


def test_each_linked_figure_opens_entries_that_add_up_to_it(half_year, restaurant, browser):
    linked = {}
    for line in all_lines(restaurant):
        linked |= {line.amount_figure: line.amount_krw, line.tax_figure: line.tax_krw}
    del linked[""]
    assert len(linked) > 10
    for key, amount in linked.items():
        page = browser.get(reverse("vat_entries", args=[restaurant.pk]), {"period": DAY, "figure": key})
        assert page.context["total_krw"] == amount, key


def test_only_what_she_types_into_hometax_has_a_copy_button(half_year, restaurant, browser):
    page = browser.get(reverse("vat", args=[restaurant.pk]), {"period": DAY}).text
    assert 'data-digits="25100000"' in page
    assert 'data-digits="3900000"' not in page


def test_a_simplified_taxpayers_lines(buy, sell, restaurant):
    make_simplified(restaurant)
    sell(total_krw=60_000_000, purchased_on=SPRING)
    sell(total_krw=10_000_000, channel="other")
    buy(total_krw=30_000_000, vat_krw=2_727_273)
    found = figures(restaurant)
    assert found["신용카드·현금영수증 발행분"] == (60_000_000, None)
    assert [found[number] for number in (5, 15, 22, 24, 29)] == [
        (70_000_000, 1_050_000),
        (30_000_000, 150_000),
        (60_000_000, 780_000),
        (None, 930_000),
        (None, 120_000),
    ]


def test_a_small_simplified_taxpayers_tax_is_waived_on_a_line_of_its_own(sell, restaurant):
    make_simplified(restaurant)
    sell(total_krw=40_000_000, channel="other")
    found = figures(restaurant)
    assert (found["납부의무 면제"], found[29]) == ((None, 600_000), (None, 0))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("taxpayer", ["general", "simplified"])
def test_the_lines_come_to_the_worksheets_result(buy, sell, restaurant, taxpayer, seed):
    chance = random.Random(seed)
    profile.set_taxpayer(restaurant, taxpayer=taxpayer, starts_on=date(2025, 7, 1))
    profile.update_profile(restaurant, trade="lodging", has_employees=False, starts_on=date(2026, 9, 1))
    days = [DAY, date(2026, 10, 10)]
    for channel in ("card", "cash_receipt", "tax_invoice", "baemin", "other"):
        sell(total_krw=chance.randrange(50_000, 10 ** (6 + seed)), channel=channel, purchased_on=chance.choice(days))
    for account in ("goods", "private", "entertainment", "vehicle", "welfare", "equipment", "other"):
        for evidence in ("tax_invoice", chance.choice(["card_slip", "cash_receipt", "plain"])):
            total_krw = chance.randrange(10_000, 3_000_000)
            vat_krw = chance.choice([total_krw // 11, total_krw // 11, None])
            day = chance.choice(days)
            buy(total_krw=total_krw, vat_krw=vat_krw, account=account, evidence=evidence, purchased_on=day)
    buy(total_krw=chance.randrange(10_000, 9_000_000), evidence="exempt_invoice", exempt_is_food=True)
    save_filing(restaurant, prepaid_krw=chance.randrange(900_000), app_card_sales_krw=chance.randrange(50_000))

    sheet = sheet_of(restaurant)
    result = sheet.result
    found = figures(restaurant)
    if taxpayer == "simplified":
        assert found[13] == (sheet.totals["gross"], result.sales_tax_krw)
        assert found[29][1] == result.tax_krw - result.prepaid_krw
    else:
        assert found[9] == (sheet.totals["supply"], result.sales_tax_krw)
        assert found[18][1] == result.purchase_credit_krw + result.deemed.credit_krw
        assert found[30][1] == result.tax_krw - result.prepaid_krw
        [invoices] = schedules.between(restaurant, sheet.period.start, sheet.period.end, ["tax_invoices"])
        assert found[10][0] + found[12][0] == invoices.total["base"]
        assert found[10][1] + found[12][1] == invoices.total["vat"]


def test_a_refund_is_not_a_double_negative(buy, restaurant, browser):
    buy(total_krw=438_460, vat_krw=39_860)
    page = browser.get(reverse("vat", args=[restaurant.pk]), {"period": DAY}).text
    assert "Estimated refund" in page
    assert 'id="payable">₩39,860<' in page
    assert "−" not in page.split("How it was worked out")[1]
