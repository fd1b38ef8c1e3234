"""A day's sales, typed in by channel."""

from collections.abc import Mapping
from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services
from bookkeeping.ledger.by_hand import AlikeError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.sales import month_totals, set_month

__all__ = ["month_totals", "post_day_sales", "set_month"]

_SALE_EVIDENCE: dict[str, str] = {Channel.CARD: "card_slip", Channel.CASH_RECEIPT: "cash_receipt"}


@transaction.atomic
def post_day_sales(
    shop: Shop, day: date, totals: Mapping[str, int], *, user: User, memo: str = "", insists: bool = False
) -> list[Entry]:
    """One entry a channel, VAT included. A negative total is a day on which more was cancelled than sold."""
    totals = {channel: total for channel, total in totals.items() if total}
    if not totals:
        raise RefusedError(_("Enter at least one amount."))
    lock_shop(shop.pk)
    whole_month, _by_day = month_totals(shop, day.replace(day=1))
    if channel := next((each for each in totals if each in whole_month), None):
        message = _("%(channel)s has one total for this whole month, so a day's sales would be counted twice.")
        raise RefusedError(message % {"channel": Channel(channel).label})
    alike = Entry.objects.live().filter(shop=shop, purchased_on=day, channel__in=totals)
    if not insists and alike.exists():
        raise AlikeError(alike)
    sales = [
        EntryValues.model_validate(
            {
                "kind": "sale" if total > 0 else "sale_refund",
                "total_krw": abs(total),
                "purchased_on": day,
                "channel": channel,
                "evidence": _SALE_EVIDENCE.get(channel, "plain"),
                "memo": memo,
            }
        )
        for channel, total in totals.items()
    ]
    return services.post_entries(shop, sales, user=user, basis=Basis.PERSON)
