"""The ledger's filters, which live in the query string so that any figure can link to its entries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse

from bookkeeping.ledger import search
from bookkeeping.ledger.models import Entry, EntryQuerySet, Part
from bookkeeping.ledger.selectors import month_end
from bookkeeping.shops.models import Shop

NEWEST_FIRST = ("-purchased_on", F("purchased_time").desc(nulls_last=True), "-pk")
_MANY = 10_000


def ledger_url(shop: Shop, **filters: Any) -> str:
    """The names are those of ``Filters``."""
    query = {name: value for name, value in filters.items() if value}
    return f"{reverse('ledger', args=[shop.pk])}?{urlencode(query, doseq=True)}"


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

    @property
    def picks_parts(self) -> bool:
        """Then only some of a split entry may count."""
        return bool(self.flow or self.account)

    def entries(self, shop: Shop) -> EntryQuerySet:
        """Newest first. Void ones are listed too, unless an account or a flow is asked for."""
        if self.picks_parts:
            entries = Entry.objects.filter(shop=shop, pk__in=self.parts(shop).values("entry_id"))
        else:
            entries = Entry.objects.filter(
                self._in_months("purchased_on"), shop=shop, **self._lookups(shop, "purchased_on", "pk")
            )
        return entries.order_by(*NEWEST_FIRST)

    def paginator(self, shop: Shop, size: int) -> "Paginator[Entry]":
        paginator = Paginator(self.entries(shop), size)
        if self.picks_parts:
            count = self.parts(shop).aggregate(count=Count("entry_id", distinct=True))["count"]
            if count > _MANY:  # walking back from today fills a page sooner than listing them all
                has_part = Exists(Part.objects.filter(entry=OuterRef("pk"), **self._part_lookups()))
                paginator = Paginator(replace(self, flow=(), account=()).entries(shop).filter(has_part), size)
            vars(paginator)["count"] = count
        return paginator

    def parts(self, shop: Shop) -> QuerySet[Part]:
        lookups = self._lookups(shop, "day", "entry_id") | self._part_lookups()
        return Part.objects.filter(self._in_months("day"), shop=shop, **lookups)

    def parts_of(self, entries: Sequence[Entry]) -> QuerySet[Part]:
        return Part.objects.filter(entry__in=entries, **self._part_lookups())

    def _in_months(self, day: str) -> Q:
        return Q(*((f"{day}__range", (month, month_end(month))) for month in self.months), _connector=Q.OR)

    def _lookups(self, shop: Shop, day: str, entry_id: str) -> dict[str, Any]:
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
        return {name: value for name, value in lookups.items() if value}

    def _part_lookups(self) -> dict[str, Any]:
        lookups = {name: value for name, value in (("flow__in", self.flow), ("account__in", self.account)) if value}
        return {**lookups, "is_sample": False} if lookups else {}
