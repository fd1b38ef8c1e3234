"""Sales, with VAT and before fees: typed by the day, imported from a list, or one total for a channel's month.

That a month's total and its days never both count is one of the ledger's rules.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import dates
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.errors import AlikeError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, Entry, Evidence
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import EntryValues
from bookkeeping.sales import line_values, listed, selectors
from bookkeeping.sales.selectors import Sold
from bookkeeping.shops.models import Shop, User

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
    return line_values.sale(day, channel, total_krw, memo=memo, evidence=_EVIDENCE.get(channel, "plain"))


@transaction.atomic
def set_month(shop: Shop, month: date, totals: Mapping[str, int | None], *, user: User) -> None:
    """A total replaces the one entered before; None clears it."""
    lock_shop(shop.pk)
    entered = {entry.channel: entry for entry in selectors.whole_months(shop, month).order_by("pk")}
    day = max(month, min(month_end(month), timezone.localdate()))
    for channel, total_krw in totals.items():
        entry = entered.get(channel)
        if entry is None and total_krw is not None:
            values = line_values.sale(day, channel, total_krw, memo=_("The month's total"), is_month_total=True)
            entry = ledger.post_entry(shop, values, user=user, basis=Basis.PERSON)
            shop.monthly_sales.update_or_create(month=month, channel=channel, defaults={"entry": entry})
        elif entry and total_krw is None:
            ledger.void_entries(shop, [entry.pk], user=user)
        elif entry and total_krw != entry.total_krw:
            ledger.amend_entries(shop, {entry.pk: {"total_krw": total_krw, "purchased_on": day}}, user=user)
        if entry:
            listed.follow(shop, channel, month, month, user=user)  # days that it had counted may now count themselves


def post_listed(shop: Shop, lines: Sequence[_Line], *, user: User) -> list[tuple[Entry, list[_Line]]]:
    """One entry a day and channel, each with its lines. They are added to whatever the ledger has."""
    sales = line_values.by_day(shop, lines)
    entries = ledger.post_entries(shop, [values for values, _lines in sales], user=user, typed={})
    return list(zip(entries, (of_the_sale for _values, of_the_sale in sales), strict=True))
