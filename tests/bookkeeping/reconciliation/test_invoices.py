from datetime import date, timedelta

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.receipts import posting
from bookkeeping.reconciliation import entries, invoices
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.statements import importing
from tests.bookkeeping.factories import DAY, codes, item, url
from tests.bookkeeping.reconciliation.books import asked, by_account, keys
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, NUMBER, states, totals, vat

YEAR = DAY.year - 1


def on(month, day):
    return date(YEAR, month, day)


def invoice_row(day, amount, number="A-1", **more):
    amounts = {"amount": amount, "supply": amount // 11 * 10, "vat": amount // 11}
    return HOMETAX | {"day": day.isoformat(), "approval": number} | amounts | more


def card_row(day, amount, **more):
    return CARD | {"day": day.isoformat(), "amount": amount, "approval": f"3{day:%m%d}"} | more


@pytest.fixture
def slip(record):
    return lambda day, total, **more: record(purchased_on=day, total_krw=total, merchant="달토끼 분식", **more)


@pytest.fixture
def proposed(shop, browser):
    """What the page of a waiting invoice row has ticked, as dates."""

    def ticked(row):
        page = browser.get(url("book_invoice", row)).context
        return [each.facts.purchased_on for _, items in page["sides"] for each in items if each.token in page["ticked"]]

    return ticked


def test_a_typed_invoice_asks_about_the_slip_that_paid_it(shop, slip, type_in):
    paid = slip(on(11, 5), 22_000)
    invoice = {"purchased_on": on(11, 30), "total_krw": 22_000, "vat_krw": 2_000, "evidence": "tax_invoice"}
    question = type_in(**invoice, merchant="(주)달토끼분식")
    assert question.context["questions"][0].coverable == [(paid, True)]
    type_in(**invoice, merchant="(주)달토끼분식", answered=keys(question), covers=["", paid.pk])
    assert totals(shop) == [22_000]


def test_an_invoice_with_nothing_ticked_counts_beside_the_slip(shop, slip):
    slip(on(11, 5), 22_000)
    slip(on(11, 30), 22_000, vat_krw=2_000, evidence="tax_invoice", answered=["covers_notes:22000"], covers=[])
    assert totals(shop) == [22_000, 22_000]


def test_a_photographed_invoice_asks_about_the_slip_that_paid_it(shop, read, send):
    paper = {"total_krw": 22_000, "items": [item("김밥", 22_000)]}
    read(**paper, evidence="card_slip", purchased_on=DAY - timedelta(days=20))
    receipt = read(**paper, evidence="tax_invoice")
    assert codes(receipt) == ["covers_notes"]
    send(url("confirm", receipt))
    assert totals(shop) == [22_000]


def test_an_invoice_covers_a_payment_of_the_month_before(shop, slip, imported, proposed, browser):
    slip(on(10, 28), 2_200_000)
    slip(on(11, 12), 3_300_000)
    imported("hometax_invoice", invoice_row(on(11, 25), 5_500_000))
    row = shop.statement_rows.get()
    assert proposed(row) == [on(10, 28), on(11, 12)]
    browser.post(url("book_invoice", row), {"entries": list(invoices.suggestion_for(shop, row))})
    assert totals(shop) == [5_500_000]


@pytest.mark.parametrize("is_invoice_first", [True, False])
@pytest.mark.parametrize(
    ("company", "on_the_card"), [("(주)케이티", "KT통신요금 자동납부"), ("한빛전력공사", "전기요금")]
)
def test_an_invoice_and_its_charge_under_another_name_are_asked_about(
    company, on_the_card, is_invoice_first, shop, imported, book_all
):
    lists = [
        ("hometax_invoice", invoice_row(on(11, 10), 55_000, seller=company)),
        ("shinhan", card_row(on(11, 26), 55_000, seller=on_the_card)),
    ]
    for layout, row in lists if is_invoice_first else lists[::-1]:
        imported(layout, row)
        book_all()
    assert totals(shop) == [55_000]
    assert states(shop) == ["linked", "payment" if is_invoice_first else "invoice"]


@pytest.mark.parametrize("search", ["바로페이", "30,000원", f"{YEAR}.3.2"])
def test_the_owner_can_find_any_payment(search, shop, record, imported, book_all, browser):
    paid = record(purchased_on=on(3, 2), total_krw=30_000, merchant="바로페이먼츠")
    imported("hometax_invoice", invoice_row(on(11, 25), 55_000))
    (invoice,) = book_all()
    assert browser.post(url("invoice_covers", invoice), {"q": search, "search": "1"}).context["found"] == {
        f"e{paid.pk}"
    }
    browser.post(url("invoice_covers", invoice), {"entries": [f"e{paid.pk}"]})
    assert totals(shop) == [55_000]


def test_a_small_invoice_has_no_purchases_ticked_that_exceed_it(shop, slip, imported, proposed):
    slip(on(11, 3), 550_000)
    slip(on(11, 10), 550_000, evidence="delivery_note")
    imported("hometax_invoice", invoice_row(on(11, 25), 44_000))
    assert proposed(shop.statement_rows.get()) == []


def test_ticking_more_than_the_invoice_is_asked_about(shop, slip, imported, browser):
    chosen = {"entries": [f"e{slip(on(11, 3), 1_100_000).pk}"]}
    imported("hometax_invoice", invoice_row(on(11, 25), 44_000))
    assert asked(browser.post(url("book_invoice", shop.statement_rows.get()), chosen)) == ["covers_more"]
    assert totals(shop) == [1_100_000]


@pytest.mark.parametrize("paid", [[on(11, 10), on(12, 10)], [on(10, 5), on(11, 5)], [on(10, 27), on(11, 27)]])
def test_equal_invoices_are_each_proposed_their_own_payment(paid, shop, slip, imported, proposed):
    for day in paid:
        slip(day, 55_000)
    imported("hometax_invoice", invoice_row(on(10, 25), 55_000), invoice_row(on(11, 25), 55_000, "A-2"))
    assert [proposed(row) for row in shop.statement_rows.order_by("day")] == [[paid[0]], [paid[1]]]


def test_equal_payments_are_each_asked_against_their_own_invoice(shop, imported, book_all):
    imported("hometax_invoice", invoice_row(on(10, 25), 55_000), invoice_row(on(11, 25), 55_000, "A-2"))
    booked = book_all()
    imported("shinhan", card_row(on(11, 10), 55_000), card_row(on(12, 10), 55_000))
    assert [row.asked_entry for row in shop.statement_rows.filter(state="asked").order_by("day")] == booked


@pytest.fixture
def merged(imported, book_all):
    """Hometax's card list is booked, and then an invoice of the same day and total comes."""
    imported("hometax_card", HOMETAX | {"공제여부결정": "불공제", "비고": "선택불공제"})
    book_all()
    return imported("hometax_invoice", HOMETAX | {"approval": "A-1"})


def test_an_invoice_merged_with_a_card_row_drops_the_rows_view_of_the_vat(merged, shop):
    entry = shop.entries.get()
    assert entry.evidence == "tax_invoice"
    assert entry.hometax_vat == ""


def test_undoing_merged_invoices_leaves_the_card_lists_entry(merged, shop, owner):
    importing.undo(merged, user=owner)
    entry = shop.entries.live().get()
    assert entry.evidence == "card_slip"
    assert entry.hometax_vat == "optional"


def test_an_invoice_does_not_merge_with_its_payment_past_its_delivery_notes(shop, slip, imported):
    slip(on(11, 3), 22_000, evidence="delivery_note")
    slip(on(11, 30), 22_000)
    imported("hometax_invoice", invoice_row(on(11, 30), 22_000))
    assert states(shop) == ["invoice"]


def test_undoing_an_invoice_keeps_its_payments_hometax_vat(shop, owner, imported, book_all):
    imported("shinhan", card_row(on(11, 5), 8_700))
    (paid,) = book_all()
    statement = imported("hometax_invoice", invoice_row(on(11, 30), 22_000))
    invoices.book_invoice(shop, statement.rows.get().pk, [f"e{paid.pk}"], user=owner)
    imported("hometax_card", HOMETAX | {"day": on(11, 5).isoformat()})
    importing.undo(statement, user=owner)
    assert totals(shop) == [8_700]
    assert vat(shop) == 791


def test_an_invoice_that_was_voided_meanwhile_covers_nothing(shop, owner, slip):
    invoice = slip(on(11, 30), 22_000, vat_krw=2_000, evidence="tax_invoice")
    entries.void(invoice, user=owner)
    with pytest.raises(RefusedError, match="live invoice"):
        invoices.cover(invoice, [f"e{slip(on(11, 5), 22_000).pk}"], user=owner)


def test_a_payment_that_came_after_the_page_was_shown_stops_the_booking(shop, slip, imported, browser):
    slip(on(11, 3), 11_000)
    imported("hometax_invoice", invoice_row(on(11, 25), 33_000))
    address = url("book_invoice", shop.statement_rows.get())
    shown = browser.get(address).context["shown"]
    slip(on(11, 9), 22_000)
    assert "changed meanwhile" in browser.post(address, {"shown": shown, "entries": shown.split()}).text
    assert states(shop) == ["invoice"]


def test_what_a_voided_invoice_releases_is_listed_if_its_replacement_may_cover_it(
    shop, owner, slip, imported, book_all
):
    paid = slip(on(11, 5), 22_000)
    mistyped = slip(
        on(11, 30), 220_000, vat_krw=20_000, evidence="tax_invoice", answered=["covers_notes:0"], covers=[paid.pk]
    )
    imported("hometax_invoice", invoice_row(on(11, 30), 22_000))
    (right,) = book_all()
    entries.void(mistyped, user=owner)
    assert [each.entry for each in unsettled(shop)] == [paid]
    invoices.cover(right, [f"e{paid.pk}"], user=owner)
    assert unsettled(shop) == []


def test_home_counts_a_voided_invoices_payment_at_once(shop, imported, book_all, answer, browser):
    imported("hometax_invoice", invoice_row(on(11, 25), 55_000, number=NUMBER))
    (invoice,) = book_all()
    imported("shinhan", card_row(on(11, 10), 22_000))
    answer(yes=True)
    browser.post(url("void_entry", invoice))
    assert browser.get(reverse("overview", args=[shop.pk])).context["statement_rows"].unbooked == 1


@pytest.mark.parametrize(
    ("slips", "expected"),
    [
        ({"rent": 110_000}, {"rent": 110_000}),
        ({"goods": 77_000, "private": 33_000}, {"goods": 77_000, "private": 33_000}),
        ({"private": 11_000}, {"welfare": 99_000, "private": 11_000}),
    ],
)
def test_an_invoice_keeps_the_accounts_of_what_it_covers(slips, expected, shop, owner, slip, imported):
    tokens = [f"e{slip(on(11, 5), total, account=account).pk}" for account, total in slips.items()]
    imported("hometax_invoice", invoice_row(on(11, 30), 110_000))
    invoices.book_invoice(shop, shop.statement_rows.get().pk, tokens, user=owner)
    assert by_account(shop) == expected


def test_a_voided_invoices_row_does_not_merge_with_the_slip_of_its_day(shop, owner, slip, imported):
    entries.void(slip(on(11, 30), 22_000, vat_krw=2_000, evidence="tax_invoice"), user=owner)
    slip(on(11, 30), 22_000)
    imported("hometax_invoice", invoice_row(on(11, 30), 22_000))
    assert states(shop) == ["dismissed"]


def test_a_slip_is_asked_about_when_its_row_was_merged_with_a_photographed_invoice(imported, read):
    read(evidence="tax_invoice", business_number=NUMBER)
    imported("shinhan", CARD)
    assert codes(read(evidence="card_slip", approval_number="30012346")) == ["likely_duplicate"]


def test_an_invoice_that_merges_with_its_payment_is_offered_no_other(shop, slip, imported):
    slip(on(11, 30), 22_000)
    imported("shinhan", card_row(on(11, 30), 22_000), card_row(on(11, 5), 11_000))
    imported("hometax_invoice", invoice_row(on(11, 30), 22_000))
    assert states(shop) == ["open", "linked", "linked"]


def test_a_new_photo_of_a_slip_does_not_bring_back_its_voided_invoice(merged, shop, owner, read, send):
    entries.void(shop.entries.get(), user=owner)
    receipt = read(evidence="card_slip")
    send(url("confirm", receipt), answered=[f"dismissed:e{shop.entries.get().pk}"])
    assert shop.entries.live().get().evidence == "card_slip"


def test_a_delivery_of_a_closed_day_keeps_waiting_for_its_own_entry(shop, owner, read):
    invoice = read(evidence="tax_invoice").entry
    periods.close(shop, DAY, DAY, user=owner)
    with pytest.raises(periods.ClosedPeriodError):
        posting.attach(read(evidence="delivery_note"), invoice.pk, user=owner)


def test_several_rows_that_may_pay_one_invoice_are_one_question(shop, browser, imported, book_all):
    imported("hometax_invoice", invoice_row(on(11, 30), 220_000))
    [invoice] = book_all()
    imported("shinhan", *(card_row(on(11, day), 11_000) for day in (3, 10, 17)))
    page = browser.get(reverse("statements", args=[shop.pk]))
    assert page.context["waiting"].questions == len(page.context["page"]) == 1
    assert url("invoice_covers", invoice) in page.text
    browser.post(url("invoice_covers", invoice))
    assert states(shop) == ["linked", "open", "open", "open"]
