"""Released names of ``reconciliation.invoices``."""

from bookkeeping.reconciliation.invoices import (
    Balance,
    Item,
    balances,
    book_invoice,
    candidates,
    cover,
    covered,
    suggested,
)

__all__ = ["Balance", "Item", "balances", "book_invoice", "candidates", "cover", "covered", "suggested"]
