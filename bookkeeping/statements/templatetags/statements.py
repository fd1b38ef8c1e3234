from typing import Any

from django import template

from bookkeeping.ledger.matching import INVOICES
from bookkeeping.ledger.models import Entry
from bookkeeping.statements import booking, invoices

register = template.Library()
register.filter(booking.asked_about)
_SHOWN_ROWS = 50


@register.inclusion_tag("statements/evidence.html", takes_context=True)
def statement_evidence(context: template.Context, entry: Entry) -> dict[str, Any]:
    is_invoice = entry.evidence in INVOICES
    covered = invoices.covered(entry) if is_invoice else []
    rows = entry.statement_rows.order_by("day", "pk")
    return {
        "request": context["request"],
        "csrf_token": context.get("csrf_token"),
        "entry": entry,
        "is_invoice": is_invoice and not entry.is_void and entry.total_krw > 0,
        "rows": [(row, booking.can_separate(row)) for row in rows[:_SHOWN_ROWS]],
        "covers": entry.covers.order_by("purchased_on"),
        "balances": invoices.balances(entry.total_krw, covered),
    }
