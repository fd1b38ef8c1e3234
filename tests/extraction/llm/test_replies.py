import pytest

from extraction.llm.replies import ReplySchemaError, ReplySyntaxError, parse_object, validate_object
from extraction.schema import ReceiptV2, ReceiptV3, unread_receipt

GOOD = {
    "schema_version": "2",
    "total_krw": 100,
    "total_status": "read",
    "purchased_on": "2026-03-01",
    "category": "meal",
}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "}"}',
        'Here it is: {"a": "}"} Enjoy.',
        '```json\n{"a": "}"}\n```',
        '<think>{"a": 0}?</think>\n```\n{"a": "}"}\n```',
    ],
)
def test_unwrapped(text):
    assert parse_object(text) == {"a": "}"}


@pytest.mark.parametrize(
    "text",
    [
        "I cannot read this.",
        '{"total": 1, "items": [{"a": 1},]}',
        '{"items": [{"a": 1}',
        "{'a': 1}",
        '{"a": 1} or {"a": 2}',
        '[{"a": 1}]',
        '{"a": 1, "a": 2}',
        '{"a": NaN}',
        pytest.param('{"a":' * 100_000, id="deep"),
    ],
)
def test_nothing_else_is_mended(text):
    with pytest.raises(ReplySyntaxError):
        parse_object(text)


def test_enums_ignore_letter_case_and_other_text_keeps_it():
    changes = {
        "category": "MEAL",
        "merchant": "CARD",
        "payment_method": "Card",
        "tenders": [{"method": "Cash", "amount_krw": 1}],
    }
    receipt = validate_object(unread_receipt().model_dump(mode="json") | changes, ReceiptV3)
    assert (receipt.category, receipt.merchant, receipt.payment_method, receipt.tenders[0].method) == (
        "meal",
        "CARD",
        "card",
        "cash",
    )


@pytest.mark.parametrize(
    "change",
    [{"total_krw": "12,000원"}, {"total_krw": -1}, {"schema_version": "3"}, {"shop": 1}, {"purchased_on": 1772323200}],
    ids=ascii,
)
def test_the_original_constraints_hold(change):
    with pytest.raises(ReplySchemaError, match=next(iter(change))):
        validate_object(GOOD | change, ReceiptV2)
