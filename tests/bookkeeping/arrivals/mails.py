from email.message import EmailMessage
from email.utils import make_msgid

from tests.bookkeeping.factories import picture

SENDER = "kim@shop.example"
RECEIPT_TEXT = "달토끼 분식\n2026-01-05 12:30\n김밥 4,500\n합계 4,500원"


def photo(number=0, size=(400, 600)):
    return picture(number, size)


def mail(*attachments, text="보내요", inline=(), to="books@mail.example", sender=SENDER, subject="영수증", headers=()):
    message = EmailMessage()
    for name, value in headers:
        message[name] = value
    message["From"] = f"김사장 <{sender}>"
    message["To"] = to
    message["Subject"] = subject
    message["Message-ID"] = make_msgid(domain="shop.example")
    message.set_content(text)
    for number, data in enumerate(inline):
        message.add_related(data, "image", "png", cid=f"<{number}@shop.example>", disposition="inline")
    for number, data in enumerate(attachments):
        if isinstance(data, EmailMessage):
            message.add_attachment(data)
        else:
            message.add_attachment(data, "application", "octet-stream", filename=f"첨부 {number}")
    return message
