from datetime import timedelta
from itertools import permutations

import pytest

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.receipts import lifecycle, posting
from bookkeeping.statements import booking, importing, invoices, reconciling
from tests.bookkeeping.factories import DAY, codes, url
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, MONTH_END, NUMBER, ROW, states, totals, vat

GATEWAY = CARD | {"seller": "바로페이먼츠"}
INVOICE = HOMETAX | {"day": MONTH_END.isoformat(), "amount": 22_000, "supply": 20_000, "vat": 2_000, "approval": "A-1"}


def answer(shop, yes):
    row = shop.statement_rows.get(state="asked")
    booking.answer(shop, row.pk, about=booking.asked_about(row), yes=yes)


@pytest.mark.parametrize("books_at_once", [True, False])
@pytest.mark.parametrize("order", list(permutations(["photo", "card", "hometax"])), ids="-".join)
def test_one_purchase_is_one_entry_in_any_order(order, books_at_once, shop, read, imported, book_all):
    arrive = {
        "photo": read,
        "card": lambda: imported("shinhan", CARD),
        "hometax": lambda: imported("hometax_card", HOMETAX),
    }
    for name in order:
        arrive[name]()
        if books_at_once:
            book_all()
    entry = shop.entries.get()
    assert (entry.total_krw, entry.vat_krw, entry.evidence, entry.business_number) == (8_700, 791, "card_slip", NUMBER)
    assert (entry.postings.count(), len(entry.lines), entry.hometax_vat) == (1, 2, "deductible")
    assert states(shop) == ["linked", "linked"]


def test_two_identical_purchases_stay_two(shop, read, imported, book_all):
    imported("hometax_card", HOMETAX, HOMETAX)
    imported("shinhan", CARD, CARD | {"approval": "30098765"})
    book_all()
    first, second = read(approval_number="30098765"), read(approval_number="30012345")
    assert (totals(shop), first.status, second.status) == ([8_700, 8_700], "posted", "posted")
    assert first.entry != second.entry
    assert codes(read(approval_number="30012345")) == ["likely_duplicate"]


def test_the_same_thing_on_two_issuers_cards_is_asked_about(shop, imported):
    imported("lotte", ROW)
    imported("kb_tax", ROW)
    assert states(shop) == ["open", "same"]


@pytest.mark.parametrize("order", list(permutations(["photo", "card", "hometax"])), ids="-".join)
def test_charges_that_add_up_are_one_purchase(order, shop, read, imported, book_all):
    parts = [{"amount": 5_000, "vat": ""}, {"amount": 3_700, "vat": "", "approval": "30012346"}]
    arrive = {
        "photo": read,
        "card": lambda: imported("shinhan", *(CARD | part for part in parts)),
        "hometax": lambda: imported("hometax_card", *(HOMETAX | part for part in parts)),
    }
    for name in order:
        arrive[name]()
        book_all()
    assert (totals(shop), states(shop)) == ([8_700], ["linked"] * 4)


@pytest.mark.parametrize(("yes", "expected"), [(True, [8_700]), (False, [8_700, 8_700])])
def test_a_gateway_row_is_asked_about(yes, expected, shop, read, imported, book_all):
    read()
    imported("shinhan", GATEWAY)
    assert (book_all(), states(shop)) == ([], ["same"])
    answer(shop, yes)
    book_all()
    assert totals(shop) == expected


def test_a_photo_after_its_gateway_row_is_asked_about_and_attached(shop, read, imported, book_all, browser):
    imported("shinhan", GATEWAY)
    (entry,) = book_all()
    receipt = read()
    assert codes(receipt) == ["likely_duplicate"]
    response = browser.post(url("attach_receipt", receipt), {"attach_to": entry.pk})
    assert response["HX-Redirect"] == entry.get_absolute_url()
    assert (shop.entries.get().merchant, entry.postings.get().receipt) == ("달토끼 분식", receipt)


def test_an_entry_typed_after_its_row_is_not_booked_again(shop, imported, post, book_all):
    imported("shinhan", CARD)
    post(total_krw=8_700, vat_krw=None, supply_krw=None, merchant="달토끼분식")
    assert (book_all(), totals(shop)) == ([], [8_700])


def test_printed_vat_is_not_replaced_by_a_lists(shop, read, imported, book_all):
    imported("hometax_card", HOMETAX)
    book_all()
    read(vat_krw=0, tax_free_krw=8_700)
    assert (totals(shop), vat(shop)) == ([8_700], 0)


def test_a_cancellation_is_a_refund_of_its_purchase(shop, imported, book_all):
    imported("shinhan", CARD, CARD | {"취소상태": "취소"})
    purchase, refund = book_all()
    assert (refund.total_krw, refund.refund_of_id) == (-8_700, purchase.pk)


