"""The ledger's rules and questions, as a program meets them."""

from datetime import timedelta

import pytest

from bookkeeping.ledger import periods
from tests.bookkeeping.api.refusals import answers, asked, invalid_fields, refusal
from tests.bookkeeping.factories import DAY

REFUSED = (409, "refused")
SLIP = {"merchant": "새벽상회", "business_number": "2148700013", "total_krw": 22_000, "vat_krw": 2_000}
INVOICE = SLIP | {"evidence": "tax_invoice", "purchased_on": DAY + timedelta(days=1)}
LAST_MONTH = DAY.replace(day=1) - timedelta(days=1)
MONTH_TOTAL = {"kind": "sale", "channel": "card", "purchased_on": LAST_MONTH, "is_month_total": True}
DAY_SALE = {"kind": "sale", "channel": "card", "purchased_on": LAST_MONTH.replace(day=5)}


@pytest.fixture
def purchase(post):
    return post()


@pytest.fixture
def refund(api, purchase):
    return lambda: api.enter(kind="refund", total_krw=-11_000, refund_of_id=purchase.pk).json()["id"]


def test_a_new_total_takes_the_tax_figures_along(api, post):
    slip = post(total_krw=330_000, supply_krw=300_000, vat_krw=30_000)
    changed = api.change(slip.pk, total_krw=33_000).json()
    assert (changed["supply_krw"], changed["vat_krw"]) == (30_000, 3_000)


def test_vat_above_an_eleventh_cannot_be_posted(api):
    assert refusal(api.enter(vat_krw=10_000)) == REFUSED


def test_vat_cannot_be_changed_to_above_an_eleventh(api, purchase):
    assert refusal(api.change(purchase.pk, vat_krw=10_000)) == REFUSED


def test_an_invoice_without_vat_is_offered_the_tenth(api):
    answer = api.enter(total_krw=1_650_000, evidence="tax_invoice")
    assert asked(answer) == ["invoice_without_vat"]
    assert "150,000" in answer.json()["details"][0]["message"]


def test_items_above_the_total_are_asked_about(api):
    assert asked(api.enter(lines=[{"name": "쌀", "amount_krw": 20_000}])) == ["items_above_total"]


def test_the_year_1026_is_refused(api, purchase):
    assert refusal(api.enter(purchased_on="1026-03-02")) == REFUSED
    assert refusal(api.change(purchase.pk, purchased_on="1026-03-02")) == REFUSED


def test_the_year_2016_is_posted_once_it_is_accepted(api):
    question = api.enter(purchased_on="2016-03-02")
    assert asked(question) == ["date_old"]
    assert api.enter(purchased_on="2016-03-02", answered=answers(question)).status_code == 201


def test_a_change_to_2016_is_made_once_it_is_accepted(api, purchase):
    question = api.change(purchase.pk, purchased_on="2016-03-02")
    assert asked(question) == ["date_old"]
    assert api.change(purchase.pk, purchased_on="2016-03-02", answered=answers(question)).status_code == 200


def test_a_refund_cannot_be_changed_to_above_its_purchase(api, refund):
    assert api.change(refund(), total_krw=-110_000).status_code == 409
    assert api.summary()["expenses_krw"] == 0


def test_a_refund_cannot_be_restored_above_its_purchase(api, refund):
    first = refund()
    api.void(first)
    refund()
    assert refusal(api.restore(first)) == REFUSED
    assert api.summary()["expenses_krw"] == 0


def test_a_refunded_purchase_cannot_be_voided(api, purchase, refund):
    refund()
    assert refusal(api.void(purchase.pk)) == REFUSED


def test_a_refund_of_a_split_purchase_must_name_its_items(api, post):
    lines = [{"name": "쌀", "amount_krw": 33_000}, {"name": "술", "amount_krw": 77_000, "account": "private"}]
    body = {"kind": "refund", "total_krw": -7_000, "refund_of_id": post(total_krw=110_000, lines=lines).pk}
    assert answers(api.enter(**body)) == [None]
    api.enter(**body, lines=[{"name": "술", "amount_krw": 7_000}])
    assert api.summary()["private_krw"] == 70_000


def test_a_likely_duplicate_names_the_other_entry(api, purchase):
    question = api.enter(merchant=purchase.merchant)
    assert asked(question) == ["likely_duplicate"]
    assert question.json()["details"][0]["entry_id"] == purchase.pk


def test_restoring_asks_about_a_copy_that_came_meanwhile(api, purchase, post):
    api.void(purchase.pk)
    post()
    question = api.restore(purchase.pk)
    assert asked(question) == ["likely_duplicate"]
    assert api.summary()["expenses_krw"] == 11_000
    assert api.restore(purchase.pk, answered=answers(question)).status_code == 200


def test_an_invoice_after_its_slip_proposes_to_cover_it(api, post):
    slip = post(**SLIP)
    question = api.enter(**INVOICE)
    assert asked(question) == ["covers_notes"]
    assert question.json()["details"][0]["candidate_ids"] == [slip.pk]
    assert question.json()["details"][0]["suggested_ids"] == [slip.pk]


@pytest.mark.parametrize(("choice", "expenses_krw"), [("proposed", 22_000), ("slip", 22_000), ("none", 44_000)])
def test_an_invoice_covers_what_the_program_chooses(api, post, choice, expenses_krw):
    covers = {"proposed": None, "slip": [post(**SLIP).pk], "none": []}[choice]
    assert api.enter(**INVOICE, answered=answers(api.enter(**INVOICE)), covers=covers).status_code == 201
    assert api.summary()["expenses_krw"] == expenses_krw


def test_an_invoice_cannot_cover_what_was_not_offered(api, post):
    other = post(merchant="바른주유소")
    assert invalid_fields(api.enter(**INVOICE, covers=[other.pk])) == ["covers"]
    assert api.summary()["expenses_krw"] == 11_000


@pytest.mark.parametrize(("first", "second"), [(MONTH_TOTAL, DAY_SALE), (DAY_SALE, MONTH_TOTAL)])
def test_a_months_total_and_its_days_never_both_count(api, first, second):
    assert api.enter(**first).json()["is_month_total"] is (first is MONTH_TOTAL)
    assert refusal(api.enter(**second)) == REFUSED


def test_a_months_total_cannot_be_restored_over_its_days(api):
    total = api.enter(**MONTH_TOTAL).json()["id"]
    api.void(total)
    api.enter(**DAY_SALE)
    assert refusal(api.restore(total)) == REFUSED


def test_a_sale_cannot_move_into_a_month_with_a_total(api):
    api.enter(**MONTH_TOTAL)
    sale = api.enter(**DAY_SALE | {"purchased_on": DAY}).json()["id"]
    assert refusal(api.change(sale, purchased_on=DAY_SALE["purchased_on"])) == REFUSED


def test_a_closed_day_takes_no_write(api, purchase, shop, owner):
    periods.close(shop, DAY, DAY, user=owner)
    tried = [api.enter(total_krw=500), api.change(purchase.pk, total_krw=500), api.void(purchase.pk)]
    assert [refusal(each) for each in tried] == [REFUSED] * 3
