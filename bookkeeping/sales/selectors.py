"""Reads of the sales in the ledger."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Protocol

from django.db.models import Sum

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Channel, EntryQuerySet
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop


class Sold(Protocol):
    """One line of a list of sales. A cancellation's amount is negative, and its VAT is not."""

    @property
    def day(self) -> date: ...

    @property
    def channel(self) -> str: ...

    @property
    def amount_krw(self) -> int: ...

    @property
    def vat_krw(self) -> int | None: ...


def by_the_day(shop: Shop) -> EntryQuerySet:
    return shop.entries.live().sales().filter(is_month_total=False)


def whole_months(shop: Shop, month: date) -> EntryQuerySet:
    return shop.entries.live().filter(is_month_total=True, purchased_on__range=(month, month_end(month)))


def alike(shop: Shop, values: EntryValues) -> EntryQuerySet:
    """A day's sales are one entry a channel, so a second is a repeat unless a person says otherwise."""
    if values.is_month_total:
        return shop.entries.none()
    return by_the_day(shop).filter(
        purchased_on=values.purchased_on,
        channel=values.channel or Channel.OTHER,
        account=values.account or Account.SALES,
        kind=values.kind,
    )


def month_totals(shop: Shop, month: date) -> tuple[dict[str, int], dict[str, int]]:
    """By channel: the totals entered for the whole month, and the sums of what was booked by the day."""
    daily = by_the_day(shop).filter(purchased_on__range=(month, month_end(month)), account=Account.SALES)
    return (
        dict(whole_months(shop, month).order_by("pk").values_list("channel", "total_krw")),
        dict(daily.order_by().values_list("channel").annotate(Sum("total_krw"))),
    )


def days_with_other_sales(shop: Shop, new: Sequence[Sold], known: Sequence[Sold]) -> list[date]:
    """Days that a file would add to, although the ledger has sales there that the file does not explain."""
    days = {line.day for line in new}
    if not days:
        return []
    explained = Counter[date]()
    for line in known:
        explained[line.day] += line.amount_krw
    booked = by_the_day(shop).filter(channel=new[0].channel, purchased_on__range=(min(days), max(days)))
    totals = booked.order_by("purchased_on").values_list("purchased_on").annotate(Sum("total_krw"))
    return [day for day, total_krw in totals if day in days and total_krw != explained[day]]
