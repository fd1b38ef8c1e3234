import io
import random

import pytest
import pyzipper

from extraction.errors import BadFileError
from extraction.statements import load_sheets, read_statement
from tests.extraction.statements.containers import (
    BUYER,
    LIST,
    csv_of,
    invoice_xml,
    locked_xls,
    locked_xlsx,
    mail_with,
    pdf_of,
    printed,
    secure_mail,
    xlsx_of,
    zip_of,
)

NOISE = random.Random(0).randbytes(2_000)


def rows_of(data, password=""):
    (sheet,) = load_sheets(data, password=password)
    return sheet.rows


def refusal_of(data, password=""):
    with pytest.raises(BadFileError) as raised:
        load_sheets(data, password=password)
    return raised.value.code


def locked_zip(password):
    file = io.BytesIO()
    with pyzipper.AESZipFile(file, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(password.encode("cp949"))
        archive.writestr("list.csv", csv_of())
    return file.getvalue()


def locked_xlsx_in_a_zip(password):
    return zip_of({"list.xlsx": locked_xlsx(password)})


def locked_pdf(password):
    return pdf_of(printed(), password=password)


@pytest.mark.parametrize("lock", [locked_xlsx, locked_xls, locked_zip, locked_xlsx_in_a_zip, locked_pdf])
def test_a_locked_file_opens_with_its_password_alone(lock):
    data = lock("850214")
    assert refusal_of(data) == "locked"
    assert refusal_of(data, "850215") == "wrong_password"
    assert rows_of(data, "850214") == LIST


def test_a_zips_korean_password_is_tried_as_windows_spells_it():
    assert rows_of(locked_zip("바람"), "바람") == LIST


@pytest.mark.parametrize("lock", [locked_xlsx, locked_xls])
def test_excels_own_password_is_not_asked_for(lock):
    assert rows_of(lock("VelvetSweatshop")) == LIST


@pytest.mark.parametrize(
    "data", [xlsx_of(), pdf_of(printed()), zip_of({"list.csv": csv_of()})], ids=["xlsx", "PDF", "zip"]
)
def test_a_password_that_is_not_needed_does_no_harm(data):
    assert rows_of(data, "850214") == LIST


def test_a_locked_workbook_that_is_cut_short_is_damaged():
    assert refusal_of(locked_xlsx("850214")[:1500], "850214") == "damaged"


def test_every_member_of_a_zip_is_read_or_named():
    members = {"5월/": "", "5월/카드.xlsx": xlsx_of(), "은행.csv": csv_of(), "안내.bin": NOISE}
    members |= {"inner.zip": zip_of({"list.csv": csv_of()}), "__MACOSX/._은행.csv": "junk", ".DS_Store": "junk"}
    assert [(sheet.name, sheet.rows, sheet.unread) for sheet in load_sheets(zip_of(members))] == [
        ("5월/카드.xlsx / Sheet", LIST, ""),
        ("은행.csv", LIST, ""),
        ("안내.bin", [], "unsupported"),
        ("inner.zip", [], "unsupported"),
    ]


@pytest.mark.parametrize("encoding", ["cp949", "utf-8"])
def test_a_members_unmarked_name_is_korean(encoding):
    name = "승인내역".encode(encoding)
    data = zip_of({"Q" * len(name): csv_of()}).replace(b"Q" * len(name), name)
    assert load_sheets(data)[0].member == "승인내역"


@pytest.mark.parametrize(
    ("members", "code"),
    [
        ({"folder/": ""}, "empty"),
        ({"안내.bin": NOISE}, "unsupported"),
        ({f"{number}.csv": "a" for number in range(201)}, "too_many_files"),
        ({"a.csv": "0" * 2**24, "b.csv": "0" * 2**24}, "too_large_inside"),
        ({"a.csv": "1\n" * 110_000, "b.csv": "1\n" * 110_000}, "too_many_rows"),
    ],
)
def test_a_zip_is_held_to_the_limits_of_one_file(members, code):
    assert refusal_of(zip_of(members)) == code


def test_a_name_cut_inside_a_character_spoils_only_that_character():
    data = csv_of().decode().encode("cp949").replace("철물".encode("cp949"), "철물".encode("cp949")[:3])
    assert rows_of(data) == [[cell.replace("철물", "철\ufffd") for cell in row] for row in LIST]


def test_a_pages_tables_and_the_text_between_them_keep_their_order():
    page = """<html><head><title>unseen</title></head><body><h1>2026년 5월</h1><script>unseen()</script>
        <table><tr><td rowspan=9>가</td ><td>나</td ></tr ></table><!-- unseen -->해외
        <table><tr><td>안내<table><tr><td>다</TD ><td>1,000</td ></tr></table></td></tr></table>"""
    assert rows_of(page.encode()) == [["2026년 5월"], ["가", "나"], ["해외 안내"], ["다", "1,000"]]


def invoice_of(data, password=""):
    ((row,),) = [table.rows for table in read_statement(data, password=password)]
    return row


def test_an_invoice_is_read_as_hometax_lists_it():
    invoice = invoice_of(invoice_xml())
    assert invoice.date.isoformat() == "2026-05-31"
    assert (invoice.merchant, invoice.business_number) == ("바람상회", "2208100016")
    assert (invoice.holder, invoice.holder_number) == ("한결식당", BUYER)
    assert (invoice.amount_krw, invoice.supply_krw, invoice.vat_krw) == (55_000, 50_000, 5_000)
    assert invoice.approval_number == "20260531-41000000-a0000007"
    assert invoice.item == "종이컵"


def test_an_amendment_is_negative_and_names_its_original():
    original = "<OriginalIssueID>202604304100000000000003</OriginalIssueID>"
    invoice = invoice_of(invoice_xml("0201", -50_000, -5_000, original))
    assert invoice.amount_krw == -55_000
    assert invoice.invoice_kind == "수정세금계산서"
    assert "20260430-41000000-00000003" in invoice.note


def test_an_invoice_without_vat_says_so():
    assert invoice_of(invoice_xml("0301", vat=0)).invoice_kind == "계산서"


def test_a_private_buyers_resident_number_is_not_kept():
    assert "8502141000000" not in str(rows_of(invoice_xml(buyer="8502141000000")))


@pytest.mark.parametrize(
    "data",
    [
        invoice_xml()[:-200],
        invoice_xml().replace(b"GrandTotalAmount", b"Other"),
        invoice_xml().replace(b"?>", b'?><!DOCTYPE TaxInvoice [<!ENTITY n "5">]>').replace(b">55000", b">&n;5000"),
    ],
    ids=["cut short", "no total", "an entity"],
)
def test_an_invoice_that_is_not_whole_is_refused(data):
    assert refusal_of(data) == "damaged"


@pytest.mark.parametrize("cipher", ["1", "2"], ids=["AES", "SEED"])
@pytest.mark.parametrize("number", [BUYER, " 123-45-67891 "])
def test_secure_mail_opens_with_the_buyers_number(cipher, number):
    assert rows_of(secure_mail(cipher), number) == rows_of(invoice_xml())


def test_secure_mail_says_why_it_stays_shut():
    assert refusal_of(secure_mail()) == "locked"
    assert refusal_of(secure_mail(), "2208100016") == "wrong_password"
    assert refusal_of(secure_mail("3"), BUYER) == "unsupported_cipher"
    assert refusal_of(secure_mail()[:-500], BUYER) == "damaged"


@pytest.mark.parametrize("attachment", [secure_mail(), invoice_xml()], ids=["secure mail", "XML"])
def test_an_invoice_is_found_in_a_saved_mail(attachment):
    assert rows_of(mail_with(attachment), BUYER) == rows_of(invoice_xml())
