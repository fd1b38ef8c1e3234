import pytest
from pydantic import ValidationError

from extraction.reading import Reading
from extraction.schema import ReceiptV3, as_version, parse_document, unread_receipt, upgrade

V2 = {"schema_version": "2", "total_krw": 0, "total_status": "read", "purchased_on": "2026-03-01", "category": "meal"}
V3 = upgrade(parse_document(V2)).model_dump(mode="json")
DOLLARS = {"currency": "USD", "total": "22.00", "tax": None}
V4 = V3 | {"schema_version": "4", "total_krw": None, "total_status": "not_printed", "foreign": DOLLARS}


def test_version_2_has_exactly_five_keys_and_survives_an_upgrade():
    assert as_version(ReceiptV3.model_validate(V3), "2").model_dump(mode="json") == V2


@pytest.mark.parametrize("document", [V2, V3, V4], ids=["2", "3", "4"])
def test_every_key_is_required(document):
    assert parse_document(document).model_dump(mode="json") == document
    for key in document:
        with pytest.raises(ValidationError):
            parse_document({name: value for name, value in document.items() if name != key})


@pytest.mark.parametrize(
    "change",
    [
        {"total_krw": "12,000원"},
        {"total_krw": "12000"},
        {"total_krw": 12000.5},
        {"total_krw": True},
        {"total_krw": -1},
        {"total_krw": None},
        {"total_status": "illegible"},
        {"schema_version": "4"},
        {"schema_version": "5"},
        {"foreign": None},
        {"category": "snacks"},
        {"business_number": "123-45-67891"},
        {"purchased_time": "24:00"},
        {"id": 1},
        {"user": "someone"},
    ],
    ids=ascii,
)
def test_refused(change):
    with pytest.raises(ValidationError):
        parse_document(V3 | change)


def test_unknown_is_never_zero():
    assert (unread_receipt().total_krw, unread_receipt().itemised_krw) == (None, None)


def test_version_4_of_a_paper_in_won_adds_one_null_key():
    assert as_version(parse_document(V3), "4").model_dump(mode="json") == V3 | {"schema_version": "4", "foreign": None}


@pytest.mark.parametrize(("version", "keys"), [("2", V2), ("3", V3)])
def test_an_older_version_of_a_foreign_paper_has_its_own_keys_and_no_total(version, keys):
    document = as_version(parse_document(V4), version).model_dump(mode="json")
    assert document == keys | {"total_krw": None, "total_status": "not_printed"}


@pytest.mark.parametrize(
    "change", [{"total": 22.0}, {"total": 22}, {"total": "-22.00"}, {"total": "1,200"}, {"currency": "KRW"}], ids=ascii
)
def test_a_foreign_amount_is_plain_decimal_text(change):
    with pytest.raises(ValidationError):
        parse_document(V4 | {"foreign": DOLLARS | change})


@pytest.mark.parametrize("document", [V3, V4], ids=["3", "4"])
def test_a_stored_reading_opens_by_its_version(document):
    assert Reading.model_validate({"receipt": document}).model_dump(mode="json")["receipt"] == document
