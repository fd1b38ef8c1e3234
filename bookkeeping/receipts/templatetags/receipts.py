from django import forms, template

from bookkeeping.receipts import long_receipts, pieces, wording
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation import sellers
from extraction.imaging import MAX_FILE_BYTES

register = template.Library()
register.filter("finding_title", wording.title)
register.filter("finding_facts", wording.facts)
register.filter("support_wording", wording.support)
register.filter("entry_stamp", long_receipts.entry_stamp)


@register.filter
def failure_wording(receipt: Receipt) -> str:
    return wording.failure(receipt.failure, receipt.failure_detail)


@register.filter
def original_photos(receipt: Receipt) -> list[Receipt]:
    """Of a joined receipt, from the top down once that is known."""
    photos = pieces.photos_of(receipt)
    order = receipt.reading.result.page_order if receipt.reading else []
    return [photos[page] for page in order] if len(order) == len(photos) else photos


@register.simple_tag
def max_file_bytes() -> str:
    return str(MAX_FILE_BYTES)


@register.filter
def doubts_the_name_in(receipt: Receipt | str, form: forms.Form) -> bool:
    """A page with no receipt passes an empty string."""
    if not (isinstance(receipt, Receipt) and receipt.is_waiting):
        return False
    number = str(form["business_number"].value() or "").replace("-", "")
    return sellers.needs_a_look(receipt, form["merchant"].value() or "", number)
