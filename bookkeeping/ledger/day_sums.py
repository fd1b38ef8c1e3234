"""Keeps the day sums equal to the parts."""

from typing import Any

from django.db.models import Max, Sum
from django.db.models.functions import Sign, Substr

_ALIKE = (
    *("shop_id", "day", "flow", "account", "kind", "evidence", "channel", "category", "vehicle_id"),
    *("vat_override", "hometax_vat", "seller_type", "is_food"),
)
_AMOUNTS = ("total_krw", "supply_krw", "vat_krw", "exempt_krw", "other_krw")


def rebuild(parts: Any, sums: Any, **which: Any) -> None:
    """Takes the two managers, so that a migration can pass its own."""
    # Grouping by sign keeps a sum zero only where each of its parts is, so a rule gives the same answer on either.
    signs = {f"sign_{name}": Sign(name) for name in _AMOUNTS}
    groups = parts.filter(is_sample=False, **which).values(*_ALIKE, **signs, holder=Substr("business_number", 4, 1))
    groups = groups.annotate(Max("business_number"), *(Sum(name) for name in _AMOUNTS))
    sums.filter(**which).delete()
    sums.bulk_create(
        sums.model(
            business_number=group["business_number__max"],
            **{name: group[name] for name in _ALIKE},
            **{name: group[f"{name}__sum"] for name in _AMOUNTS},
        )
        for group in groups
    )