def test_a_purchase_only_marked_as_cancelled_is_no_refund(shop, imported, book_all):
    imported("kb_tax", CARD, CARD | {"취소여부": "Y", "amount": 5_000})
    assert states(shop) == ["open", "cancellation"]
    answer(shop, yes=True)
    book_all()
    assert totals(shop) == [8_700]


def test_a_new_photo_takes_the_voided_ones_row_and_a_wrong_match_can_be_separated(shop, owner, read, imported):
    imported("shinhan", CARD)
    lifecycle.void_entry(read().entry, user=owner)
    reconciling.catch_up(shop)
    assert states(shop) == ["linked"]
    entry = read().entry
    booking.separate(shop, entry.statement_rows.get().pk, user=owner)
    entry.refresh_from_db()
    assert states(shop) == ["dismissed"]  # it may still be the voided photo's
    assert entry.evidence == "plain"


def test_a_closed_period_takes_no_row_and_no_photo(shop, owner, read, imported, book_all):
    periods.close(shop, DAY, DAY, user=owner)
    statement = imported("shinhan", CARD, CARD | {"day": (DAY + timedelta(1)).isoformat(), "approval": "7"})
    assert [entry.purchased_on for entry in book_all()] == [DAY + timedelta(1)]
    assert codes(read(approval_number="55555555")) == ["closed_period"]
    periods.close(shop, DAY + timedelta(1), DAY + timedelta(1), user=owner)
    with pytest.raises(RefusedError, match="closed"):
        importing.undo(statement, user=owner)
    assert shop.statement_rows.count() == 2


@pytest.fixture
def note(read):
    return lambda day: read(evidence="delivery_note", purchased_on=MONTH_END.replace(day=day))


def test_an_invoice_replaces_its_notes_and_payment_and_shows_the_difference(
    shop, owner, note, imported, book_all, browser
):
    note(3), note(10)
    imported("shinhan", CARD | {"amount": 22_000, "day": (MONTH_END + timedelta(1)).isoformat()})
    statement = imported("hometax_invoice", INVOICE)
    row = shop.statement_rows.get(question="invoice")
    ticked = browser.get(url("book_invoice", row)).context["ticked"]
    page = browser.post(url("book_invoice", row), {"entries": list(ticked)}, follow=True)
    assert (book_all(), totals(shop), vat(shop)) == ([], [22_000], 2_000)
    assert "The invoice less these: ₩4,600" in page.text

    imported("hometax_card", HOMETAX | {"amount": 22_000, "day": (MONTH_END + timedelta(1)).isoformat()})
    assert (book_all(), states(shop)) == ([], ["linked"] * 3)
    importing.undo(statement, user=owner)
    assert (totals(shop), states(shop)) == ([8_700, 8_700], ["open", "twin"])


def test_a_note_or_payment_after_its_invoice_is_asked_about(shop, owner, note, imported, book_all):
    imported("hometax_invoice", INVOICE)
    (invoice,) = book_all()
    late = note(5)
    assert codes(late) == ["invoice_covers"]
    posting.attach(late, invoice.pk, user=owner)
    imported("shinhan", CARD | {"amount": 10_000, "day": MONTH_END.replace(day=20).isoformat()})
    assert states(shop) == ["linked", "payment"]
    answer(shop, yes=True)
    assert totals(shop) == [22_000]
    assert [each.difference_krw for each in invoices.balances(22_000, invoices.covered(invoice))] == [13_300, 12_000]
    invoices.cover(invoice, [], user=owner)
    assert totals(shop) == [8_700, 22_000]


def test_a_photographed_invoice_asks_before_it_replaces_notes(shop, owner, note, read):
    entry = note(3).entry
    receipt = read(evidence="tax_invoice", purchased_on=MONTH_END)
    assert codes(receipt) == ["covers_notes"]
    values = entry.values.but(evidence="tax_invoice", purchased_on=MONTH_END)
    invoice = posting.confirm(receipt, values, user=owner, answered=["covers_notes:8700"])
    assert (list(shop.entries.live()), list(invoice.covers.all())) == ([invoice], [entry])


def test_a_cancellation_dated_two_ways_is_asked_about(shop, imported, book_all):
    bought = {"day": (DAY - timedelta(10)).isoformat()}
    imported("shinhan", CARD | bought, CARD | bought | {"취소상태": "취소"})
    book_all()
    imported("hometax_card", HOMETAX | bought, HOMETAX | {"amount": -8_700})
    answer(shop, yes=True)
    assert (book_all(), totals(shop), vat(shop)) == ([], [-8_700, 8_700], 0)


def test_voiding_an_invoice_brings_back_its_payment(shop, owner, imported, book_all):
    imported("hometax_invoice", INVOICE)
    (invoice,) = book_all()
    imported("shinhan", CARD | {"day": MONTH_END.isoformat()})
    answer(shop, yes=True)
    lifecycle.void_entry(invoice, user=owner)
    book_all()
    assert totals(shop) == [8_700]
