"""An entry's fields as a person reads them."""

from datetime import date, time
from difflib import SequenceMatcher
from typing import Any

from django.utils.formats import date_format, time_format
from django.utils.translation import gettext as _

from bookkeeping.common.filters import business_number, won
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import Line


def described(name: str, *values: Any) -> tuple[str, ...]:
    """A field's label, then each value as a person reads it."""
    field: Any = Entry._meta.get_field(name)
    return (field.verbose_name, *(dict(field.choices or ()).get(str(each)) or _spelled(name, each) for each in values))


def described_changes(changes: dict[str, tuple[Any, Any]]) -> list[tuple[str, str, str]]:
    """Each field's label, what it was and what it became, unless the two read alike."""
    rows = []
    for name, (before, after) in changes.items():
        if name == "lines":
            before, after = _differing_lines(before, after)
        label, was, became = described(name, before, after)
        if was != became:
            rows.append((label, was, became))
    return rows


def _differing_lines(before: list[Line], after: list[Line]) -> tuple[list[Line], list[Line]]:
    """Both lists without the items that they share, so that one corrected item of forty shows alone."""
    matcher = SequenceMatcher(a=list(map(_spelled_line, before)), b=list(map(_spelled_line, after)), autojunk=False)
    removed: list[Line] = []
    added: list[Line] = []
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if step != "equal":
            removed += before[old_start:old_end]
            added += after[new_start:new_end]
    return removed, added


def _spelled(name: str, value: Any) -> str:
    if name == "lines":
        return ", ".join(map(_spelled_line, value)) or "–"
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if name.endswith("_id") and value:
        return f"#{value}"
    if name.endswith("_krw"):
        return won(value)
    if isinstance(value, date):
        return date_format(value)
    if isinstance(value, time):
        return time_format(value)
    return str((business_number(value) if name == "business_number" else value) or "–")


def _spelled_line(line: Line) -> str:
    parts = [line.name]
    if line.quantity and line.quantity != 1:
        parts.append(f"× {line.quantity:g}")
    parts.append(won(line.amount_krw))
    if line.tax_free:
        parts.append("(" + _("Exempt") + ")")
    if line.account:
        parts.append(f"({Account(line.account).label})")
    return " ".join(parts)
