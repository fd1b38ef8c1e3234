"""An invoice of USD 22.00 and its card row of 31,240 won, in every order."""

import csv
import io
from datetime import timedelta
from itertools import permutations

import pytest

from bookkeeping.ledger import auditing, periods
from bookkeeping.receipts import posting, queue, reading, splitting
from bookkeeping.reconciliation import entries
from bookkeeping.reports.exports.book import ledger_csv
from bookkeeping.reports.exports.rows import Books
from bookkeeping.statements import importing
from bookkeeping.tax import input_vat
from extraction import pipeline
from tests.bookkeeping.factories import DAY, codes, shown_form, url
from tests.bookkeeping.reconciliation.books import asked
from tests.bookkeeping.statements.purchases import states, totals, vat
from tests.extraction.pdfs import text_pdf

ISSUED = DAY - timedelta(days=20)
NAMED = {"day": str(ISSUED + timedelta(days=1)), "seller": "HARBOR PIXEL *PRO", "amount": 31_240}
IN_DOLLARS = NAMED | {"seller": "HARBORHOST.EXAMPLE", "approval": "310014", "거래통화": "USD", "해외이용금액": "22"}
GATEWAY = NAMED | {"seller": "PAYGATE.EXAMPLE"}


def days_later(row, days):
    return row | {"day": str(ISSUED + timedelta(days=days))}


@pytest.fixture
def invoice(queued):
    def upload(title="Invoice", day=ISSUED, total="$22.00"):
        data = text_pdf([title, "Harbor Pixel, Inc.", f"Date:\t{day:%B %d, %Y}", "Tax\t$2.00", f"Total\t{total}"])
        receipt = queued(data, "invoice.pdf")
        reading.record(queue.claim(receipt.pk), pipeline.extract(data))
        receipt.refresh_from_db()
        return receipt

    return upload


@pytest.fixture
def give(browser):
    """Sends the confirmation form with a total, and answers nothing else."""

    def send(receipt, total_krw, **changes):
        form = shown_form(browser.get(url("confirm", receipt))) | {"answered": []}
        return browser.post(url("confirm", receipt), form | {"total_krw": total_krw} | changes)

    return send


def offered(browser, receipt):
    return [choice.value for choice in browser.get(url("confirm", receipt)).context["questions"][0].choices]


def verdicts(shop):
    return list(input_vat.judged(shop, ISSUED - timedelta(days=9), DAY).values_list("verdict", flat=True))


def test_with_no_row_the_won_is_asked_for_and_the_original_is_kept(shop, invoice, give, browser):
    receipt = invoice()
    assert (receipt.status, codes(receipt), receipt.reading.schema_version) == ("confirm", ["foreign_currency"], "4")
    assert "USD 22.00" in browser.get(url("receipt", receipt)).text
    give(receipt, "31,240")
    entry = shop.entries.get()
    assert (entry.total_krw, entry.currency, entry.foreign_total, entry.vat_krw) == (31_240, "USD", "22.00", None)
    assert "USD 22.00" in browser.get(url("entry", entry)).text


@pytest.mark.parametrize("typed", ["", "22", "22.00"])
def test_dollars_are_never_booked_as_won(shop, invoice, give, typed):
    assert give(invoice(), typed, answered=["foreign_currency:", "rate_unlikely:22"]).context["form"].errors
    assert totals(shop) == []


def test_a_won_far_from_any_rate_is_asked_about(shop, invoice, give):
    receipt = invoice()
    assert asked(give(receipt, "3,124")) == ["rate_unlikely"]
    give(receipt, "3,124", answered=["rate_unlikely:3124"])
    assert totals(shop) == [3_124]


def test_a_foreign_tax_cannot_be_deducted(shop, invoice, give):
    assert "no Korean VAT" in give(invoice(), "31,240", vat_krw="2,840").text
    assert totals(shop) == []


@pytest.mark.parametrize("order", list(permutations(["invoice", "import", "book"])), ids="-".join)
@pytest.mark.parametrize(("layout", "row"), [("shinhan", IN_DOLLARS), ("hyundai_tax", NAMED | {"vat": 2_840})])
def test_the_won_comes_from_the_row_in_any_order(shop, invoice, imported, book_all, order, layout, row):
    steps = {"invoice": invoice, "import": lambda: imported(layout, row), "book": book_all}
    for step in (*order, "book"):
        steps[step]()
    entry = shop.entries.get()
    assert (entry.total_krw, entry.foreign_amount, entry.purchased_on) == (31_240, "USD 22.00", ISSUED)
    assert (entry.merchant, entry.evidence, entry.basis) == ("Harbor Pixel, Inc.", "card_slip", "statement")
    assert (shop.receipts.get().status, states(shop)) == ("posted", ["linked"])
    assert (vat(shop), verdicts(shop)) == (0, ["no_vat"])
    assert auditing.wrong_copies(shop.pk) == []


