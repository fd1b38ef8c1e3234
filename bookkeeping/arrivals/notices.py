"""What Home says of arrivals. Nobody watches them come in, so a refusal or a failing check would go unnoticed."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from bookkeeping.arrivals import inlets
from bookkeeping.arrivals.models import Arrival, ArrivedFile, Channel, Failure
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Statement

REFUSED = Q(status=Arrival.Status.REFUSED) | Q(files__outcome=ArrivedFile.Outcome.REFUSED)
UNSEEN_REFUSAL = REFUSED & Q(is_acknowledged=False)
_PATIENCE = timedelta(minutes=15)  # a failure that passes by itself is not worth a warning


class Notices(NamedTuple):
    failing: tuple[str, ...] = ()  # channels
    refused: int = 0
    unimported: int = 0


def of(shop: Shop) -> Notices:
    """Two queries, and none if neither channel is set up."""
    channels = inlets.channels_of(shop)
    if not channels:
        return Notices()
    is_unimported = Q(files__statement__status=Statement.Status.PREVIEW)
    counts = shop.arrivals.aggregate(
        refused=Count("pk", filter=UNSEEN_REFUSAL, distinct=True),
        unimported=Count("files__statement", filter=is_unimported, distinct=True),
    )
    return Notices(_failing(shop, channels), counts["refused"], counts["unimported"])


def _failing(shop: Shop, channels: list[Channel]) -> tuple[str, ...]:
    """A shop whose folder was never there does not use that channel."""
    failed = shop.inlets.filter(channel__in=channels).exclude(failure="")
    failed = failed.exclude(succeeded_at__gt=timezone.now() - _PATIENCE)
    failed = failed.exclude(failure=Failure.NO_FOLDER, succeeded_at=None)
    return tuple(failed.values_list("channel", flat=True))
