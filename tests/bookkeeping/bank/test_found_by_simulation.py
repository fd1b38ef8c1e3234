"""The shortest form of each fault that the simulation, or writing it, found in the bank's rows."""

import pytest

from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.values import Line
from bookkeeping.reconciliation import entries, rows
from bookkeeping.reconciliation.bank import answers
from bookkeeping.statements import importing
from tests.bookkeeping.bank.lists import charge, debit, invoice, moved, on
from tests.bookkeeping.factories import values_of
from tests.bookkeeping.reconciliation.books import by_account
from tests.bookkeeping.statements.purchases import totals, vat

BOUGHT = debit(on(3, 14), "온길마트", 22_000)
TYPED = {"purchased_on": on(3, 14), "total_krw": 22_000, "merchant": "온길마트"}


def questions(shop):
    return [row.question for row in shop.statement_rows.filter(state="asked", source="bank").order_by("day")]


@pytest.mark.parametrize(("is_the_same", "expected"), [(True, []), (False, [22_000])])
def test_the_bank_row_of_a_voided_purchase_is_asked_about(
    shop, owner, bank, record, book_all, answer, is_the_same, expected
):
    bank(BOUGHT)
    book_all()
    entries.void(record(**TYPED), user=owner)
    assert totals(shop) == []
    assert questions(shop) == ["dismissed"]
    answer(yes=is_the_same)
    assert totals(shop) == expected


def test_a_booked_row_gives_way_to_a_listed_purchase_that_is_asked_about(shop, bank, imported, record, book_all):
    bank(BOUGHT)
    book_all()
    imported("shinhan", charge(on(3, 14), "온길마트", 22_000))
    record(**TYPED | {"purchased_on": on(3, 13)})
    assert totals(shop) == [22_000]


def test_a_waiting_row_does_not_hide_a_doubt_about_an_entry(shop, bank, imported, record, book_all):
    bank(BOUGHT)
    book_all()
    imported("shinhan", charge(on(3, 14), "달빛커피", 22_000))
    record(**TYPED | {"purchased_on": on(3, 13)})
    assert totals(shop) == [22_000]
    assert questions(shop) == ["same"]


def test_a_debit_purchase_of_an_older_invoices_amount_is_asked_about(shop, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(2, 28), "온길마트", 22_000))
    book_all()
    bank(BOUGHT)
    assert questions(shop) == ["payment"]


def test_an_invoice_that_one_row_frees_is_offered_to_another(shop, bank, imported, book_all, say):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000))
    book_all()
    bank(moved(on(3, 5), "달빛식자재", 30_000), moved(on(3, 9), "최달빛", 110_000))
    say("최달빛", "goods")
    say("달빛식자재", "owner")
    assert questions(shop) == ["payment"]
    assert totals(shop) == [110_000]


def test_a_question_about_parts_outlasts_an_answer_about_another_row(shop, owner, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000))
    book_all()
    bank(moved(on(3, 5), "최달빛", 30_000), moved(on(3, 9), "최달빛", 80_000), moved(on(3, 20), "박순자", 30_000))
    answers.say_of_rows(shop, [shop.statement_rows.get(merchant="박순자").pk], "goods", user=owner)
    assert questions(shop) == ["payment", "counterparty"]


def test_a_late_refund_is_free_again_once_its_cancellation_is_undone(shop, owner, bank, imported, book_all, answer):
    bought = charge(on(3, 5), "온길마트", 22_000)
    statement = imported("shinhan", bought, bought | {"amount": -22_000})
    book_all()
    bank(debit(on(3, 5), "온길마트", 22_000), debit(on(3, 22), "온길마트", -22_000))
    answer(yes=True)
    importing.undo(statement, user=owner)
    book_all()
    assert totals(shop) == [-22_000, 22_000]


def test_a_debit_purchase_is_not_taken_for_the_rest_of_anothers_invoice(shop, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000))
    book_all()
    bank(moved(on(3, 5), "달빛식자재", 88_000), BOUGHT)
    assert questions(shop) == []


def test_a_row_that_was_left_out_keeps_out_a_list_that_is_imported_again(shop, owner, bank, imported, book_all):
    bank(BOUGHT)
    rows.set_aside(shop, [shop.statement_rows.get().pk])
    importing.undo(imported("shinhan", charge(on(3, 14), "온길마트", 22_000)), user=owner)
    imported("shinhan", charge(on(3, 14), "온길마트", 22_000))
    book_all()
    assert totals(shop) == []


