"""A photo or a typed entry posts at once, and is marked while its account is a guess."""

import pytest

from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries
from tests.bookkeeping.factories import DAY, item, shown_form, url
from tests.bookkeeping.review.purchases import NUMBER, UNKNOWN, accounts, charge, guesses


@pytest.fixture
def guessed(read):
    return read(merchant=UNKNOWN, category="other", items=[item("A-12", 8_700)]).entry


def test_the_mark_shows_on_the_page_and_in_the_api(guessed, browser, api):
    assert "is a guess" in browser.get(url("entry", guessed)).text
    assert api.read(f"entries/{guessed.pk}").json()["is_account_guessed"]
    assert api.summary()["expenses_krw"] == 8_700


@pytest.mark.parametrize(
    ("given", "count"),
    [({"merchant": UNKNOWN}, 1), ({"merchant": "한국전력공사"}, 0), ({"account": "other"}, 0), ({"kind": "sale"}, 0)],
)
def test_a_typed_entry_is_a_guess_only_if_nothing_settles_it(shop, api, given, count):
    assert api.enter(**given).status_code == 201
    assert guesses(shop) == count


@pytest.mark.parametrize(("changes", "count"), [({}, 1), ({"account": "repairs"}, 0)])
def test_checking_a_photos_total_does_not_confirm_its_account(shop, read, browser, changes, count):
    receipt = read(merchant=UNKNOWN, category="other", total_krw=8_600, items=[item("A-12", 8_700)])
    form = shown_form(browser.get(url("receipt", receipt))) | {"total_krw": 8_700} | changes
    browser.post(url("confirm", receipt), form)
    assert shop.entries.count() == 1
    assert guesses(shop) == count


@pytest.mark.parametrize(("changes", "count"), [({"memo": "확인"}, 1), ({"account": "repairs"}, 0)])
def test_only_an_edit_of_the_account_takes_the_mark_off(shop, guessed, edit, changes, count):
    edit(guessed, **changes)
    assert guesses(shop) == count


def test_leaving_the_account_to_the_ledger_again_is_no_choice(shop, post, edit):
    edit(post(merchant=UNKNOWN, account="repairs"), account="")
    assert guesses(shop) == 1


@pytest.mark.parametrize(("revision", "count"), [(1, 0), (2, 1)])
def test_a_person_confirms_the_guess_that_they_saw(shop, guessed, browser, revision, count):
    browser.post(url("confirm_account", guessed), {"revision": revision})
    assert guesses(shop) == count
    assert not shop.seller_rules.exists()


def test_better_evidence_replaces_the_guess(shop, guessed, imported):
    imported("hometax_card", charge(amount=8_700, number=NUMBER, 업종="축산물 도매"))
    assert accounts(shop) == ["goods"]
    assert guesses(shop) == 0


def test_evidence_that_bears_a_guess_out_takes_the_mark_off(shop, post, imported):
    entry = post(merchant="누리상사", total_krw=33_000)
    assert entry.is_account_guessed
    imported("hometax_card", charge("누리상사", number=NUMBER, 업종="축산물 도매"))
    assert accounts(shop) == [entry.account]
    assert guesses(shop) == 0


def test_a_closed_guess_stays_until_its_period_is_reopened(shop, owner, guessed, imported, asked):
    period = periods.close(shop, DAY, DAY, user=owner)
    imported("hometax_card", charge(amount=8_700, number=NUMBER, 업종="축산물 도매"))
    assert accounts(shop) == ["other"]
    assert asked() == []
    entries.reopen(period, user=owner, reason="분류")
    assert accounts(shop) == ["goods"]


def test_a_refund_follows_the_answer_about_its_purchase(shop, post, asked, tap):
    purchase = post(merchant=UNKNOWN)
    post(merchant=UNKNOWN, kind="refund", refund_of_id=purchase.pk)
    assert guesses(shop) == 1
    tap(asked()[0], "repairs")
    assert accounts(shop) == ["repairs", "repairs"]


def test_an_invoice_does_not_inherit_a_guess(shop, owner, post):
    note = post(merchant=UNKNOWN, evidence="delivery_note")
    invoice = note.values.but(account="", evidence="tax_invoice", memo="10월 임대료", vat_krw=1_000)
    with pytest.raises(entries.doubts.UnansweredError) as asked:
        entries.record(shop, invoice, user=owner)
    answered = [entries.doubts.answer_key(each) for each in asked.value.findings]
    entries.record(shop, invoice, user=owner, answered=answered, covers=[note.pk])
    assert accounts(shop) == ["rent"]
