from datetime import timedelta

import pytest
from django.urls import reverse

from bookkeeping.routine import checklist, costs
from bookkeeping.routine.checklist import Checklist
from bookkeeping.sales import services as sales
from bookkeeping.tax.periods import working_day_from
from tests.bookkeeping.bank.lists import charge, on
from tests.bookkeeping.routine.conftest import MARCH


def statuses(items):
    return {item.name: item.status for item in items}


@pytest.fixture
def winter(post):
    for month, electricity_krw in ((1, 212_000), (2, 198_000)):
        post(merchant="한국전력공사", account="utilities", total_krw=electricity_krw, purchased_on=on(month, 18))
        post(merchant="별빛빌딩", account="rent", total_krw=1_650_000, purchased_on=on(month, 5))
        post(merchant="새벽상회", account="goods", total_krw=90_000, purchased_on=on(month, 5))
        for day in (3, 10, 17):
            post(merchant="박순자", account="wages", total_krw=80_000, purchased_on=on(month, day))
    post(merchant="든든화재", account="insurance", total_krw=300_000, purchased_on=on(2, 9))


def test_the_books_show_what_recurs(shop, winter):
    rent, electricity = Checklist(shop, MARCH).costs
    assert rent.is_one_tap
    assert rent.due_on == on(3, 5)
    assert not electricity.is_one_tap
    assert electricity.cost.total_krw == 198_000


def test_only_the_largest_are_suggested(shop, winter, monkeypatch):
    monkeypatch.setattr(costs, "MOST_SUGGESTED", 1)
    assert list(statuses(Checklist(shop, MARCH).costs)) == ["별빛빌딩"]


def test_home_fetches_what_is_left(shop, winter, browser, today_is):
    today_is(on(4, 3))
    address = reverse("checklist_glance", args=[shop.pk])
    assert address in browser.get(reverse("overview", args=[shop.pk])).text
    assert "한국전력공사" in browser.get(address).text


def test_a_declared_cost_replaces_the_one_that_the_books_show(shop, winter, declare):
    declare(merchant="최건물")
    assert list(statuses(Checklist(shop, MARCH).costs)) == ["최건물", "한국전력공사"]


def test_a_cost_that_has_ended_is_not_suggested_again(shop, winter):
    costs.stop(shop, Checklist(shop, MARCH).costs[0].key, MARCH)
    assert list(statuses(Checklist(shop, on(4, 1)).costs)) == ["한국전력공사"]


def test_a_waiting_row_under_another_name_counts_as_come(shop, winter, imported):
    imported("shinhan", charge(on(3, 20), "전기요금 자동납부", 205_000))
    assert statuses(Checklist(shop, MARCH).costs) == {"별빛빌딩": "missing", "한국전력공사": "waiting"}


def test_another_persons_wage_is_not_this_ones(declare, item_of, pay):
    wage = declare(merchant="이하준", account="wages", total_krw=2_500_000)
    pay()
    assert item_of(wage).status == "missing"


def test_sales_are_asked_for_in_the_channels_that_she_uses(shop, owner):
    sales.set_month(shop, on(2, 1), {"card": 9_000_000, "baemin": 2_000_000, "other": 500_000}, user=owner)
    sales.set_month(shop, MARCH, {"card": 9_500_000}, user=owner)
    sales.post_day_sales(shop, on(3, 12), {"other": 40_000}, user=owner)
    expected = {"Card sales": "done", "배달의민족": "missing", "Cash and other sales": "part"}
    assert statuses(Checklist(shop, MARCH).sales) == expected


def test_a_list_is_asked_for_once_its_month_is_over(shop, imported):
    imported("shinhan", charge(on(3, 14), "온길마트", 23_700))
    found = [[item.status for item in Checklist(shop, on(month, 1)).lists] for month in (2, 3, 4, 5)]
    assert found == [[], ["done"], ["missing"], ["later"]]


@pytest.mark.parametrize(("days_late", "month"), [(0, 4), (1, 5)])
def test_last_month_is_in_hand_until_its_withheld_tax_is_due(today_is, days_late, month):
    today_is(working_day_from(on(5, 10)) + timedelta(days=days_late))
    assert checklist.month_in_hand() == on(month, 1)


def test_another_shops_books_are_no_part_of_it(winter, outsider):
    assert Checklist(outsider.memberships.get().shop, MARCH).costs == []


@pytest.mark.parametrize("month", ["", "13", "2001-01", "2099-12"])
def test_any_month_gives_a_page(shop, browser, month):
    assert browser.get(reverse("checklist", args=[shop.pk]), {"month": month}).status_code == 200


def test_an_accountant_sees_no_buttons(shop, winter, browser, browser_of, member):
    address = reverse("checklist", args=[shop.pk], query={"month": f"{MARCH:%Y-%m}"})
    assert "Post it now" in browser.get(address).text
    assert "Post it now" not in browser_of(member("accountant")).get(address).text
