"""A change is tried and rolled back to preview it, so the preview meets every rule that the change itself will."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.assistant.models import Hold, Turn
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import doubts, entries
from bookkeeping.sales.services import day_sale
from bookkeeping.shops.models import Shop

LIFE = timedelta(minutes=15)
LIFE_ONCE_SHOWN = timedelta(hours=24)
# The card shows the date and the entries that the change may repeat, so approving it answers these. Others refuse it.
_SHOWN_ON_THE_CARD = (doubts.DATE_OLD, doubts.LIKELY_DUPLICATE, doubts.OTHER_SALES, doubts.INVOICE_COVERS)


class StaleHoldError(Exception):
    """A new preview is needed. The message is for the model."""


def preview(
    turn: Turn, action: Hold.Action, values: EntryValues, *, entry: Entry | None = None, reason: str = ""
) -> Hold:
    hold = Hold(turn=turn, action=action, entry=entry, reason=reason, after=values.model_dump(mode="json"))
    if entry:
        hold.before, hold.seen_revision = entry.values.model_dump(mode="json"), entry.revision
    with transaction.atomic():
        changed, hold.alike = _carry_out(hold)
        transaction.set_rollback(True)
    hold.after = changed.values.model_dump(mode="json")
    if action == Hold.Action.CHANGE and hold.after == hold.before:
        raise RefusedError(_("The entry says that already."))
    hold.token, hold.expires_at = f"hold_{secrets.token_hex(8)}", timezone.now() + LIFE
    hold.save()
    return hold


def show(turn: Turn, token: str) -> Hold:
    """Puts a hold that is still good before the person. One that was applied is returned as it is."""
    hold = _find(turn, token)
    if hold.applied_at:
        return hold
    if hold.is_approved is not None:
        raise StaleHoldError("The user has already decided on this hold.")
    with transaction.atomic():
        _carry_out_as_previewed(hold)
        transaction.set_rollback(True)
    hold.shown_in, hold.expires_at = turn, timezone.now() + LIFE_ONCE_SHOWN
    hold.save(update_fields=["shown_in", "expires_at"])
    return hold


@transaction.atomic
def apply(turn: Turn, token: str) -> Hold:
    """The token is the idempotency key: the change and the mark that it was made are one transaction."""
    lock_shop(turn.shop_id)
    hold = _find(turn, token)
    if not hold.applied_at:
        if not hold.is_approved:
            raise StaleHoldError("The user has not approved this hold.")
        hold.entry, hold.applied_at = _carry_out_as_previewed(hold), timezone.now()
        hold.save(update_fields=["entry", "applied_at"])
    return hold


def _find(turn: Turn, token: str) -> Hold:
    hold = Hold.objects.filter(turn__shop=turn.shop_id, turn__user=turn.user_id, token=token).first()
    if hold is None:
        raise StaleHoldError("There is no such hold.")
    return hold


def _carry_out_as_previewed(hold: Hold) -> Entry:
    if hold.expires_at < timezone.now():
        raise StaleHoldError("The hold has expired.")
    changed, alike = _carry_out(hold)
    if (changed.values.model_dump(mode="json"), alike) != (hold.after, hold.alike):
        raise StaleHoldError("The books have changed since the preview.")
    return changed


def _carry_out(hold: Hold) -> tuple[Entry, list[int]]:
    """Gives the entry as it then is, and those that it may repeat."""
    shop = lock_shop(hold.turn.shop_id)
    values = EntryValues.model_validate(hold.after)
    try:
        return _change(hold, shop, values, answered=[]), []
    except doubts.UnansweredError as asked:
        if any(doubts.DOUBTS[each.code] not in _SHOWN_ON_THE_CARD for each in asked.findings):
            raise
        return _change(hold, shop, values, answered=asked.answers), sorted(asked.entry_ids)


def _change(hold: Hold, shop: Shop, values: EntryValues, *, answered: list[str]) -> Entry:
    user = hold.turn.user
    if hold.action == Hold.Action.ADD:
        if values.is_sale:
            values = day_sale(values.purchased_on, values.channel, values.total_krw, memo=values.memo)
        return entries.record(shop, values, user=user, answered=answered)
    entry = shop.entries.get(pk=hold.entry_id or 0)
    if entry.revision != hold.seen_revision:
        raise StaleHoldError("The entry has changed since the preview.")
    reason = hold.reason or _("Through the assistant")
    if hold.action == Hold.Action.VOID:
        return entries.void(entry, user=user, reason=reason)
    return entries.edit(entry, values, user=user, seen_revision=hold.seen_revision, reason=reason, answered=answered)
