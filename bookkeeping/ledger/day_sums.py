"""Keeps the day sums equal to the parts.

The VAT worksheet reads day sums instead of parts, because there are far fewer of them. That is sound only while
every input-VAT rule gives a sum the verdict that it gives each of its parts, so parts are added together only when
they agree on all that a rule can ask about.

For example, a day has three card slips for goods: 11,000 with VAT 1,000, 22,000 with VAT 2,000, and 5,000 with no VAT
shown. They make two sums: 33,000 with VAT 3,000, which is deducted, and 5,000, whose VAT is still unknown.
"""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import Any

from django.db.models import Max, QuerySet, Sum
from django.db.models.functions import Sign, Substr
from django.db.models.lookups import Exact

from bookkeeping.common import bulk
from bookkeeping.ledger.models import DaySum, Part

# The middle two digits of a business number say what kind of business holds it: 90 to 99 is one exempt from VAT.
HAS_EXEMPT_NUMBER = Exact(Substr("business_number", 4, 1), "9")

_TAX_FACTS = (
    "shop_id",
    "day",
    "flow",
    "account",
    "kind",
    "evidence",
    "channel",
    "category",
    "vehicle_id",
    "vat_override",
    "hometax_vat",
    "seller_type",
    "is_food",
)
_AMOUNTS = ("total_krw", "supply_krw", "vat_krw", "exempt_krw", "other_krw")


def rebuild(shop_id: int, days: Collection[date]) -> None:
    sums = _sums_of(Part.objects.filter(shop=shop_id, day__in=days))
    DaySum.objects.filter(shop=shop_id, day__in=days).delete()
    bulk.insert(sums)


def wrong_days(shop_id: int) -> list[date]:
    """The days whose stored sums differ from what their parts give, oldest first. It writes nothing."""
    expected = _amounts_by_group(Part.objects.filter(shop=shop_id, is_sample=False))
    stored = _amounts_by_group(DaySum.objects.filter(shop=shop_id))
    differences = (expected - stored) + (stored - expected)
    day_column = _TAX_FACTS.index("day")
    return sorted({group[day_column] for group in differences})


def _sums_of(parts: QuerySet[Part]) -> list[DaySum]:
    groups = _grouped(parts.filter(is_sample=False)).annotate(any_number=Max("business_number"))
    return [
        DaySum(
            business_number=group["any_number"],
            **{name: group[name] for name in _TAX_FACTS},
            **{name: group[f"sum_{name}"] for name in _AMOUNTS},
        )
        for group in groups
    ]


def _amounts_by_group(rows: QuerySet[Any]) -> Counter[tuple[Any, ...]]:
    """Stored sums are grouped like parts, since one group may be stored as several rows."""
    columns = [*_TAX_FACTS, "has_exempt_number", *(f"sum_{name}" for name in _AMOUNTS)]
    return Counter(tuple(group[name] for name in columns) for group in _grouped(rows))


def _grouped(rows: QuerySet[Any]) -> QuerySet[Any]:
    # Grouping by sign keeps a sum zero only where each of its parts is.
    signs = {f"sign_{name}": Sign(name) for name in _AMOUNTS}
    sums = {f"sum_{name}": Sum(name) for name in _AMOUNTS}
    groups: QuerySet[Any] = rows.values(*_TAX_FACTS, **signs, has_exempt_number=HAS_EXEMPT_NUMBER).annotate(**sums)
    return groups
