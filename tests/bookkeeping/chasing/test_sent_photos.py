"""A photo that is sent for a purchase is its evidence or a question, and never a second expense unasked."""

import io
from datetime import timedelta

import pytest
from django.db.models import Sum

from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.receipts import intake, long_receipts, posting, splitting
from bookkeeping.reconciliation import entries
from tests.bookkeeping.factories import DAY, ILLEGIBLE, codes, item, picture, shown_form, url

ANOTHER_PAPER = {
    "total_krw": 52_000,
    "items": [item("전구", 52_000)],
    "merchant": "큰손철물",
    "purchased_on": DAY - timedelta(days=40),
}


@pytest.fixture
def sent_and_read(shop, send, read):
    def arrive(asked, entry=None, **paper):
        assert send(asked, entry).status_code == 302
        return read(shop.receipts.latest("pk"), **paper)

    return arrive


def spent(shop):
    return shop.entries.live().aggregate(total=Sum("total_krw", default=0))["total"]


def asked_about(receipt):
    assert receipt.is_waiting
    return [each.values["entry_id"] for each in posting.open_doubts(receipt) if "entry_id" in each.values]


def test_a_card_rows_own_slip_joins_it_unasked(shop, charged, ask, sent_and_read):
    assert sent_and_read(ask(charged)).entry == charged
    assert spent(shop) == 8_700


@pytest.mark.parametrize("kind", ["typed", "charged", "transferred"])
def test_another_amount_and_date_is_asked_and_changes_nothing(request, shop, keeper, ask, sent_and_read, kind):
    entry = request.getfixturevalue(kind)
    receipt = sent_and_read(ask(entry), **ANOTHER_PAPER)
    assert asked_about(receipt) == [entry.pk]
    assert posting.attach(receipt, entry.pk, user=keeper) == entry
    assert list(shop.entries.values_list("total_krw", "purchased_on")) == [(8_700, DAY)]


def test_it_is_a_second_expense_only_when_a_person_says_so(browser, shop, typed, ask, sent_and_read):
    receipt = sent_and_read(ask(typed), **ANOTHER_PAPER)
    assert "reads ₩52,000" in browser.get(url("evidence_request", shop.evidence_requests.get())).text
    page = browser.get(url("receipt", receipt))
    browser.post(url("confirm", receipt), shown_form(page))
    assert spent(shop) == 8_700
    browser.post(url("confirm", receipt), shown_form(page) | {"answered": [f"sent_for_purchase:{typed.pk}"]})
    assert spent(shop) == 60_700


@pytest.mark.parametrize("days_before", [0, 2, 40])
@pytest.mark.parametrize("kind", ["typed", "transferred"])
def test_one_answer_makes_it_the_evidence(request, shop, keeper, ask, sent_and_read, kind, days_before):
    entry = request.getfixturevalue(kind)
    receipt = sent_and_read(ask(entry), evidence="cash_receipt", purchased_on=DAY - timedelta(days=days_before))
    assert asked_about(receipt) == [entry.pk]
    posting.attach(receipt, entry.pk, user=keeper)
    counted = shop.entries.live().get()
    assert (counted.total_krw, counted.postings.get().receipt) == (8_700, receipt)
    if days_before < 40:
        assert counted.evidence == "cash_receipt"


def test_the_slip_of_another_row_is_asked(shop, charged, post, ask, sent_and_read):
    other = post(total_krw=30_000)
    assert asked_about(sent_and_read(ask(other))) == [other.pk]


def test_sent_twice_it_counts_once(shop, charged, ask, send, read, sent_and_read):
    asked = ask(charged)
    for _ in range(2):
        send(asked, photos=[picture()])
    assert read(shop.receipts.get()).entry == charged
    assert asked_about(sent_and_read(asked)) == [charged.pk]
    assert spent(shop) == 8_700


def test_one_photo_sent_for_two_purchases_is_shown_at_the_other(browser, shop, charged, post, ask, send, read):
    other = post(total_krw=30_000)
    asked = ask(charged, other)
    send(asked, charged, photos=[picture()])
    read(shop.receipts.get())
    send(asked, other, photos=[picture()])
    assert browser.get(url("evidence_request", asked)).text.count("Kept with another purchase") == 1
    assert spent(shop) == 38_700


@pytest.mark.parametrize("paper", [{}, ANOTHER_PAPER], ids=["same", "another"])
@pytest.mark.parametrize("kind", ["typed", "charged", "transferred"])
def test_a_purchase_that_was_voided_meanwhile_is_asked(request, shop, owner, ask, sent_and_read, kind, paper):
    entry = request.getfixturevalue(kind)
    asked = ask(entry)
    entries.void(entry, user=owner)
    assert codes(sent_and_read(asked, **paper)) == ["dismissed"]
    assert spent(shop) == 0


def test_a_purchase_that_an_invoice_covered_meanwhile_is_asked(shop, owner, typed, post, ask, sent_and_read):
    asked = ask(typed)
    invoice = post(total_krw=110_000, evidence="tax_invoice")
    ledger.cover_entries([typed], by=invoice, user=owner, reason="")
    receipt = sent_and_read(asked, **ANOTHER_PAPER)
    assert asked_about(receipt) == [typed.pk]
    posting.attach(receipt, typed.pk, user=owner)
    assert spent(shop) == 110_000


@pytest.mark.parametrize("days_before", [0, 2])
@pytest.mark.parametrize("kind", ["typed", "transferred"])
def test_a_closed_purchase_takes_the_photo_and_stays(request, shop, owner, ask, sent_and_read, kind, days_before):
    entry = request.getfixturevalue(kind)
    asked = ask(entry)
    periods.close(shop, DAY, DAY, user=owner)
    receipt = sent_and_read(asked, evidence="cash_receipt", purchased_on=DAY - timedelta(days=days_before))
    assert posting.attach(receipt, entry.pk, user=owner) == entry
    assert list(shop.entries.values_list("evidence", "is_void")) == [(entry.evidence, False)]


def test_an_unreadable_photo_can_be_kept_with_its_purchase(browser, shop, typed, ask, sent_and_read):
    asked = ask(typed)
    receipt = sent_and_read(asked, items=[], **ILLEGIBLE)
    assert url("attach_receipt", receipt) in browser.get(url("evidence_request", asked)).text
    browser.post(url("attach_receipt", receipt), {"attach_to": typed.pk})
    assert typed.postings.get().receipt == receipt


@pytest.mark.parametrize("how", ["retaken", "split", "joined"])
def test_what_is_made_from_it_is_asked_too(shop, keeper, typed, ask, sent_and_read, queued, read, how):
    receipt = sent_and_read(ask(typed), items=[], **ILLEGIBLE)
    if how == "retaken":
        made = intake.replace_photo(receipt, intake.inspect("새 사진", io.BytesIO(picture(7))), user=keeper)
    elif how == "split":
        made = splitting.split(receipt, splitting.top_and_bottom(0.5), user=keeper)[0]
    else:
        made = long_receipts.join([receipt, queued()], user=keeper)
    assert asked_about(read(made, **ANOTHER_PAPER)) == [typed.pk]
