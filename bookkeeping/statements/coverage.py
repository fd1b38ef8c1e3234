"""For each account, card, and Hometax or sales list: the months that are in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from dateutil.relativedelta import relativedelta
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.ledger.models import Channel
from bookkeeping.ledger.selectors import month_end
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Source, Statement, StatementRow
from extraction.statements.layouts import LAYOUTS

SHOWN_MONTHS = 12
_ORDER = (Source.BANK, Source.CARD, Source.HOMETAX_CARD, Source.CASH_RECEIPT, Source.INVOICE, Source.SALES)
# One card can come in several layouts, whose names begin with its issuer's. Messages are of any issuer.
_ISSUERS = {each.key: each.name if each.key == "messages" else each.name.split()[0] for each in LAYOUTS}

Days = tuple[date, date]


class Listing(NamedTuple):
    """Whose rows they are."""

    source: str
    channel: str
    layout: str
    last4: str  # of the account or card

    @property
    def name(self) -> str:
        if self.channel:
            return str(Channel(self.channel).label)
        name = str(Source(self.source).label)
        if self.source in (Source.BANK, Source.CARD):
            name = _ISSUERS.get(self.layout, name)
        return f"{name} {self.last4}".strip()


class Coverage:
    """The days that one file covers: the period that its title states, or else the months in which it has rows."""

    def __init__(self) -> None:
        self._days = defaultdict[Listing, set[Days]](set)

    def add(self, row: StatementRow, period: Days | None) -> None:
        last4 = row.card_last4 if row.source == Source.CARD else row.account_last4
        days = period or ((row.first_day or row.day).replace(day=1), month_end(row.day))
        self._days[Listing(row.source, row.channel, row.layout, last4)].add(days)

    def as_json(self) -> list[dict[str, Any]]:
        return [
            listing._asdict() | {"days": [[first.isoformat(), last.isoformat()] for first, last in sorted(days)]}
            for listing, days in self._days.items()
        ]


class Month(NamedTuple):
    first: date
    state: Literal["whole", "part", "none"]

    @property
    def label(self) -> str:
        return {"whole": _("All of it is in"), "part": _("Part of it is in"), "none": _("Not imported yet")}[self.state]


@dataclass(frozen=True)
class Line:
    name: str
    months: list[Month]


def lines(shop: Shop) -> list[Line]:
    """The last twelve months of each list. A file says nothing of the days from its upload on."""
    days = defaultdict[tuple[int, str], list[Days]](list)
    imported = shop.statements.filter(status=Statement.Status.IMPORTED)
    for created_at, lists in imported.values_list("created_at", "lists"):
        latest = timezone.localdate(created_at) - timedelta(days=1)
        for stored in lists:
            listing = Listing(*(stored[name] for name in Listing._fields))
            for first, last in (map(date.fromisoformat, each) for each in stored["days"]):
                days[_ORDER.index(Source(listing.source)), listing.name].append((first, max(first, min(last, latest))))
    this_month = timezone.localdate().replace(day=1)
    months = [this_month - relativedelta(months=ago) for ago in reversed(range(SHOWN_MONTHS))]
    return [Line(name, [_month(each, covered) for each in months]) for (_rank, name), covered in sorted(days.items())]


def _month(start: date, covered: Iterable[Days]) -> Month:
    end = month_end(start)
    days: set[int] = set()
    for first, last in covered:
        if first <= end and last >= start:
            days.update(range(max(first, start).day, min(last, end).day + 1))
    return Month(start, "whole" if len(days) == end.day else "part" if days else "none")
