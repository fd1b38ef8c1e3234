"""Sales, with VAT and before fees: typed by the day, imported from a list, or one total for a channel's month.

That a month's total and its days never both count is one of the ledger's rules.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import dates, tax_figures
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.errors import AlikeError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, Entry, Evidence
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import EntryValues
from bookkeeping.sales import selectors
from bookkeeping.sales.selectors import Sold
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer, User
from extraction.validation import TOLERANCE_KRW

_EVIDENCE: dict[str, str] = {Channel.CARD: Evidence.CARD_SLIP.value, Channel.CASH_RECEIPT: Evidence.CASH_RECEIPT.value}
_Line = TypeVar("_Line", bound=Sold)


@transaction.atomic
def post_day_sales(
    shop: Shop,
    day: date,
    totals: Mapping[str, int],
    *,
    user: User,
    memo: str = "",
    insists: bool = False,
    accepted_old_day: bool = False,
) -> list[Entry]:
    """One entry a channel. ``insists`` says that they are in addition to the day's sales in the ledger."""
    totals = {channel: total_krw for channel, total_krw in totals.items() if total_krw}
    if not totals:
        raise RefusedError(_("Enter at least one amount."))
    if dates.is_surprisingly_old(day) and not accepted_old_day:
        raise RefusedError(_("This date is in %(year)s. Check the year before you save again.") % {"year": day.year})
    lock_shop(shop.pk)
    sales = [day_sale(day, channel, total_krw, memo=memo) for channel, total_krw in totals.items()]
    alike = [entry for sale in sales for entry in selectors.alike(shop, sale)]
    if alike and not insists:
        raise AlikeError(alike)
    return ledger.post_entries(shop, sales, user=user, basis=Basis.PERSON)


def day_sale(day: date, channel: str, total_krw: int, *, memo: str = "") -> EntryValues:
    """A negative total is a day on which more was cancelled than sold."""
    return _sale(day, channel, total_krw, memo=memo, evidence=_EVIDENCE.get(channel, "plain"))


@transaction.atomic
def set_month(shop: Shop, month: date, totals: Mapping[str, int | None], *, user: User) -> None:
    """A total replaces the one entered before; None clears it."""
    lock_shop(shop.pk)
    entered = {entry.channel: entry for entry in selectors.whole_months(shop, month).order_by("pk")}
    day = max(month, min(month_end(month), timezone.localdate()))
    for channel, total_krw in totals.items():
        entry = entered.get(channel)
        if entry is None and total_krw is not None:
            values = _sale(day, channel, total_krw, memo=_("The month's total"), is_month_total=True)
            entry = ledger.post_entry(shop, values, user=user, basis=Basis.PERSON)
            shop.monthly_sales.update_or_create(month=month, channel=channel, defaults={"entry": entry})
        elif entry and total_krw is None:
            ledger.void_entries(shop, [entry.pk], user=user)
        elif entry and total_krw != entry.total_krw:
            ledger.amend_entries(shop, {entry.pk: {"total_krw": total_krw, "purchased_on": day}}, user=user)


def post_listed(shop: Shop, lines: Sequence[_Line], *, user: User) -> list[tuple[Entry, list[_Line]]]:
    """One entry a day and channel, each with its lines.

    A day's 110,000 with VAT of 10,000 and 1,000,000 with VAT of 0 are 1,110,000, of which 1,000,000 is exempt. Where
    the day's taxed sales and its exempt ones have opposite signs, its cancellations get an entry of their own.
    """
    days = defaultdict[tuple[date, str], list[_Line]](list)
    for line in lines:
        days[line.day, line.channel].append(line)
    if not days:
        return []
    spans = profile.taxpayer_spans(shop, min(days)[0], max(days)[0])
    sales = []
    for (day, _channel), of_the_day in days.items():
        # A 간이과세자's slips show no VAT, although the sales are taxed.
        shows_vat = not any(first <= day <= last and kind == Taxpayer.SIMPLIFIED for first, last, kind in spans)
        if netted := _summed(of_the_day, shows_vat):
            sales.append((netted, of_the_day))
            continue
        for is_cancellation in (False, True):
            side = [line for line in of_the_day if (line.amount_krw < 0) == is_cancellation]
            if side and (summed := _summed(side, shows_vat)):
                sales.append((summed, side))
    entries = ledger.post_entries(shop, [values for values, _lines in sales], user=user, typed={})
    return list(zip(entries, (of_the_sale for _values, of_the_sale in sales), strict=True))


def _summed(lines: Sequence[Sold], shows_vat: bool) -> EntryValues | None:
    """None if the sums have different signs, which one entry cannot hold."""
    total_krw = sum(line.amount_krw for line in lines)
    exempt_krw = sum(_exempt_krw(line) for line in lines) if shows_vat else 0
    if exempt_krw * total_krw < 0 or abs(exempt_krw) > abs(total_krw):
        return None
    values = _sale(lines[0].day, lines[0].channel, total_krw, tax_free_krw=abs(exempt_krw) or None)
    if not shows_vat or any(line.vat_krw is None for line in lines):
        return values
    vat_krw = sum((line.vat_krw or 0) * (-1 if line.amount_krw < 0 else 1) for line in lines)
    taxed_krw = abs(total_krw - exempt_krw)
    is_a_tenth = abs(abs(vat_krw) - taxed_krw // 11) <= tax_figures.rounding_slack(values)
    return values.but(vat_krw=abs(vat_krw)) if is_a_tenth and abs(vat_krw) <= taxed_krw else values


def _exempt_krw(line: Sold) -> int:
    """What the line's VAT does not explain, with the line's sign."""
    if line.vat_krw is None:
        return 0
    rest_krw = abs(line.amount_krw) - 11 * line.vat_krw
    if line.vat_krw and rest_krw <= 11 * TOLERANCE_KRW:
        return 0
    return -rest_krw if line.amount_krw < 0 else rest_krw


def _sale(day: date, channel: str, total_krw: int, **fields: Any) -> EntryValues:
    kind = "sale_refund" if total_krw < 0 else "sale"
    return EntryValues.model_validate(
        {"kind": kind, "total_krw": abs(total_krw), "purchased_on": day, "channel": channel, **fields}
    )
