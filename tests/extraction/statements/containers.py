"""Invented lists in the wrappings that they come in."""

import hashlib
import io
import struct
from base64 import b64encode
from email.message import EmailMessage
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import xlwt
from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4, SEED
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from msoffcrypto.format.ooxml import OOXMLFile
from msoffcrypto.format.xls97 import Xls97File

from tests.extraction.pdfs import FONT, text_at

LIST = [
    ["이용일자", "가맹점명", "이용금액", "승인번호"],
    ["2026.05.14", "바람상회", "27,300", "40000001"],
    ["2026.05.15", "나루철물", "1,204,000", "40000002"],
    ["2026.05.18", "다락문구", "900", "40000003"],
]
BUYER = "1234567891"


def csv_of(rows=LIST):
    return "\n".join("\t".join(row) for row in rows).encode()


def html_of(rows=LIST):
    return ("<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)).encode()


def xlsx_of(rows=LIST):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def locked_xlsx(password):
    file = io.BytesIO()
    OOXMLFile(io.BytesIO(xlsx_of())).encrypt(password, file)
    return file.getvalue()


def locked_xls(password):
    """RC4 is its own inverse, so decrypting a plain workbook encrypts it. The lock takes the place of its author."""
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("a")  # of a length that lets the zeros after the last record read as records
    for number, row in enumerate(LIST):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(file)
    salt, verifier = bytes(range(16)), bytes(16)
    seed = _md5((_md5(password.encode("utf-16-le"))[:5] + salt) * 16)[:5]
    lock = struct.pack("<5H", 0x2F, 112, 1, 1, 1) + salt + _rc4(_md5(seed + bytes(4)), verifier + _md5(verifier))
    start = file.getvalue().index(struct.pack("<2H", 0x5C, 112))
    file.getbuffer()[start : start + len(lock)] = lock
    office, locked = Xls97File(file), io.BytesIO()
    office.load_key(password)
    office.decrypt(locked)
    locked.getbuffer()[start : start + len(lock)] = lock
    return locked.getvalue()


def zip_of(members):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def invoice_xml(type_code="0101", supply=50_000, vat=5_000, more="", buyer=BUYER):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TaxInvoice xmlns="urn:kr:or:kec:standard:Tax:ReusableAggregateBusinessInformationEntitySchemaModule:1:0">
  <ExchangedDocument><IssueDateTime>20260605101500</IssueDateTime></ExchangedDocument>
  <TaxInvoiceDocument>
    <IssueID>2026053141000000a0000007</IssueID><TypeCode>{type_code}</TypeCode>
    <IssueDateTime>20260531</IssueDateTime>{more}
  </TaxInvoiceDocument>
  <TaxInvoiceTradeSettlement>
    <InvoicerParty><ID>2208100016</ID><NameText>바람상회</NameText></InvoicerParty>
    <InvoiceeParty><ID>{buyer}</ID><NameText>한결식당</NameText></InvoiceeParty>
    <SpecifiedMonetarySummation>
      <ChargeTotalAmount>{supply}</ChargeTotalAmount><TaxTotalAmount>{vat}</TaxTotalAmount>
      <GrandTotalAmount>{supply + vat}</GrandTotalAmount>
    </SpecifiedMonetarySummation>
  </TaxInvoiceTradeSettlement>
  <TaxInvoiceTradeLineItem><NameText>종이컵</NameText></TaxInvoiceTradeLineItem>
  <TaxInvoiceTradeLineItem><NameText>냅킨</NameText></TaxInvoiceTradeLineItem>
</TaxInvoice>""".encode()


def secure_mail(cipher="2"):
    key = _md5(BUYER.encode())
    encryptor = Cipher(algorithms.AES(key) if cipher == "1" else SEED(key), modes.CBC(bytes(16))).encryptor()
    plain = b64encode(invoice_xml())
    padding = 16 - len(plain) % 16
    sealed = encryptor.update(plain + bytes([padding]) * padding)
    header = bytes(byte ^ 0x6B for byte in f"ContentEncryptionAlgorithm:{cipher}\r\nAttachFileCount:1".encode())
    return (
        f'<!DOCTYPE html><html><body><input type="hidden" id="idCriHeader" value="{b64encode(header).decode()}">'
        f'<input type="hidden" id="idCriAttachContents0" value="{b64encode(sealed).decode()}"></body></html>'
    ).encode()


def mail_with(attachment):
    mail = EmailMessage()
    mail["From"], mail["To"] = "billing@example.com", "owner@example.com"
    mail.set_content("합계 55,000원")
    mail.add_attachment(attachment, "application", "octet-stream", filename="attached")
    return mail.as_bytes()


def printed(rows=LIST, *, top=760, padding=8, is_ruled=False, align=0, pitch=130):
    """A page's content. A cell wraps at each newline; ``align`` is 0 for the top of its row and 1 for the bottom."""
    content = ""
    for row in rows:
        height = max(cell.count("\n") + 1 for cell in row)
        for column, cell in enumerate(row):
            lines = cell.split("\n")
            for number, line in enumerate(lines):
                content += text_at(40 + pitch * column, top - 12 * (number + align * (height - len(lines))), line)
        top -= 12 * height + padding
        if is_ruled:
            content += f"30 {top + 9 + padding / 2} m 570 {top + 9 + padding / 2} l S\n"
    return content


def pdf_of(*pages, password=None):
    """A password locks it in the oldest way, 40-bit RC4."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", FONT.encode()]
    key, lock = _pdf_lock(password) if password else (b"", "")
    if key:
        for word in (b"Adobe", b"Korea1"):
            objects[2] = objects[2].replace(b"(%s)" % word, b"<%s>" % _sealed(key, 3, word).hex().encode())
    for content in pages:
        number = len(objects) + 2
        stream = _sealed(key, number, content.encode()) if key else content.encode()
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
        objects += [page % number, b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream)]
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()
    body, offsets = b"%PDF-1.4\n", ""
    for number, text in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%s\nendobj\n" % (number, text)
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF"
    return body + f"xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode()


def _pdf_lock(password):
    filler = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
    owner = bytes(32)
    key = _md5((password.encode() + filler)[:32] + owner + struct.pack("<i", -4) + b"\0")[:5]
    return key, f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{owner.hex()}>/U<{_rc4(key, filler).hex()}>>>/ID[<00><00>]"


def _sealed(key, number, data):
    return _rc4(_md5(key + number.to_bytes(5, "little"))[:10], data)


def _md5(data):
    return hashlib.md5(data).digest()


def _rc4(key, data):
    return Cipher(ARC4(key), None).encryptor().update(data)
