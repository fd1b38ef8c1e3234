from itertools import permutations

import pytest

from bookkeeping.reconciliation import entries, rows
from bookkeeping.reconciliation.bank import answers
from bookkeeping.shops import profile
from bookkeeping.statements import importing
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.worksheet import worksheet
from tests.bookkeeping.bank.lists import LANDLORD, SUPPLIER, bank_lines, charge, debit, invoice, moved, on
from tests.bookkeeping.reconciliation.books import by_account
from tests.bookkeeping.review.owner import book_and_answer
from tests.bookkeeping.statements.purchases import totals, vat

BANK = [
    moved(on(3, 3), "별빛빌딩임대", 1_650_000),
    moved(on(3, 5), "달빛식자재", 200_000),
    moved(on(3, 28), "달빛식자재", 42_000),
    moved(on(3, 9), "삼성카드", -942_600),
    debit(on(3, 14), "온길마트", 23_700),
    moved(on(3, 25), "신한카드", 435_600),
    moved(on(3, 25), "김도윤", 900_000, "급여이체"),
    moved(on(3, 26), "3120001", 41_000, "대출이자"),
    moved(on(3, 27), "이서윤", 2_000_000),
    moved(on(3, 11), "박순자", 80_000),
    moved(on(3, 18), "박순자", 65_000),
]
INVOICES = [invoice(on(3, 1), "별빛빌딩", 1_650_000, LANDLORD), invoice(on(3, 31), "(주)달빛식자재", 242_000)]
CHARGES = [charge(on(3, 14), "온길마트 망원점", 23_700), charge(on(3, 20), "푸른포장", 26_700)]


def questions(shop):
    return [row.question for row in shop.statement_rows.filter(state="asked").order_by("day")]


@pytest.mark.parametrize("order", list(permutations(["bank", "invoices", "card", "hometax"])), ids="-".join)
def test_a_month_of_lists_in_any_order_counts_nothing_twice(shop, bank, imported, book_all, say, order):
    hometax = [{name: value for name, value in each.items() if name != "approval"} for each in CHARGES]
    lists = {
        "bank": lambda: bank(*BANK),
        "invoices": lambda: imported("hometax_invoice", *INVOICES),
        "card": lambda: imported("shinhan", *CHARGES),
        "hometax": lambda: imported("hometax_card", *hometax),
    }
    for name in order:
        lists[name]()
        book_all()
        assert waiting(shop).questions <= 4
    assert waiting(shop).questions == 2
    say("이서윤", "owner")
    say("박순자", "goods")
    assert totals(shop) == [23_700, 26_700, 41_000, 65_000, 80_000, 242_000, 900_000, 1_650_000]
    assert (waiting(shop).questions, waiting(shop).unbooked) == (0, 0)


def test_a_transfer_is_its_own_evidence_and_earns_no_vat(shop, bank, say):
    bank(moved(on(3, 3), "별빛빌딩임대", 1_650_000))
    say("별빛빌딩임대", "rent")
    assert shop.entries.get().evidence == "transfer"
    assert by_account(shop) == {"rent": 1_650_000}
    assert vat(shop) == 0


def test_an_invoice_takes_the_place_of_a_booked_transfer_until_it_is_undone(shop, owner, bank, imported, book_all, say):
    bank(moved(on(3, 3), "별빛빌딩임대", 1_650_000))
    say("별빛빌딩임대", "rent")
    from_bank = shop.entries.get()
    statement = imported("hometax_invoice", INVOICES[0])
    assert shop.entries.live().get() == from_bank
    book_all()
    assert by_account(shop) == {"rent": 1_650_000}
    assert vat(shop) == 150_000
    importing.undo(statement, user=owner)
    assert shop.entries.live().get() == from_bank


def test_one_transfer_pays_several_invoices_and_only_the_rest_is_asked_about(shop, bank, imported, book_all, say):
    imported("hometax_invoice", invoice(on(1, 31), "달빛식자재", 110_000), invoice(on(2, 28), "달빛식자재", 220_000))
    book_all()
    bank(moved(on(3, 5), "달빛식자재", 350_000))
    assert questions(shop) == ["counterparty"]
    say("달빛식자재", "goods")
    assert totals(shop) == [20_000, 110_000, 220_000]
    imported("hometax_invoice", invoice(on(3, 31), "달빛식자재", 330_000))
    book_all()
    assert totals(shop) == [110_000, 220_000, 330_000]


def test_a_banks_charge_within_a_payment_is_a_fee(shop, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(2, 28), "달빛식자재", 220_000))
    bank(moved(on(3, 5), "달빛식자재", 220_500))
    book_all()
    assert by_account(shop)["fees"] == 500


