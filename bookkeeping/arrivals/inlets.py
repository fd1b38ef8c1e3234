"""Which shops a channel serves, and how its checks went."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from bookkeeping.arrivals.models import Channel, Failure, Inlet
from bookkeeping.shops.models import Shop

_RECORD_EVERY = timedelta(minutes=1)  # the same outcome is not written more often, so an idle disk can rest


class CheckError(Exception):
    def __init__(self, failure: Failure, detail: object = "") -> None:
        super().__init__(f"{failure}: {detail}")
        self.failure = failure


def inlet_of(shop: Shop, channel: Channel) -> Inlet:
    return shop.inlets.get_or_create(channel=channel)[0]


def channels_of(shop: Shop) -> list[Channel]:
    """Those that the operator has set up for it."""
    channels = []
    if settings.IMAP_HOST and settings.IMAP_SHOP in (None, shop.pk):
        channels.append(Channel.MAIL)
    if settings.WATCH_DIR and settings.WATCH_SHOP in (None, shop.pk):
        channels.append(Channel.FOLDER)
    return channels


def served(channel: Channel, only_shop: int | None) -> list[Inlet]:
    shops = Shop.objects.filter(pk=only_shop) if only_shop else Shop.objects.all()
    for shop in shops.exclude(inlets__channel=channel):
        inlet_of(shop, channel)
    return list(Inlet.objects.filter(channel=channel, shop__in=shops).order_by("shop"))


def record_check(inlets: Iterable[Inlet], failure: str = "") -> None:
    now = timezone.now()
    outdated = [
        inlet.pk
        for inlet in inlets
        if inlet.failure != failure or inlet.checked_at is None or abs(now - inlet.checked_at) >= _RECORD_EVERY
    ]
    success = {} if failure else {"succeeded_at": now}
    if outdated:
        Inlet.objects.filter(pk__in=outdated).update(checked_at=now, failure=failure, **success)
