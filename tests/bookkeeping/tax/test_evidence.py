"""Which purchases need no qualified evidence, and who pays no penalty."""

from datetime import date
from functools import partial

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger.values import Line
from bookkeeping.shops import profile
from bookkeeping.tax import selectors, services
from bookkeeping.tax.evidence import unevidenced
from bookkeeping.tax.periods import period_on
from tests.bookkeeping.tax.books import DAY


@pytest.fixture
def buy(restaurant, post):
    return partial(post, purchased_on=DAY, account="goods", evidence="plain", total_krw=100_000)


@pytest.fixture
def sell_last_year(restaurant, post):
    def sell(monthly_krw, months=range(1, 13), **changes):
        for month in months:
            post(kind="sale", channel="card", purchased_on=date(2025, month, 1), total_krw=monthly_krw, **changes)

    return sell


@pytest.fixture
def page(restaurant, browser):
    return lambda **query: browser.get(reverse("unqualified", args=[restaurant.pk]), {"year": 2026, **query}).text


def penalty(shop, year=2026):
    return unevidenced(shop, year).penalty_krw


@pytest.mark.parametrize(("reason", "words"), [("withheld", "I withheld 3.3"), ("foreign", "A foreign seller")])
def test_the_owner_leaves_a_seller_off_and_takes_it_back(buy, restaurant, browser, page, reason, words):
    buy()
    fee = buy(merchant="달빛 디자인", account="fees", total_krw=1_000_000)
    buy(merchant="달빛디자인", account="fees", total_krw=500_000)
    assert penalty(restaurant) == 32_000

    url = reverse("unqualified_seller", args=[restaurant.pk])
    browser.post(url, {"entry": fee.pk, "reason": reason})
    assert penalty(restaurant) == 2_000
    assert words in page(show="left_off")

    browser.post(url, {"entry": fee.pk, "reason": ""})
    assert penalty(restaurant) == 32_000


def test_an_answer_holds_for_one_year(buy, restaurant):
    buy(purchased_on=date(2025, 12, 1))
    services.exempt_seller(buy(), "withheld")
    assert penalty(restaurant, 2025) == 2_000


@pytest.mark.parametrize(("refunded_krw", "expected"), [(1_000_000, 0), (400_000, 12_000)])
def test_a_refund_in_the_next_year_lowers_its_purchases_penalty(buy, restaurant, refunded_krw, expected):
    bought = buy(purchased_on=date(2025, 12, 30), total_krw=1_000_000)
    buy(purchased_on=date(2026, 1, 2), kind="refund", refund_of_id=bought.pk, total_krw=refunded_krw)
    buy()
    assert penalty(restaurant, 2025) == expected
    assert penalty(restaurant, 2026) == 2_000


def test_sellers_without_a_name_are_not_one_seller(buy, restaurant):
    buy(merchant="")
    services.exempt_seller(buy(merchant="", total_krw=900_000), "farmer")
    assert penalty(restaurant) == 2_000


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"account": "wages"}, "no_purchase"),
        ({"account": "insurance"}, "finance"),
        ({"account": "telecom"}, "telecom"),
        ({"account": "travel", "category": "transport"}, "fare"),
        ({"business_number": "1238312345"}, "government"),
    ],
)
def test_what_the_books_leave_off_has_its_reason(buy, restaurant, changes, reason):
    buy(**changes)
    found = unevidenced(restaurant, 2026)
    assert found.rows == []
    assert [(row["reason"], row["amount_krw"]) for row in found.left_off] == [(reason, 100_000)]


def test_a_foreign_companys_korean_branch_needs_evidence(buy, restaurant):
    buy(business_number="1238412345")
    assert penalty(restaurant) == 2_000


def test_no_reason_and_no_size_spares_entertainment(buy, restaurant):
    gift = Line(name="선물 세트", amount_krw=40_000, account="entertainment")
    services.exempt_seller(buy(lines=[gift]), "foreign")
    services.state_size(restaurant, 2026, "small")
    found = unevidenced(restaurant, 2026)
    assert found.disallowed_krw == 40_000
    assert [row["amount_krw"] for row in found.left_off] == [60_000]


@pytest.mark.parametrize(("size", "expected"), [("new", 0), ("small", 0), ("larger", 2_000)])
def test_the_owner_states_her_size(buy, restaurant, browser, page, size, expected):
    buy()
    assert "assumes that the penalty applies" in page()
    browser.post(reverse("unqualified_size", args=[restaurant.pk], query={"year": 2026}), {"size": size})
    assert penalty(restaurant) == expected
    assert ("No penalty" in page()) is (expected == 0)


@pytest.mark.parametrize(
    ("taxpayer", "sales", "expected"),
    [
        ("general", {"monthly_krw": 4_399_989}, 0),  # 12 × 3,999,990 before VAT
        ("general", {"monthly_krw": 4_400_000}, 2_000),  # exactly 48,000,000
        ("general", {"monthly_krw": 4_000_000, "tax_free_krw": 4_000_000}, 2_000),
        ("simplified", {"monthly_krw": 4_000_000}, 2_000),  # its VAT is revenue
        ("general", {"monthly_krw": 1_100_000, "months": (10, 11, 12)}, 2_000),  # the books may have begun late
    ],
)
def test_a_whole_year_of_books_stands_in_for_her_answer(buy, sell_last_year, restaurant, taxpayer, sales, expected):
    profile.set_taxpayer(restaurant, taxpayer=taxpayer, starts_on=date(2025, 1, 1))
    sell_last_year(**sales)
    buy()
    assert penalty(restaurant) == expected


def test_other_income_does_not_fill_the_months_without_sales(buy, sell_last_year, restaurant):
    sell_last_year(1_000, account="other_income")
    buy()
    assert penalty(restaurant) == 2_000
    last_half = period_on(restaurant, date(2025, 12, 31))
    assert len(selectors.months_lacking_sales(restaurant, last_half, DAY)) == 6


def test_an_answer_that_the_books_contradict_is_pointed_out(sell_last_year, restaurant, page):
    sell_last_year(55_000_000, months=[12])
    services.state_size(restaurant, 2026, "small")
    assert "But the books hold ₩50,000,000" in page()


def test_answers_can_be_given_after_the_vat_is_closed(buy, restaurant, owner):
    fee = buy(purchased_on=date(2025, 12, 1))
    closing.close(restaurant, date(2025, 1, 1), date(2025, 12, 31), user=owner)
    services.exempt_seller(fee, "withheld")
    assert penalty(restaurant, 2025) == 0


def test_unknown_answers_are_refused(buy, restaurant):
    with pytest.raises(RefusedError):
        services.exempt_seller(buy(), "friend")
    with pytest.raises(RefusedError):
        services.state_size(restaurant, 2026, "tiny")


def test_another_shops_entry_cannot_be_answered_for(buy, outsider, browser_of):
    url = reverse("unqualified_seller", args=[outsider.memberships.get().shop_id])
    assert browser_of(outsider).post(url, {"entry": buy().pk, "reason": "foreign"}).status_code == 404
