import pytest

from bookkeeping.ledger import periods
from extraction.findings import finding
from tests.bookkeeping.api.refusals import answers, asked, invalid_fields
from tests.bookkeeping.factories import DAY, ILLEGIBLE, codes, item


@pytest.mark.parametrize("version", ["2", "3"])
def test_a_corrected_document_is_posted_once(api, read, shop, version):
    receipt = read(total_krw=8_600)
    answer = api.confirm(receipt, {"total_krw": 8_700}, version)
    assert (answer.status_code, answer.json()["status"]) == (200, "posted")
    assert api.confirm(receipt, {"total_krw": 8_700}, version).status_code == 409
    assert list(shop.entries.values_list("pk", "total_krw")) == [(answer.json()["entry_id"], 8_700)]


def test_an_unchanged_document_posts_only_with_its_questions_answered(api, read, shop):
    receipt = read(total_krw=8_600)
    asked = api.confirm(receipt).json()
    assert (asked["code"], shop.entries.count()) == ("unanswered", 0)
    assert api.confirm(receipt, answered=[each["answer"] for each in asked["details"]]).status_code == 200
    assert shop.entries.get().total_krw == 8_600


def test_a_document_without_a_total_names_the_field(api, read):
    answer = api.confirm(read(**ILLEGIBLE))
    assert (answer.status_code, answer.json()["details"][0]["field"]) == (422, "receipt.total_krw")


def test_version_2_cannot_confirm_a_refund(api, read):
    receipt = read(total_krw=8_600, kind="refund")
    assert api.confirm(receipt, {"total_krw": 8_700}, "2").json()["code"] == "refund_needs_v3"


def test_no_answer_opens_a_closed_period(api, read, shop, owner):
    receipt = read(total_krw=8_600)
    periods.close(shop, DAY, DAY, user=owner)
    answers = [each["answer"] for each in api.confirm(receipt).json()["details"]]
    assert (api.confirm(receipt, answered=answers).status_code, shop.entries.count()) == (409, 0)


def test_a_closed_period_offers_no_answer(api, read, shop, owner):
    receipt = read(total_krw=8_600)
    periods.close(shop, DAY, DAY, user=owner)
    assert answers(api.confirm(receipt, {"total_krw": 8_700})) == [None]


@pytest.mark.parametrize("answer", [None, "closed_period:"])
def test_trying_to_accept_a_closed_period_is_refused(api, read, shop, owner, answer):
    receipt = read(total_krw=8_600)
    periods.close(shop, DAY, DAY, user=owner)
    assert api.confirm(receipt, {"total_krw": 8_700}, answered=[answer]).json()["code"] == "refused"


def test_new_tenders_settle_a_doubt_about_them(api, read):
    receipt = read(tenders=[{"method": "card", "amount_krw": 9_700}])
    assert asked(api.confirm(receipt)) == ["tenders_mismatch"]
    assert api.confirm(receipt, {"tenders": [{"method": "card", "amount_krw": 8_700}]}).status_code == 200


def test_new_items_that_still_differ_are_asked_about_again(api, read):
    receipt = read(total_krw=8_600)
    assert asked(api.confirm(receipt, {"items": [item("참치김밥", 4_500)]})) == ["items_mismatch"]


@pytest.mark.parametrize("version", ["2", "3"])
def test_an_unchanged_foreign_total_is_not_taken_for_won(api, read, version):
    receipt = read(reading={"doubts": [finding("foreign_currency")]})
    assert codes(receipt) == ["foreign_currency"]
    assert asked(api.confirm(receipt, version=version)) == ["foreign_currency"]


def test_a_sellers_taught_name_is_kept(api, read, shop):
    shop.seller_rules.create(read_name="달토끼 분식", name="달토끼")
    api.confirm(read(total_krw=8_600), {"total_krw": 8_700})
    entry = shop.entries.get()
    assert entry.merchant == "달토끼"
    assert "merchant" not in entry.typed


@pytest.mark.parametrize(
    ("changes", "body", "field"),
    [
        ({"business_number": "2148700019"}, {}, "receipt.business_number"),
        ({"card_last4": "12*4"}, {}, "receipt.card_last4"),
        ({"items": [item("사탕", 10)] * 501}, {}, "receipt.items"),
        ({}, {"account": "sales"}, "account"),
    ],
)
def test_a_bad_value_is_named(api, read, changes, body, field):
    assert invalid_fields(api.confirm(read(total_krw=8_600), changes, **body)) == [field]


def test_the_account_and_the_memo_are_posted(api, read, shop):
    api.confirm(read(total_krw=8_600), {"total_krw": 8_700}, account="private", memo=" 점심\n식사")
    assert list(shop.entries.values_list("account", "memo")) == [("private", "점심 식사")]


def test_a_photographed_invoice_covers_what_the_program_chooses(api, read, post):
    slip = post(total_krw=8_700, merchant="달토끼 분식", evidence="delivery_note")
    receipt = read(evidence="tax_invoice")
    assert api.confirm(receipt, answered=answers(api.confirm(receipt)), covers=[slip.pk]).status_code == 200
    assert api.summary()["expenses_krw"] == 8_700
