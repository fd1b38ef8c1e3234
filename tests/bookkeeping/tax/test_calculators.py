from datetime import date, timedelta
from itertools import pairwise

import pytest

from bookkeeping.tax.calculators import deemed_credit, general_return, simplified_return
from bookkeeping.tax.rates import TABLE, Certainty

END = date(2026, 12, 31)


def general(**changes):
    example = {
        "on": END,
        "trade": "restaurant",
        "supply_krw": 90_000_000,
        "output_vat_krw": 9_000_000,
        "input_vat_krw": 2_500_000,
        "exempt_food_krw": 36_000_000,
        "card_sales_krw": 88_000_000,
    }
    return general_return(**example | changes)


def simplified(**changes):
    example = {"sales_krw": 70_000_000, "purchases_krw": 30_000_000, "card_sales_krw": 60_000_000}
    return simplified_return(on=END, trade="retail", **example | changes)


def test_example_c():
    result = general()
    assert (result.deemed.cap_krw, result.deemed.credit_krw) == (67_500_000, 2_972_477)
    assert (result.card.credit_krw, result.tax_krw, result.payable_krw) == (1_144_000, 2_383_523, 2_383_520)


def test_example_d():
    result = simplified()
    assert (result.sales_tax_krw, result.purchase_credit_krw, result.card.credit_krw) == (1_050_000, 150_000, 780_000)
    assert result.payable_krw == 120_000
    assert simplified(sales_krw=45_000_000, purchases_krw=0, card_sales_krw=0).payable_krw == 0


@pytest.mark.parametrize(
    ("sales", "months", "is_waived"),
    [(47_999_999, 12, True), (48_000_000, 12, False), (23_999_999, 6, True), (24_000_000, 6, False)],
)
def test_the_waiver_is_annualised(sales, months, is_waived):
    assert simplified(sales_krw=sales, months=months).is_waived is is_waived


def test_a_simplified_taxpayers_credits_are_never_refunded():
    assert simplified(purchases_krw=900_000_000).payable_krw == 0


@pytest.mark.parametrize(
    ("trade", "supply", "on", "rate", "cap"),
    [
        ("restaurant", 100_000_000, END, "9/109", "75%"),
        ("restaurant", 100_000_001, END, "9/109", "70%"),
        ("restaurant", 200_000_000, END, "9/109", "70%"),
        ("restaurant", 200_000_001, END, "8/108", "60%"),
        ("restaurant", 90_000_000, date(2027, 6, 30), "8/108", "75%"),
        ("restaurant", 90_000_000, date(2028, 6, 30), "8/108", "50%"),
        ("bakery", 90_000_000, END, "6/106", "65%"),
        ("manufacturing", 200_000_001, END, "4/104", "55%"),
        ("other", 200_000_001, date(2028, 6, 30), "2/102", "40%"),
    ],
)
def test_the_deemed_rate_and_cap_follow_trade_sales_and_date(trade, supply, on, rate, cap):
    deemed = deemed_credit(on=on, trade=trade, supply_krw=supply, purchases_krw=1)
    assert (deemed.rate.written, deemed.cap.written) == (rate, cap)


def test_food_over_the_cap_earns_nothing():
    assert general(exempt_food_krw=80_000_000).deemed.credit_krw == 67_500_000 * 9 // 109


def test_the_card_credit_stops_at_what_the_year_has_left_and_at_the_tax():
    assert general(card_credit_used_krw=9_500_000).card.credit_krw == 500_000
    assert general(card_credit_used_krw=11_000_000).card.credit_krw == 0
    assert general(input_vat_krw=6_000_000).card.credit_krw == 27_523
    assert general(on=date(2027, 6, 30)).card.credit_krw == 880_000


def test_a_refund_drops_its_last_digit_too():
    assert general(input_vat_krw=7_000_000).payable_krw == -972_470
    assert general(prepaid_krw=3_000_000).payable_krw == -616_470


def test_each_key_has_one_row_on_every_day():
    for key in {row.key for row in TABLE}:
        rows = sorted((row for row in TABLE if row.key == key), key=lambda row: row.since)
        assert (rows[0].since, rows[-1].until) == (date.min, date.max)
        assert all(first.until + timedelta(days=1) == second.since for first, second in pairwise(rows))


def test_what_follows_a_rate_that_lapses_with_2026_is_marked_unverified():
    successors = [row for row in TABLE if row.since == date(2027, 1, 1) and row.key != "credit.child_age"]
    assert {row.certainty for row in successors} == {Certainty.UNVERIFIED}
