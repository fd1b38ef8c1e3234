from datetime import date
from itertools import permutations

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries
from bookkeeping.sales import selectors, services
from tests.bookkeeping.sales.lists import MARCH, march, month_total, row


def edit(entry, owner, **changes):
    return entries.edit(entry, entry.values.but(**changes), user=owner, seen_revision=entry.revision)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param([[row(9, 50_000)], [row(9, 70_000)]], [70_000], id="a day that grew"),
        pytest.param(
            [[row(8, 1_000), row(9, 50_000)], [row(8, 1_000), row(9, 40_000), row(10, 5_000)]],
            [1_000, 5_000, 40_000],
            id="a later cancellation",
        ),
        pytest.param([[row(9, 50_000)], [row(9, -4_000), row(10, 5_000)]], 51_000, id="a refund settled later"),
        pytest.param([[row(9, 50_000)], [row(12, 0, first_date=march(8), fee_krw=900)]], 50_000, id="fees alone"),
        pytest.param([[row(9, 50_000, item="배달")], [row(9, 8_000, item="포장")]], 58_000, id="two kinds of order"),
        pytest.param([[row(9, 5_000, "A")], [row(9, 5_000, "A"), row(9, 6_000, "B")]], 11_000, id="more orders"),
        pytest.param([[row(9, 11_000)], [row(9, 5_000, "A"), row(9, 6_000, "B")]], [11_000], id="by day and order"),
        pytest.param([[row(9, 11_000)], [row(9, 5_000, "A")]], [11_000], id="only some of the orders"),
        pytest.param(
            [
                [row(2, 11_000, first_date=date(2026, 2, 27))],
                [row(date(2026, 2, 28), 5_000, "A")],
                [row(1, 6_000, "B")],
            ],
            [5_000, 6_000],
            id="a summary across two months",
        ),
        pytest.param([[month_total(900_000)], [row(9, 5_000, "A")]], [900_000], id="a month and one of its days"),
        pytest.param(
            [[month_total(11_000)], [row(8, 5_000, "A")], [row(9, 6_000, "B")]], [5_000, 6_000], id="all days"
        ),
        pytest.param([[month_total(500_000)], [month_total(900_000)]], [900_000], id="a month that grew"),
        pytest.param([[month_total(900_000)], [month_total(930_000, fee_krw=9_000)]], [900_000], id="by settlement"),
    ],
)
def test_the_same_sales_count_once_in_any_order(lists, files, expected):
    for order in permutations(files):
        with transaction.atomic():
            before_each = []
            for file in order:
                before_each.append((sum(lists.sold()), lists.take("ddangyo", *file)))
            assert (lists.sold() if isinstance(expected, list) else sum(lists.sold())) == expected
            for before_krw, statement in reversed(before_each):
                lists.undo(statement)
                assert sum(lists.sold()) == before_krw
            transaction.set_rollback(True)


def test_an_edit_stays_through_a_later_download_and_its_undo(lists, shop, owner):
    lists.take("baemin", row(9, 50_000))
    edit(shop.entries.get(), owner, tax_free_krw=10_000)
    later = lists.take("baemin", row(9, 70_000))
    assert (lists.sold(), lists.sum("exempt_krw")) == ([70_000], 10_000)
    lists.undo(later)
    assert (lists.sold(), lists.sum("exempt_krw")) == ([50_000], 10_000)


def test_a_voided_day_stays_out_when_it_is_downloaded_again(lists, shop, owner):
    lists.take("baemin", row(9, 50_000))
    voided = entries.void(shop.entries.get(), user=owner)
    lists.take("baemin", row(9, 70_000))
    assert lists.sold() == []
    entries.restore(voided, user=owner)
    assert lists.sold() == [70_000]


def test_a_replaced_day_cannot_be_restored_beside_its_replacement(lists, shop, owner):
    lists.take("baemin", row(9, 50_000))
    earlier = shop.entries.get()
    lists.take("baemin", row(9, 70_000))
    with pytest.raises(RefusedError, match=r"counts these sales|다른 파일"):
        entries.restore(earlier, user=owner, answered=[f"other_sales:{shop.entries.live().get().pk}"])
    assert lists.sold() == [70_000]


def test_a_typed_day_of_the_same_amount_gives_way_and_comes_back(lists, shop, owner):
    entries.record(shop, services.day_sale(march(9), "card", 11_000).but(tax_free_krw=3_000), user=owner)
    statement = lists.take("card", row(9, 5_000, "A"), row(9, 6_000, "B"))
    assert (lists.sold(), lists.sum("exempt_krw")) == ([11_000], 3_000)
    lists.undo(statement)
    assert shop.entries.live().get().basis == "person"


