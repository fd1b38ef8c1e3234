"""E-mails, saved web pages and PDFs made by programs. All are invented."""

import base64
import io
import socket
from datetime import date
from email.message import EmailMessage

import pytest
from PIL import Image

from extraction import imaging
from extraction.errors import BadFileError
from extraction.geometry import Region
from extraction.ocr.types import OcrPage
from extraction.pipeline import extract
from extraction.reader.rows import build_rows
from tests.extraction.pdfs import pdf_of, text_at, text_pdf
from tools import samples
from tools.thermal import render_receipt

TODAY = date(2026, 12, 25)
DAY = date(2026, 11, 3)
ROWS = [
    "상호\t똠방상사",
    "거래일시\t2026-11-03 10:01",
    "복사용지\t33,000원",
    "부가세\t3,000원",
    "합계\t33,000원",
]


def table(rows=ROWS):
    return "<table>" + "".join("<tr><td>" + row.replace("\t", "</td><td>") + "</td></tr>" for row in rows) + "</table>"


def mail(html=None, text=None, attach=(), subject="결제 안내"):
    message = EmailMessage()
    message["From"] = "shop@example.com"
    message["Date"] = "Thu, 10 Dec 2026 09:00:00 +0900"
    message["Subject"] = subject
    if text:
        message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for file in attach:
        if isinstance(file, EmailMessage):
            message.add_attachment(file)
        else:
            message.add_attachment(file, maintype="application", subtype="octet-stream", filename="첨부")
    return message


def raw_mail(charset, body):
    return b"From: shop@example.com\r\nContent-Type: text/html; charset=" + charset + b"\r\n\r\n" + body


def picture(size):
    output = io.BytesIO()
    Image.new("RGB", size, "teal").save(output, "PNG")
    return output.getvalue()


def rows_in(data, index=0):
    page = imaging.text_layer(data, index)
    return [row.text for row in build_rows(page, index, page.lines)]


def read(data):
    return extract(bytes(data), today=TODAY)


def refusal_of(data):
    with pytest.raises(BadFileError) as raised:
        imaging.inspect_file(bytes(data))
    return raised.value.code


FORWARDED = "<p>---------- Forwarded message ---------<br>보낸사람: 쇼핑몰<br>날짜: 2026-12-01 08:00</p>"
OUTLOOK = "<hr><p>보낸 사람: 쇼핑몰<br>보낸 날짜: 2026년 12월 1일 화요일 오전 8:00<br>받는 사람: 나<br>제목: 결제</p>"
ANSWERED = "<p>2026년 12월 1일 (화) 오전 8:00, 쇼핑몰님이 작성:</p>"
SAME_RECEIPT = {
    "html": lambda: table().encode(),
    "html with a mark": lambda: f"\n<!DOCTYPE html>{table()}".encode("utf-8-sig"),
    "html in cp949": lambda: f'<meta charset="euc-kr">{table()}'.encode("cp949"),
    "html in utf-16": lambda: table().encode("utf-16"),
    "xhtml": lambda: f'<?xml version="1.0" encoding="euc-kr"?><html>{table()}</html>'.encode("cp949"),
    "two documents": lambda: f"<html><body></body></html><html><body>{table()}</body></html>".encode(),
    "nested tables": lambda: f"<table><tr><td></td><td>{table()}</td><td>&nbsp;</td></tr></table>".encode(),
    "mail": lambda: mail(table()),
    "mail in both forms": lambda: mail(table(), text="\n".join(ROWS)),
    "mail with spaces at the ends of lines": lambda: bytes(mail(table())).replace(b"\n", b" \r"),
    "plain mail": lambda: mail(text="\n".join(ROWS)),
    "quoted plain mail": lambda: mail(text="\n".join("> " + row.replace("\t", "   ") for row in ROWS)),
    "mail in ks_c_5601": lambda: raw_mail(b"ks_c_5601-1987", table().encode("cp949")),
    "mail that names the wrong charset": lambda: raw_mail(b"utf-8", table().encode("cp949")),
    "mail in iso-2022-kr": lambda: raw_mail(b"ISO-2022-KR", table().replace("똠", "&#46624;").encode("iso2022_kr")),
    "mail in utf-8 that names latin-1": lambda: raw_mail(b"iso-8859-1", table().encode()),
    "forwarded by outlook": lambda: mail(OUTLOOK + table()),
    "forwarded": lambda: mail(FORWARDED + table()),
    "attached mail": lambda: mail(text="2026-12-10 전달합니다", attach=[mail(table())]),
    "attached mail of no type": lambda: mail(text="전달합니다", attach=[bytes(mail(table()))]),
    "attached page": lambda: mail(text="전달합니다", attach=[table().encode("cp949")]),
    "attached PDF": lambda: mail(text="2026-12-10 영수증을 첨부합니다", attach=[text_pdf(ROWS)]),
    "in the text and attached": lambda: mail(table(), attach=[text_pdf(ROWS)]),
    "with a logo and a calendar": lambda: mail(table(), attach=[picture((300, 60)), b"BEGIN:VCALENDAR"]),
}


