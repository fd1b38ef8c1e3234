"""One seller that two lists name differently.

A card company lists the name on the sign, 다있소 예시점, and Hometax the company, (주)아성다있소. One day and amount in
common may be chance, and is asked about. When the two names meet so at a second amount, they are one seller.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from bookkeeping.ledger.identity import name_key
from bookkeeping.reconciliation.comparison import Match, Origin
from bookkeeping.reconciliation.purchases import COUNTED, Index, Purchase, Standing, verdict

_AMOUNTS_NEEDED = 2

Pair = tuple[Purchase, Purchase]


def same_purchases(waiting: Iterable[Purchase], index: Index) -> list[Pair]:
    """Waiting purchases, each with the one that another list has under the seller's other name."""
    by_names = defaultdict[frozenset[str], list[Pair]](list)
    for purchase in waiting:
        of_its_day_and_total = list(islice(index.like(purchase, Match.BY_SELLER), 2))
        if len(of_its_day_and_total) == 1 and _differ_only_in_name(purchase, other := of_its_day_and_total[0]):
            names = frozenset(name_key(each.key.merchant) for each in (purchase, other))
            by_names[names].append((purchase, other))
    return [pair for pairs in by_names.values() if _count_amounts(pairs) >= _AMOUNTS_NEEDED for pair in pairs]


def _differ_only_in_name(purchase: Purchase, other: Purchase) -> bool:
    if other.origin != Origin.LIST or other.standing not in (*COUNTED, Standing.WAITING):
        return False
    if purchase.is_invoice or other.is_invoice or not purchase.key.merchant:
        return False
    renamed = replace(purchase, keys=[key._replace(merchant=other.key.merchant) for key in purchase.keys])
    return verdict(renamed, other) == Match.BY_SELLER


def _count_amounts(pairs: list[Pair]) -> int:
    """A purchase and its cancellation are one coincidence."""
    return len({abs(purchase.key.total_krw) for purchase, _other in pairs})
