"""Findings and failures in the reader's language."""

from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from bookkeeping.reconciliation.doubts import DOUBTS, spell
from extraction.findings import Finding

_WITHOUT_MODEL = _("Read without the AI model")

# code: (the question or a short title, the facts)
FINDINGS = {
    "no_receipt": (_("No receipt in the picture"), _("Photograph the receipt so that it fills the frame.")),
    "image_unclear": (_("The print is too blurred or small"), _("Move closer, in good light, and hold still.")),
    "total_illegible": (
        _("The total cannot be read"),
        _("It is blurred, covered or out of frame. Lay the receipt flat and photograph all of it."),
    ),
    "items_mismatch": (
        _("Which amount is right?"),
        _("Items %(items_krw)s, total %(total_krw)s: they differ by %(difference_krw)s."),
    ),
    "total_not_printed": (_("What did it come to?"), _("No total is printed, and not every item was read clearly.")),
    "total_unsupported": (_("Is the total right?"), _("Nothing else on the receipt supports %(total_krw)s.")),
    "total_ambiguous": (_("Which amount is right?"), _("The total could be %(total_krw)s or %(other_krw)s.")),
    "vat_mismatch": (
        _("Which amount is right?"),
        _("The tax lines add up to %(sum_krw)s, but the total is %(total_krw)s."),
    ),
    "vat_implausible": (_("Is the VAT right?"), _("VAT of %(vat_krw)s does not fit a total of %(total_krw)s.")),
    "tenders_mismatch": (
        _("Which amount is right?"),
        _("Payments add up to %(paid_krw)s, but the total is %(total_krw)s."),
    ),
    "date_missing": (_("When was this bought?"), _("No date could be read. Enter it below.")),
    "date_in_future": (_("When was this bought?"), _("The date was read as %(date)s, which is in the future.")),
    "date_unclear": (_("Is the date right?"), _("It looks like %(date)s, but the print is not clear.")),
    "date_ambiguous": (_("Which date is right?"), _("The date could be %(date)s or %(other_date)s.")),
    "kind_unclear": (_("A purchase or a refund?"), _("The receipt could be either.")),
    "several_purchases": (
        _("Is this more than one receipt?"),
        _("The file seems to hold %(count)s receipts. Split it so that each is booked."),
    ),
    "page_unread": (
        _("A page could not be read"),
        _("Page %(pages)s is too blurred or faint to read. Photograph that page again."),
    ),
    "paper_unread": (
        _("Another paper could not be read"),
        _("There is another paper in the picture. If it is a receipt, photograph it again by itself."),
    ),
    "join_unproved": (
        _("Are these photos of one receipt?"),
        _("They could not be fitted together. A part may be missing, or belong to another receipt."),
    ),
    "foreign_currency": (_("What did it cost in won?"), _("The amounts may be in another currency.")),
    "not_a_payment": (
        _("Was this really paid?"),
        _("It looks like a quotation, an order, a report or a card that was held or declined, not a payment."),
    ),
    "handwritten": (
        _("Are the total and the date right?"),
        _("Handwritten or indistinct figures are easily misread. Compare with the photo."),
    ),
    "refund_needs_v3": (_("A purchase or a refund?"), _("This looks like a refund.")),
    "readers_differ": (
        _("Which amount is right?"),
        _("The built-in reader read %(total_krw)s and the AI model %(other_krw)s."),
    ),
    "total_not_on_paper": (
        _("Is the total right?"),
        _("The AI model read %(total_krw)s, which was not found on the receipt."),
    ),
    "date_not_on_paper": (
        _("Is the date right?"),
        _("The AI model read %(date)s, which was not found on the receipt."),
    ),
    "amount_not_on_paper": (
        _("Are the items right?"),
        _("The AI model read a line of %(amount_krw)s, which was not found on the receipt."),
    ),
    "details_not_on_paper": (
        _("Some details were left out"),
        _("The AI model gave details that were not found on the receipt."),
    ),
    "model_unavailable": (_WITHOUT_MODEL, _("The AI model did not answer.")),
    "model_bad_key": (_WITHOUT_MODEL, _("The API key was refused. Tell whoever runs this app.")),
    "model_out_of_quota": (
        _WITHOUT_MODEL,
        _("The AI service's credit or quota is used up. Tell whoever runs this app."),
    ),
    "model_refusal": (_WITHOUT_MODEL, _("The AI model refused to read this receipt.")),
    "model_cut_off": (_WITHOUT_MODEL, _("The AI model's answer was cut short.")),
    "model_filtered": (_WITHOUT_MODEL, _("The vendor's filter stopped the answer.")),
    "model_broken": (_WITHOUT_MODEL, _("The AI model's answer was empty or broke off.")),
    "model_syntax": (_WITHOUT_MODEL, _("The AI model's answer could not be understood.")),
    "model_schema": (_WITHOUT_MODEL, _("The AI model's answer was not in the required form.")),
    "model_cap_reached": (_WITHOUT_MODEL, _("This month's AI allowance is used up.")),
    "model_withheld": (_WITHOUT_MODEL, _("A receipt that may hold health data is never sent out.")),
    "model_text_too_long": (_WITHOUT_MODEL, _("The text is too long to send.")),
    "total_from_items": (_("No printed total"), _("The sum of the items, %(items_krw)s, is used.")),
    "items_unreadable": (_("Some items were not read"), _("The total rests on other lines of the receipt.")),
    "merchant_unclear": (_("Is the seller's name right?"), _("It was not read clearly. Compare it with the photo.")),
    "business_number_invalid": (_("No business number"), _("The number read was not valid and was left out.")),
    "vat_unclear": (_("No VAT figure"), _("The tax lines were not read clearly and were left out.")),
    **{doubt.code: (doubt.title, doubt.facts) for doubt in DOUBTS.values()},
}