@pytest.mark.parametrize("form", SAME_RECEIPT)
def test_every_form_of_one_receipt_reads_alike(form):
    result = read(SAME_RECEIPT[form]())
    assert result.decision == "post"
    assert result.document.total_krw == 33_000
    assert result.document.purchased_on == DAY
    assert result.document.merchant == "똠방상사"


@pytest.mark.parametrize(
    "markup",
    [
        "<div><span>합계</span><span><b>9,000</b><i>원</i></span></div>",
        "<div><div>합계</div><div>9,000원</div></div>",
        "<div><dl><dt>합계</dt><dd>9,000원</dd></dl></div>",
        "<table><tr><th><p>합계</p><td></td><td><del>12,000원</del> ９,０００원</table>",
        '<table><tr><td>합&zwnj;계<td><input value="9,000원"><input type="hidden" value="1"></table>',
        '<p style="DISPLAY: none">5,000원 쿠폰</p><script>a = 1</script><!-- 1원 --><pre>합계    9,000원</pre>',
    ],
)
def test_a_label_and_its_amount_make_one_row(markup):
    assert rows_in(markup.encode()) == ["합계\t9,000원"]


def test_cells_of_several_lines_are_read_across():
    markup = "<table><tr><td>공급가액<br>부가세<td>10,000<br>1,000</table>"
    assert rows_in(markup.encode()) == ["공급가액\t10,000", "부가세\t1,000"]


def test_a_table_of_items_keeps_its_columns():
    items = table(["상품명\t단가\t수량\t금액", "종이컵 1000개입\t15,000\t2\t30,000", "빨대\t3,000\t1\t3,000"])
    result = read((table(ROWS[:2]) + items + table(ROWS[3:])).encode())
    assert [(item.quantity, item.amount_krw) for item in result.document.items] == [(2, 30_000), (1, 3_000)]


@pytest.mark.parametrize(
    ("quoted", "subject"), [(FORWARDED, "결제"), (OUTLOOK, "결제"), (ANSWERED, "결제"), ("", "2026-12-01 영수증 모음")]
)
def test_the_day_that_a_mail_was_sent_is_not_the_day_of_the_purchase(quoted, subject):
    result = read(mail(quoted + table([row for row in ROWS if "일시" not in row]), subject=subject))
    assert result.document.purchased_on is None


def test_an_invoices_own_from_and_date_stay():
    result = read(mail(text="From: Harbor Pixel\nTo: Moon Cafe\nDate: November 3, 2026\nTotal   $22.00"))
    assert (result.document.merchant, result.document.purchased_on) == ("Harbor Pixel", DAY)


CANCELLATIONS = {
    "subject": lambda: mail(table(), subject="[똠방상사] 결제 취소 안내"),
    "long subject": lambda: mail(
        table(), subject="주문하신 복사용지와 그 밖의 여러 가지 사무용품에 대한 환불 완료 안내"
    ),
    "subject of a covering note": lambda: mail(text="첨부", subject="결제 취소 안내", attach=[text_pdf(ROWS)]),
    "subject beside a copy": lambda: mail(table(), subject="결제 취소 안내", attach=[text_pdf(ROWS)]),
    "subject of an attached mail": lambda: mail(text="전달", attach=[mail(table(), subject="결제 취소 안내")]),
    "quoted subject": lambda: mail(OUTLOOK.replace("제목: 결제", "제목: 결제 취소 안내") + table()),
    "English subject": lambda: mail(table(), subject="Your order has been cancelled"),
}


