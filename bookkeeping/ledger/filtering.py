"""The ledger's filters, which live in the query string so that any figure can link to its entries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.urls import reverse

from bookkeeping.ledger import search
from bookkeeping.ledger.models import Entry, EntryQuerySet, Part
from bookkeeping.ledger.selectors import month_end
from bookkeeping.shops.models import Shop

NEWEST_FIRST = ("-purchased_on", F("purchased_time").desc(nulls_last=True), "-pk")
_MANY = 10_000  # above this many results, walking back from today fills a page sooner than listing them all


def ledger_url(shop: Shop, **filters: Any) -> str:
    """The names are those of ``Filters``."""
    return f"{reverse('ledger', args=[shop.pk])}?{urlencode(given(filters), doseq=True)}"


def given(filters: dict[str, Any]) -> dict[str, Any]:
    """Without those that were left blank. An amount of 0 is not blank."""
    return {name: value for name, value in filters.items() if value or value == 0}


class EntryPaginator(Paginator):  # type: ignore[type-arg]
    """It is told its counts, which ``Filters`` has a quicker way to find."""

    def __init__(self, entries: EntryQuerySet, per_page: int, *, listed: int, in_totals: int) -> None:
        super().__init__(entries, per_page)
        self._listed = listed
        self.count_in_totals = in_totals

    @cached_property
    def count(self) -> int:
        return self._listed


@dataclass(frozen=True)
class Filters:
    start: date | None = None
    end: date | None = None
    q: str = ""
    flow: Sequence[str] = ()
    account: Sequence[str] = ()
    kind: Sequence[str] = ()
    evidence: Sequence[str] = ()
    channel: Sequence[str] = ()
    seller: str = ""
    card: str = ""
    months: Sequence[date] = ()
    # Bounds on an entry's whole total without its sign, both included.
    min_krw: int | None = None
    max_krw: int | None = None

    @property
    def picks_parts(self) -> bool:
        """Then only some of a split entry may count."""
        return bool(self.flow or self.account)

    @property
    def counts_samples(self) -> bool:
        """Only a month's own page does, so that a new owner sees what the sample receipts came to."""
        return bool(self.months) and not self.picks_parts

    def entries(self, shop: Shop) -> EntryQuerySet:
        """Newest first. Void ones and samples are listed too, unless an account or a flow is asked for."""
        if self.picks_parts:
            wanted = Q(pk__in=self.parts(shop).values("entry_id"))
        else:
            wanted = self._condition(shop, day="purchased_on", entry_id="pk", total="total_krw")
        return Entry.objects.filter(wanted, shop=shop).order_by(*NEWEST_FIRST)

    def parts(self, shop: Shop) -> QuerySet[Part]:
        """What the totals add up."""
        wanted = self._condition(shop, day="day", entry_id="entry_id", total="entry__total_krw")
        return Part.objects.filter(wanted, self._part_condition(), shop=shop)

    def parts_of(self, entries: Sequence[Entry]) -> QuerySet[Part]:
        return Part.objects.filter(self._part_condition(), entry__in=entries)

    def with_shares(self, entries: Sequence[Entry]) -> list[Entry]:
        """Under an account or a flow, each entry gets ``share_krw``: how much of it counts."""
        if not self.picks_parts:
            return list(entries)
        share = self._parts_of_outer_entry().values("entry").annotate(sum=Sum("total_krw")).values("sum")
        listed = Entry.objects.filter(pk__in=[entry.pk for entry in entries])
        return list(listed.annotate(share_krw=Subquery(share)).order_by(*NEWEST_FIRST))

    def paginator(self, shop: Shop, size: int) -> EntryPaginator:
        entries = self.entries(shop)
        if not self.picks_parts:
            counted = Q(is_void=False) & self._sample_condition()
            counts = entries.aggregate(listed=Count("pk"), in_totals=Count("pk", filter=counted))
            return EntryPaginator(entries, size, **counts)
        count = self.parts(shop).aggregate(count=Count("entry_id", distinct=True))["count"]
        if count > _MANY:
            of_any_account = replace(self, flow=(), account=()).entries(shop)
            entries = of_any_account.filter(Exists(self._parts_of_outer_entry()))
        return EntryPaginator(entries, size, listed=count, in_totals=count)

    def _condition(self, shop: Shop, *, day: str, entry_id: str, total: str) -> Q:
        """What is asked of entries and of parts alike. The keywords are the columns whose names differ."""
        lookups = {
            f"{day}__gte": self.start,
            f"{day}__lte": self.end,
            f"{entry_id}__in": self.q and search.matching_ids(shop.pk, self.q),
            "kind__in": self.kind,
            "evidence__in": self.evidence,
            "channel__in": self.channel,
            "business_number": self.seller,
            "card_last4": self.card,
        }
        return Q(**given(lookups)) & self._month_condition(day) & self._amount_condition(total)

    def _month_condition(self, day: str) -> Q:
        condition = Q()
        for month in self.months:
            condition |= Q(**{f"{day}__range": (month, month_end(month))})
        return condition

    def _amount_condition(self, total: str) -> Q:
        condition = Q()
        if self.min_krw is not None:
            condition &= Q(**{f"{total}__gte": self.min_krw}) | Q(**{f"{total}__lte": -self.min_krw})
        if self.max_krw is not None:
            condition &= Q(**{f"{total}__range": (-self.max_krw, self.max_krw)})
        return condition

    def _part_condition(self) -> Q:
        return Q(**given({"flow__in": self.flow, "account__in": self.account})) & self._sample_condition()

    def _sample_condition(self) -> Q:
        return Q() if self.counts_samples else Q(is_sample=False)

    def _parts_of_outer_entry(self) -> QuerySet[Part]:
        return Part.objects.filter(self._part_condition(), entry=OuterRef("pk"))
