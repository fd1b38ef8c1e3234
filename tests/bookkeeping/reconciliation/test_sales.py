from datetime import timedelta
from typing import NamedTuple

import pytest
from django.db.models import Sum

from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.reconciliation import entries
from bookkeeping.sales import services
from bookkeeping.shops import profile
from tests.bookkeeping.reconciliation.books import asked
from tests.bookkeeping.statements.purchases import MONTH_END, totals

MONTH = MONTH_END.replace(day=1)


class Sold(NamedTuple):
    amount_krw: int
    vat_krw: int | None
    day: object = MONTH
    channel: str = "card"


def sums(shop):
    return tuple(shop.parts.aggregate(Sum("supply_krw"), Sum("vat_krw"), Sum("exempt_krw")).values())


@pytest.fixture
def month_total(shop, owner):
    services.set_month(shop, MONTH, {"card": 1_100_000}, user=owner)
    return shop.entries.get()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([Sold(110_000, 10_000), Sold(1_000_000, 0)], (100_000, 10_000, 1_000_000)),
        ([Sold(1_110_000, 10_000)], (100_000, 10_000, 1_000_000)),
        ([Sold(110_000, None), Sold(1_000_000, 0)], (100_000, 10_000, 1_000_000)),
        ([Sold(110_000, 10_000), Sold(-30_000, 0)], (100_000, 10_000, -30_000)),
        ([Sold(1_000, 91)] * 300, (272_700, 27_300, 0)),
    ],
)
def test_only_what_a_lists_vat_explains_is_taxable(shop, owner, lines, expected):
    services.post_listed(shop, lines, user=owner)
    assert sums(shop) == expected


def test_a_simplified_taxpayers_sales_are_taxable_although_they_show_no_vat(shop, owner):
    profile.set_taxpayer(shop, taxpayer="simplified", starts_on=MONTH)
    services.post_listed(shop, [Sold(110_000, 0)], user=owner)
    assert sums(shop) == (100_000, 10_000, 0)


@pytest.mark.parametrize(("vat", "expected"), [(10_000, (100_000, 10_000, 1_000_000)), (0, (0, 0, 1_110_000))])
def test_what_a_typed_sales_vat_does_not_explain_is_exempt(shop, record, vat, expected):
    record(kind="sale", total_krw=1_110_000, vat_krw=vat)
    assert sums(shop) == expected


@pytest.mark.parametrize("replacement", ["total", "day"])
def test_a_months_total_is_not_restored_beside_what_replaced_it(replacement, month_total, shop, owner):
    entries.void(month_total, user=owner)
    if replacement == "total":
        services.set_month(shop, MONTH, {"card": 990_000}, user=owner)
    else:
        services.post_day_sales(shop, MONTH, {"card": 990_000}, user=owner)
    with pytest.raises(BrokenRuleError, match="twice"):
        entries.restore(month_total, user=owner)
    assert totals(shop) == [990_000]


def test_a_days_sale_cannot_be_moved_into_a_month_with_a_total(month_total, shop, owner, edit):
    (sale,) = services.post_day_sales(shop, MONTH - timedelta(days=1), {"card": 33_000}, user=owner)
    assert "counted twice" in edit(sale, purchased_on=MONTH).text


def test_a_days_sale_cannot_be_moved_into_a_channel_with_a_total(month_total, shop, owner, edit):
    (sale,) = services.post_day_sales(shop, MONTH, {"baemin": 33_000}, user=owner)
    assert "counted twice" in edit(sale, channel="card").text


def test_a_sale_moved_onto_another_days_sale_is_asked_about(shop, owner, edit):
    services.post_day_sales(shop, MONTH, {"card": 33_000}, user=owner)
    (sale,) = services.post_day_sales(shop, MONTH_END, {"card": 33_000}, user=owner)
    assert asked(edit(sale, purchased_on=MONTH)) == ["other_sales"]