def test_one_transfer_pays_several_typed_purchases(shop, bank, record):
    for day, total in ((3, 30_000), (10, 45_000)):
        record(purchased_on=on(3, day), total_krw=total, merchant="망원청과", evidence="plain", payment_method="")
    bank(moved(on(3, 15), "망원청과", 75_000))
    assert (waiting(shop).questions, waiting(shop).unbooked) == (0, 0)


def test_a_later_transfer_of_a_market_purchases_amount_is_asked_about(shop, bank, record, answer, say):
    record(purchased_on=on(3, 3), total_krw=50_000, merchant="망원청과", evidence="plain", payment_method="cash")
    bank(moved(on(3, 20), "망원청과", 50_000))
    assert questions(shop) == ["same"]
    answer(yes=False)
    say("망원청과", "goods")
    assert totals(shop) == [50_000, 50_000]


def test_a_landlords_own_name_is_asked_about_once(shop, bank, imported, book_all, answer):
    imported("hometax_invoice", *(invoice(on(month, 25), "별빛빌딩", 1_100_000, LANDLORD) for month in (1, 2, 3)))
    book_all()
    bank(*(moved(on(month, 10), "최영감", 1_100_000) for month in (2, 3, 4)))
    answer(yes=True)
    assert questions(shop) == []
    paid = {each.row.day.month: each.entry.purchased_on.month for each in shop.settlements.all()}
    assert paid == {2: 1, 3: 2, 4: 3}


def test_booked_transfers_that_add_up_to_a_later_invoice_are_asked_about(shop, bank, imported, book_all, say, answer):
    bank(moved(on(3, 5), "최달빛", 200_000), moved(on(3, 28), "최달빛", 42_000))
    say("최달빛", "goods")
    imported("hometax_invoice", INVOICES[1])
    book_all()
    assert questions(shop) == ["payment"]
    answer(yes=True)
    assert totals(shop) == [242_000]


def test_a_doubt_takes_the_entry_out_and_a_no_brings_it_back(shop, bank, imported, book_all, say, answer):
    bank(moved(on(3, 5), "김도윤", 1_100_000))
    say("김도윤", "wages")
    imported("hometax_invoice", invoice(on(3, 1), "별빛빌딩", 1_100_000))
    book_all()
    assert totals(shop) == [1_100_000]
    answer(yes=False)
    assert by_account(shop)["wages"] == 1_100_000
    assert totals(shop) == [1_100_000, 1_100_000]


def test_a_transfer_does_not_pay_an_invoice_that_a_card_paid(shop, bank, imported, book_all, answer):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000))
    book_all()
    imported("shinhan", charge(on(3, 8), "달빛식자재", 110_000))
    bank(moved(on(3, 20), "달빛식자재", 110_000))
    answer(yes=True)
    assert questions(shop) == ["counterparty"]


def test_a_photo_replaces_a_booked_debit_purchase(shop, bank, book_all, read):
    bank(debit(on(12, 14), "달토끼분식", 8_700))
    book_all()
    receipt = read(purchased_on=on(12, 14), purchased_time=None)
    assert shop.entries.live().get() == receipt.entry


def test_two_equal_debit_purchases_need_two_card_rows(shop, bank, imported, book_all):
    bank(debit(on(3, 14), "달빛커피", 4_500), debit(on(3, 14), "달빛커피", 4_500, "18:00:00"))
    imported("shinhan", charge(on(3, 14), "달빛커피", 4_500))
    book_all()
    assert totals(shop) == [4_500, 4_500]


@pytest.mark.parametrize("card_list_first", [True, False])
def test_a_debit_cards_refund_counts_once(shop, bank, imported, book_all, card_list_first):
    bought = charge(on(3, 14), "온길마트", 23_700)
    steps = [
        lambda: imported("shinhan", bought, bought | {"day": on(3, 15).isoformat(), "amount": -3_700}),
        lambda: bank(debit(on(3, 14), "온길마트", 23_700), debit(on(3, 18), "온길마트", -3_700)),
    ]
    for step in steps if card_list_first else reversed(steps):
        step()
        book_all()
    assert totals(shop) == [-3_700, 23_700]
    assert questions(shop) == []


@pytest.mark.parametrize("card_list_first", [True, False])
def test_a_purchase_that_was_left_out_stays_out_in_the_other_list(shop, bank, imported, book_all, card_list_first):
    steps = [lambda: imported("shinhan", CHARGES[0]), lambda: bank(debit(on(3, 14), "온길마트", 23_700))]
    first, second = steps if card_list_first else reversed(steps)
    first()
    rows.set_aside(shop, [shop.statement_rows.get().pk])
    second()
    book_all()
    assert totals(shop) == []


