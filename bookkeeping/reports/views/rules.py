"""Released names of ``entries.views.rules``."""

from bookkeeping.entries.views.rules import delete_rule, edit_rule, rule_list

__all__ = ["delete_rule", "edit_rule", "rule_list"]
