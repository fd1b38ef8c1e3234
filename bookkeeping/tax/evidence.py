"""Purchases that needed qualified evidence and have none, with what that may cost."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Q, Sum

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Category
from bookkeeping.shops.models import Shop
from bookkeeping.tax.input_vat import UNQUALIFIED
from bookkeeping.tax.rates import Rate, rate

_NEEDS_NONE = Q(
    account__in=(Account.WAGES, Account.TAXES, Account.INTEREST, Account.INSURANCE, Account.TELECOM, Account.DONATIONS)
) | Q(account=Account.TRAVEL, category=Category.TRANSPORT)


@dataclass(frozen=True)
class Unevidenced:
    rows: list[Any]
    threshold: Rate
    penalty: Rate
    listing_penalty: Rate

    @property
    def disallowed_krw(self) -> int:
        """Entertainment is not fined: it stops being an expense."""
        return sum(row["entertainment_krw"] for row in self.rows)

    @property
    def fined_krw(self) -> int:
        return sum(row["amount_krw"] for row in self.rows) - self.disallowed_krw

    @property
    def penalty_krw(self) -> int:
        return self.penalty.of(self.fined_krw)


def unevidenced(shop: Shop, year: int) -> Unevidenced:
    """The year's purchases over the threshold that have only a plain receipt or a delivery note.

    The threshold applies to the whole receipt, but the amount is its business share less linked refunds. A receipt of
    50,000, of which 25,000 is private and 5,000 of the rest came back, is listed with 20,000.
    """
    end = date(year, 12, 31)
    threshold = rate("evidence.threshold", end)
    parts = selectors.parts(shop, date(year, 1, 1), end).filter(flow__in=(Flow.EXPENSE, Flow.ASSET))
    parts = parts.filter(evidence__in=UNQUALIFIED).exclude(_NEEDS_NONE)
    sums = {
        "amount_krw": Sum("total_krw"),
        "entertainment_krw": Sum("total_krw", filter=Q(account=Account.ENTERTAINMENT), default=0),
    }
    large = parts.filter(entry__total_krw__gt=threshold.won).order_by("day", "entry")
    found: Any = large.values("entry", "day", "entry__merchant", "business_number").annotate(**sums)
    rows = {row["entry"]: row for row in found}
    refunds: Any = parts.filter(kind="refund").values("entry__refund_of").annotate(**sums)
    for refund in refunds:
        if row := rows.get(refund["entry__refund_of"]):
            for name in sums:
                row[name] = max(row[name] + refund[name], 0)  # a refund's amounts are negative
    listed = [row for row in rows.values() if row["amount_krw"]]
    return Unevidenced(listed, threshold, rate("evidence.penalty", end), rate("evidence.listing_penalty", end))
