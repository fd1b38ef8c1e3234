"""Reads of the sales in the ledger."""

from collections import Counter
from datetime import date
from typing import NamedTuple, Protocol

from dateutil.relativedelta import relativedelta
from django.db.models import Q, Sum
from django.utils import timezone

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Channel, EntryQuerySet
from bookkeeping.ledger.selectors import day_sums, month_end
from bookkeeping.ledger.values import INVOICES, EntryValues
from bookkeeping.sales.overlaps import days_with_other_sales as days_with_other_sales
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import State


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


class ChannelMonth(NamedTuple):
    sales_krw: int  # in the ledger, with VAT and before fees
    fees_krw: int | None  # as lists state them, with VAT; None if none does


def by_the_day(shop: Shop) -> EntryQuerySet:
    return shop.entries.live().sales().filter(is_month_total=False)


def whole_months(shop: Shop, month: date) -> EntryQuerySet:
    return shop.entries.live().filter(is_month_total=True, purchased_on__range=(month, month_end(month)))


def alike(shop: Shop, values: EntryValues) -> EntryQuerySet:
    """A day's sales are one entry a channel, so a second is a repeat unless a person says otherwise."""
    if values.is_month_total:
        return shop.entries.none()
    day = values.purchased_on
    is_alike = Q(purchased_on=day)
    if values.channel == Channel.TAX_INVOICE:  # an invoice is often dated some days from the sale
        of_the_month = Q(purchased_on__range=(day.replace(day=1), month_end(day)))
        is_alike |= of_the_month & Q(total_krw=values.sign * values.total_krw, evidence__in=INVOICES)
    return by_the_day(shop).filter(
        is_alike,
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


def usual_channels(shop: Shop) -> set[str]:
    """Those that every shop has, and those with sales in the last year."""
    today = timezone.localdate()
    sales = day_sums(shop, today - relativedelta(years=1), today).filter(account=Account.SALES)
    return {Channel.CARD, Channel.CASH_RECEIPT, Channel.OTHER, *sales.values_list("channel", flat=True).distinct()}


def listed_but_not_counted(shop: Shop, month: date) -> set[str]:
    """The channels whose imported rows wait behind a larger total for the month."""
    with_total = whole_months(shop, month).values("channel")
    rows = shop.statement_rows.filter(day__range=(month, month_end(month)), channel__in=with_total, state=State.TWIN)
    return set(rows.values_list("channel", flat=True).distinct())


def by_channel_and_month(shop: Shop, first: date, last: date) -> dict[tuple[str, date], ChannelMonth]:
    """By channel and the month's first day, for the whole months that hold the two days."""
    first, last = first.replace(day=1), month_end(last)
    sales = Counter[tuple[str, date]]()
    booked = day_sums(shop, first, last).filter(account=Account.SALES)
    for channel, day, total_krw in booked.values_list("channel", "day", "total_krw"):
        sales[channel, day.replace(day=1)] += total_krw
    fees = Counter[tuple[str, date]]()
    for stated in shop.fees.filter(day__range=(first, last)):
        fees[stated.channel, stated.day.replace(day=1)] += stated.total_krw
    return {key: ChannelMonth(sales[key], fees.get(key)) for key in sorted({*sales, *fees})}
