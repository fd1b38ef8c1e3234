from datetime import date
from functools import partial

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.shops import profile
from bookkeeping.tax import evidence, periods, schedules, selectors, services
from bookkeeping.tax.figures import FIGURES
from tests.bookkeeping.tax.books import DAY, sheet_of


@pytest.fixture
def buy(restaurant, post):
    return partial(post, purchased_on=DAY, account="goods")


@pytest.fixture
def sell(restaurant, post):
    return partial(post, purchased_on=DAY, kind="sale", channel="card")


def verdict(entry):
    return selectors.verdicts_of(entry)[0]["verdict"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "deductible"),
        ({"evidence": "tax_invoice"}, "deductible"),
        ({"evidence": "plain", "vat_override": "deductible"}, "no_evidence"),
        ({"evidence": "personal_cash_receipt"}, "personal_receipt"),
        ({"account": "private"}, "private"),
        ({"account": "entertainment", "vat_override": "deductible"}, "entertainment"),
        ({"account": "travel", "category": "transport"}, "fare"),
        ({"account": "vehicle"}, "which_vehicle"),
        ({"account": "other"}, "unclassified"),
        ({"total_krw": 11_000}, "vat_unknown"),
        ({"total_krw": 11_000, "tax_free_krw": 11_000}, "no_vat"),
        ({"business_number": "1239212345"}, "exempt_seller"),
        ({"seller_type": "simplified"}, "small_seller"),
        ({"hometax_vat": "barred", "vat_override": "deductible"}, "barred"),
        ({"hometax_vat": "optional"}, "optional"),
        ({"hometax_vat": "optional", "vat_override": "deductible"}, "deductible"),
    ],
)
def test_input_vat(buy, changes, expected):
    assert verdict(buy(**changes)) == expected


def test_staff_meals_follow_the_profile(buy, restaurant):
    meal = buy(account="welfare")
    for has_employees, expected in ((True, "deductible"), (False, "own_meal"), (None, "whose_meal")):
        restaurant.has_employees = has_employees
        assert verdict(meal) == expected


def test_example_c_from_the_books(buy, sell, restaurant, browser):
    sell(total_krw=88_000_000)
    sell(total_krw=11_000_000, channel="other")
    buy(total_krw=27_500_000, vat_krw=2_500_000, evidence="tax_invoice")
    buy(total_krw=36_000_000, evidence="exempt_invoice", exempt_is_food=True)
    buy(total_krw=500_000, tax_free_krw=500_000, evidence="plain", exempt_is_food=True)
    assert sheet_of(restaurant).result.payable_krw == 2_383_520
    page = browser.post(
        reverse("vat", args=[restaurant.pk]) + f"?period={DAY}", {"prepaid_krw": "1,000,000원"}, follow=True
    )
    assert "₩1,383,520" in page.text


def test_example_d_from_the_books(buy, sell, restaurant, browser):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2025, 7, 1))
    sell(total_krw=60_000_000, purchased_on=date(2026, 2, 1))
    sell(total_krw=10_000_000, channel="other")
    buy(total_krw=30_000_000, vat_krw=2_727_273)
    assert "₩120,000" in browser.get(reverse("vat", args=[restaurant.pk]), {"period": DAY}).text


def test_the_second_half_has_what_the_first_left_of_the_card_credit(sell, restaurant):
    sell(total_krw=500_000_000, purchased_on=date(2026, 3, 1))
    sell(total_krw=500_000_000)
    assert sheet_of(restaurant).result.card.credit_krw == 3_500_000


def test_periods_follow_the_taxpayer_type_and_due_dates_skip_weekends(restaurant):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 7, 1))
    assert [each.due_on for each in periods.periods_of(restaurant, 2026)] == [date(2026, 7, 27), date(2027, 1, 25)]
    assert [each.months for each in periods.periods_of(restaurant, 2027)] == [12]
    assert [periods.next_to_file(restaurant, date(2027, 1, day)).end.year for day in (25, 26)] == [2026, 2027]


def test_a_channel_that_stops_is_noticed(sell, restaurant):
    sell(total_krw=1_100, channel="baemin", purchased_on=date(2026, 6, 30))
    sell(total_krw=1_100, channel="baemin")
    gaps = selectors.missing_months(restaurant, periods.period_on(restaurant, DAY), date(2026, 10, 5))
    assert gaps == [("baemin", [date(2026, 7, 1), date(2026, 9, 1)])]


def test_a_seller_is_asked_about_food_once(buy, restaurant, browser):
    buy(total_krw=40_000, tax_free_krw=40_000)
    assert sheet_of(restaurant).totals["food"] == 0
    answer = {"business_number": "", "name": "새벽상회", "food": "yes"}
    browser.post(reverse("vat_food", args=[restaurant.pk]) + f"?period={DAY}", answer)
    buy(total_krw=5_000, tax_free_krw=5_000)
    assert sheet_of(restaurant).totals["food"] == 45_000


def test_a_converted_cash_receipt_is_deducted(buy, restaurant, browser):
    entry = buy(evidence="personal_cash_receipt")
    browser.post(reverse("vat_answer", args=[restaurant.pk]), {"entry": entry.pk, "choice": "converted"})
    assert sheet_of(restaurant).totals["input"] == 1_000


def test_answers_stay_within_the_shop_and_outside_closed_periods(buy, restaurant, owner, outsider):
    entry = buy()
    assert services.answer(outsider.memberships.get().shop, [entry.pk], "not_deductible", user=outsider) == 0
    closing.close(restaurant, DAY, DAY, user=owner)
    with pytest.raises(RefusedError):
        services.answer(restaurant, [entry.pk], "not_deductible", user=owner)


def test_every_figure_opens_entries_that_add_up_to_it(buy, sell, restaurant, browser):
    sell(total_krw=110_000)
    buy(total_krw=62_000, vat_krw=2_000, tax_free_krw=40_000, exempt_is_food=True)
    buy(account="entertainment")
    buy(account="other")
    totals = sheet_of(restaurant).totals
    for key in FIGURES:
        page = browser.get(reverse("vat_entries", args=[restaurant.pk]), {"period": DAY, "figure": key})
        assert sum(entry.share_krw for entry in page.context["entries"]) == totals[key]


def test_the_forms_tell_registered_cards_from_others(buy, restaurant, browser):
    profile.add_card(restaurant, name="가게 카드", last4="1111", is_registered=True)
    for last4 in ("1111", "2222", "2222"):
        buy(card_last4=last4)
    buy(evidence="tax_invoice", account="entertainment")
    found = {each.key: each for each in schedules.schedules(restaurant, periods.period_on(restaurant, DAY))}
    assert found["business_cards"].total == found["tax_invoices"].total == {"count": 1, "base": 10_000, "vat": 1_000}
    assert [(row["card_last4"], row["count"]) for row in found["other_cards"].rows] == [("2222", 2)]
    assert "**** 2222" in browser.get(reverse("vat_forms", args=[restaurant.pk]), {"period": DAY}).text


def test_purchases_without_qualified_evidence(buy, restaurant):
    for total, account in ((30_000, "goods"), (30_001, "goods"), (90_000, "wages"), (50_000, "entertainment")):
        buy(total_krw=total, account=account, evidence="plain")
    buy(total_krw=99_000)
    found = evidence.unevidenced(restaurant, DAY.year)
    assert (len(found.rows), found.penalty_krw, found.disallowed_krw) == (2, 600, 50_000)
