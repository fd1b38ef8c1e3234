"""The only way from a receipt into the ledger, whoever asks: a worker, an owner or staff."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.matching import Match
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import checks, drafts, joining, lifecycle
from bookkeeping.receipts.models import Posting, Receipt, Status, Upload
from bookkeeping.shops.models import User
from extraction.findings import Decision, Finding, decide
from extraction.schema import ReceiptV3

_ASKED_ABOUT = {
    "items_mismatch": "total_krw",
    "vat_implausible": "total_krw",
    "date_old": "date",
    "likely_duplicate": "entry_id",
    "invoice_covers": "entry_id",
    "covers_notes": "notes_krw",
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


@transaction.atomic
def attach(receipt: Receipt, entry_id: int, *, user: User) -> Entry:
    """The person says that the entry which a doubt names already counts this receipt."""
    receipt = lifecycle.lock_waiting(receipt)
    entry = receipt.shop.entries.filter(pk=entry_id, is_sample=receipt.is_sample).first()
    if entry is None or (entry.is_void and not entry.covered_by_id):
        raise RefusedError(_("This entry is void. Restore it before you edit it."))
    doubts = open_doubts(receipt)
    values = drafts.complete_values(receipt.reading.result.receipt) if receipt.reading else None
    if values and any(each.code == "invoice_covers" and each.values["entry_id"] == entry.pk for each in doubts):
        note = ledger.post_entry(receipt.shop, values, user=user, basis=Basis.PERSON, is_sample=receipt.is_sample)
        ledger.cover_entries([note], by=entry, user=user, reason=_("Counted in the invoice"))
        _link(receipt, note)
        return entry
    is_well_read = all(each.code in checks.CATALOGUE for each in doubts)
    return _join(receipt, entry, values if is_well_read else None, user)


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
    receipt = lock_shop(upload.shop_id).receipts.get(pk=receipt_id)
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
    known, actor = joining.Known(receipt.shop, values, is_sample=receipt.is_sample), None if unasked else user
    match, entry_id = known.best()
    if match > Match.ASK:
        return _join(receipt, receipt.shop.entries.get(pk=entry_id), values, actor)
    charges, notes = list(receipt.shop.entries.filter(pk__in=known.charges())), known.notes()
    entry = ledger.post_entry(
        receipt.shop, values, user=user, basis=basis, unasked=unasked, is_sample=receipt.is_sample
    )
    if charges:
        ledger.cover_entries(charges, by=entry, user=actor, reason=_("One of several charges for one purchase"))
    if notes:
        ledger.cover_entries(notes, by=entry, user=actor, reason=_("Counted in the invoice"))
    return _link(receipt, entry)


def _join(receipt: Receipt, entry: Entry, values: EntryValues | None, user: User | None) -> Entry:
    is_unseen = entry.basis == Basis.STATEMENT and not entry.postings.exists()
    is_open = not periods.closed_on(receipt.shop, entry.purchased_on)
    if values and is_unseen and is_open and values.total_krw * values.sign == entry.total_krw:
        changes = {entry.pk: joining.additions(entry.values, values)}
        ledger.amend_entries(receipt.shop, changes, user=user, reason=_("Its photo arrived"))
        entry.refresh_from_db()
    return _link(receipt, entry)


def _link(receipt: Receipt, entry: Entry) -> Entry:
    Posting.objects.create(receipt=receipt, entry=entry)
    receipt.status = Status.POSTED
    receipt.save()
    return entry
