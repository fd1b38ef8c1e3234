"""Keeps the day sums equal to the parts."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.db.models import Max, Sum
from django.db.models.functions import Sign, Substr

from bookkeeping.ledger.models import DaySum, Part

_ALIKE = (
    *("shop_id", "day", "flow", "account", "kind", "evidence", "channel", "category", "vehicle_id"),
    *("vat_override", "hometax_vat", "seller_type", "is_food"),
)
_AMOUNTS = ("total_krw", "supply_krw", "vat_krw", "exempt_krw", "other_krw")


def rebuild(shop_id: int, days: Collection[date]) -> None:
    # Grouping by sign keeps a sum zero only where each of its parts is, so a rule gives the same answer on either.
    signs = {f"sign_{name}": Sign(name) for name in _AMOUNTS}
    parts = Part.objects.filter(shop=shop_id, day__in=days, is_sample=False)
    groups: Any = parts.values(*_ALIKE, **signs, holder=Substr("business_number", 4, 1))
    groups = groups.annotate(Max("business_number"), *(Sum(name) for name in _AMOUNTS))
    DaySum.objects.filter(shop=shop_id, day__in=days).delete()
    DaySum.objects.bulk_create(
        DaySum(
            business_number=group["business_number__max"],
            **{name: group[name] for name in _ALIKE},
            **{name: group[f"{name}__sum"] for name in _AMOUNTS},
        )
        for group in groups
    )
