import random

import pytest

from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import Line
from tests.bookkeeping.factories import values_of


def line(name, amount, **more):
    return Line(name=name, amount_krw=amount, **more)


def split(**changes):
    return [tuple(share) for share in shares(values_of(**{"account": "goods"} | changes))]


def test_a_mixed_receipt_keeps_its_vat_with_the_taxed_items():
    lines = [
        line("양파", 40_000, tax_free=True),
        line("세제", 11_000, account="supplies"),
        line("맥주", 11_000, account="private"),
    ]
    assert split(total_krw=62_000, vat_krw=2_000, tax_free_krw=40_000, lines=lines) == [
        ("supplies", None, 10_000, 1_000, 0, 0),
        ("private", None, 10_000, 1_000, 0, 0),
        ("goods", True, 0, 0, 40_000, 0),
    ]


def test_a_refuse_bag_is_exempt_but_not_food():
    lines = [line("대파", 3_000), line("종량제 20L", 560)]
    assert split(total_krw=3_560, tax_free_krw=3_560, lines=lines) == [
        ("goods", True, 0, 0, 3_000, 0),
        ("goods", False, 0, 0, 560, 0),
    ]


@pytest.mark.parametrize("answer", [None, True, False])
def test_an_exempt_amount_with_no_items_is_food_only_if_someone_says(answer):
    assert split(total_krw=9_000, tax_free_krw=9_000, exempt_is_food=answer) == [("goods", answer, 0, 0, 9_000, 0)]


def test_a_purchases_vat_is_never_estimated_but_a_sales_is():
    assert split(total_krw=11_000) == [("goods", None, 0, 0, 0, 11_000)]
    assert split(total_krw=11_000, kind="sale", account="sales") == [("sales", None, 10_000, 1_000, 0, 0)]


def test_one_typed_line_splits_off_only_its_own_amount():
    assert split(total_krw=55_000, vat_krw=5_000, lines=[line("과자", 5_500, account="private")]) == [
        ("private", None, 5_000, 500, 0, 0),
        ("goods", None, 45_000, 4_500, 0, 0),
    ]


def test_a_discount_is_spread_over_the_items():
    lines = [line("가", 6_000), line("나", 4_000, account="private"), line("할인", -1_000, kind="discount")]
    assert [share[-1] for share in split(total_krw=9_000, lines=lines)] == [5_400, 3_600]


def test_shares_add_up_whatever_was_typed():
    dice = random.Random(5)
    for _ in range(1_500):
        total = dice.choice([0, 7, dice.randrange(200_000)])
        vat, exempt = (dice.choice([None, 0, total // 11, dice.randint(0, total)]) for _ in range(2))
        lines = [
            line(
                "품목",
                dice.randint(-3_000, 60_000),
                tax_free=dice.random() < 0.4,
                account=dice.choice(["", "private", "rent"]),
            )
            for _ in range(dice.randrange(5))
        ]
        found = split(
            total_krw=total, vat_krw=vat, tax_free_krw=exempt, supply_krw=dice.choice([None, total // 2]), lines=lines
        )
        assert sum(sum(share[2:]) for share in found) == total
        assert sum(share[3] for share in found) == (vat or 0)
        assert min(min(share[2:]) for share in found) >= 0
