"""Reads for the tax pages, and for other pages that show tax."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db.models import Count, F, Max, Min, QuerySet, Sum
from django.utils import timezone

from bookkeeping.ledger import periods as closing
from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Channel, Entry, Part
from bookkeeping.shops.models import Shop
from bookkeeping.tax import input_vat
from bookkeeping.tax.figures import FOOD_EVIDENCE
from bookkeeping.tax.periods import Period, first_unfiled_year, next_to_file, periods_of
from bookkeeping.tax.worksheet import Worksheet, worksheet


@dataclass(frozen=True)
class Glance:
    period: Period
    sheet: Worksheet | None
    days_left: int


def glance(shop: Shop, today: date | None = None) -> Glance:
    """The VAT so far, of the next return."""
    today = today or timezone.localdate()
    period = next_to_file(shop, today)
    return Glance(period, worksheet(shop, period), (period.due_on - today).days)


def years(shop: Shop) -> range:
    """Those that the books reach, newest first; last year always, since it is filed in this one."""
    this_year = timezone.localdate().year
    first_year = this_year - 1
    if first_day := shop.parts.aggregate(day=Min("day"))["day"]:
        first_year = min(first_year, first_day.year)
    return range(this_year, first_year - 1, -1)


def year_in_hand(shop: Shop) -> int:
    """Last year until its income tax is filed, if the books have anything of it, and then the running one."""
    today = timezone.localdate()
    year = first_unfiled_year(today)
    return year if selectors.day_sums(shop, date(year, 1, 1), date(year, 12, 31)).exists() else today.year


def period_choices(shop: Shop) -> list[Period]:
    today = timezone.localdate()
    return [period for year in years(shop) for period in periods_of(shop, year)[::-1] if period.start <= today]


def missing_months(shop: Shop, period: Period, today: date) -> list[tuple[Channel, list[date]]]:
    """For each channel used in the period or the three months before it, the finished months with no sales."""
    sales = selectors.day_sums(shop, period.start - relativedelta(months=3), period.end).filter(account=Account.SALES)
    seen = {(channel, day.replace(day=1)) for channel, day in sales.values_list("channel", "day").distinct()}
    finished = _finished_months(period, today)
    used = {channel for channel, _month in seen} - {Channel.TAX_INVOICE}  # invoices need not come every month
    gaps = []
    for channel in Channel:
        missing = [month for month in finished if (channel, month) not in seen]
        if channel in used and missing:
            gaps.append((channel, missing))
    return gaps


def months_lacking_sales(shop: Shop, period: Period, today: date) -> list[date]:
    """The finished months that lack a usual channel, or any sale at all."""
    sales = selectors.day_sums(shop, period.start, period.end).filter(account=Account.SALES)
    lacking = set(_finished_months(period, today)) - set(sales.dates("day", "month"))
    for _channel, months in missing_months(shop, period, today):
        lacking.update(months)
    return sorted(lacking)


def _finished_months(period: Period, today: date) -> list[date]:
    months = [period.start + relativedelta(months=number, day=1) for number in range(period.months)]
    return [month for month in months if selectors.month_end(month) < today]


def food_questions(shop: Shop, period: Period) -> list[dict[str, Any]]:
    """Sellers with evidenced exempt amounts of which nobody has said whether they are food, the largest first."""
    parts = selectors.parts(shop, period.start, period.end).filter(flow=Flow.EXPENSE, evidence__in=FOOD_EVIDENCE)
    parts = parts.filter(is_food=None).exclude(exempt_krw=0)
    for days in closing.closed_ranges(shop):
        parts = parts.exclude(day__range=days)
    sums = {"amount_krw": Sum("exempt_krw"), "count": Count("entry", distinct=True)}
    numbered = parts.exclude(business_number="").values("business_number").annotate(name=Max("entry__merchant"), **sums)
    named = parts.filter(business_number="").exclude(entry__merchant="").values("business_number", "entry__merchant")
    sellers: list[Any] = [*numbered, *named.annotate(name=Max("entry__merchant"), **sums)]
    return sorted(sellers, key=lambda seller: -seller["amount_krw"])


def by_entry(parts: QuerySet[Part], column: str) -> QuerySet[Any]:
    """Pairs of an entry's id and what its parts add, newest first."""
    return parts.values_list("entry").annotate(share=Sum(column), on=Max("day")).order_by("-on", "-entry")


def entries_with_shares(shop: Shop, pairs: Any) -> list[Entry]:
    shares = {entry_id: share for entry_id, share, _day in pairs}
    entries: dict[int, Any] = shop.entries.in_bulk(shares)
    for entry_id, entry in entries.items():
        entry.share_krw = shares[entry_id]
    return [entries[entry_id] for entry_id in shares]


def verdicts_of(entry: Entry) -> list[dict[str, Any]]:
    """Each verdict of the entry's parts, with their ``vat`` and ``gross``, the taxable amount with its VAT."""
    parts: Any = entry.parts.annotate(verdict=input_vat.Judge(entry.shop).of_parts())
    sums = {"vat": Sum("vat_krw"), "gross": Sum(F("supply_krw") + F("vat_krw"))}
    rows = parts.values("verdict").annotate(**sums).order_by("-vat")
    return [row | {"verdict": input_vat.Verdict(row["verdict"])} for row in rows]


def open_entries(shop: Shop, entries: Iterable[Entry]) -> list[Entry]:
    """Those that an answer can still change."""
    closed = closing.closed_ranges(shop)
    return [entry for entry in entries if not any(start <= entry.purchased_on <= end for start, end in closed)]
