"""The shop's taxpayer type on each day, and the VAT periods that follow from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import pairwise

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.made_once import made_once
from bookkeeping.shops.history import closed_days
from bookkeeping.shops.locking import lock_shop
from bookkeeping.shops.models import Shop, Taxpayer, TaxStatus
from bookkeeping.shops.timeline import ONE_DAY, Days, Span, Timeline, days_outside

NOT_SAID = ""


@made_once
def history_of(shop: Shop) -> Timeline[str]:
    """The earliest type also covers the days before it."""
    statuses = list(shop.tax_statuses.all())
    past = [(following.starts_on - ONE_DAY, status.taxpayer) for status, following in pairwise(statuses)]
    present = statuses[-1].taxpayer if statuses else NOT_SAID
    return Timeline(past, present)


def taxpayer_on(shop: Shop, day: date) -> str:
    """Empty if the owner has not said."""
    return history_of(shop).on(day)


def taxpayer_spans(shop: Shop, start: date, end: date) -> list[tuple[date, date, str]]:
    """The days cut where the type changes."""
    return [(span.start, span.end, span.value) for span in history_of(shop).between(start, end)]


def vat_periods(types: Timeline[str], year: int) -> list[Span[str]]:
    """Half-years, or the whole year for a 간이과세자, cut where the type changes."""
    end_of_june = date(year, 6, 30)
    periods = []
    for span in types.between(date(year, 1, 1), date(year, 12, 31)):
        if span.value != Taxpayer.SIMPLIFIED and span.start <= end_of_june < span.end:
            periods.append(Span(span.start, end_of_june, span.value))
            periods.append(Span(end_of_june + ONE_DAY, span.end, span.value))
        else:
            periods.append(span)
    return periods


def set_taxpayer(shop: Shop, *, taxpayer: str, starts_on: date) -> TaxStatus:
    """It holds until the next type begins. Closed days that had no type go on having none."""
    if taxpayer not in Taxpayer.values:
        raise RefusedError(_("The taxpayer type is one of: %(choices)s.") % {"choices": ", ".join(Taxpayer.values)})
    with _closed_periods_unchanged(shop) as closed:
        first_closed_day = closed[0][0] if closed else date.max
        if first_closed_day < starts_on and not shop.tax_statuses.exists():
            shop.tax_statuses.create(taxpayer=NOT_SAID, starts_on=first_closed_day)
        status, _is_new = shop.tax_statuses.update_or_create(starts_on=starts_on, defaults={"taxpayer": taxpayer})
    return status


def remove_status(status: TaxStatus) -> None:
    statuses = status.shop.tax_statuses
    with _closed_periods_unchanged(status.shop):
        statuses.filter(pk=status.pk).delete()
        if not statuses.exclude(taxpayer=NOT_SAID).exists():
            statuses.all().delete()


@contextmanager
def _closed_periods_unchanged(shop: Shop) -> Iterator[list[Days]]:
    """Undoes and refuses a change that gives a closed day another type, or a closed VAT period other days.

    The second needs no closed day to change. A 간이과세자 who became a 일반과세자 on 1 July files January to June as
    one period. Deleting July's type would stretch that period, once closed, to December.
    """
    with transaction.atomic():
        lock_shop(shop.pk)
        closed = closed_days(shop)
        before = history_of(shop)
        yield closed
        after = history_of(shop)
        keeps_types = all(before.between(*days) == after.between(*days) for days in closed)
        keeps_periods = _closed_vat_periods(before, closed) <= _closed_vat_periods(after, closed)
        if not (keeps_types and keeps_periods):
            raise RefusedError(_("This would change the taxpayer type of a closed period. Reopen that period first."))


def _closed_vat_periods(types: Timeline[str], closed: list[Days]) -> set[Span[str]]:
    open_days = days_outside(closed)
    years = {year for start, end in closed for year in range(start.year, end.year + 1)}
    return {
        period
        for year in years
        for period in vat_periods(types, year)
        if not any(start <= period.end and period.start <= end for start, end in open_days)
    }
