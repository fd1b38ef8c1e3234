"""Released names of ``reconciliation.rows`` and ``reconciliation.withdrawing``."""

from collections.abc import Collection, Sequence

from bookkeeping.ledger.models import Entry
from bookkeeping.reconciliation import rematching
from bookkeeping.reconciliation import rows as waiting_rows
from bookkeeping.reconciliation.rows import answer, asked_about, can_separate, set_aside
from bookkeeping.reconciliation.withdrawing import separate
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow

__all__ = ["answer", "asked_about", "book", "can_separate", "link", "post", "separate", "set_aside", "with_twins"]


def book(shop: Shop, row_ids: Collection[int], *, user: User, account: str = "") -> list[Entry]:
    """Its callers expect every row to be booked, so an account that is not sure is marked as a guess."""
    return waiting_rows.book(shop, row_ids, user=user, account=account, may_guess=True)


def post(shop: Shop, rows: Sequence[StatementRow], user: User, account: str = "") -> list[Entry]:
    return waiting_rows.post(shop, waiting_rows.with_duplicates(shop, rows), user, account)


def link(shop: Shop, rows: Sequence[StatementRow], entry_id: int) -> None:
    entry = shop.entries.get(pk=entry_id)
    groups = with_twins(shop, rows)
    for lead, *duplicates in groups:
        is_payment = lead.amount_krw != entry.total_krw
        lead.settle(State.LINKED, entry_id=entry_id, is_payment=is_payment)
        for row in duplicates:
            row.settle(State.LINKED, entry_id=entry_id, twin_id=lead.pk if is_payment else None, is_payment=is_payment)
    rematching.save([row for group in groups for row in group], shop)


def with_twins(shop: Shop, rows: Sequence[StatementRow]) -> list[list[StatementRow]]:
    return [purchase.rows for purchase in waiting_rows.with_duplicates(shop, rows)]
