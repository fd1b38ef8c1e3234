"""A list that is given to POST /receipts."""

from tests.extraction.statements.containers import invoice_xml


def test_it_is_imported_as_a_statement_and_makes_no_receipt(api, shop):
    response = api.upload(invoice_xml())
    assert response.status_code == 422
    assert response.json()["code"] == "sent_to_statements"
    assert api.get(response["Location"]).json()["status"] == "imported"
    assert shop.statement_rows.count() == 1
    assert not shop.receipts.exists()


def test_a_token_that_only_uploads_imports_nothing(program_of, owner, shop):
    response = program_of(owner, role="employee").upload(invoice_xml())
    assert response.json()["code"] == "not_a_receipt"
    assert not shop.statements.exists()
