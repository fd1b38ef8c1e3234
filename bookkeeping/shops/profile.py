"""What tax depends on: the shop's trade, taxpayer type, vehicles and cards."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.models import Card, Shop, TaxStatus, Vehicle


def update_profile(shop: Shop, *, trade: str, has_employees: bool | None) -> None:
    shop.trade, shop.has_employees = trade, has_employees
    shop.full_clean()
    shop.save()


def set_taxpayer(shop: Shop, *, taxpayer: str, starts_on: date) -> TaxStatus:
    with _closed_periods_unchanged(shop):
        return shop.tax_statuses.update_or_create(starts_on=starts_on, defaults={"taxpayer": taxpayer})[0]


def taxpayer_on(shop: Shop, day: date) -> str:
    """Empty if the owner has not said."""
    return taxpayer_spans(shop, day, day)[0][2]


def taxpayer_spans(shop: Shop, start: date, end: date) -> list[tuple[date, date, str]]:
    """The days cut where the type changes. The earliest type also covers the days before it."""
    statuses = list(shop.tax_statuses.all())
    spans, current = [], statuses[0].taxpayer if statuses else ""
    for status in statuses:
        if status.starts_on > end:
            break
        if status.starts_on > start and status.taxpayer != current:
            spans.append((start, status.starts_on - timedelta(days=1), current))
            start = status.starts_on
        current = status.taxpayer
    return [*spans, (start, end, current)]


def add_vehicle(shop: Shop, *, name: str, kind: str) -> Vehicle:
    """The same name again changes that vehicle."""
    return shop.vehicles.update_or_create(name=name, defaults={"kind": kind})[0]


def add_card(shop: Shop, *, name: str, last4: str, is_registered: bool) -> Card:
    """The same digits again change that card."""
    return shop.cards.update_or_create(last4=last4, defaults={"name": name, "is_registered": is_registered})[0]


def remove(row: TaxStatus | Vehicle | Card) -> None:
    try:
        with _closed_periods_unchanged(row.shop):
            row.delete()
    except ProtectedError:
        raise RefusedError(_("Entries name this vehicle, so it has to stay.")) from None


@contextmanager
def _closed_periods_unchanged(shop: Shop) -> Iterator[None]:
    """A type can be given for the first time, but not changed for days that have been filed."""
    with transaction.atomic():
        closed = list(shop.closed_periods.filter(reopened_at=None).values_list("starts_on", "ends_on"))
        before = [taxpayer_spans(shop, *days) for days in closed] if shop.tax_statuses.exists() else None
        yield
        if before and before != [taxpayer_spans(shop, *days) for days in closed]:
            raise RefusedError(_("This would change the taxpayer type of a closed period. Reopen that period first."))
