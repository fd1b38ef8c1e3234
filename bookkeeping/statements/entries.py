"""Released names of ``reconciliation.trust``."""

from typing import Any

from bookkeeping.ledger.values import SIGNED_FIELDS, TAX_FIGURES, EntryValues
from bookkeeping.reconciliation import trust
from bookkeeping.reconciliation.trust import of_rows as values_of
from bookkeeping.statements.models import StatementRow

__all__ = ["COMPARED", "additions", "values_of"]

COMPARED = (
    "total_krw",
    "evidence",
    "business_number",
    "approval_number",
    "card_last4",
    "payment_method",
    "hometax_vat",
    "seller_type",
    *TAX_FIGURES,
)


def additions(entry: dict[str, Any], row: StatementRow) -> dict[str, Any]:
    """What a row tells that an entry's ``COMPARED`` columns lack."""
    if row.amount_krw != entry["total_krw"]:
        return {}
    known = {name: abs(entry[name]) if name in SIGNED_FIELDS and entry[name] else entry[name] for name in COMPARED}
    current = EntryValues(**known, purchased_on=row.day)
    typed = current.model_dump(mode="json", exclude_defaults=True)
    changes = trust.derived(current, [trust.piece_of(row)], typed).changed_since(current)
    return {name: value for name, value in changes.items() if name in COMPARED}