@pytest.mark.parametrize(("answer", "expected"), [("adds", [5_000, 12_000]), ("replaces", [5_000])])
@pytest.mark.parametrize("earlier", ["typed", "mapped"])
def test_another_figure_for_a_day_is_asked_about(lists, shop, owner, earlier, answer, expected):
    if earlier == "typed":
        services.post_day_sales(shop, march(9), {"card": 12_000}, user=owner)
    else:
        lists.take("card", row(9, 12_000), layout="")
    with pytest.raises(RefusedError):
        lists.take("card", row(9, 5_000, "A"))
    statement = lists.take("card", row(9, 5_000, "A"), answer=answer)
    assert lists.sold() == expected
    lists.undo(statement)
    assert lists.sold() == [12_000]


@pytest.mark.parametrize(("answer", "expected_krw"), [("adds", 64_000), ("replaces", 14_000)])
def test_a_day_that_is_smaller_in_a_later_unrelated_file_is_asked_about(lists, answer, expected_krw):
    lists.take("baemin", row(9, 50_000))
    later = (row(9, 9_000), row(10, 5_000))
    with pytest.raises(RefusedError):
        lists.take("baemin", *later)
    lists.take("baemin", *later, answer=answer)
    assert sum(lists.sold()) == expected_krw


def test_undoing_the_middle_of_three_replacements_leaves_the_last(lists):
    files = [lists.take("yogiyo", row(9, won), layout="", answer="replaces") for won in (10_000, 20_000, 30_000)]
    lists.undo(files[1])
    assert lists.sold() == [30_000]
    lists.undo(files[2])
    assert lists.sold() == [10_000]


def test_an_order_at_another_amount_is_asked_about(lists):
    lists.take("coupang_eats", row(9, 20_000, "A"), row(9, 7_000, "B"))
    with pytest.raises(RefusedError):
        lists.take("coupang_eats", row(9, 18_000, "A"))
    lists.take("coupang_eats", row(9, 18_000, "A"), answer="replaces")
    assert sum(lists.sold()) == 25_000


def test_typed_days_give_way_to_a_listed_month_until_it_is_undone(lists, shop, owner):
    services.post_day_sales(shop, march(9), {"card": 12_000}, user=owner)
    statement = lists.take("card", month_total(900_000))
    assert shop.entries.live().get().is_month_total
    lists.undo(statement)
    assert lists.sold() == [12_000]


@pytest.mark.parametrize("way", ["cleared", "voided", "lowered"])
def test_listed_days_count_once_the_typed_month_is_taken_back(lists, shop, owner, browser, way):
    services.set_month(shop, MARCH, {"card": 900_000}, user=owner)
    lists.take("card", row(9, 5_000, "A"))
    assert lists.sold() == [900_000]
    assert (
        "instead of the imported rows"
        in browser.get(reverse("monthly_sales", args=[shop.pk]), {"month": "2026-03"}).text
    )
    if way == "voided":
        entries.void(shop.entries.get(), user=owner)
    else:
        services.set_month(shop, MARCH, {"card": None if way == "cleared" else 4_000}, user=owner)
    assert lists.sold() == [5_000]


def test_a_closed_month_keeps_its_total_until_it_is_reopened(lists, shop, owner):
    services.set_month(shop, MARCH, {"card": 800_000}, user=owner)
    closed = periods.close(shop, MARCH, march(31), user=owner)
    lists.take("card", month_total(900_000), month_total(700_000, date(2026, 4, 30)))
    assert lists.sold() == [700_000, 800_000]
    entries.reopen(closed, user=owner, reason="매출 정정")
    assert lists.sold() == [700_000, 900_000]


def test_sales_and_fees_by_channel_and_month(lists, shop, owner):
    lists.take("baemin", row(9, 50_000, fee_krw=5_500), row(10, 20_000, fee_krw=2_200))
    services.post_day_sales(shop, march(9), {"card": 12_000}, user=owner)
    assert selectors.by_channel_and_month(shop, march(15), march(15)) == {
        ("baemin", MARCH): (70_000, 7_700),
        ("card", MARCH): (12_000, None),
    }


def test_the_forms_fold_away_channels_that_the_shop_does_not_use(shop, owner, browser):
    today = timezone.localdate()
    services.post_day_sales(shop, today, {"smartstore": 12_000}, user=owner)
    page = browser.get(reverse("day_sales", args=[shop.pk]))
    assert [field.name for field in page.context["fields"]] == [
        "day",
        "card",
        "cash_receipt",
        "other",
        "smartstore",
        "memo",
    ]
    assert 'name="yogiyo"' in page.text
