"""Released names of ``entries.views.entry``."""

from bookkeeping.entries.views.entry import edit, entry_page, get_entry, link_refund, restore, void

__all__ = ["edit", "entry_page", "get_entry", "link_refund", "restore", "void"]
