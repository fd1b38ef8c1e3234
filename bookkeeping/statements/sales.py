"""What an import does with the rows of a list of sales. ``bookkeeping.sales`` has the rules."""

from collections.abc import Sequence

from bookkeeping.sales.listed import add_rows as book_rows
from bookkeeping.sales.listed import delete_rows
from bookkeeping.sales.overlaps import days_with_other_sales
from bookkeeping.sales.selectors import month_totals
from bookkeeping.sales.services import post_listed, set_month
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow

__all__ = ["book_rows", "days_with_other_sales", "delete_rows", "month_totals", "post_days", "set_month"]


def post_days(shop: Shop, rows: Sequence[StatementRow], *, user: User) -> None:
    """As released: it adds the rows to the ledger by day and links them, and the caller saves them."""
    for entry, of_the_entry in post_listed(shop, rows, user=user):
        for row in of_the_entry:
            row.settle(State.LINKED, entry_id=entry.pk)
