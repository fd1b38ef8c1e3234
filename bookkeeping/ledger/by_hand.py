"""Released names. Typed entries are posted by ``reconciliation.entries.record``."""

from django.utils import timezone

from bookkeeping.ledger import invariants
from bookkeeping.ledger.errors import AlikeError
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import doubts, entries
from bookkeeping.shops.models import Shop, User

__all__ = ["AlikeError", "post_typed", "require_plausible_vat"]


def require_plausible_vat(values: EntryValues) -> None:
    if problem := invariants.vat_fits_total(values, timezone.localdate()):
        raise invariants.BrokenRuleError(problem)


def post_typed(shop: Shop, values: EntryValues, *, user: User, insists: bool = False) -> Entry:
    """``insists`` says that it is a separate purchase, and accepts every other doubt."""
    try:
        return entries.record(shop, values, user=user)
    except doubts.UnansweredError as unanswered:
        if insists:
            return entries.record(shop, values, user=user, answered=unanswered.answers, covers=())
        if alike := shop.entries.in_bulk(unanswered.entry_ids):
            raise AlikeError(alike.values()) from None
        raise
