"""Which files a mail gives, and what its headers say."""

import base64

import pytest

from bookkeeping.arrivals.mail.authentication import is_in_doubt
from bookkeeping.arrivals.mail.contents import files_of
from bookkeeping.arrivals.mail.headers import heading_of
from bookkeeping.arrivals.queue import ArrivalRefusedError
from extraction import imaging
from tests.bookkeeping.arrivals.mails import RECEIPT_TEXT, SENDER, mail, photo
from tests.extraction.statements.containers import csv_of, invoice_xml, pdf_of, printed, secure_mail

LOGO = photo(9, (120, 40))
NAME_CARD = photo(8, (640, 300))


def taken(message):
    return [file.data for file in files_of(bytes(message)) if not file.is_decoration]


def text_of(data):
    return " ".join(line.text for line in imaging.text_layer(data, 0).lines)


def test_each_photo_is_a_receipt_and_logos_and_name_cards_are_not():
    assert taken(mail(photo(1), LOGO, inline=[photo(2), NAME_CARD])) == [photo(2), photo(1)]


def test_a_wide_picture_is_taken_if_the_mail_has_nothing_else():
    assert taken(mail(inline=[NAME_CARD, LOGO])) == [NAME_CARD]


def test_a_picture_pasted_into_the_html_is_taken():
    message = mail()
    source = f"data:image/png;base64,{base64.b64encode(photo()).decode()}"
    message.add_alternative(f'<html><p>보내요</p><img src="{source}"></html>', "html")
    assert taken(message) == [photo()]


@pytest.mark.parametrize(
    "message",
    [
        mail(text=RECEIPT_TEXT),
        mail(text=f"---------- Forwarded message ---------\nFrom: a@b.example\nSubject: 결제\n\n{RECEIPT_TEXT}"),
        mail(photo(), text=RECEIPT_TEXT),
        mail(photo(), subject="결제 취소 안내"),
    ],
)
def test_a_mail_that_speaks_of_the_purchase_stays_whole(message):
    data = bytes(message)
    assert taken(data) == [data]


def test_each_attached_mail_is_opened_by_itself():
    first, second = taken(mail(mail(text=RECEIPT_TEXT), mail(photo()), text="모두 9,000원이에요"))
    assert "4,500" in text_of(first)
    assert second == photo()


def test_a_mail_attached_as_a_file_or_in_base64_is_opened():
    inner = bytes(mail(photo()))
    assert taken(mail(inner)) == [photo()]
    assert taken(bytes(mail(inner)).replace(b"application/octet-stream", b"message/rfc822")) == [photo()]


@pytest.mark.parametrize("data", [invoice_xml(), secure_mail(), csv_of(), pdf_of(printed())], ids=range(4))
def test_the_text_that_announces_a_list_or_an_invoice_is_no_receipt(data):
    assert taken(mail(data, photo(), text="합계 55,000원")) == [data, photo()]
    assert taken(mail(mail(data, text="합계 55,000원"))) == [data]


def test_a_damaged_attachment_does_not_cost_the_text():
    text, damaged = taken(mail(b"%PDF-1.4 cut", text=RECEIPT_TEXT))
    assert "4,500" in text_of(text)
    assert damaged == b"%PDF-1.4 cut"


def test_more_photos_than_one_receipt_may_have_are_all_taken():
    photos = [photo(number) for number in range(imaging.MAX_PAGES + 1)]
    assert taken(mail(*photos)) == photos


def test_an_attached_mail_in_unencoded_korean_keeps_its_bytes():
    inner = f"From: a@b.example\nSubject: 결제 안내\nContent-Type: text/plain; charset=euc-kr\n\n{RECEIPT_TEXT}"
    (file,) = files_of(b"From: c@d.example\nContent-Type: message/rfc822\n\n" + inner.encode("cp949"))
    assert file.name == "결제 안내.eml"
    assert file.data == inner.encode("cp949")


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (bytes(mail(inline=[LOGO])), "nothing"),
        (b"", "nothing"),
        (b"Content-Type: message/rfc822\nFrom: a@b.example\n\n" * 2_000, "too_complex"),
        (bytes(mail()) + b"\n--" * 3_000, "too_complex"),
    ],
    ids=range(4),
)
def test_a_mail_that_gives_nothing_says_why(data, refusal):
    with pytest.raises(ArrivalRefusedError, match=refusal):
        files_of(data)


