from datetime import date

import pytest

from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries, invoices, unsettled
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.tax import evidence, figures
from bookkeeping.tax.input_vat import judged
from tests.bookkeeping.sales.lists import MARCH, invoice, march, month_total, row

SOLD = row(9, 1_000_000, fee_krw=110_000, fee_vat_krw=10_000)
APRIL = date(2026, 4, 1)


def from_baemin(total_krw, day=31, number="1", item="중개이용료"):
    return invoice(day, total_krw, number, "(주)우아한형제들", item=item)


def input_vat(shop):
    return figures.totals(judged(shop, MARCH, date(2026, 6, 30)))["input"]


def test_a_months_fees_are_one_expense_that_follows_the_rows(lists, shop):
    first = lists.take("baemin", SOLD)
    second = lists.take("baemin", SOLD, row(10, 100_000, fee_krw=11_000, fee_vat_krw=1_000))
    fees = shop.entries.spending().get()
    assert (fees.total_krw, fees.vat_krw, fees.account, fees.merchant) == (121_000, 11_000, "fees", "배달의민족")
    assert input_vat(shop) == 0
    lists.undo(second)
    assert lists.spent() == [110_000]
    lists.undo(first)
    assert lists.spent() == []


@pytest.mark.parametrize("is_invoice_first", [False, True])
@pytest.mark.parametrize(
    ("billed", "expected"),
    [
        (from_baemin(110_000), [110_000]),
        (from_baemin(110_000, day=9), [110_000]),
        (from_baemin(108_900, item=""), [108_900]),
        (from_baemin(330_000), [330_000]),
        (from_baemin(66_000), [44_000, 66_000]),
        (from_baemin(111_100, day=date(2026, 4, 5)), [111_100]),
    ],
)
def test_fees_count_once_beside_their_invoice(lists, shop, billed, expected, is_invoice_first):
    statement = lists.take("", billed) if is_invoice_first else None
    lists.take("baemin", SOLD)
    statement = statement or lists.take("", billed)
    assert lists.spent() == expected
    assert lists.sum("total_krw", account="fees") == sum(expected)
    assert input_vat(shop) == billed.vat_krw
    assert not unsettled.unsettled(shop)
    lists.undo(statement)
    assert lists.spent() == [110_000]


def test_the_fees_page_says_how_to_deduct_their_vat(lists, shop, browser):
    lists.take("baemin", SOLD)
    assert "to deduct this VAT" in browser.get(shop.entries.spending().get().get_absolute_url()).text


def test_a_photo_of_the_invoice_posts_with_no_question(lists, read):
    lists.take("baemin", SOLD)
    paper = {"total_krw": 110_000, "supply_krw": 100_000, "vat_krw": 10_000, "purchased_on": march(31)}
    item = {"name": "서비스 이용료", "quantity": 1.0, "unit_price_krw": None, "amount_krw": 110_000, "tax_free": False}
    assert read(merchant="우아한형제들", evidence="tax_invoice", items=[item], **paper).status == "posted"
    assert lists.spent() == [110_000]


def test_voiding_and_restoring_the_invoice(lists, shop, owner):
    lists.take("baemin", SOLD)
    lists.take("", from_baemin(108_900))
    billed = entries.void(shop.entries.get(evidence="tax_invoice"), user=owner)
    assert lists.spent() == [110_000]
    entries.restore(billed, user=owner)
    assert lists.spent() == [108_900]


def test_an_invoice_that_was_cancelled_counts_no_fees(lists):
    lists.take("baemin", SOLD)
    lists.take("", from_baemin(110_000), from_baemin(-110_000, number="2"))
    assert sum(lists.spent()) == 110_000


@pytest.mark.parametrize(
    ("item", "total_krw", "expected", "questions"),
    [
        ("종이컵", 45_000, 155_000, 0),
        ("", 45_000, 155_000, 0),
        ("배달용기", 110_000, 220_000, 1),
        ("수수료", 121_000, 121_000, 0),
    ],
)
def test_coupangs_invoice_for_goods_is_not_for_fees(lists, shop, item, total_krw, expected, questions):
    lists.take("coupang_eats", row(9, 1_000_000, "A", fee_krw=110_000))
    lists.take("", invoice(31, total_krw, "1", "쿠팡 주식회사", item=item))
    assert sum(lists.spent()) == expected
    assert len(unsettled.unsettled(shop)) == questions


