"""An entry's fields as a person reads them."""

from datetime import date, time
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from bookkeeping.common.filters import business_number, won
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import Line


def described(name: str, *values: Any) -> tuple[str, ...]:
    """A field's label, then each value as a person reads it."""
    field: Any = Entry._meta.get_field(name)
    return (field.verbose_name, *(dict(field.choices or ()).get(str(each)) or _spelled(name, each) for each in values))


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
        return f"{value:%H:%M}"
    return str((business_number(value) if name == "business_number" else value) or "–")


def _spelled_line(line: Line) -> str:
    return f"{line.name} {won(line.amount_krw)}" + (f" ({Account(line.account).label})" if line.account else "")
