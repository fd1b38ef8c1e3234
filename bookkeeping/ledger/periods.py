"""Closing the books for some days, and opening them again."""

from collections.abc import Iterable
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.made_once import made_once
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import ClosedPeriod, EntryQuerySet
from bookkeeping.shops.models import Shop, User


class ClosedPeriodError(RefusedError):
    pass


def in_force(shop: Shop | int) -> QuerySet[ClosedPeriod]:
    return ClosedPeriod.objects.filter(shop=shop, reopened_at=None)


def closed_on(shop: Shop, day: date) -> ClosedPeriod | None:
    return in_force(shop).filter(starts_on__lte=day, ends_on__gte=day).first()


@made_once
def closed_ranges(shop: Shop | int) -> list[tuple[date, date]]:
    return list(in_force(shop).values_list("starts_on", "ends_on"))


def still_open(shop: Shop, entries: EntryQuerySet) -> EntryQuerySet:
    for days in closed_ranges(shop):
        entries = entries.exclude(purchased_on__range=days)
    return entries


def is_among(day: date, ranges: Iterable[tuple[date, date]]) -> bool:
    return any(start <= day <= end for start, end in ranges)


def require_open(shop: Shop | int, days: Iterable[date]) -> None:
    days = set(days)
    for start, end in closed_ranges(shop):
        if any(start <= day <= end for day in days):
            message = _("The books from %(start)s to %(end)s are closed. Reopen that period first.")
            raise ClosedPeriodError(message % {"start": start, "end": end})


@transaction.atomic
def close(shop: Shop, start: date, end: date, *, user: User) -> ClosedPeriod:
    lock_shop(shop.pk)
    if start > end:
        raise RefusedError(_("The last day comes before the first."))
    if end >= timezone.localdate():
        raise RefusedError(_("Only days that are over can be closed."))
    if in_force(shop).filter(starts_on__lte=end, ends_on__gte=start).exists():
        raise RefusedError(_("Some of these days are closed already."))
    return shop.closed_periods.create(starts_on=start, ends_on=end, closed_by=user)


@transaction.atomic
def reopen(period: ClosedPeriod, *, user: User, reason: str) -> None:
    if not reason:
        raise RefusedError(_("Say why you are reopening this period."))
    lock_shop(period.shop_id)
    in_force(period.shop_id).filter(pk=period.pk).update(reopened_at=timezone.now(), reopened_by=user, reason=reason)
