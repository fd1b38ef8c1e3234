"""Released names of ``entries.views.by_hand`` and ``sales.views``."""

from bookkeeping.entries.views.by_hand import new_entry, new_refund
from bookkeeping.sales.views import day_sales

__all__ = ["day_sales", "new_entry", "new_refund"]