@pytest.mark.parametrize("form", CANCELLATIONS)
def test_a_cancellation_that_repeats_the_receipt_is_not_posted_as_a_purchase(form):
    result = read(CANCELLATIONS[form]())
    assert result.document.total_krw == 33_000
    assert result.document.kind == "refund" or "kind_unclear" in [each.code for each in result.findings]


@pytest.mark.parametrize("notice", ["정기결제에 실패했습니다", "정기결제 예정 안내", "Your payment has failed"])
def test_a_payment_that_was_not_made_is_asked_about(notice):
    for message in (mail(table(), subject=notice), mail(f"<h1>{notice}</h1>{table()}")):
        assert "not_a_payment" in [each.code for each in read(message).findings]


def test_terms_about_cancelling_ask_nothing():
    terms = "<p>주문 취소 및 환불은 7일 이내에 가능합니다.</p><p>Cancel any time. See our refund policy.</p>"
    assert read(mail(table() + terms)).decision == "post"


@pytest.mark.parametrize("total", ["11,000", "$11,000"])
def test_a_korean_subject_does_not_make_an_english_invoice_one_in_won(total):
    rows = ["Harbor Pixel", "Date\tNovember 3, 2026", f"Plan\t{total}", f"Total\t{total}"]
    result = read(mail(table(rows), subject="사장님 지난달 서버 사용료 영수증을 전달드립니다"))
    assert result.decision == "confirm"
    assert "foreign_currency" in [each.code for each in result.findings]


@pytest.mark.parametrize("count", [1, 3, 12])
@pytest.mark.parametrize(
    ("amount", "charset"),
    [("₩33,000", "utf-8"), ("£45.00", "utf-8"), ("₩33,000", "cp949"), ("¥ 4,500", "windows-1252")],
)
def test_a_table_of_currency_signs_keeps_its_encoding(amount, charset, count):
    saved = amount.replace(" ", "\xa0").replace("₩", "￦" if charset == "cp949" else "₩")
    body = table([f"Total\t{saved}"] * count).encode(charset)
    assert rows_in(raw_mail(charset.encode(), body)) == [f"Total\t{amount}"] * count


def test_the_subject_is_part_of_the_text():
    assert rows_in(bytes(mail(table(), subject="결제 취소 안내")))[-1] == "메일 제목: 결제 취소 안내"


def test_two_attached_receipts_are_two_purchases():
    other = [row.replace("33,000", "11,000").replace("3,000", "1,000").replace("11-03", "11-04") for row in ROWS]
    result = read(mail(text="두 장입니다", attach=[text_pdf(ROWS), text_pdf(other)]))
    assert [[region.page for region in part] for part in result.reading.parts] == [[0], [1]]


@pytest.mark.needs("font")
def test_an_attached_photo_is_the_receipt():
    photo = samples.as_jpeg(render_receipt(samples.sample_lines("clean", DAY)))
    result = read(mail(text="사진 보냅니다", attach=[photo]))
    assert (result.decision, result.document.total_krw) == ("post", 38_600)


@pytest.mark.parametrize(("text", "size", "is_page"), [(table(), (600, 300), False), ("", (600, 300), True)])
def test_a_banner_beside_a_receipts_text_is_no_page(text, size, is_page):
    data = f'<p><img src="data:image/png;base64,{base64.b64encode(picture(size)).decode()}">{text}'.encode()
    assert imaging.inspect_file(data).pages == 1
    assert isinstance(imaging.text_layer(data, 0), OcrPage) is not is_page


def test_nothing_that_a_page_names_is_fetched(tmp_path):
    secret = tmp_path / "other.txt"
    secret.write_text("비밀 1,000원")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        data = (
            f'<!DOCTYPE html SYSTEM "{address}" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
            f'<link rel="stylesheet" href="{address}"><img src="{address}"><iframe src="{secret.as_uri()}"></iframe>&x;'
        ).encode()
        assert "비밀" not in "".join(rows_in(data))
        imaging.render_page(data)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_page_with_no_receipt_is_said_to_have_none():
    assert [each.code for each in read(b"<html><script>decrypt()</script></html>").findings] == ["no_receipt"]


