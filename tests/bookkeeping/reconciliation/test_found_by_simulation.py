"""Each fault that tests/simulation has found, in its fewest steps."""

from datetime import timedelta

import pytest

from bookkeeping.ledger import periods
from bookkeeping.receipts import posting
from bookkeeping.reconciliation import entries, links, rows
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.statements import importing
from tests.bookkeeping.factories import DAY, codes, item
from tests.bookkeeping.reconciliation.books import figures
from tests.bookkeeping.review.owner import book_and_answer
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, states, totals, vat

MONTH = (DAY - timedelta(days=40)).replace(day=1)
EARLIER = (DAY - timedelta(days=20)).isoformat()
CHARGES = [CARD | {"amount": 5_000, "approval": "30000001"}, CARD | {"amount": 3_700, "approval": "30000777"}]
INVOICE = {"merchant": "달토끼 분식", "evidence": "tax_invoice", "total_krw": 8_700, "vat_krw": 791}


def test_a_misread_digit_is_asked_about_when_the_row_is_dated_by_its_settlement(shop, read, imported):
    read(approval_number="30012845")
    imported("shinhan", CARD | {"day": (DAY + timedelta(days=2)).isoformat()})
    assert states(shop) == ["same"]


def test_a_bill_takes_one_charge_that_is_booked_and_one_that_waits(shop, owner, read, imported):
    imported("shinhan", *CHARGES)
    book_and_answer(shop, [shop.statement_rows.earliest("pk").pk], owner)
    read()
    assert totals(shop) == [8_700]
    assert states(shop) == ["linked", "linked"]


def test_the_charges_of_a_voided_bill_do_not_return_as_new_spending(shop, owner, read, imported, answer):
    entries.void(read().entry, user=owner)
    imported("shinhan", *CHARGES)
    assert states(shop) == ["dismissed", "dismissed"]
    answer(yes=True)
    assert states(shop) == ["linked", "linked"]


def test_a_voided_bills_last_charge_is_asked_about_after_the_first_has_joined_it(
    shop, owner, read, record, imported, answer
):
    entries.void(read().entry, user=owner)
    record(merchant="온누리슈퍼", total_krw=3_700, payment_method="card")
    imported("shinhan", *CHARGES)
    assert states(shop) == ["dismissed", "same"]
    answer(yes=True)
    answer(yes=False)
    assert states(shop) == ["linked", "dismissed"]
    answer(yes=True)
    assert states(shop) == ["linked", "linked"]
    assert totals(shop) == [3_700]


def test_the_row_of_a_voided_invoice_is_asked_about_before_what_it_covers(shop, owner, record, imported):
    entries.void(record(**INVOICE), user=owner)
    record(merchant="달토끼 분식", total_krw=4_400, evidence="delivery_note")
    imported("hometax_invoice", HOMETAX | {"approval": "A-1"})
    assert states(shop) == ["dismissed"]


def test_an_invoice_typed_a_day_early_still_asks_about_its_last_delivery(record, read):
    record(**INVOICE, purchased_on=MONTH.replace(day=24))
    note = read(purchased_on=MONTH.replace(day=25), evidence="delivery_note", total_krw=900, items=[item("파", 900)])
    assert codes(note) == ["invoice_covers"]


def test_a_photo_attached_in_a_closed_period_gives_its_vat_on_reopening(shop, owner, read):
    entry = read().entry
    period = periods.close(shop, DAY, DAY, user=owner)
    posting.attach(read(supply_krw=7_909, vat_krw=791), entry.pk, user=owner)
    assert vat(shop) == 0
    entries.reopen(period, user=owner, reason="늦게 온 영수증")
    assert vat(shop) == 791


def test_a_restored_bill_covers_the_charges_that_were_voided_with_it(shop, owner, read, imported, book_all):
    imported("shinhan", *CHARGES)
    book_all()
    bill = entries.restore(entries.void(read().entry, user=owner), user=owner)
    assert bill.covers.count() == 2


def test_a_second_photo_of_the_slip_in_an_invoices_entry_is_asked_about(read, imported, book_all):
    imported("hometax_invoice", HOMETAX | {"approval": "A-1"})
    book_all()
    slip = {"evidence": "card_slip", "purchased_time": "12:30"}
    assert read(**slip, approval_number="30012345").entry.evidence == "tax_invoice"
    assert codes(read(**slip, approval_number="30012845")) == ["likely_duplicate"]


def test_a_refund_keeps_its_photos_vat_when_its_purchase_loses_hometaxs(shop, owner, read, imported):
    read()
    hometax = imported("hometax_card", HOMETAX)
    refund = read(kind="refund", supply_krw=7_909, vat_krw=791).entry
    importing.undo(hometax, user=owner)
    assert figures(refund) == (-8_700, -7_909, -791)


