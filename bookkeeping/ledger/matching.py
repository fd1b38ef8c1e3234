"""Released names of ``reconciliation.comparison``, ``reconciliation.covering`` and ``ledger.identity``."""

from bookkeeping.ledger.identity import name_key, same_seller
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation.comparison import NEARBY, Match, adding_up, compare
from bookkeeping.reconciliation.comparison import MatchKey as Facts
from bookkeeping.reconciliation.covering import PAID_WITHIN, days_covered, may_cover

__all__ = [
    "INVOICES",
    "NEARBY",
    "PAID_WITHIN",
    "Facts",
    "Match",
    "adding_up",
    "compare",
    "days_covered",
    "may_cover",
    "name_key",
    "same_seller",
]
