"""Changes to what tax depends on: the shop's trade, employees, taxpayer type, vehicles and cards.

No change alters a closed day. One with a start day holds from that day on, and is refused if a closed day would
differ. One without holds on every day that is not closed.

For example, January to June is closed and the shop adds a truck. Since 1 July or since 20 August, it is accepted;
since 1 March, it is refused. With no day, the shop has the truck before January and after June, and has none between.
"""

from datetime import date

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import history
from bookkeeping.shops.locking import lock_shop
from bookkeeping.shops.models import Card, Shop, TaxStatus, Trade, Vehicle
from bookkeeping.shops.taxpayer import remove_status, set_taxpayer, taxpayer_on, taxpayer_spans
from bookkeeping.shops.timeline import ONE_DAY, Timeline, Value, days_outside

__all__ = [
    "add_card",
    "add_vehicle",
    "give_up",
    "remove",
    "set_taxpayer",
    "set_up",
    "taxpayer_on",
    "taxpayer_spans",
    "update_profile",
]


@transaction.atomic
def set_up(shop: Shop, *, trade: str, taxpayer: str, has_employees: bool | None) -> None:
    """A new shop's profile, for all its days. Any of the three may be left unsaid."""
    if trade and trade not in Trade.values:
        raise RefusedError(_("The trade is one of: %(choices)s.") % {"choices": ", ".join(Trade.values)})
    update_profile(shop, trade=trade, has_employees=has_employees)
    if taxpayer:
        set_taxpayer(shop, taxpayer=taxpayer, starts_on=timezone.localdate().replace(month=1, day=1))


@transaction.atomic
def update_profile(shop: Shop, *, trade: str, has_employees: bool | None, starts_on: date | None = None) -> None:
    _require_not_future(starts_on)
    stored = history.of_business(lock_shop(shop.pk))
    changed = _changed(shop, stored, history.Business(trade, has_employees), starts_on)
    shop.trade = trade
    shop.has_employees = has_employees
    shop.full_clean()
    shop.save()
    shop.past_businesses.all().delete()
    for span in changed.past:
        shop.past_businesses.create(ends_on=span.end, trade=span.value.trade, has_employees=span.value.has_employees)


@transaction.atomic
def add_vehicle(shop: Shop, *, name: str, kind: str, starts_on: date | None = None) -> Vehicle:
    """The same name again changes that vehicle."""
    _require_not_future(starts_on)
    lock_shop(shop.pk)
    vehicle, is_new = shop.vehicles.get_or_create(name=name, defaults={"kind": kind})
    stored = Timeline[str | None]([], None) if is_new else history.of_vehicle(vehicle)
    _save_vehicle(vehicle, _changed(shop, stored, kind, starts_on))
    return vehicle


@transaction.atomic
def add_card(shop: Shop, *, name: str, last4: str, is_registered: bool, starts_on: date | None = None) -> Card:
    """The same digits again change that card."""
    _require_not_future(starts_on)
    lock_shop(shop.pk)
    card, is_new = shop.cards.update_or_create(last4=last4, defaults={"name": name})
    stored = Timeline[bool | None]([], None) if is_new else history.of_card(card)
    _save_card(card, _changed(shop, stored, is_registered, starts_on))
    return card


@transaction.atomic
def give_up(row: Vehicle | Card, *, ends_on: date) -> None:
    """``ends_on`` is the last day on which the shop had it."""
    _require_not_future(ends_on)
    lock_shop(row.shop_id)
    _stop_having(row, ends_on + ONE_DAY)
    if _is_never_had(row):
        raise RefusedError(_("The last day comes before the first."))


@transaction.atomic
def remove(row: TaxStatus | Vehicle | Card) -> None:
    """Takes back a row that was a mistake. A vehicle or card that closed days had stays, for those days alone."""
    if isinstance(row, TaxStatus):
        remove_status(row)
        return
    lock_shop(row.shop_id)
    if isinstance(row, Vehicle) and row.entries.exists():
        raise RefusedError(_("Entries name this vehicle, so it has to stay. Give its last day instead."))
    _stop_having(row, starts_on=None)
    if _is_never_had(row):
        row.delete()


def _changed(shop: Shop, stored: Timeline[Value], value: Value, starts_on: date | None) -> Timeline[Value]:
    """The rule at the top of this file. The caller holds the shop's lock."""
    closed = history.closed_days(shop)
    if starts_on is None:
        changed = stored
        for start, end in days_outside(closed):
            changed = changed.with_value(value, start, end)
        return changed
    changed = stored.with_value(value, starts_on)
    for start, end in reversed(closed):
        if changed.between(start, end) != stored.between(start, end):
            message = _("This would change the closed days from %(start)s to %(end)s. Give a later day or reopen them.")
            raise RefusedError(message % {"start": start, "end": end})
    return changed


def _require_not_future(day: date | None) -> None:
    if day and day > timezone.localdate():
        raise RefusedError(_("That day has not come yet. Record the change once it has happened."))


def _stop_having(row: Vehicle | Card, starts_on: date | None) -> None:
    row.refresh_from_db()  # it was read before the lock
    if isinstance(row, Vehicle):
        _save_vehicle(row, _changed(row.shop, history.of_vehicle(row), None, starts_on))
    else:
        _save_card(row, _changed(row.shop, history.of_card(row), None, starts_on))


def _is_never_had(row: Vehicle | Card) -> bool:
    return row.is_given_up and not row.past.exists()


def _save_vehicle(vehicle: Vehicle, kinds: Timeline[str | None]) -> None:
    vehicle.is_given_up = kinds.present is None
    if kinds.present is not None:
        vehicle.kind = kinds.present
    vehicle.save()
    vehicle.past.all().delete()
    for span in kinds.past:
        vehicle.past.create(ends_on=span.end, kind=span.value or "")


def _save_card(card: Card, registrations: Timeline[bool | None]) -> None:
    card.is_given_up = registrations.present is None
    if registrations.present is not None:
        card.is_registered = registrations.present
    card.save()
    card.past.all().delete()
    for span in registrations.past:
        card.past.create(ends_on=span.end, is_registered=span.value)
