"""Released names of ``entries.views.periods``."""

from bookkeeping.entries.views.periods import period_list, reopen

__all__ = ["period_list", "reopen"]
