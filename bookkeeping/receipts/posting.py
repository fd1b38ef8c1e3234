"""The only way from a receipt into the ledger, whoever asks: a worker, an owner or staff."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import checks, drafts, lifecycle
from bookkeeping.receipts.models import Posting, Receipt, Status, Upload
from bookkeeping.shops.models import User
from extraction.findings import Decision, Finding, decide
from extraction.schema import ReceiptV3

_ASKED_ABOUT = {
    "items_mismatch": "total_krw",
    "vat_implausible": "total_krw",
    "date_old": "date",
    "likely_duplicate": "entry_id",
    "refund_above_purchase": "total_krw",
}


class UnansweredError(Exception):
    """The values raise doubts that the person has not answered yet."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(", ".join(each.code for each in findings))
        self.findings = findings


def answer_key(finding: Finding) -> str:
    """An answer holds for the figure that was shown, not for one typed afterwards."""
    return f"{finding.code}:{finding.values.get(_ASKED_ABOUT.get(finding.code, ''), '')}"


def settle(receipt: Receipt, document: ReceiptV3, findings: list[Finding]) -> None:
    """Post a receipt that was just read, or leave it waiting. The caller holds the shop's lock."""
    values = drafts.complete_values(document)
    if values and decide(findings) != Decision.RETAKE:
        findings = [*findings, *checks.against_the_books(receipt, values)]
    decision, receipt.findings = decide(findings), findings
    if values and decision == Decision.POST:
        receipt.outcome = Status.POSTED
        _post(receipt, values, user=receipt.uploaded_by, basis=_basis(document), unasked=True)
    else:
        receipt.status = receipt.outcome = Status.RETAKE if decision == Decision.RETAKE else Status.CONFIRM
        receipt.save()


@transaction.atomic
def confirm(receipt: Receipt, values: EntryValues, *, user: User, answered: Collection[str] = ()) -> Entry:
    """Post a person's values. ``answered`` holds the keys of the doubts that they have seen and accept."""
    receipt = lifecycle.lock_waiting(receipt)
    if receipt.needs_splitting:
        raise RefusedError(_("Split this file first, or say that it is one receipt."))
    doubts = [*checks.against_the_books(receipt, values), *checks.of_typed_values(values)]
    if any(answer_key(each) not in answered for each in doubts):
        raise UnansweredError(doubts)
    return _post(receipt, values, user=user, basis=Basis.PERSON)


def open_doubts(receipt: Receipt) -> list[Finding]:
    """The books may have changed since the receipt was read, so those checks are made afresh."""
    values = drafts.complete_values(receipt.reading.result.receipt) if receipt.reading else None
    from_paper = [each for each in receipt.doubts if each.code not in checks.CATALOGUE]
    return [*from_paper, *(checks.against_the_books(receipt, values) if values else ())]


def has_only_an_old_date(receipt: Receipt) -> bool:
    return receipt.status == Status.CONFIRM and [each.code for each in receipt.doubts] == ["date_old"]


def approve_old_dates(upload: Upload, *, receipt_ids: Collection[int], user: User) -> list[Entry]:
    """Only the receipts whose dates the person saw. Each is checked again, since an earlier one may be its twin."""
    shown = upload.receipts.filter(pk__in=receipt_ids).order_by("pk").values_list("pk", flat=True)
    return [entry for receipt_id in list(shown) if (entry := _approve_old_date(upload, receipt_id, user))]


@transaction.atomic
def _approve_old_date(upload: Upload, receipt_id: int, user: User) -> Entry | None:
    receipt = lifecycle.lock_shop(upload.shop_id).receipts.get(pk=receipt_id)
    if not (receipt.is_waiting and has_only_an_old_date(receipt) and receipt.reading):
        return None
    document = receipt.reading.result.receipt
    values = EntryValues(**drafts.draft(document))
    if others := [each for each in checks.against_the_books(receipt, values) if each.code != "date_old"]:
        receipt.findings = [*others, *receipt.findings]
        receipt.save()
        return None
    return _post(receipt, values, user=user, basis=_basis(document))


def _basis(document: ReceiptV3) -> Basis:
    return Basis.ITEM_SUM if document.total_status == "not_printed" else Basis.PRINTED


def _post(receipt: Receipt, values: EntryValues, *, user: User, basis: Basis, unasked: bool = False) -> Entry:
    entry = ledger.post_entry(
        receipt.shop, values, user=user, basis=basis, unasked=unasked, is_sample=receipt.is_sample
    )
    Posting.objects.create(receipt=receipt, entry=entry)
    receipt.status = Status.POSTED
    receipt.save()
    return entry
