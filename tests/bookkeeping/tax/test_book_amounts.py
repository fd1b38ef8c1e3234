from datetime import date

import pytest

from bookkeeping.shops import profile
from bookkeeping.tax.book_amounts import book_sums, with_book_amounts

MARCH = date(2026, 3, 5)
YEAR = (date(2026, 1, 1), date(2026, 12, 31))
GOODS = {"total_krw": 110_000, "vat_krw": 10_000, "account": "goods", "purchased_on": MARCH}


@pytest.mark.parametrize(
    ("taxpayer", "changes", "amount_krw"),
    [
        ("general", {}, 100_000),
        ("general", {"evidence": "plain"}, 110_000),
        ("general", {"account": "entertainment"}, 110_000),
        ("general", {"kind": "sale", "account": "sales", "merchant": ""}, 100_000),
        ("simplified", {}, 110_000),
        ("simplified", {"kind": "sale", "account": "sales", "merchant": ""}, 110_000),
        ("exempt", {}, 110_000),
    ],
)
def test_only_vat_that_is_passed_on_is_taken_off(restaurant, post, taxpayer, changes, amount_krw):
    profile.set_taxpayer(restaurant, taxpayer=taxpayer, starts_on=date(2026, 1, 1))
    post(**GOODS | changes)

    (month,) = book_sums(restaurant, *YEAR)

    assert month.month == date(2026, 3, 1)
    assert month.total_krw == 110_000
    assert month.amount_krw == amount_krw
    assert with_book_amounts(restaurant, *YEAR).get().book_amount_krw == amount_krw
