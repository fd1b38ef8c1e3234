"""Leaves a list's own waiting rows unread while more of that list is imported.

Two rows of one list are never one purchase. So when the 550 rows of 9 March come, the 66,000 that the same list has
brought for the 120 days before matter in only three ways: one has a new row's approval number, one is from a new row's
seller on its very day and may add up to a bill with it, or one is tied by its seller to a cancellation. The database
sorts out those, and a batch then costs the same however many have gone before it.
"""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from bookkeeping.ledger.identity import Seller, approval_spellings, same_seller
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.purchases import Purchase
from bookkeeping.reconciliation.reach import Reach
from bookkeeping.statements.models import State, StatementRow

Rows = QuerySet[StatementRow]

_MOST_KEYS = 2_000  # each takes several of a query's parameters


def layout_of(rows: Iterable[StatementRow]) -> str:
    """Empty unless the rows are all of one list, and none is an invoice, which may count any row."""
    layouts = {"" if row.evidence in INVOICES else row.layout for row in rows}
    return layouts.pop() if len(layouts) == 1 else ""


def open_to_change(layout: str, new: Collection[MatchKey]) -> Q:
    """All rows but those of the list that its new rows cannot affect."""
    if not layout or len(new) > _MOST_KEYS:
        return Q()
    cancelled_later = Q(day__gte=min(key.purchased_on for key in new))
    cancelled_too = Q(merchant__in={key.merchant for key in new if key.is_refund})
    return ~_is_plain(layout) | _is_tied_to(new) | Q(cancelled_later | cancelled_too, amount_krw__lt=0)


def related_to(rows: Rows, layout: str, waiting: Collection[Purchase]) -> Q:
    """All rows but those of the list that cannot be relatives of the waiting purchases."""
    if not layout or len(waiting) > _MOST_KEYS:
        return Q()
    own: list[MatchKey] = []
    others: list[MatchKey] = []
    for purchase in waiting:
        (own if layout in purchase.layouts and not purchase.is_invoice else others).extend(purchase.keys)
    refunded = Q(merchant__in=_sellers_refunding(rows, layout, own))
    return ~_is_plain(layout) | _is_tied_to(own) | refunded | Reach(others).nearby("day")


def _is_plain(layout: str) -> Q:
    return Q(layout=layout, state=State.OPEN, currency="") & ~Q(evidence__in=INVOICES)


def _is_tied_to(keys: Collection[MatchKey]) -> Q:
    numbers = {spelling for key in keys for spelling in approval_spellings(key.approval_number)}
    charges = [key for key in keys if not key.is_refund]
    of_the_day = Q(day__in={key.purchased_on for key in charges}, merchant__in={key.merchant for key in charges})
    return Q(approval_number__in=numbers) | of_the_day


def _sellers_refunding(rows: Rows, layout: str, keys: Collection[MatchKey]) -> set[str]:
    """The list's names for the sellers of those cancellations whose purchase no approval number finds."""
    refunds = [key for key in keys if key.is_refund]
    numbers = {key.approval_number for key in refunds} - {""}
    # The state is compared here, since with it in the query SQLite would rather go through all the waiting rows.
    numbered = rows.filter(approval_number__in=numbers, amount_krw__gt=0).values_list("approval_number", "state")
    found = {number for number, state in numbered if state == State.OPEN}
    unnumbered = [key for key in refunds if key.approval_number not in found]
    if not unnumbered:
        return set()
    sellers = rows.filter(_is_plain(layout), Reach(unnumbered).nearby("day")).values_list(*Seller._fields).distinct()
    return {each.merchant for each in map(Seller._make, sellers) if any(same_seller(each, key) for key in unnumbered)}
