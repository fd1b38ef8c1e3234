import pytest
from django.urls import reverse

from bookkeeping.bank.payouts import payouts
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries
from bookkeeping.reconciliation.bank import answers
from bookkeeping.sales.services import set_month
from bookkeeping.statements import importing
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax.evidence import unevidenced
from tests.bookkeeping.bank.lists import YEAR, invoice, moved, on
from tests.bookkeeping.factories import url
from tests.bookkeeping.reconciliation.books import by_account
from tests.bookkeeping.statements.purchases import totals

RENT = moved(on(3, 3), "별빛빌딩", 1_100_000)


@pytest.fixture
def rent(shop, bank, say):
    bank(RENT)
    say("별빛빌딩", "rent")
    return shop.entries.get()


def test_an_answer_holds_for_later_rows(shop, rent, bank, book_all):
    bank(moved(on(4, 3), "별빛빌딩 4월", 1_100_000))
    assert waiting(shop).questions == 0
    book_all()
    assert by_account(shop) == {"rent": 2_200_000}


def test_a_changed_answer_changes_what_was_booked(shop, rent, say):
    say("별빛빌딩", "utilities")
    assert by_account(shop) == {"utilities": 1_100_000}
    say("별빛빌딩", "owner")
    assert by_account(shop) == {}
    say("별빛빌딩", "rent")
    assert by_account(shop) == {"rent": 1_100_000}
    assert shop.entries.get() == rent


def test_one_row_can_differ_from_its_counterparty(shop, owner, bank, say):
    bank(RENT, moved(on(3, 4), "별빛빌딩", 20_000_000))
    deposit = shop.statement_rows.get(amount_krw=20_000_000)
    answers.say_of_rows(shop, [deposit.pk], "loan", user=owner)
    say("별빛빌딩", "rent")
    assert by_account(shop) == {"rent": 1_100_000}


def test_the_owners_money_is_hers_in_both_directions_but_an_expense_is_not(shop, bank, say):
    bank(*(moved(on(3, 3 + sign), name, sign * 70_000) for name in ("이서윤", "김도윤") for sign in (1, -1)))
    say("이서윤", "owner")
    say("김도윤", "wages")
    assert [(row.merchant, row.amount_krw) for row in shop.statement_rows.filter(state="asked")] == [
        ("김도윤", -70_000)
    ]


def test_a_withdrawal_cannot_be_a_payout(bank, say):
    bank(RENT)
    with pytest.raises(RefusedError):
        say("별빛빌딩", "payout:card")


def test_a_voided_entry_stays_void_and_can_be_restored(shop, owner, rent, book_all, say):
    entries.void(rent, user=owner)
    say("별빛빌딩", "rent")
    book_all()
    assert totals(shop) == []
    entries.restore(rent, user=owner)
    assert totals(shop) == [1_100_000]


@pytest.mark.parametrize("voided_first", [True, False])
def test_an_entry_that_gave_way_cannot_be_restored(shop, owner, rent, imported, book_all, voided_first):
    if voided_first:
        entries.void(rent, user=owner)
    imported("hometax_invoice", invoice(on(3, 1), "별빛빌딩", 1_100_000))
    book_all()
    with pytest.raises(RefusedError):
        entries.restore(rent, user=owner)
    assert totals(shop) == [1_100_000]


def test_a_corrected_total_stays(shop, owner, rent, say):
    entries.edit(rent, rent.values.but(total_krw=100_000), user=owner, seen_revision=rent.revision)
    say("별빛빌딩", "interest")
    assert by_account(shop) == {"interest": 100_000}


def test_an_undone_list_takes_its_entries_along(shop, owner, rent):
    importing.undo(shop.statements.get(), user=owner)
    assert totals(shop) == []


def test_a_double_count_in_a_closed_period_is_a_question_until_it_is_reopened(shop, owner, rent, imported, book_all):
    period = periods.close(shop, on(3, 1), on(3, 31), user=owner)
    imported("hometax_invoice", invoice(on(4, 1), "별빛빌딩", 1_100_000))
    book_all()
    assert shop.statement_rows.get(state="asked").question == "counted_twice"
    entries.reopen(period, user=owner, reason="세금계산서")
    assert (totals(shop), waiting(shop).questions) == ([1_100_000], 0)


def test_a_new_answer_leaves_a_closed_period_as_it_is(shop, owner, rent, say):
    periods.close(shop, on(3, 1), on(3, 31), user=owner)
    say("별빛빌딩", "owner")
    assert (by_account(shop), waiting(shop).questions) == ({"rent": 1_100_000}, 0)


def test_a_transfer_enters_the_list_of_missing_evidence(shop, rent):
    assert [row["amount_krw"] for row in unevidenced(shop, YEAR).rows] == [1_100_000]


def test_payments_that_await_an_invoice_are_named_on_the_page(shop, browser, bank, say):
    bank(RENT)
    say("별빛빌딩", "awaited")
    assert totals(shop) == []
    assert "1,100,000" in browser.get(reverse("statements", args=[shop.pk])).text


def test_a_question_from_an_old_page_does_not_replace_a_colleagues_answer(shop, browser, bank, say):
    bank(moved(on(3, 3), "최건물", 800_000))
    say("최건물", "rent")
    browser.post(url("answer_counterparty", shop.statement_rows.get()), {"likely": "goods", "was_unanswered": "1"})
    assert by_account(shop) == {"rent": 800_000}


def test_the_page_asks_once_for_a_counterparty_and_takes_the_answer(shop, browser, bank):
    bank(moved(on(3, 3), "<b>청과", 80_000), moved(on(3, 9), "<b>청과", 60_000))
    page = browser.get(reverse("statements", args=[shop.pk]))
    [asked] = page.context["counterparties"]
    assert (asked.count, asked.total_krw) == (2, 140_000)
    assert "<b>청과" not in page.text.replace("<b>&lt;b&gt;청과", "")
    browser.post(url("answer_counterparty", asked.rows[0]), {"likely": "goods"})
    assert by_account(shop) == {"goods": 140_000}
    assert browser.get(url("counterparty", asked.rows[0])).context["current"] == "goods"
    assert len(browser.get(reverse("bank", args=[shop.pk])).context["page"]) == 1


@pytest.mark.parametrize(
    ("paid_krw", "finding"), [(8_850_000, "agrees"), (6_000_000, "unpaid"), (11_000_000, "unrecorded")]
)
def test_payouts_are_set_beside_the_months_sales(shop, owner, browser, bank, paid_krw, finding):
    set_month(shop, on(3, 1), {"card": 9_000_000}, user=owner)
    ends = [moved(day, "신한카드", 10_000) for day in (on(3, 1), on(4, 9))]
    bank(*ends, moved(on(3, 10), "삼성카드", 1_000_000 - paid_krw), moved(on(4, 2), "KB10234567", -1_000_000))
    [march] = payouts(shop)
    assert (march.sales_krw, march.paid_krw, march.finding) == (9_000_000, paid_krw, finding)
    assert totals(shop) == [9_000_000]
    assert f"{paid_krw:,}" in browser.get(reverse("bank", args=[shop.pk]), {"tab": "payouts"}).text


def test_a_month_that_the_bank_list_only_touches_is_not_called_unpaid(shop, owner, bank):
    set_month(shop, on(3, 1), {"card": 9_000_000}, user=owner)
    bank(moved(on(3, 10), "삼성카드", -300_000))
    assert [each.finding for each in payouts(shop)] == ["incomplete"]
