from datetime import timedelta

import pytest

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import Line
from bookkeeping.reconciliation import entries, rows
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.statements import importing
from tests.bookkeeping.factories import DAY, codes, item, url
from tests.bookkeeping.reconciliation.books import asked, by_account, figures
from tests.bookkeeping.statements.purchases import CARD, states, totals, vat

BEFORE = DAY - timedelta(days=9)
SPLIT = [
    Line(name="식용유", amount_krw=33_000),
    Line(name="맥주", amount_krw=44_000, account="private"),
    Line(name="과자", amount_krw=33_000, account="private"),
]


@pytest.fixture
def purchase(record):
    return record(purchased_on=BEFORE, merchant="달토끼 분식", approval_number="30012345")


@pytest.fixture
def refund(record, purchase):
    return record(kind="refund", total_krw=11_000, refund_of_id=purchase.pk, merchant="")


@pytest.fixture
def split(record):
    return record(total_krw=110_000, vat_krw=10_000, account="goods", lines=SPLIT, approval_number="30012345")


def test_a_refund_cannot_be_edited_above_its_purchase(refund, edit, shop):
    assert "more than their purchase" in edit(refund, total_krw=110_000).text
    assert totals(shop) == [-11_000, 11_000]


def test_a_purchase_cannot_be_edited_below_its_refunds(refund, purchase, edit):
    assert "more than their purchase" in edit(purchase, total_krw=5_500).text


def test_a_refund_cannot_be_moved_before_its_purchase(refund, edit):
    assert "cannot come before" in edit(refund, purchased_on=BEFORE - timedelta(days=1)).text


def test_a_smaller_refund_gives_back_less_vat(refund, edit, shop):
    edit(refund, total_krw=5_500)
    assert vat(shop) == 500


def test_a_refund_is_not_restored_beside_its_replacement(refund, purchase, record, owner):
    entries.void(refund, user=owner)
    record(kind="refund", total_krw=11_000, refund_of_id=purchase.pk)
    with pytest.raises(BrokenRuleError):
        entries.restore(refund, user=owner)


def test_a_refunded_purchase_is_voided_only_after_its_refund(refund, purchase, owner):
    with pytest.raises(BrokenRuleError, match="Void the refund first"):
        entries.void(purchase, user=owner)
    entries.void(refund, user=owner)
    entries.void(purchase, user=owner)
    with pytest.raises(BrokenRuleError):
        entries.restore(refund, user=owner)


@pytest.mark.parametrize("number", ["30012345", None])
def test_the_slip_of_a_typed_refund_is_asked_about(refund, read, shop, number):
    slip = {"total_krw": 11_000, "items": [item("김밥", 11_000)], "purchased_on": DAY - timedelta(days=5)}
    receipt = read(kind="refund", original_approval_number=number, **slip)
    assert codes(receipt) == ["likely_duplicate", "refund_above_purchase"]
    assert sum(totals(shop)) == 0


def test_a_second_whole_refund_that_names_no_purchase_is_asked_about(refund, record):
    with pytest.raises(UnansweredError, match="only ₩0"):
        record(kind="refund", total_krw=11_000, merchant="달토끼 분식", purchased_on=DAY - timedelta(days=5))


def test_the_slip_of_a_voided_purchases_refund_is_asked_about(purchase, read, owner):
    entries.void(purchase, user=owner)
    assert codes(read(kind="refund", original_approval_number="30012345")) == ["refund_of_dismissed"]


def test_a_fully_refunded_purchase_offers_no_refund(refund, purchase, browser):
    assert "Record a refund" not in browser.get(url("entry", purchase)).text
    assert browser.get(url("new_refund", purchase)).status_code == 302


def test_a_refund_that_came_first_finds_its_purchase(read, record, shop):
    refund = read(kind="refund", original_approval_number="30012345").entry
    record(purchased_on=BEFORE, approval_number="30012345", account="repairs")
    assert by_account(shop) == {"repairs": 2_300}
    assert Entry.objects.get(pk=refund.pk).refund_of is not None


def test_a_cancellation_above_what_is_left_is_a_question_and_is_never_booked(
    purchase, imported, book_all, answer, shop
):
    imported("shinhan", CARD | {"amount": -12_000})
    assert states(shop) == ["cancellation"]
    answer(yes=False)
    assert book_all() == []


def test_a_cancellation_is_not_booked_without_its_waiting_purchase(imported, shop, owner):
    imported("shinhan", CARD, CARD | {"취소상태": "취소"})
    assert rows.book(shop, [shop.statement_rows.get(amount_krw__lt=0).pk], user=owner) == []


def test_undoing_a_purchases_list_unbooks_its_cancellation(imported, book_all, shop, owner):
    first = imported("shinhan", CARD | {"day": BEFORE.isoformat()})
    imported("shinhan", CARD | {"amount": -8_700})
    book_all()
    importing.undo(first, user=owner)
    assert totals(shop) == []
    assert states(shop) == ["cancellation"]


def test_a_list_is_not_undone_from_under_a_typed_refund(imported, book_all, record, owner):
    statement = imported("shinhan", CARD)
    record(kind="refund", total_krw=8_700, refund_of_id=book_all()[0].pk)
    with pytest.raises(RefusedError, match="Void the refund first"):
        importing.undo(statement, user=owner)


def test_a_refund_of_exactly_the_private_share_comes_off_it(split, send, shop):
    send(url("new_refund", split), total_krw=77_000)
    assert by_account(shop) == {"goods": 33_000}


def test_a_refund_that_could_be_either_accounts_asks_which_items(split, send, shop):
    assert asked(send(url("new_refund", split), total_krw=33_000)) == ["returned_items"]
    send(url("new_refund", split), total_krw=33_000, returned_from=split.pk, returned=[2])
    assert by_account(shop) == {"goods": 33_000, "private": 44_000}


def test_an_item_comes_back_only_once(split, send, browser):
    send(url("new_refund", split), total_krw=44_000)
    assert "맥주" not in browser.get(url("new_refund", split)).text


def test_an_exempt_item_gives_back_no_vat(record, send):
    lines = [Line(name="양파", amount_krw=40_000, tax_free=True), Line(name="세제", amount_krw=11_000)]
    purchase = record(total_krw=51_000, vat_krw=1_000, tax_free_krw=40_000, lines=lines)
    send(url("new_refund", purchase), total_krw=40_000, returned_from=purchase.pk, returned=[0])
    assert figures(purchase.refunds.get()) == (-40_000, None, 0)


def test_a_rows_refund_of_a_split_purchase_is_listed_until_its_items_are_named(
    split, imported, book_all, browser, shop
):
    imported("shinhan", CARD | {"amount": -20_000})
    (refund,) = book_all()
    assert [each.entry for each in unsettled(shop)] == [refund]
    browser.post(url("returned_items", refund), {"returned_from": split.pk, "returned": [1]})
    assert by_account(shop) == {"goods": 33_000, "private": 57_000}
    assert unsettled(shop) == []


def test_a_refund_follows_a_split_that_is_made_later(record, edit, shop):
    lines = [Line(name="식용유", amount_krw=33_000), Line(name="맥주", amount_krw=77_000)]
    purchase = record(total_krw=110_000, account="goods", lines=lines)
    record(kind="refund", total_krw=77_000, refund_of_id=purchase.pk)
    edit(purchase, **{"lines-1-account": "private"})
    assert by_account(shop) == {"goods": 33_000}
