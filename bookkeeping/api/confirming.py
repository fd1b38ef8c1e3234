"""Posting a waiting receipt with the values of a program's document."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.api import answering
from bookkeeping.api.errors import ApiError, invalid
from bookkeeping.api.fields import MOST_LINES, with_checked_numbers
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.accounts import SPENDING, flow_of, is_account
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import FOREIGN_FIELDS, EntryValues
from bookkeeping.receipts import corrections, drafts, posting
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.reconciliation import doubts
from bookkeeping.shops.models import User
from extraction.findings import Finding
from extraction.schema import ReceiptV2, ReceiptV3, ReceiptV4

_NEEDED = ("total_krw", "purchased_on")
_SELLER = {"merchant", "business_number"}


def confirm(
    receipt: Receipt,
    document: ReceiptV2 | ReceiptV3,
    *,
    user: User,
    answered: Collection[str],
    account: str,
    memo: str,
    covers: Collection[int] | None = None,
) -> Entry:
    if not receipt.is_waiting:
        raise RefusedError(_("This receipt is being read, or has already been dealt with."))
    values = _values(receipt, document, account, memo)
    standing, settled = _paper_doubts(receipt, document, values)
    answered = {*answered, *map(doubts.answer_key, settled)}
    with answering.asking(answered), transaction.atomic():
        if doubts.unanswered(standing, answered) and not receipt.needs_splitting:
            raise doubts.UnansweredError(posting.open_doubts(receipt))
        entry = posting.confirm(receipt, values, user=user, answered=answered, covers=covers, needs_paper_answers=True)
        answering.require_covered(entry, covers)
    return entry


def _values(receipt: Receipt, document: ReceiptV2 | ReceiptV3, account: str, memo: str) -> EntryValues:
    if missing := [name for name in _NEEDED if getattr(document, name) is None]:
        raise invalid(*((f"receipt.{name}", "An entry needs this.") for name in missing))
    fields = _of_version_3(receipt, document) if isinstance(document, ReceiptV3) else _of_version_2(receipt, document)
    if account and not (is_account(account) and flow_of(account) in SPENDING):
        raise invalid(("account", "A receipt needs an expense, asset or private account."))
    if len(fields.get("lines", ())) > MOST_LINES:
        raise invalid(("receipt.items", f"An entry can have at most {MOST_LINES} lines."))
    fields = with_checked_numbers(fields, within="receipt.")
    return EntryValues.model_validate(fields | {"account": str(account), "memo": clean_text(memo)})


def _of_version_3(receipt: Receipt, document: ReceiptV3) -> dict[str, Any]:
    """A seller that is left as it was read keeps the name that the owner has taught for it."""
    fields = drafts.draft(document)
    if not isinstance(document, ReceiptV4):  # it has no key for these
        fields |= {
            name: value for name, value in corrections.starting_values(receipt).items() if name in FOREIGN_FIELDS
        }
    if receipt.reading and not _changed(receipt, document) & _SELLER:
        fields["merchant"] = corrections.starting_values(receipt)["merchant"]
    return fields


def _of_version_2(receipt: Receipt, document: ReceiptV2) -> dict[str, Any]:
    """What version 2 cannot say stays as it was read: the check for duplicates needs it."""
    as_read = corrections.starting_values(receipt)
    is_unclear = receipt.status == Status.CONFIRM and any(doubt.code == "kind_unclear" for doubt in receipt.doubts)
    if is_unclear or as_read.get("kind") == "refund":
        raise ApiError(409, "refund_needs_v3", "This may be a refund, which schema version 2 cannot express.")
    return as_read | document.model_dump(include={*_NEEDED, "category"})


def _paper_doubts(
    receipt: Receipt, document: ReceiptV2 | ReceiptV3, values: EntryValues
) -> tuple[list[Finding], list[Finding]]:
    """The reader's doubts that still stand, and those that are settled, where the entry's values do not show it.

    The posting service takes a changed value for an answer, but a document is not the values. New tenders settle a
    doubt, although an entry has none. An unchanged total in dollars settles nothing, although the values start blank.
    """
    if receipt.status != Status.CONFIRM:
        return [], []
    changed = _changed(receipt, document)
    correction = corrections.Correction(receipt, values)
    by_values = correction.standing_doubts()
    raised_again = {doubt.code for doubt in correction.new_doubts()}
    from_paper = corrections.paper_doubts(receipt)
    by_document = [doubt for doubt in from_paper if not changed & corrections.fields_in_doubt([doubt])]
    standing = [doubt for doubt in by_document if doubt not in by_values]
    settled = [doubt for doubt in by_values if doubt not in by_document and doubt.code not in raised_again]
    return corrections.without_repeats(standing), settled


def _changed(receipt: Receipt, document: ReceiptV2 | ReceiptV3) -> set[str]:
    read = receipt.reading.result.receipt if receipt.reading else document
    return {name for name, value in document if value != getattr(read, name, None)}
