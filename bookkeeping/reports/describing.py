"""Released name of ``entries.describing``."""

from bookkeeping.entries.describing import described

__all__ = ["described"]
