from django import template

from bookkeeping.receipts import wording
from bookkeeping.receipts.models import Receipt

register = template.Library()
register.filter("finding_title", wording.title)
register.filter("finding_facts", wording.facts)
register.filter("support_wording", wording.support)


@register.filter
def failure_wording(receipt: Receipt) -> str:
    return wording.failure(receipt.failure, receipt.failure_detail)
