import io
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from bookkeeping.ledger.values import EntryValues
from extraction.findings import decide
from extraction.ocr.types import OcrPage, TextLine, evenly_spaced
from extraction.pipeline import Extraction, today_in_korea
from extraction.reading import Reading
from extraction.schema import ReceiptV3, unread_receipt
from extraction.validation import validate
from tests.clock import TODAY

PASSWORD = "bap-jip-2026"
DAY = TODAY - timedelta(days=3)
OLD_DAY = DAY - timedelta(days=800)
ILLEGIBLE = {"total_krw": None, "total_status": "illegible"}


def picture(number=0, size=(60, 90), kind="PNG", **options):
    output = io.BytesIO()
    Image.linear_gradient("L").resize(size).point(lambda value: (value + number) % 256).convert("RGB").save(
        output, kind, **options
    )
    return output.getvalue()


def as_file(data, name="영수증.jpg"):
    return SimpleUploadedFile(name, data)


def item(name, amount):
    return {"name": name, "quantity": 1.0, "unit_price_krw": amount, "amount_krw": amount, "tax_free": False}


def values_of(**changes):
    """An 11,000-won card purchase with its VAT shown; a new total has no VAT unless one is given."""
    usual = {"total_krw": 11_000, "purchased_on": DAY, "merchant": "새벽상회", "evidence": "card_slip"}
    return EntryValues(**usual | ({} if "total_krw" in changes else {"vat_krw": 1_000}) | changes)


def extraction_of(pages=1, reading=None, today=None, **changes):
    clean = {
        "total_krw": 8_700,
        "total_status": "read",
        "purchased_on": DAY,
        "merchant": "달토끼 분식",
        "category": "meal",
        "items": [item("참치김밥", 4_500), item("어묵탕", 4_200)],
    }
    document = ReceiptV3.model_validate(unread_receipt().model_dump() | clean | changes)
    result = Reading(**{"receipt": document, "support": ["items"], "items_clear": True} | (reading or {}))
    findings = validate(result, today=today or today_in_korea())
    line = TextLine(chars=tuple(evenly_spaced("합계 팔천칠백", 0.9)), corners=((0, 0), (9, 0), (9, 9), (0, 9)))
    return Extraction(
        document=document,
        decision=decide(findings),
        findings=findings,
        reading=result,
        pages=[OcrPage(width=60, height=90, lines=(line,))] * pages,
        engine="test",
        reader="test",
        seconds={},
    )


def codes(receipt):
    return [doubt.code for doubt in receipt.doubts]


def url(name, row, *more):
    """The address of a receipt's or an entry's page."""
    return reverse(name, args=[row.shop_id, row.pk, *more])


def shown_form(response):
    """What the browser would send for the entry form as it was shown, with no tick set."""
    form = response.context["form"]
    fields = [*form, *form.lines.management_form, *(field for line in form.lines for field in line)]
    data = {field.html_name: "" if field.value() is None else field.value() for field in fields}
    questions = response.context.get("questions") or []
    return data | {"answered": [question.key for question in questions if not question.needs_tick]}