def test_a_refund_keeps_its_typed_vat_when_its_purchase_loses_hometaxs(shop, owner, read, record, imported):
    purchase = read().entry
    hometax = imported("hometax_card", HOMETAX)
    refund = record(kind="refund", refund_of_id=purchase.pk, total_krw=8_700, supply_krw=7_909, vat_krw=791)
    importing.undo(hometax, user=owner)
    assert figures(refund) == (-8_700, -7_909, -791)


def test_charges_of_two_issuers_are_each_asked_about_their_bill(shop, read, imported, answer):
    read()
    for layout, charge in zip(("shinhan", "samsung"), CHARGES, strict=True):
        imported(layout, charge)
        answer(yes=True)
    assert states(shop) == ["linked", "linked"]
    assert totals(shop) == [8_700]


def test_a_bill_that_its_charges_explain_is_not_offered_to_another_row_of_their_list(shop, read, imported):
    read()
    imported("shinhan", *CHARGES, CARD | {"seller": "온누리슈퍼"})
    assert states(shop) == ["linked", "linked", "open"]


def test_a_whole_refund_finds_the_purchase_whose_number_was_misread(read):
    purchase = read(approval_number="30012845").entry
    refund = read(kind="refund", original_approval_number="30012345").entry
    assert refund.refund_of == purchase


def test_a_corrected_total_is_no_duplicate_of_the_slip_that_it_covers(shop, owner, read, record, imported, answer):
    mistyped = record(merchant="달토끼 분식", total_krw=87_000, payment_method="card")
    imported("shinhan", CARD)
    answer(yes=True)
    posting.attach(read(), mistyped.pk, user=owner)
    mistyped.refresh_from_db()
    entries.edit(mistyped, mistyped.values.but(total_krw=8_700), user=owner, seen_revision=mistyped.revision)
    assert totals(shop) == [8_700]


def test_a_delivery_note_does_not_take_the_row_of_a_payment_with_its_total(shop, owner, read, record, imported, answer):
    invoice = record(**INVOICE | {"total_krw": 22_000, "vat_krw": 2_000, "purchased_on": DAY + timedelta(days=1)})
    imported("shinhan", CARD)
    answer(yes=True)
    note = read(evidence="delivery_note", purchased_on=DAY - timedelta(days=2))
    posting.attach(note, invoice.pk, user=owner)
    assert invoice.statement_rows.filter(is_payment=True).count() == 1


def test_an_entry_that_is_an_invoice_no_longer_is_not_offered_as_a_cover(shop, owner, record, imported, book_all):
    paid = record(merchant="달토끼 분식", total_krw=2_200, purchased_on=DAY - timedelta(days=9))
    mistyped = record(**INVOICE | {"total_krw": 87_000}, answered=["covers_notes:0"], covers=[paid.pk])
    imported("hometax_invoice", HOMETAX | {"approval": "A-1"})
    (right,) = book_all()
    entries.void(mistyped, user=owner)
    assert [each.entry for each in unsettled(shop)] == [paid]
    entries.edit(right, right.values.but(evidence="card_slip"), user=owner, seen_revision=right.revision)
    assert unsettled(shop) == []


def test_an_invoices_number_from_its_list_ends_the_question_about_another_sellers_row(shop, record, imported):
    record(**INVOICE)
    imported("hometax_card", HOMETAX | {"seller": "온누리슈퍼", "number": "3058100016", "day": EARLIER})
    assert states(shop) == ["payment"]
    imported("hometax_invoice", HOMETAX | {"approval": "A-1"})
    assert states(shop) == ["open", "linked"]


@pytest.mark.parametrize("earlier_seller", ["달토끼 분식", "온누리슈퍼"])
def test_a_payment_can_be_joined_to_the_invoice_shown_though_another_is_nearer(shop, record, imported, earlier_seller):
    record(**INVOICE, purchased_on=DAY - timedelta(days=40))
    later_invoice = record(**INVOICE, purchased_on=DAY - timedelta(days=9))
    earlier = CARD | {"seller": earlier_seller, "approval": "30000001", "day": str(DAY - timedelta(days=40))}
    imported("shinhan", earlier, CARD | {"day": str(DAY - timedelta(days=25))})
    payment = shop.statement_rows.latest("day")
    assert payment.asked_entry == later_invoice
    rows.answer(shop, payment.pk, about=rows.asked_about(payment), yes=True)
    assert links.payments_of(later_invoice) == [payment]