def test_a_booked_refund_gives_back_vat_while_its_purchase_has_any(shop, owner, bank, imported, book_all):
    bank(BOUGHT, debit(on(3, 25), "온길마트", -11_000))
    book_all()
    listed = {"day": on(3, 14).isoformat(), "seller": "온길마트", "amount": 22_000, "supply": 20_000, "vat": 2_000}
    statement = imported("hometax_card", listed)
    book_all()
    assert vat(shop) == 1_000
    importing.undo(statement, user=owner)
    assert vat(shop) == 0


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"account": "private"}, 22_000),
        (
            {"lines": [Line(name="세제", amount_krw=15_000), Line(name="맥주", amount_krw=7_000, account="private")]},
            7_000,
        ),
    ],
    ids=["account", "split"],
)
def test_a_private_share_outlives_a_question_about_the_card_row(
    shop, owner, bank, imported, book_all, answer, choice, expected
):
    bank(BOUGHT)
    [entry] = book_all()
    entries.edit(entry, entry.values.but(**choice), user=owner, seen_revision=entry.revision)
    imported("shinhan", charge(on(3, 15), "온길마트", 22_000))
    book_all()
    answer(yes=True)
    assert totals(shop) == [22_000]
    assert by_account(shop)["private"] == expected


def test_a_booked_refund_follows_its_purchase_to_another_account(shop, owner, bank, record, book_all):
    purchase = record(**TYPED)
    bank(debit(on(3, 25), "온길마트", -11_000))
    book_all()
    entries.edit(purchase, purchase.values.but(account="private"), user=owner, seen_revision=purchase.revision)
    assert by_account(shop) == {"private": 11_000}


@pytest.mark.parametrize("is_voided", [True, False], ids=["voided", "edited"])
def test_a_deposit_is_asked_about_once_its_issued_invoice_has_changed(shop, owner, bank, record, is_voided):
    issued = {"kind": "sale", "channel": "tax_invoice", "evidence": "tax_invoice", "vat_krw": 50_000}
    sale = record(purchased_on=on(3, 31), total_krw=550_000, merchant="누리기획", **issued)
    bank(moved(on(4, 10), "누리기획", -550_000))
    if is_voided:
        entries.void(sale, user=owner)
    else:
        entries.edit(sale, sale.values.but(merchant="푸른상사"), user=owner, seen_revision=sale.revision)
    assert questions(shop) == (["counterparty"] if is_voided else ["payment"])


def test_an_invoice_joins_its_slip_once_another_of_its_day_has_joined_its_own_entry(shop, owner, imported):
    of_the_day = {"purchased_on": on(3, 25), "total_krw": 22_000, "vat_krw": 2_000}
    ledger.post_entry(
        shop, values_of(merchant="달빛식자재", evidence="tax_invoice", **of_the_day), user=owner, basis="person"
    )
    ledger.post_entry(
        shop, values_of(merchant="온길마트", evidence="card_slip", **of_the_day), user=owner, basis="person"
    )
    other = invoice(on(3, 25), "온길마트", 22_000, "2148700018") | {"approval": "20250325-1"}
    imported("hometax_invoice", other, invoice(on(3, 25), "달빛식자재", 22_000))
    assert not shop.statement_rows.filter(state="asked").exists()


def test_a_voided_invoice_that_had_merged_with_its_slip_keeps_the_bank_row_out(shop, owner, bank, imported, book_all):
    bank(BOUGHT)
    imported("shinhan", charge(on(3, 14), "온길마트", 22_000))
    book_all()
    imported("hometax_invoice", invoice(on(3, 14), "온길마트", 22_000))
    entries.void(shop.entries.live().get(evidence="tax_invoice"), user=owner)
    book_all()
    assert totals(shop) == []


def test_a_debit_payment_and_its_slip_come_off_an_invoice_once(shop, bank, imported, book_all, answer):
    imported("hometax_invoice", invoice(on(3, 1), "온길마트", 44_000))
    book_all()
    bank(BOUGHT)
    answer(yes=True)
    imported("shinhan", charge(on(3, 14), "온길마트", 22_000))
    answer(yes=True)
    bank(debit(on(3, 20), "온길마트", 22_000))
    assert questions(shop) == ["payment"]
