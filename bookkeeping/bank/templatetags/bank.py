from django import template

from bookkeeping.reconciliation.bank import meanings

register = template.Library()
register.filter("meaning", meanings.label)


@register.filter
def unsigned(amount_krw: int) -> int:
    return abs(amount_krw)
