"""A receipt whose entry has gone waits again, and keeps what a person had chosen for that entry."""

from typing import Any

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Posting, Receipt, Status

# What a person may have said of the purchase, which no part of the paper can overrule.
_CHOICES = ("merchant", "account", "memo", "vehicle_id", "exempt_is_food", "vat_override")


def choices_in(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in entry.typed.items() if name in _CHOICES}


def send_back(posting: Posting) -> None:
    """The caller holds the shop's lock, and sees to it that the entry is void."""
    receipt = Receipt.objects.filter(pk=posting.receipt_id)
    receipt.update(status=Status.CONFIRM, closed_as="", kept_choices=choices_in(posting.entry))
    posting.delete()
