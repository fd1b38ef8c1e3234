"""What each channel paid into the bank, beside its sales less fees.

A payout comes some days after its sales, so a deposit belongs to the month that it was in so many days earlier. That
is only roughly right, and so a difference is pointed out only when it is more than a few days' sales.

Card sales of 9,000,000 in March, with fees of 90,000, should bring 8,910,000 between 4 March and 3 April. If
6,000,000 came, some seem unpaid. If 11,000,000 came, some sales seem to be missing from the books.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import F, Max, Min, Sum, TextChoices
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.models import APP_CHANNELS, Channel
from bookkeeping.ledger.selectors import month_end
from bookkeeping.reconciliation.bank import meanings
from bookkeeping.reconciliation.bank.scope import bank_rows
from bookkeeping.sales.selectors import ChannelMonth, by_channel_and_month
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import State

_CARD_DELAY = timedelta(days=3)
_PLATFORM_DELAY = timedelta(days=5)
_TIMING_PERCENT = 15  # of a month's sales: a long weekend's
_MOST_CARD_FEE_PERCENT = 3
_MOST_PLATFORM_FEE_PERCENT = 40  # with delivery and advertising
_PAID_OUT = (Channel.CARD, *APP_CHANNELS)


class Finding(TextChoices):
    AGREES = "agrees", _("About right")
    UNPAID = "unpaid", _("Less came in than was sold")
    UNRECORDED = "unrecorded", _("Some sales may not be recorded")
    INCOMPLETE = "incomplete", _("The bank's list covers only part of it")


@dataclass(frozen=True)
class Payout:
    channel: Channel
    month: date
    sales_krw: int
    fees_krw: int | None
    paid_krw: int
    is_whole_month: bool  # whether the bank's lists reach from its first payout to its last

    @property
    def difference_krw(self) -> int:
        return self.paid_krw - (self.sales_krw - (self.fees_krw or 0))

    @property
    def finding(self) -> Finding:
        timing_krw = abs(self.sales_krw) * _TIMING_PERCENT // 100
        if self.difference_krw > timing_krw:
            return Finding.UNRECORDED
        if self.channel not in _PAID_OUT:  # the rest was paid in cash
            return Finding.AGREES
        if -self.difference_krw <= timing_krw + self._unknown_fees_krw():
            return Finding.AGREES
        return Finding.UNPAID if self.is_whole_month else Finding.INCOMPLETE

    def _unknown_fees_krw(self) -> int:
        if self.fees_krw is not None:
            return 0
        percent = _MOST_CARD_FEE_PERCENT if self.channel == Channel.CARD else _MOST_PLATFORM_FEE_PERCENT
        return self.sales_krw * percent // 100


def payouts(shop: Shop) -> list[Payout]:
    """For the months that the bank's lists touch, the latest first."""
    span = bank_rows(shop).aggregate(first=Min("day"), last=Max("day"))
    if span["first"] is None:
        return []
    paid = _paid_by_month(shop)
    sold = by_channel_and_month(shop, span["first"] - _PLATFORM_DELAY, span["last"])
    expected = {
        (channel, month) for channel, month in sold if channel in _PAID_OUT and month_end(month) >= span["first"]
    }
    found = []
    for channel, month in {*paid, *expected}:
        sales_krw, fees_krw = sold.get((channel, month), ChannelMonth(0, None))
        if channel == Channel.OTHER:  # a customer who transfers may also get a cash receipt
            sales_krw += sold.get((Channel.CASH_RECEIPT, month), ChannelMonth(0, None)).sales_krw
        is_whole = span["first"] <= month + _delay(channel) and month_end(month) + _delay(channel) <= span["last"]
        found.append(Payout(Channel(channel), month, sales_krw, fees_krw, paid[channel, month], is_whole))
    order = list(Channel)
    return sorted(found, key=lambda each: (-each.month.toordinal(), order.index(each.channel)))


def _paid_by_month(shop: Shop) -> Counter[tuple[str, date]]:
    deposits = bank_rows(shop).filter(state=State.EXPLAINED, amount_krw__lt=0).order_by()
    paid = Counter[tuple[str, date]]()
    by_day = deposits.values_list("meaning", "day").annotate(total=Sum(F("settled_krw") - F("amount_krw")))
    for meaning, day, total_krw in by_day:
        if channel := meanings.channel_of(meaning):
            paid[channel, (day - _delay(channel)).replace(day=1)] += total_krw
    return paid


def _delay(channel: str) -> timedelta:
    if channel == Channel.CARD:
        return _CARD_DELAY
    return _PLATFORM_DELAY if channel in APP_CHANNELS else timedelta()