@pytest.mark.parametrize(("is_ticked", "expected"), [(True, [330_000]), (False, [121_000, 330_000])])
def test_the_owner_is_asked_once_about_an_invoice_for_something_else(lists, shop, owner, is_ticked, expected):
    lists.take("baemin", SOLD)
    lists.take("", from_baemin(330_000, item="광고"))
    billed = shop.entries.get(evidence="tax_invoice")
    (offered,) = invoices.candidates(shop, MatchKey.of(billed.values))
    invoices.cover(billed, [offered.token] if is_ticked else [], user=owner)
    lists.take("baemin", row(10, 100_000, fee_krw=11_000))
    assert lists.spent() == expected
    assert not unsettled.unsettled(shop)


def test_fees_that_the_owner_unticks_stay_uncovered(lists, shop, owner):
    lists.take("baemin", SOLD)
    lists.take("", from_baemin(110_000))
    invoices.cover(shop.entries.get(evidence="tax_invoice"), [], user=owner)
    lists.take("baemin", row(10, 10_000, fee_krw=1_100))
    assert lists.spent() == [110_000, 111_100]


def test_fees_that_were_typed_count_once(lists, shop, owner, post):
    typed = post(total_krw=110_000, purchased_on=march(31), merchant="배민", evidence="plain", account="fees")
    lists.take("baemin", SOLD)
    assert lists.spent() == [110_000]
    entries.void(typed, user=owner)
    assert shop.entries.live().spending().get().merchant == "배달의민족"


def test_a_persons_edit_and_void_outlive_later_rows(lists, shop, owner):
    lists.take("baemin", SOLD)
    fees = shop.entries.spending().get()
    entries.edit(fees, fees.values.but(account="freight"), user=owner, seen_revision=fees.revision)
    entries.void(fees, user=owner)
    lists.take("baemin", row(10, 10_000, fee_krw=1_100))
    assert lists.spent() == []
    entries.restore(fees, user=owner)
    assert lists.sum("total_krw", account="freight") == 111_100


def test_fees_after_closed_days_get_an_entry_of_their_own(lists, shop, owner):
    lists.take("baemin", SOLD)
    closed = periods.close(shop, MARCH, march(15), user=owner)
    lists.take("baemin", row(20, 10_000, fee_krw=1_100))
    assert lists.spent() == [1_100, 110_000]
    lists.take("", from_baemin(111_100))
    assert [each.entry.total_krw for each in unsettled.unsettled(shop)] == [110_000]
    entries.reopen(closed, user=owner, reason="수수료 정정")
    assert lists.spent() == [111_100]


def test_closed_fees_that_are_already_less_their_invoice_raise_no_question(lists, shop, owner):
    lists.take("baemin", SOLD)
    lists.take("", from_baemin(66_000))
    periods.close(shop, MARCH, march(31), user=owner)
    lists.take("baemin", row(APRIL, 10_000, fee_krw=1_100))
    assert not unsettled.unsettled(shop)


def test_a_month_of_returned_fees_is_no_refund_of_another(lists):
    sold = lists.take("smartstore", row(9, 28_000, "A", fee_krw=840))
    lists.take("smartstore", row(APRIL, -28_000, "A", fee_krw=-840))
    lists.undo(sold)
    assert lists.spent() == [-840]


def test_card_fees_are_exempt_and_need_no_evidence(lists, shop):
    lists.take("card", row(9, 5_000_000, "A"))
    lists.take("card", month_total(4_900_000, fee_krw=49_000))
    assert (lists.sold(), lists.sum("exempt_krw", account="fees")) == ([5_000_000], 49_000)
    assert not evidence.unevidenced(shop, 2026).rows
