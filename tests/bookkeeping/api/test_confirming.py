import pytest

from bookkeeping.ledger import periods
from tests.bookkeeping.factories import DAY, ILLEGIBLE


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
