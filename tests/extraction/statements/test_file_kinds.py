import io

import pytest
from PIL import Image

from extraction.statements.file_kinds import is_receipt_file, is_statement
from tests.extraction.pdfs import text_pdf
from tests.extraction.statements import containers as made

SLIP = ["신용카드 매출전표", "가맹점명\t바람상회", "거래일시\t2026.05.14 12:05", "매입일자\t2026.05.15", "합계\t27,300"]
SLIP_AS_A_TABLE = [["거래일시", "가맹점명", "금액"], ["2026.05.14", "바람상회", "27,300"], ["매입일", "2026.05.15"]]
DELIVERY_NOTE = [
    ["일자", "품목", "금액", "잔액"],
    *([f"2026.05.1{day}", "종이컵", "9,000", "9,000"] for day in range(3)),
]


def photo():
    file = io.BytesIO()
    Image.new("RGB", (300, 400)).save(file, "JPEG")
    return file.getvalue()


LISTS = {
    "xlsx": made.xlsx_of,
    "locked xls": lambda: made.locked_xls("850214"),
    "csv": made.csv_of,
    "html": made.html_of,
    "pdf": lambda: made.pdf_of(made.printed()),
    "zip": lambda: made.zip_of({"내역.xlsx": made.xlsx_of()}),
    "xml": made.invoice_xml,
    "secure mail": made.secure_mail,
    "mail with secure mail": lambda: made.mail_with(made.secure_mail()),
    "message": lambda: "삼성4321승인 박*솔 27,300원 05/14 12:05 바람상회".encode(),
}
RECEIPTS = {
    "photo": photo,
    "slip": lambda: text_pdf(SLIP),
    "slip as a table": lambda: made.pdf_of(made.printed(SLIP_AS_A_TABLE)),
    "delivery note": lambda: made.pdf_of(made.printed(DELIVERY_NOTE)),
    "mail": lambda: made.mail_with(text_pdf(SLIP)),
}
IN_DOUBT = {
    "empty": bytes,
    "locked pdf": lambda: text_pdf(SLIP, locked=True),
    "slip in html": lambda: made.html_of(SLIP_AS_A_TABLE),
    "delivery note in html": lambda: made.html_of(DELIVERY_NOTE),
    "zip of photos": lambda: made.zip_of({"1.jpg": photo()}),
    "cut zip": lambda: made.xlsx_of()[:100],
    "note": lambda: "장 볼 것, 종이컵, 냅킨".encode(),
}


@pytest.mark.parametrize("name", [*LISTS, *RECEIPTS, *IN_DOUBT])
def test_a_file_is_a_list_a_receipt_or_neither(name):
    data = (LISTS | RECEIPTS | IN_DOUBT)[name]()
    assert is_statement(data) == (name in LISTS)
    assert is_receipt_file(data) == (name in RECEIPTS)
