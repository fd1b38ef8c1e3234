"""The rows of a list of sales, and the entries that they make."""

from collections.abc import Sequence

from bookkeeping.common.batches import batches
from bookkeeping.ledger import services as ledger
from bookkeeping.reconciliation import rematching
from bookkeeping.sales.selectors import days_with_other_sales, month_totals
from bookkeeping.sales.services import post_listed, set_month
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow

__all__ = ["days_with_other_sales", "delete_rows", "month_totals", "post_days", "set_month"]  # as released


def post_days(shop: Shop, rows: Sequence[StatementRow], *, user: User) -> None:
    """It links the rows, and the caller saves them."""
    for entry, of_the_entry in post_listed(shop, rows, user=user):
        for row in of_the_entry:
            row.settle(State.LINKED, entry_id=entry.pk)


def delete_rows(shop: Shop, rows: Sequence[StatementRow], *, user: User, reason: str) -> None:
    """Their days are booked again from the rows that stay. A day whose total a person has typed stays as it is."""
    entries = shop.entries.live().in_bulk({row.entry_id for row in rows}).values()
    entry_ids = [entry.pk for entry in entries if "total_krw" not in entry.typed]
    for batch in batches(row.pk for row in rows):
        shop.statement_rows.filter(pk__in=batch).delete()
    ledger.void_entries(shop, entry_ids, user=user, reason=reason)
    staying = [row for batch in batches(entry_ids) for row in shop.statement_rows.filter(entry__in=batch)]
    post_days(shop, staying, user=user)
    rematching.write(staying)