FAILURES = {
    "empty": _("The file is empty."),
    "too_large": _("The file is over the limit of 30 MB."),
    "too_many_pixels": _("The image is over the limit of 120 megapixels."),
    "too_many_pages": _("The file is over the limit of 20 pages."),
    "too_complex": _("The e-mail or web page is too complex to read. Print the receipt to a PDF, and use that."),
    "unsupported": _("This is not a JPEG, PNG, WebP, HEIC, TIFF, PDF, e-mail or HTML file."),
    "damaged": _("The file is damaged or incomplete. Save or send it again."),
    "locked": _("The PDF is locked with a password. Save a copy without one."),
    "file_lost": _("The stored file is missing or damaged. Upload the same file again to put it back."),
    "engine_unavailable": _("The text reader is not installed properly on this server."),
    "interrupted": _("Reading was interrupted several times."),
    "error": _("Something went wrong each time that it was read."),
}

SUPPORT = {
    "items": _("The items add up to the total"),
    "tax": _("The tax lines add up to the total"),
    "tenders": _("The payments add up to the total"),
    "discount": _("The subtotal less discounts is the total"),
    "repeated": _("The total is printed again on another line"),
    "exact_text": _("The file's own text was read"),
}


def title(finding: Finding) -> str:
    return gettext(FINDINGS[finding.code][0]) if finding.code in FINDINGS else gettext("Please check this receipt")


def facts(finding: Finding) -> str:
    if finding.code == "foreign_currency" and finding.values:
        return gettext("It is for %(amount)s. Give the won that your card or bank billed.") % finding.values
    try:
        return gettext(FINDINGS[finding.code][1]) % {name: spell(name, value) for name, value in finding.values.items()}
    except KeyError:
        return finding.message


def failure(code: str, fallback: str = "") -> str:
    return gettext(FAILURES[code]) if code in FAILURES else fallback


def support(code: str) -> str:
    return gettext(SUPPORT.get(code, code))
