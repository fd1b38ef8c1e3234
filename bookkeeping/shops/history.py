"""What the profile said on each day. ``profile`` writes it."""

from dataclasses import dataclass

from bookkeeping.common.made_once import made_once
from bookkeeping.shops.models import Card, Shop, Vehicle
from bookkeeping.shops.timeline import Days, Timeline


@dataclass(frozen=True)
class Business:
    trade: str  # empty if the owner has not said
    has_employees: bool | None


@made_once
def of_business(shop: Shop) -> Timeline[Business]:
    past = [(row.ends_on, Business(row.trade, row.has_employees)) for row in shop.past_businesses.all()]
    return Timeline(past, Business(shop.trade, shop.has_employees))


def of_vehicle(vehicle: Vehicle) -> Timeline[str | None]:
    """Its kind, or None on the days when the shop did not have it."""
    past = [(row.ends_on, row.kind or None) for row in vehicle.past.all()]
    return Timeline(past, None if vehicle.is_given_up else vehicle.kind)


def of_card(card: Card) -> Timeline[bool | None]:
    """Whether it was registered in Hometax, or None on the days when the shop did not have it."""
    past = [(row.ends_on, row.is_registered) for row in card.past.all()]
    return Timeline(past, None if card.is_given_up else card.is_registered)


@made_once
def of_vehicles(shop: Shop) -> dict[Vehicle, Timeline[str | None]]:
    return {vehicle: of_vehicle(vehicle) for vehicle in shop.vehicles.order_by("pk").prefetch_related("past")}


def of_cards(shop: Shop) -> dict[Card, Timeline[bool | None]]:
    return {card: of_card(card) for card in shop.cards.order_by("pk").prefetch_related("past")}


def closed_days(shop: Shop) -> list[Days]:
    """The days on which nothing in the profile may change, oldest first."""
    in_force = shop.closed_periods.filter(reopened_at=None)
    return list(in_force.order_by("starts_on").values_list("starts_on", "ends_on"))
