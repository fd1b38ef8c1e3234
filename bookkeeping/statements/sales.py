"""Sales, gross of fees: a list's rows by the day, or one total for a channel's month."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, EntryQuerySet
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State, StatementRow


def post_days(shop: Shop, rows: Sequence[StatementRow], *, user: User) -> None:
    """One entry a day. It links the rows, and the caller saves them."""
    days = defaultdict[tuple[date, str], list[StatementRow]](list)
    for row in rows:
        days[row.day, row.channel].append(row)
    whole_months = set(shop.monthly_sales.filter(entry__is_void=False).values_list("month", "channel"))
    for day, channel in days:
        if (day.replace(day=1), channel) in whole_months:
            message = _("%(channel)s already has a total for %(month)s. Clear that total first.")
            raise RefusedError(message % {"channel": Channel(channel).label, "month": f"{day:%Y-%m}"})
    many = [
        _sale(day, channel, sum(row.amount_krw for row in sold), _vat(sold)) for (day, channel), sold in days.items()
    ]
    for entry, sold in zip(ledger.post_entries(shop, many, user=user), days.values(), strict=True):
        for row in sold:
            row.settle(State.LINKED, entry_id=entry.pk)


def days_with_other_sales(shop: Shop, new: Sequence[StatementRow], known: Sequence[StatementRow]) -> list[date]:
    """Days that a file would add to, although the ledger has sales there that the file does not explain."""
    if not (days := {row.day for row in new}):
        return []
    explained = Counter[date]()
    for row in known:
        explained[row.day] += row.amount_krw
    booked = _sales(shop).filter(channel=new[0].channel, purchased_on__range=(min(days), max(days)))
    totals = booked.order_by("purchased_on").values_list("purchased_on").annotate(Sum("total_krw"))
    return [day for day, total in totals if day in days and total != explained[day]]


def month_totals(shop: Shop, month: date) -> tuple[dict[str, int], dict[str, int]]:
    """By channel: the totals entered for the whole month, and the sums of what was booked by the day."""
    whole = shop.monthly_sales.filter(month=month, entry__is_void=False)
    daily = _sales(shop).filter(purchased_on__range=(month, _last_day(month))).exclude(pk__in=whole.values("entry"))
    return (
        dict(whole.values_list("channel", "entry__total_krw")),
        dict(daily.order_by().values_list("channel").annotate(Sum("total_krw"))),
    )


@transaction.atomic
def set_month(shop: Shop, month: date, totals: Mapping[str, int | None], *, user: User) -> None:
    """A total replaces the one entered before; None clears it."""
    lock_shop(shop.pk)
    entered, daily = month_totals(shop, month)
    day = max(month, min(_last_day(month), timezone.localdate()))
    for channel, total in totals.items():
        if total == entered.get(channel):
            continue
        if total is not None and channel in daily:
            message = _("%(channel)s already has sales by the day in this month, so a total would count them twice.")
            raise RefusedError(message % {"channel": Channel(channel).label})
        if channel not in entered:
            values = _sale(day, channel, total or 0).but(memo=_("The month's total"))
            entry = ledger.post_entry(shop, values, user=user, basis=Basis.PERSON)
            shop.monthly_sales.update_or_create(month=month, channel=channel, defaults={"entry": entry})
            continue
        entry_id = shop.monthly_sales.get(month=month, channel=channel).entry_id
        if total is None:
            ledger.void_entries(shop, [entry_id], user=user)
        else:
            changes = {"total_krw": total, "purchased_on": day, "supply_krw": None, "vat_krw": None}
            ledger.amend_entries(shop, {entry_id: changes}, user=user)


def _sales(shop: Shop) -> EntryQuerySet:
    return shop.entries.live().filter(kind__in=SALE_KINDS)


def _last_day(month: date) -> date:
    return month + relativedelta(day=31)


def _vat(rows: Sequence[StatementRow]) -> int | None:
    if any(row.vat_krw is None for row in rows):
        return None
    return abs(sum((row.vat_krw or 0) * (-1 if row.amount_krw < 0 else 1) for row in rows))


def _sale(day: date, channel: str, total: int, vat: int | None = None) -> EntryValues:
    return EntryValues(
        kind="sale_refund" if total < 0 else "sale",
        total_krw=abs(total),
        vat_krw=vat if vat is not None and vat <= abs(total) else None,
        supply_krw=None,
        tax_free_krw=None,
        purchased_on=day,
        channel=channel,
    )
