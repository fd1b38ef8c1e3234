"""Released name of ``sales.views``."""

from bookkeeping.sales.views import monthly

__all__ = ["monthly"]
