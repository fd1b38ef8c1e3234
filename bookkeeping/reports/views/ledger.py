"""Released names of ``entries.views.ledger``."""

from bookkeeping.entries.views.ledger import PAGE_SIZE, change_account, ledger

__all__ = ["PAGE_SIZE", "change_account", "ledger"]
