from django import template

from bookkeeping.ledger.models import Entry
from bookkeeping.reconciliation.bank.words import collector_named
from bookkeeping.routine.overlaps import undivided_bills
from bookkeeping.routine.wages import Pay

register = template.Library()


@register.filter
def as_fields(pay: Pay) -> list[tuple[str, str]]:
    """As the form for wages would send it."""
    return [(name, str(value)) for name, value in vars(pay).items() if value is not None]


@register.filter
def is_undivided_bill(entry: Entry) -> bool:
    return collector_named(entry.merchant, "") is not None and entry in undivided_bills(entry.shop)
