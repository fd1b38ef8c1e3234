"""Reads of the ledger."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db.models import Count, F, QuerySet, Sum
from django.db.models.functions import TruncMonth

from bookkeeping.ledger import periods
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import DaySum, Entry, Part, Revision
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop


@dataclass
class Totals:
    """With VAT, net of refunds. ``total_krw``, ``vat_krw`` and ``by_account`` are of expenses alone."""

    vat_krw: int = 0
    by_flow: Counter[str] = field(default_factory=Counter)
    by_account: Counter[str] = field(default_factory=Counter)

    @property
    def total_krw(self) -> int:
        return self.by_flow[Flow.EXPENSE]

    @property
    def sales_krw(self) -> int:
        return self.by_flow[Flow.INCOME]

    @property
    def accounts(self) -> list[tuple[Account, int]]:
        """The largest first."""
        return [(Account(name), amount) for name, amount in self.by_account.most_common() if amount]

    def add(self, flow: str, account: str, total_krw: int, vat_krw: int) -> None:
        self.by_flow[flow] += total_krw
        if flow == Flow.EXPENSE:
            self.vat_krw += vat_krw
            self.by_account[account] += total_krw


class Sums:
    """One query, in the order of an index, from which the totals of any days follow."""

    def __init__(self, parts: QuerySet[Part] | QuerySet[DaySum]) -> None:
        grouped = parts.order_by().values_list("day", "flow", "account")
        self._rows = list(grouped.annotate(Sum("total_krw"), Sum("vat_krw")))

    def between(self, start: date = date.min, end: date = date.max) -> Totals:
        totals = Totals()
        for day, flow, account, total_krw, vat_krw in self._rows:
            if start <= day <= end:
                totals.add(flow, account, total_krw, vat_krw)
        return totals

    def of_month(self, month: date) -> Totals:
        return self.between(month, month_end(month))


_GROUPS = {"month": TruncMonth("day"), "seller": F("entry__merchant")}


def totals_by(parts: QuerySet[Part], group: str = "", *, limit: int | None = None) -> list[dict[str, Any]]:
    """Flows are never added together. Days and months come in order, other groups largest first."""
    columns = {"group": _GROUPS.get(group, F(group))} if group else {}
    rows: Any = parts.values("flow", **columns).annotate(
        sum_krw=Sum("total_krw"),
        of_which_vat_krw=Sum("vat_krw"),
        entries=Count("entry", distinct=True),
    )
    order = "group" if group in ("day", "month") else "-sum_krw"
    return list(rows.order_by(order, "flow")[:limit])


def month_end(day: date) -> date:
    return day + relativedelta(day=31)


def parts(shop: Shop, start: date, end: date) -> QuerySet[Part]:
    """The books of those days, both included. Samples are no part of them."""
    return Part.objects.filter(shop=shop, day__range=(start, end), is_sample=False)


def day_sums(shop: Shop, start: date, end: date) -> QuerySet[DaySum]:
    """The same totals as ``parts`` gives, from a few rows a day."""
    return DaySum.objects.filter(shop=shop, day__range=(start, end))


def months_with_entries(shop: Shop) -> list[date]:
    """The first day of each, newest first."""
    days = shop.entries.values_list("purchased_on", flat=True).distinct()
    return sorted({day.replace(day=1) for day in days}, reverse=True)


def closed_days(shop: Shop, start: date, end: date) -> list[tuple[date, date]]:
    """The stretches of closed days between two days, as first and last day. Periods that adjoin make one stretch."""
    stretches: list[tuple[date, date]] = []
    for period in periods.in_force(shop).filter(starts_on__lte=end, ends_on__gte=start).order_by("starts_on"):
        first = max(period.starts_on, start)
        last = min(period.ends_on, end)
        if stretches and stretches[-1][1] + timedelta(days=1) == first:
            first, _earlier_last = stretches.pop()
        stretches.append((first, last))
    return stretches


def history(entry: Entry) -> list[tuple[Revision, dict[str, tuple[Any, Any]]]]:
    """Each revision, newest first, with the fields that it changed as (before, after)."""
    revisions = list(entry.revisions.select_related("made_by").order_by("number"))
    states = [EntryValues.model_validate(revision.values) for revision in revisions]
    changes = [_differences(before, after) for before, after in pairwise(states)]
    oldest_first = list(zip(revisions, [{}, *changes], strict=True))
    return oldest_first[::-1]


def _differences(before: EntryValues, after: EntryValues) -> dict[str, tuple[Any, Any]]:
    old = dict(before)
    differences = {name: (old[name], value) for name, value in after if value != old[name]}
    if not before.account:  # a revision may be older than accounts
        differences.pop("account", None)
    return differences
