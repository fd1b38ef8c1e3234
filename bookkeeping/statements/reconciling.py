"""Released names. Every change now matches the rows that it affects, through ``reconciliation.rematching``."""

from datetime import date
from typing import Any

from bookkeeping.ledger.models import EntryQuerySet
from bookkeeping.receipts.models import Posting
from bookkeeping.reconciliation import rematching, withdrawing
from bookkeeping.reconciliation.rematching import save
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import StatementRow

__all__ = ["after_posting", "catch_up", "purchases", "reconcile", "save", "take_back"]


def reconcile(shop: Shop, around: date | None = None) -> None:
    rematching.everything(shop)


def catch_up(shop: Shop) -> None:
    rematching.everything(shop)


def after_posting(instance: Posting, created: bool, **_signal: Any) -> None:
    rematching.after_entries(instance.entry.shop, [instance.entry])


def take_back(shop: Shop, rows: list[StatementRow], user: User, reason: str) -> None:
    withdrawing.derive_without(shop, rows, user, reason)


def purchases(shop: Shop) -> EntryQuerySet:
    return shop.entries.live().spending().filter(is_sample=False)
