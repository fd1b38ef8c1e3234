"""An arrival's way from being seen to being opened or refused.

It is written down before it is fetched, and a try is counted before it begins. So one that fails, or even kills the
process, waits 2, 4, 8... minutes while the others go ahead, and is refused in the end, where its owner can see it.
"""

import logging
from collections.abc import Callable, Container, Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from bookkeeping.arrivals import taking
from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.models import Arrival, Channel, Inlet, Refusal
from bookkeeping.arrivals.taking import File

logger = logging.getLogger(__name__)

MAX_TRIES = 8
_Status = Arrival.Status


class ArrivalRefusedError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


def register(inlet: Inlet, seen: list[Arrival]) -> None:
    """Those that are known stay as they are, except that one which had gone waits again."""
    known = Arrival.objects.filter(shop=inlet.shop_id, channel=inlet.channel, key__in=[each.key for each in seen])
    refusals = dict(known.values_list("key", "refusal"))
    new = [arrival for arrival in seen if arrival.key not in refusals]
    for arrival in new:
        arrival.shop_id = inlet.shop_id
        arrival.channel = inlet.channel
    Arrival.objects.bulk_create(new, ignore_conflicts=True)  # another sweeper may have seen them too
    if Refusal.GONE in refusals.values():
        wait_again(known.filter(refusal=Refusal.GONE))


def waiting(inlets: Iterable[Inlet], channel: Channel) -> list[Arrival]:
    shop_ids = [inlet.shop_id for inlet in inlets]
    return list(Arrival.objects.filter(shop__in=shop_ids, channel=channel, status=_Status.WAITING).order_by("pk"))


def wait_again(arrivals: QuerySet[Arrival]) -> None:
    refused = arrivals.filter(status=_Status.REFUSED)
    refused.update(status=_Status.WAITING, refusal="", is_acknowledged=False, tries=0, tried_at=None)


def give_up_missing(arrivals: Iterable[Arrival], present_keys: Container[str]) -> None:
    """``arrivals`` must have been read before the listing, or one that another sweeper has just seen would be lost."""
    for arrival in arrivals:
        if arrival.key not in present_keys:
            _finish(arrival, Refusal.GONE)


def take(arrival: Arrival, fetch: Callable[[Arrival], list[File]]) -> None:
    """Does nothing if it is not due. Raises only CheckError, which means that the source has failed."""
    if not _claim(arrival):
        return
    if arrival.tries >= MAX_TRIES:
        _finish(arrival, Refusal.ERROR)
        return
    try:
        for file in fetch(arrival):
            taking.take(arrival, file)
    except ArrivalRefusedError as error:
        _finish(arrival, error.refusal)
    except CheckError:
        raise
    except Exception:
        logger.exception("Arrival %s could not be taken, and will be tried again.", arrival.pk)
    else:
        _finish(arrival)


def _claim(arrival: Arrival) -> bool:
    now = timezone.now()
    if arrival.tried_at and abs(now - arrival.tried_at) < timedelta(minutes=2**arrival.tries):
        return False
    unclaimed = Arrival.objects.filter(pk=arrival.pk, status=_Status.WAITING, tries=arrival.tries)
    return bool(unclaimed.update(tries=arrival.tries + 1, tried_at=now))


def _finish(arrival: Arrival, refusal: str = "") -> None:
    status = _Status.REFUSED if refusal else _Status.OPENED
    Arrival.objects.filter(pk=arrival.pk, status=_Status.WAITING).update(status=status, refusal=refusal)