BAD_FILES = {
    "locked attachment": ("locked", lambda: mail(text="첨부", attach=[text_pdf(ROWS, locked=True)])),
    "half a mail": ("damaged", lambda: bytes(mail(text="첨부", attach=[text_pdf(ROWS)]))[:-300]),
    "21 attachments": ("too_many_pages", lambda: mail(attach=[text_pdf([str(n)]) for n in range(21)])),
    "endless text": ("too_many_pages", lambda: table(["가\t1,000"] * 2_500).encode()),
    "endless tags": ("too_complex", lambda: b"<p>" * 200_000),
    "deep tags": ("too_complex", lambda: b"<div>" * 5_000 + table().encode()),
    "endless parts": ("too_complex", lambda: raw_mail(b"utf-8", b"\n--part" * 5_000)),
    "a drawing": ("unsupported", lambda: b'<svg xmlns="http://www.w3.org/2000/svg"><text>1,000</text></svg>'),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files_name_their_fault(case):
    code, make = BAD_FILES[case]
    assert refusal_of(make()) == code


def test_a_part_of_a_text_stays_text():
    data = table(["<b>가</b> &lt;i&gt;\t1,000", "나\t2,000"]).encode()
    assert rows_in(imaging.cut_part(data, [Region(page=0, bottom=0.5)], [0])) == ["가 <i>\t1,000"]


@pytest.mark.needs("font")
def test_the_picture_of_a_text_shows_what_was_read():
    result = read(samples.as_jpeg(imaging.render_page(table().encode())))
    assert (result.document.total_krw, result.document.purchased_on) == (33_000, DAY)


def at_one_pitch(rows):
    return pdf_of(
        "".join(
            text_at(40 + 200 * column + 11 * place, 760 - 16 * number, char)
            for number, row in enumerate(rows)
            for column, cell in enumerate(row.split("\t"))
            for place, char in enumerate(cell)
        )
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: text_pdf(["\t".join(map(" ".join, row.split("\t"))) for row in ROWS]),
        lambda: text_pdf(ROWS, letter_spacing=2),
        lambda: text_pdf(ROWS, letter_spacing=9),
        lambda: at_one_pitch(ROWS),
    ],
    ids=["spaces", "a little apart", "far apart", "one pitch"],
)
def test_a_pdf_spaced_letter_by_letter(make):
    result = read(make())
    assert result.decision == "post"
    assert result.document.total_krw == 33_000
    assert result.document.merchant == "똠방상사"
    assert (result.document.purchased_on, result.document.purchased_time) == (DAY, "10:01")


def test_real_spaces_in_a_pdf_stay():
    assert rows_in(text_pdf([*ROWS, "무 2 개 3,000"]))[-1] == "무 2 개 3,000"


BROWSERS = {
    "date above": text_at(30, 815, "26. 12. 2. 오후 12:28 매출전표") + text_at(30, 18, "https://example.com/print 1/1"),
    "date below": text_at(300, 825, "https://example.com/print") + text_at(9, 9, "1 / 1     2026-12-02 12:28"),
}


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_browsers_header_and_footer_are_not_the_receipts_text(browser):
    assert rows_in(text_pdf(ROWS, also=BROWSERS[browser])) == ROWS


def test_a_receipts_own_date_at_the_top_of_the_sheet_stays():
    assert "2026-11-03" in rows_in(text_pdf(ROWS, also=text_at(30, 815, "2026-11-03") + text_at(30, 18, "1/1")))[0]


@pytest.mark.needs("font")
@pytest.mark.parametrize("heading", ["", "카드 이용내역 조회 화면에서 인쇄한 매출전표를 아래에서 확인하세요"])
@pytest.mark.parametrize("is_dated", [True, False])
def test_a_picture_in_a_printed_web_page_is_read_without_the_day_of_printing(is_dated, heading):
    lines = ["상호: 별무리상사", "거래일시: 2026-11-03 10:01" * is_dated, "부가세\t3,000", "합계\t33,000"]
    result = read(pdf_of(BROWSERS["date above"] + text_at(40, 760, heading), picture=render_receipt(lines)))
    assert result.document.total_krw == 33_000
    assert result.document.purchased_on == (DAY if is_dated else None)