@pytest.mark.parametrize(
    "subject",
    ["영수증".encode(), "영수증".encode("cp949"), b"=?ks_c_5601-1987?B?v7W89sH1?=", b"=?x?B?7JiB7IiY7Kad?="],
)
def test_a_subject_is_read_in_any_usual_encoding(subject):
    assert heading_of(b"Subject: " + subject, 1).subject == "영수증"


@pytest.mark.parametrize(
    ("line", "sender"),
    [
        ("Kim <KIM@Shop.example>", SENDER),
        (f'"{SENDER}" <other@else.example>', "other@else.example"),
        (f"{SENDER}, other@else.example", ""),
        ("(" * 5_000, ""),
    ],
    ids=range(4),
)
def test_the_sender_is_the_one_address_in_from(line, sender):
    assert heading_of(f"From: {line}".encode(), 1).sender == sender


@pytest.mark.parametrize(
    ("headers", "in_doubt"),
    [
        ([], False),
        (["mx.example; none"], False),
        (["mx.example; spf=fail smtp.mailfrom=x@list.example; dmarc=pass header.from=shop.example"], False),
        (["mx.example;\r\n spf=pass (ok; really) smtp.mailfrom=kim@bounce.shop.example"], False),
        (["mx.example; spf=none", "mx.example; dkim=pass header.i=@shop.example"], False),
        (["spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=shop.example; dkim=none"], False),
        (["mx.example; spf=pass smtp.mailfrom=shop.example; DMARC=FAIL"], True),
        (["mx.example; spf=pass smtp.mailfrom=kim@myshop.example"], True),
        (["mx.example; spf=softfail (dmarc=pass) smtp.mailfrom=shop.example"], True),
        (["mx.example; spf=none", "elsewhere.example; dmarc=pass"], True),
    ],
)
def test_the_receiving_servers_verdict(headers, in_doubt):
    assert is_in_doubt(SENDER, headers) is in_doubt


def refused(message):
    return [file.name for file in files_of(bytes(message)) if file.refusal]


def test_a_photo_in_the_text_is_not_lost_to_a_note_that_names_money():
    lying = photo(1, (1024, 768))
    data = bytes(mail(text="마트 12,000원", inline=[lying, LOGO]))
    assert taken(data) == [data, lying]
    assert [file.data for file in files_of(data) if file.is_decoration] == [LOGO]


def test_a_shrunk_wide_photo_is_no_name_card():
    wide = photo(1, (1280, 720))
    assert taken(mail(inline=[photo(2), wide])) == [photo(2), wide]


def test_an_attached_mail_that_gives_nothing_is_listed():
    assert refused(mail(mail(photo()), mail(text="영수증은 누리집에서 보세요"))) == ["영수증"]


@pytest.mark.parametrize(
    "box",
    ["<p>대용량 첨부 1개</p>", '<a href="https://bigfile.mail.example/1">a.jpg</a>', '<div class="gmail_drive_chip">'],
)
@pytest.mark.parametrize("charset", ["utf-8", "euc-kr"])
def test_a_large_attachment_beside_a_photo_is_listed_as_refused(box, charset):
    message = mail()
    message.add_alternative(f"<html>{box}</html>", "html", charset=charset)
    message.add_attachment(photo(), "image", "png", filename="a.png")
    assert refused(message) == ["Large attachment"]


@pytest.mark.parametrize(
    "name",
    [
        b'filename="=?EUC-KR?B?v7W89sH1?=.png"',
        b'filename="=?ks_c_5601-1987?B?v7W8?=\n =?ks_c_5601-1987?B?9sH1LnBuZw==?="',
        b"filename*=euc-kr''%BF%B5%BC%F6%C1%F5.png",
        'filename="영수증.png"'.encode("cp949"),
    ],
    ids=range(4),
)
def test_a_file_name_is_read_in_any_usual_encoding(name):
    head = b"From: a@b.example\nContent-Type: image/png\nContent-Transfer-Encoding: base64\nContent-Disposition: "
    (file,) = files_of(head + b"attachment; " + name + b"\n\n" + base64.encodebytes(photo()))
    assert (file.name, file.data) == ("영수증.png", photo())
