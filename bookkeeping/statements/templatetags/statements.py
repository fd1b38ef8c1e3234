from typing import Any

from django import template

from bookkeeping.ledger import periods
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation import invoices, rows
from bookkeeping.reconciliation.bank import meanings
from bookkeeping.statements.models import StatementRow

register = template.Library()
register.filter(rows.asked_about)
_SHOWN_ROWS = 50


@register.filter
def kind_of_row(row: StatementRow) -> str:
    """Its list and, for a bank row, what it will be booked as."""
    return " · ".join(filter(None, [str(row.get_source_display()), meanings.label(row.meaning)]))


@register.inclusion_tag("statements/evidence.html", takes_context=True)
def statement_evidence(context: template.Context, entry: Entry) -> dict[str, Any]:
    is_invoice = entry.evidence in INVOICES and not entry.is_sale
    covered = invoices.covered(entry) if is_invoice else []
    is_open = not periods.closed_on(entry.shop, entry.purchased_on)
    shown = entry.statement_rows.order_by("day", "pk")[:_SHOWN_ROWS]
    return {
        "request": context["request"],
        "csrf_token": context.get("csrf_token"),
        "entry": entry,
        "is_invoice": is_invoice and not entry.is_void,
        "rows": [(row, (is_open or row.is_payment) and rows.can_separate(row)) for row in shown],
        "settlements": entry.settlements.select_related("row").order_by("row__day", "pk")[:_SHOWN_ROWS],
        "covers": entry.covers.order_by("purchased_on"),
        "balances": invoices.balances(entry.total_krw, covered),
    }
