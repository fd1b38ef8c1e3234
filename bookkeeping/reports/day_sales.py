"""Released name of ``sales.services``."""

from bookkeeping.sales.services import post_day_sales

__all__ = ["post_day_sales"]
