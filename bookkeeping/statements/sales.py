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


def book_rows(
    shop: Shop, new: Sequence[StatementRow], known: Sequence[StatementRow], *, user: User, replaces: bool = False
) -> None:
    post_days(shop, new, user=user)
    rematching.write(new)


def delete_rows(shop: Shop, rows: Sequence[StatementRow], *, user: User, reason: str) -> None:
    """Their days are booked again from the rows that stay, with what a person had typed on top."""
    entries = shop.entries.live().in_bulk({row.entry_id for row in rows})
    for batch in batches(row.pk for row in rows):
        shop.statement_rows.filter(pk__in=batch).delete()
    ledger.void_entries(shop, entries.keys(), user=user, reason=reason)
    staying = [row for batch in batches(entries) for row in shop.statement_rows.filter(entry__in=batch)]
    typed_by_row = {row.pk: entries[row.entry_id].typed for row in staying}
    post_days(shop, staying, user=user)
    rematching.write(staying)
    typed = {row.entry_id or 0: typed_by_row[row.pk] for row in staying if typed_by_row[row.pk]}
    ledger.amend_entries(shop, typed, user=user, reason=reason)