def test_a_households_debit_purchase_stays_private_when_the_card_list_comes(shop, bank, imported, book_all, say):
    bank(debit(on(3, 14), "온길마트", 23_700))
    say("온길마트", "owner")
    imported("shinhan", CHARGES[0])
    book_all()
    assert by_account(shop) == {"private": 23_700}


def test_a_deposit_pays_an_issued_invoice(shop, bank, record):
    bank(moved(on(4, 10), "누리기획", -550_000))
    assert questions(shop) == ["counterparty"]
    sale = {"kind": "sale", "channel": "tax_invoice", "evidence": "tax_invoice", "vat_krw": 50_000}
    record(purchased_on=on(3, 31), total_krw=550_000, merchant="누리기획", **sale)
    assert questions(shop) == []
    assert totals(shop) == [550_000]


def test_other_income_bears_no_vat(shop, bank, say):
    profile.set_up(shop, trade="restaurant", taxpayer="general", has_employees=False)
    bank(moved(on(3, 3), "소상공인지원금", -500_000))
    say("소상공인지원금", "other_income", is_deposit=True)
    assert by_account(shop) == {"other_income": 500_000}
    figures = worksheet(shop, period_on(shop, on(3, 3))).totals
    assert (figures["output"], figures["supply"], figures["exempt_sales"]) == (0, 0, 0)


def test_a_transfer_between_two_accounts_needs_no_answer(shop, bank):
    bank(moved(on(3, 3), "이서윤", 300_000))
    bank(moved(on(3, 3), "달토끼식당", -300_000), account="110-200-309999")
    assert set(shop.statement_rows.values_list("meaning", "state")) == {("own_transfer", "explained")}


def test_one_account_in_two_layouts_counts_once_and_outlives_an_undo(shop, owner, bank, import_lines, say):
    first = bank(moved(on(3, 3), "망원청과", 80_000))
    say("망원청과", "goods")
    header = ["거래일시", "구분", "적요", "출금액", "입금액", "잔액", "거래점"]
    balance = bank_lines([moved(on(3, 3), "", 80_000)])[-1][6]
    import_lines([header, [f"{on(3, 3)} 10:00:00", "이체", "망원청과", 80_000, 0, balance, "본점"]])
    assert (totals(shop), waiting(shop).unbooked) == ([80_000], 0)
    importing.undo(first, user=owner)
    assert totals(shop) == [80_000]


def test_the_owner_can_say_that_a_transfer_paid_something_else(shop, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000, SUPPLIER))
    book_all()
    bank(moved(on(3, 20), "달빛식자재", 70_000))
    answers.separate(shop, shop.statement_rows.get(source="bank").pk)
    assert questions(shop) == ["counterparty"]


def test_a_voided_invoice_frees_its_payment(shop, owner, bank, imported, book_all):
    imported("hometax_invoice", invoice(on(3, 1), "달빛식자재", 110_000))
    [booked] = book_all()
    bank(moved(on(3, 20), "달빛식자재", 110_000))
    entries.void(booked, user=owner)
    assert questions(shop) == ["counterparty"]
    entries.restore(booked, user=owner)
    assert questions(shop) == []


def test_a_debit_cards_row_is_its_card_lists_of_the_same_minute_under_any_name(shop, bank, imported, book_all):
    bank(debit(on(3, 14), "NPAY", 23_700, time="12:30:41"))
    imported("samsung", charge(on(3, 14), "네이버페이", 23_700) | {"승인시각": "12:30:40"})
    book_all()
    assert (totals(shop), waiting(shop).questions) == ([23_700], 0)


@pytest.mark.parametrize("is_voided", [False, True])
@pytest.mark.parametrize(("yes", "expected"), [(True, [50_000]), (False, [-23_700, 50_000])])
def test_the_refund_of_a_dismissed_debit_purchase_is_asked_about(shop, owner, bank, book_all, is_voided, yes, expected):
    bank(*(debit(on(3, day), "온길마트", won) for day, won in [(2, 50_000), (14, 23_700), (20, -23_700)]))
    purchase_id = shop.statement_rows.get(amount_krw=23_700).pk
    if is_voided:
        entries.void(book_and_answer(shop, [purchase_id], owner)[0], user=owner)
    else:
        rows.set_aside(shop, [purchase_id])
    refund = shop.statement_rows.get(question="cancellation")
    book_all()
    assert totals(shop) == [50_000]
    rows.answer(shop, refund.pk, about=rows.asked_about(refund), yes=yes)
    book_all()
    assert (totals(shop), waiting(shop).questions) == (expected, 0)