@pytest.mark.parametrize("is_booked", [False, True])
@pytest.mark.parametrize(
    "row",
    [GATEWAY, NAMED | {"seller": "HARBORHOST.EXAMPLE"}, days_later(NAMED, 9), NAMED | {"amount": 44_440}],
    ids=["a gateway", "half the name", "late", "an odd rate"],
)
def test_an_uncertain_row_is_offered_and_one_tap_joins_it(
    shop, invoice, imported, book_all, give, browser, row, is_booked
):
    imported("lotte", row)
    if is_booked:
        book_all()
    receipt = invoice()
    assert offered(browser, receipt) == [row["amount"]]
    give(receipt, row["amount"])
    book_all()
    assert (totals(shop), states(shop)) == ([row["amount"]], ["linked"])
    assert shop.entries.get().foreign_amount == "USD 22.00"


def test_a_row_of_another_card_is_not_taken_unasked(invoice, imported):
    imported("shinhan", IN_DOLLARS | {"이용카드": "1234-****-****-7788"})
    assert invoice("Receipt, Visa - 4421").status == "confirm"


def test_two_charges_from_the_seller_are_both_offered(invoice, imported, browser):
    imported("lotte", NAMED, days_later(NAMED, 2) | {"amount": 31_310})
    assert offered(browser, invoice()) == [31_240, 31_310]


@pytest.mark.parametrize(
    "row",
    [
        IN_DOLLARS | {"해외이용금액": "25.00"},
        days_later(IN_DOLLARS, -30),
        NAMED | {"seller": "새벽상회"},
        NAMED | {"amount": -31_240},
        NAMED | {"amount": 312_400},
    ],
    ids=["other dollars", "last month", "a Korean shop", "a refund", "ten times"],
)
def test_another_purchases_row_is_neither_taken_nor_offered(invoice, imported, browser, row):
    imported("shinhan", row)
    assert offered(browser, invoice()) == []


def test_each_of_two_equal_invoices_takes_its_own_row(shop, invoice, imported):
    first, second = invoice(), invoice(day=ISSUED + timedelta(days=7))
    imported("shinhan", IN_DOLLARS, days_later(IN_DOLLARS, 8) | {"amount": 31_500, "approval": "310099"})
    assert [shop.entries.get(postings=each.pk).total_krw for each in (first, second)] == [31_240, 31_500]


@pytest.mark.parametrize("row", [IN_DOLLARS, GATEWAY, days_later(NAMED, 10), NAMED | {"seller": "페이(HARBOR PIXEL)"}])
def test_a_later_row_of_another_won_is_asked_about_and_then_sets_the_total(
    shop, owner, invoice, give, imported, book_all, answer, row
):
    give(invoice(), "32,000")
    statement = imported("shinhan", row)
    book_all()
    assert (totals(shop), states(shop)) == ([32_000], ["same"])
    answer(yes=True)
    assert totals(shop) == [31_240]
    importing.undo(statement, user=owner)
    assert totals(shop) == [32_000]


def test_a_waiting_row_of_another_won_is_asked_about(shop, invoice, give, imported):
    imported("lotte", days_later(NAMED, 10))
    give(invoice(), "32,000")
    assert states(shop) == ["same"]


def test_a_smaller_row_of_the_same_day_is_no_part_payment(shop, invoice, give, imported, answer):
    give(invoice(), "32,000")
    imported("lotte", days_later(NAMED, 0) | {"seller": "HARBOR PIXEL INC"})
    answer(yes=True)
    assert totals(shop) == [31_240]


def test_a_booked_row_of_another_won_is_asked_about(shop, owner, invoice, give, imported, book_all):
    imported("lotte", GATEWAY)
    [entry] = book_all()
    receipt = invoice()
    assert asked(give(receipt, "32,000")) == ["likely_duplicate"]
    posting.attach(receipt, entry.pk, user=owner)
    assert (totals(shop), shop.entries.get().foreign_amount) == ([31_240], "USD 22.00")


def test_a_round_won_does_not_swallow_a_local_purchase(shop, invoice, give, imported):
    give(invoice(), "30,000")
    imported("lotte", NAMED | {"seller": "GS25", "amount": 30_000})
    assert states(shop) == ["same"]


def test_the_receipt_that_follows_an_invoice_is_asked_about(shop, invoice, imported, give, browser):
    invoice()
    second = invoice("Receipt")
    imported("shinhan", IN_DOLLARS)
    assert asked(browser.get(url("confirm", second))) == ["likely_duplicate", "foreign_currency"]
    assert asked(give(second, "31,000")) == ["likely_duplicate"]
    assert totals(shop) == [31_240]


def test_a_purchase_that_was_typed_by_hand_is_asked_about(invoice, give, record):
    record(total_krw=31_240, purchased_on=ISSUED + timedelta(days=2), merchant="하버픽셀")
    assert asked(give(invoice(), "31,240")) == ["likely_duplicate"]


