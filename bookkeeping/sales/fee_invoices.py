"""Finds the entries that already count a channel's fees: the platform's invoices, and fees that a person typed."""

from dataclasses import dataclass, field
from datetime import date

from dateutil.relativedelta import relativedelta
from django.db.models import Q

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.ledger.selectors import month_end
from bookkeeping.sales import platforms
from bookkeeping.sales.platforms import Platform
from bookkeeping.shops.models import Shop

_LAST_DAY_FOR_LAST_MONTH = 10  # a month's invoice may be issued until the 10th of the next
_DIFFERENCE_PERCENT = 5  # a platform rounds each order's VAT, and cuts its month by other dates
_VAT_PERCENT = 10


@dataclass
class Found:
    certain: list[Entry] = field(default_factory=list)
    possible: list[Entry] = field(default_factory=list)


def for_month(shop: Shop, channel: str, month: date) -> Found:
    """An invoice is for fees if its items say so, or if it has about their sum and names nothing else.

    With fees of 120,000 in March, 우아한형제들's invoice of 31 March counts them whatever its sum, unless it names
    something else, such as advertising: then it only may. 쿠팡's invoice of 45,000 for paper cups does not.
    """
    found = Found()
    stated = _stated_by_month(shop, channel, month)
    for entry, platform in _from_the_platform(shop, channel, month):
        if _month_of(entry, stated) != month:
            continue
        text = " ".join([entry.memo, *(line.get("name", "") for line in entry.lines)]).strip()
        names_fees = any(word in text for word in platforms.FEE_WORDS) or entry.typed.get("account") == Account.FEES
        has_their_sum = _is_about(entry.total_krw, stated.get(month, 0))
        if names_fees:
            is_certain = True
        elif platform.sells_goods:
            is_certain = has_their_sum and not text and entry.purchased_on == month_end(month)
        else:
            is_certain = has_their_sum or not text
        if is_certain:
            found.certain.append(entry)
        elif entry.total_krw > 0 and (has_their_sum or not platform.sells_goods):
            found.possible.append(entry)
    return found


def is_enough(invoiced_krw: int, fees_krw: int) -> bool:
    return invoiced_krw >= fees_krw - abs(fees_krw) * _DIFFERENCE_PERCENT // 100


def _is_about(invoice_krw: int, fees_krw: int) -> bool:
    """Some lists state their fees before VAT."""
    most_krw = fees_krw + fees_krw * (_VAT_PERCENT + _DIFFERENCE_PERCENT) // 100
    return fees_krw > 0 and is_enough(invoice_krw, fees_krw) and invoice_krw <= most_krw


def _from_the_platform(shop: Shop, channel: str, month: date) -> list[tuple[Entry, Platform]]:
    last = month + relativedelta(months=1, day=_LAST_DAY_FOR_LAST_MONTH)
    may_be_fees = Q(evidence=Evidence.TAX_INVOICE) | Q(evidence=Evidence.PLAIN, account=Account.FEES)
    entries = shop.entries.live().spending().filter(may_be_fees, purchased_on__range=(month, last))
    found = []
    for entry in entries.filter(is_sample=False, fees=None).order_by("pk"):
        platform = platforms.named(entry.merchant, entry.business_number)
        if platform and platform.channel == channel:
            found.append((entry, platform))
    return found


def _month_of(invoice: Entry, stated: dict[date, int]) -> date:
    """One of a month's first days is for the month before, unless only its own month's fees have its sum."""
    own = invoice.purchased_on.replace(day=1)
    before = own - relativedelta(months=1)
    if invoice.purchased_on.day > _LAST_DAY_FOR_LAST_MONTH:
        return own
    fitting = [month for month in (before, own) if _is_about(invoice.total_krw, stated.get(month, 0))]
    return next(iter(fitting), before)


def _stated_by_month(shop: Shop, channel: str, month: date) -> dict[date, int]:
    """For the month and its two neighbours."""
    days = (month - relativedelta(months=1), month + relativedelta(months=1, day=31))
    stated: dict[date, int] = {}
    for day, total_krw in shop.fees.filter(channel=channel, day__range=days).values_list("day", "total_krw"):
        stated[day.replace(day=1)] = stated.get(day.replace(day=1), 0) + total_krw
    return stated
