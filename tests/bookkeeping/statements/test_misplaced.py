"""A list that is given to the receipt upload."""

import io

from django.urls import reverse

from bookkeeping.statements import importing
from tests.bookkeeping.factories import as_file, picture
from tests.extraction.statements.containers import csv_of, invoice_xml, pdf_of, printed, secure_mail


def send(browser, shop, *contents, **options):
    return browser.post(reverse("upload", args=[shop.pk]), {"file": list(map(as_file, contents))}, **options)


def answers(browser, shop, *contents):
    return send(browser, shop, *contents, headers={"Accept": "application/json"}).json()["files"]


def test_it_goes_to_the_statements_while_a_photo_beside_it_stays(browser, shop):
    listed, photo = answers(browser, shop, pdf_of(printed()), picture(0))
    assert listed["result"] == "statement"
    assert "went to Cards and bank" in listed["message"]
    assert listed["url"] == shop.statements.get().get_absolute_url()
    assert photo["receipt"] == shop.receipts.get().pk


def test_a_plain_form_goes_on_to_the_statements_page(browser, shop):
    assert send(browser, shop, secure_mail()).url == shop.statements.get().get_absolute_url()
    assert not shop.receipts.exists()


def test_an_employee_is_told_to_pass_it_on(browser_of, member, shop):
    (answer,) = answers(browser_of(member("employee")), shop, csv_of())
    assert answer["result"] == "refused"
    assert "Give it to the owner" in answer["message"]
    assert not shop.statements.exists()


def test_bytes_that_a_receipt_already_has_stay_with_it(browser, shop, queued):
    receipt = queued(pdf_of(printed()))
    assert answers(browser, shop, pdf_of(printed()))[0]["receipt"] == receipt.pk


def test_an_invoice_from_its_xml_and_from_hometaxs_list_is_one_row(shop, owner):
    listed = (
        "작성일자,승인번호,공급자사업자등록번호,상호,공급받는자사업자등록번호,상호,합계금액,공급가액,세액\n"
        "2026-05-31,20260531-41000000-a0000007,220-81-00016,(주)바람상회,123-45-67891,한결식당,55000,50000,5000"
    )
    for data in (invoice_xml(), listed.encode()):
        statement = importing.accept(importing.receive(shop, "invoice", io.BytesIO(data), user=owner), user=owner)
        assert statement.row_count == 1
    assert shop.statement_rows.count() == 1
