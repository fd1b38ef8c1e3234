"""A 전자세금계산서's XML as Hometax's list of that one invoice, so that either gives the same row."""

import re

import lxml.etree
from lxml.etree import _Element as Element

from extraction.statements.limits import refusal

_ROOT = re.compile(r"<(\w+:)?TaxInvoice[\s>]")
_ROOT_WITHIN = 2_000  # characters
_TITLE = "매입 전자(수정) 세금계산서 목록조회"

# A TypeCode is two digits for the class of document, then two for its kind.
_CLASSES = {"01": "세금계산서", "02": "수정세금계산서", "03": "계산서", "04": "수정계산서"}
_KINDS = {"01": "일반", "02": "영세율", "03": "위수탁", "04": "수입", "05": "영세율위수탁"}
_PURPOSES = {"01": "영수", "02": "청구"}


def is_invoice(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_ROOT.search(text, endpos=_ROOT_WITHIN))


def rows_of(text: str) -> list[list[str]]:
    invoice = _parse(text)
    type_code = _text(invoice, "TaxInvoiceDocument/TypeCode").zfill(4)
    written_on = _text(invoice, "TaxInvoiceDocument/IssueDateTime")
    total = _sum(invoice, "GrandTotalAmount")
    if not (written_on and total and type_code[:2] in _CLASSES):
        raise refusal("damaged")
    columns = [
        ("작성일자", _date(written_on)),
        ("승인번호", _approval_number(_text(invoice, "TaxInvoiceDocument/IssueID"))),
        ("발급일자", _date(_text(invoice, "ExchangedDocument/IssueDateTime"))),
        ("전송일자", ""),
        *_party(invoice, "InvoicerParty", "공급자사업자등록번호"),
        *_party(invoice, "InvoiceeParty", "공급받는자사업자등록번호"),
        ("합계금액", total),
        ("공급가액", _sum(invoice, "ChargeTotalAmount")),
        ("세액", _sum(invoice, "TaxTotalAmount") or "0"),
        ("전자세금계산서분류", _CLASSES[type_code[:2]]),
        ("전자세금계산서종류", _KINDS.get(type_code[2:], "")),
        ("발급유형", ""),
        ("비고", _note(invoice)),
        ("영수/청구 구분", _PURPOSES.get(_text(invoice, "TaxInvoiceDocument/PurposeCode"), "")),
        ("품목명", _text(invoice, "TaxInvoiceTradeLineItem/NameText")),
    ]
    return [[_TITLE], [label for label, _value in columns], [value for _label, value in columns]]


def _parse(text: str) -> Element:
    parser = lxml.etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
    try:
        invoice = lxml.etree.fromstring(text.strip().encode(), parser)
    except lxml.etree.LxmlError:
        raise refusal("damaged") from None
    if invoice.getroottree().docinfo.doctype:  # the standard has none, and an entity would leave a gap in a value
        raise refusal("damaged")
    return invoice


def _text(invoice: Element, path: str) -> str:
    in_any_namespace = "/".join(f"{{*}}{step}" for step in path.split("/"))
    return str(invoice.findtext(in_any_namespace, default="")).strip()


def _sum(invoice: Element, name: str) -> str:
    return _text(invoice, f"TaxInvoiceTradeSettlement/SpecifiedMonetarySummation/{name}")


def _party(invoice: Element, name: str, number_label: str) -> list[tuple[str, str]]:
    party = f"TaxInvoiceTradeSettlement/{name}"
    number = _text(invoice, f"{party}/ID")
    is_resident_number = len(number.replace("-", "")) == 13  # a private buyer's, which is not ours to keep
    return [
        (number_label, "" if is_resident_number else number),
        ("종사업장번호", _text(invoice, f"{party}/SpecifiedOrganization/TaxRegistrationID")),
        ("상호", _text(invoice, f"{party}/NameText")),
        ("대표자명", _text(invoice, f"{party}/SpecifiedPerson/NameText")),
        ("주소", _text(invoice, f"{party}/SpecifiedAddress/LineOneText")),
    ]


def _note(invoice: Element) -> str:
    note = _text(invoice, "TaxInvoiceDocument/DescriptionText")
    if original := _text(invoice, "TaxInvoiceDocument/OriginalIssueID"):
        return f"당초 승인번호 {_approval_number(original)} {note}"
    return note


def _date(text: str) -> str:
    return re.sub(r"^(\d{4})(\d\d)(\d\d)\d*$", r"\1-\2-\3", text)


def _approval_number(text: str) -> str:
    """Hometax prints its 24 characters in three groups."""
    return re.sub(r"^(\w{8})(\w{8})(\w{8})$", r"\1-\2-\3", text)
