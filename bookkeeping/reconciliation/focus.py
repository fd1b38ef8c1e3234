"""Which of the rows that have no entry can be related to a few pieces of evidence.

Booking one row of 8,700 from 달토끼 분식 needs the other rows of that amount, approval number or seller, and none of
the week's other two thousand. They are sorted out by a few columns, before any row is read whole.
"""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.identity import Seller, approval_key, same_seller
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.reach import Reach
from bookkeeping.statements.models import State, StatementRow

_MOST_SELLERS = 10  # with more, comparing the names costs what it saves
_COLUMNS = ("pk", "state", "twin", "entry", "amount_krw", "approval_number", "evidence", "currency")


def related_ids(
    rows: QuerySet[StatementRow], keys: Collection[MatchKey], defaults: Defaults, wanted: Q | None = None
) -> set[int]:
    """Of the rows within reach: all that have an entry, and the leads of the others that may be related."""
    focus = _Focus(keys, defaults)
    found = set()
    columns = rows.values_list(*_COLUMNS, *Seller._fields, named=True)
    for row in Reach(keys).rows(columns, "day", "amount_krw", wanted):
        if row.entry or focus.includes(row):
            found.add(row.twin if row.state == State.TWIN else row.pk)
    return found


class _Focus:
    def __init__(self, keys: Collection[MatchKey], defaults: Defaults) -> None:
        self._defaults = defaults
        self._totals = {abs(key.total_krw) for key in keys}
        self._approvals = {key.approval for key in keys} - {""}
        self._sellers = {Seller(key.merchant, key.business_number) for key in keys}
        # A foreign paper's charge may share none of these with it.
        self._includes_all = len(self._sellers) > _MOST_SELLERS or any(key.currency for key in keys)
        self._is_related: dict[Seller, bool] = {}

    def includes(self, row: Any) -> bool:
        if self._includes_all or row.currency or row.evidence in INVOICES or abs(row.amount_krw) in self._totals:
            return True
        if approval_key(row.approval_number) in self._approvals:
            return True
        seller = Seller(row.merchant, row.business_number)
        if seller not in self._is_related:
            self._is_related[seller] = self._is_among_the_sellers(seller)
        return self._is_related[seller]

    def _is_among_the_sellers(self, seller: Seller) -> bool:
        rule = self._defaults.find(seller.business_number, seller.merchant)
        names = [seller, seller._replace(merchant=rule.name)] if rule and rule.name else [seller]
        return any(same_seller(name, other) for name in names for other in self._sellers)
