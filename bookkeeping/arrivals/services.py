"""What a person decides about arrivals."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.arrivals import notices, queue
from bookkeeping.arrivals.models import Arrival, Refusal, Sender
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.models import Shop


@transaction.atomic
def add_sender(shop: Shop, address: str) -> Sender:
    """Mail of theirs that was refused before is taken at the next check."""
    sender, _is_new = shop.senders.get_or_create(address=address.strip().lower())
    queue.wait_again(shop.arrivals.filter(sender=sender.address, refusal=Refusal.UNLISTED))
    return sender


def remove_sender(sender: Sender) -> None:
    sender.delete()


def acknowledge(shop: Shop, arrival_ids: Collection[int]) -> None:
    """Only those that the person was shown. Home no longer speaks of them."""
    shop.arrivals.filter(notices.UNSEEN_REFUSAL, pk__in=arrival_ids).update(is_acknowledged=True)


@transaction.atomic
def try_again(arrival: Arrival) -> None:
    """For a mail whose sender could not be confirmed, the person thereby vouches for it."""
    if arrival.refusal not in (Refusal.UNVERIFIED, Refusal.UNLISTED, Refusal.ERROR):
        raise RefusedError(_("This file has already been dealt with."))
    unchanged = Arrival.objects.filter(pk=arrival.pk, refusal=arrival.refusal)
    unchanged.filter(refusal=Refusal.UNVERIFIED).update(is_vouched_for=True)
    queue.wait_again(unchanged)
