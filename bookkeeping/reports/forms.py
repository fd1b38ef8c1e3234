"""Released names of ``entries.forms`` and ``sales.forms``."""

from bookkeeping.entries.forms import BulkAccountForm, ClosingForm, FilterForm, ReopeningForm, RuleForm
from bookkeeping.sales.forms import DaySalesForm

__all__ = ["BulkAccountForm", "ClosingForm", "DaySalesForm", "FilterForm", "ReopeningForm", "RuleForm"]
