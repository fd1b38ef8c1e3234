"""A question that went to the staff: who has yet to reply, and who has yet to read."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.assistant.models import Handoff
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.shops.models import Shop, User

UNANSWERED = Q(replied_at=None)
UNREAD = Q(is_reply_unread=True)


class OtherReplyError(RefusedError):
    def __init__(self, current: Handoff) -> None:
        message = _(
            "Nothing was saved: %(who)s changed the reply while you had it open. It now says “%(reply)s”. "
            "Save again to replace it with yours."
        )
        super().__init__(message % {"who": current.replied_by, "reply": current.reply})
        self.current = current


@dataclass(frozen=True)
class Counts:
    unanswered: int
    unread: int


def asked_by(user: User) -> QuerySet[Handoff]:
    return Handoff.objects.filter(turn__user=user)


def counts_of(shop: Shop, user: User) -> Counts:
    """Of the member's own thread, which nobody else in the shop can open."""
    own = asked_by(user).filter(turn__shop=shop)
    return Counts(**own.aggregate(unanswered=Count("pk", filter=UNANSWERED), unread=Count("pk", filter=UNREAD)))


def is_open_to(user: User) -> bool:
    """Whether they may see every shop's hand-offs, in the admin."""
    return user.is_staff and (user.has_perm("assistant.view_handoff") or user.has_perm("assistant.change_handoff"))


def lock_as_seen(handoff: Handoff, seen_version: int) -> None:
    """Refuses if someone else has replied since the page was shown. The caller holds a transaction."""
    current = _locked(handoff)
    if current.reply_version != seen_version:
        raise OtherReplyError(current)


@transaction.atomic
def reply(handoff: Handoff, text: str, *, staff: User) -> None:
    """A changed reply is unread again. An empty one puts the question back in the queue."""
    current = _locked(handoff)
    if text != current.reply:
        current.reply = text
        current.replied_by = staff
        current.replied_at = timezone.now() if text else None
        current.reply_version += 1
        current.is_reply_unread = bool(text)
        current.save()
    handoff.refresh_from_db()


def mark_read(handoff: Handoff, *, seen_version: int) -> None:
    """A reply that was changed after it was shown stays unread."""
    Handoff.objects.filter(pk=handoff.pk, reply_version=seen_version).update(is_reply_unread=False)


def _locked(handoff: Handoff) -> Handoff:
    lock_shop(handoff.turn.shop_id)
    return Handoff.objects.get(pk=handoff.pk)
