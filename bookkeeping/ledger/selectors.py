"""Reads of the ledger."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import TruncMonth

from bookkeeping.ledger.models import Entry, EntryQuerySet, Part, Revision
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop


@dataclass
class Totals:
    count: int = 0
    total_krw: int = 0
    vat_krw: int = 0
    by_category: dict[str, int] = field(default_factory=dict)

    def add(self, row: dict[str, Any]) -> None:
        self.count += row["count"]
        self.total_krw += row["total"]
        self.vat_krw += row["vat"]
        self.by_category[row["category"]] = self.by_category.get(row["category"], 0) + row["total"]


def parts(shop: Shop, start: date, end: date) -> QuerySet[Part]:
    """The books of those days, both included. Samples are no part of them."""
    return Part.objects.filter(shop=shop, day__range=(start, end), is_sample=False)


def months_with_entries(shop: Shop) -> list[date]:
    """The first day of each, newest first."""
    return list(shop.entries.dates("purchased_on", "month", order="DESC"))


def entries_in(shop: Shop, months: Iterable[date]) -> EntryQuerySet:
    """Void ones included, newest first."""
    within = Q(pk__in=[])
    for month in months:
        within |= Q(purchased_on__range=(month, month + relativedelta(day=31)))
    newest_first = ("-purchased_on", F("purchased_time").desc(nulls_last=True), "-pk")
    return Entry.objects.filter(within, shop=shop).order_by(*newest_first)


def totals(entries: EntryQuerySet) -> tuple[Totals, dict[date, Totals]]:
    """Of the live entries: all together, and by month."""
    groups = entries.live().order_by().values("category", month=TruncMonth("purchased_on"))
    overall, by_month = Totals(), dict[date, Totals]()
    for row in groups.annotate(count=Count("pk"), total=Sum("total_krw"), vat=Sum("vat_krw", default=0)):
        overall.add(dict(row))
        by_month.setdefault(row["month"], Totals()).add(dict(row))
    return overall, by_month


def history(entry: Entry) -> list[tuple[Revision, dict[str, tuple[Any, Any]]]]:
    """Each revision, newest first, with the fields that it changed as (before, after)."""
    revisions = list(entry.revisions.select_related("made_by").order_by("number"))
    states = [dict(EntryValues.model_validate(revision.values)) for revision in revisions]
    changes = [
        {name: (before[name], after[name]) for name in after if before[name] != after[name]}
        for before, after in pairwise([states[0], *states])
    ]
    return list(zip(revisions, changes, strict=True))[::-1]