@pytest.mark.parametrize("is_booked", [False, True])
def test_undoing_the_import_asks_for_the_won_again(shop, owner, invoice, imported, book_all, is_booked):
    statement = imported("shinhan", IN_DOLLARS)
    if is_booked:
        book_all()
    invoice()
    importing.undo(statement, user=owner)
    assert (totals(shop), shop.receipts.waiting().count()) == ([], 1)
    imported("shinhan", IN_DOLLARS | {"amount": 31_620})
    assert totals(shop) == [31_620]


def test_a_private_purchase_stays_private_when_its_row_is_imported_again(shop, owner, invoice, imported, edit):
    statement = imported("shinhan", IN_DOLLARS)
    edit(invoice().entry, account="private", remember="")
    importing.undo(statement, user=owner)
    imported("shinhan", IN_DOLLARS)
    assert shop.entries.live().get().account == "private"


def test_a_paper_that_was_split_off_takes_its_won_again(shop, owner, invoice, imported):
    statement = imported("shinhan", IN_DOLLARS)
    part, _rest = splitting.split(invoice(), splitting.top_and_bottom(0.9), user=owner)
    importing.undo(statement, user=owner)
    assert codes(shop.receipts.waiting().get(pk=part.pk)) == ["foreign_currency"]
    imported("shinhan", IN_DOLLARS)
    assert totals(shop) == [31_240]


@pytest.mark.parametrize(("layout", "row", "booked"), [("lotte", NAMED, []), ("shinhan", IN_DOLLARS, ["22.00"])])
def test_a_row_that_fits_two_invoices_is_taken_only_by_its_dollars(shop, invoice, imported, layout, row, booked):
    invoice()
    invoice(day=ISSUED + timedelta(days=1), total="$24.00")
    imported(layout, row)
    assert [entry.foreign_total for entry in shop.entries.all()] == booked


def test_a_paper_that_was_taken_off_a_row_does_not_take_it_again(shop, owner, invoice, imported):
    imported("lotte", NAMED)
    posting.separate(invoice(), user=owner)
    imported("samsung", NAMED | {"seller": "새벽상회", "amount": 5_000})
    assert (shop.entries.get().currency, shop.receipts.waiting().count()) == ("", 1)


def test_a_voided_charge_is_not_booked_again_by_its_invoice(shop, owner, invoice, imported, book_all, give):
    imported("shinhan", IN_DOLLARS)
    entries.void(book_all()[0], user=owner)
    assert asked(give(invoice(), "31,240")) == ["dismissed"]
    assert totals(shop) == []


def test_a_closed_period_is_not_posted_to(shop, owner, invoice, imported):
    receipt = invoice()
    periods.close(shop, ISSUED - timedelta(days=5), ISSUED, user=owner)
    imported("shinhan", IN_DOLLARS)
    receipt.refresh_from_db()
    assert (receipt.status, totals(shop)) == ("confirm", [])


def test_a_credit_note_takes_the_won_of_its_cancellation(shop, invoice, imported):
    back = days_later(IN_DOLLARS, 11) | {"amount": -14_100, "해외이용금액": "-10.00"}
    imported("shinhan", IN_DOLLARS, back)
    invoice()
    invoice("Credit Note", ISSUED + timedelta(days=10), "$10.00")
    assert (totals(shop), states(shop)) == ([-14_100, 31_240], ["linked", "linked"])
    assert verdicts(shop) == ["no_vat", "no_vat"]


def test_an_invoice_of_nothing_is_booked_with_a_tap(shop, invoice, give, browser):
    receipt = invoice(total="$0.00")
    assert offered(browser, receipt) == [0]
    give(receipt, "0", answered=["foreign_currency:"])
    assert totals(shop) == [0]


@pytest.mark.parametrize("version", ["2", "3", "4"])
def test_a_program_of_any_version_gives_the_won(api, invoice, version):
    receipt = invoice()
    assert api.confirm(receipt, version=version).status_code == 422
    state = api.confirm(receipt, {"total_krw": 31_240, "total_status": "read"}, version=version).json()
    entry = api.read(f"entries/{state['entry_id']}").json()
    assert (entry["total_krw"], entry["currency"], entry["foreign_total"]) == (31_240, "USD", "22.00")
    assert ("foreign" in state["receipt"]) == (version == "4")


def test_a_program_writes_a_foreign_amount_as_text(api):
    assert api.enter(total_krw=31_240, currency="USD", foreign_total="22").json()["foreign_total"] == "22.00"
    assert api.enter(total_krw=31_240, currency="USD", foreign_total=22.0).status_code == 422
    assert api.enter(total_krw=31_240, foreign_total="22").status_code == 409


def test_the_export_has_the_original_in_its_last_columns(shop, invoice, give):
    give(invoice(), "31,240")
    header, row = csv.reader(io.StringIO(b"".join(ledger_csv(Books(shop, ISSUED, DAY))).decode("utf-8-sig")))
    assert (header[-2:], row[-2:]) == (["통화", "외화 금액"], ["USD", "22.00"])
    assert row[header.index("합계")] == "31240"
