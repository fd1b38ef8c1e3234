"""The only way from a receipt into the ledger, whoever asks: a worker, an owner, staff or a program."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import checks, corrections, drafts, indexing, lifecycle, pieces, requested
from bookkeeping.receipts.models import Receipt, Status, Upload
from bookkeeping.reconciliation import doubts, foreign, photos, sellers, typed_values
from bookkeeping.reconciliation.bank import answers as bank_answers
from bookkeeping.reconciliation.doubts import UnansweredError, answer_key
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.shops.models import Shop, User
from extraction.findings import Decision, Finding, decide
from extraction.schema import ReceiptV3

__all__ = ["UnansweredError", "answer_key"]  # released here


def settle(receipt: Receipt, document: ReceiptV3, findings: list[Finding]) -> None:
    """Posts a receipt that was just read, or leaves it waiting. The caller holds the shop's lock."""
    receipt.findings = findings
    receipt.save(update_fields=["stored_findings"])  # an entry that it joins reads them to weigh its name
    values = _values_read(receipt, document)
    values = values and values.but(**pieces.earlier_choices(receipt))
    # One that was joined with others while it was being read posts nothing of its own.
    if values and decide(findings) != Decision.RETAKE and not receipt.closed_as:
        inquiry = photos.inquire(receipt, values)
        receipt.findings = [*findings, *checks.against_the_books(receipt, values, inquiry)]
        if decide(receipt.findings) == Decision.POST:
            receipt.outcome = Status.POSTED
            if _post_as_read(receipt, document, values, inquiry, user=receipt.uploaded_by, unasked=True):
                return
    receipt.status = receipt.outcome = Status.RETAKE if decide(findings) == Decision.RETAKE else Status.CONFIRM
    receipt.save()
    if receipt.is_waiting:
        _take_won_from_row(receipt)


def _values_read(receipt: Receipt, document: ReceiptV3) -> EntryValues | None:
    values = drafts.complete_values(document)
    return values and sellers.with_known_name(receipt, values)


@transaction.atomic
def take_won_from_rows(shop: Shop) -> None:
    """Posts the foreign papers whose card rows have come. The latest goes first, as it has the nearest claim."""
    papers = _waiting_foreign_papers(lock_shop(shop.pk))
    for receipt in sorted(papers, key=lambda each: (papers[each].purchased_on, -each.pk), reverse=True):
        _take_won_from_row(receipt)


def _waiting_foreign_papers(shop: Shop) -> dict[Receipt, EntryValues]:
    waiting = shop.receipts.waiting().with_finding("foreign_currency")
    waiting = waiting.select_related("reading").defer("reading__ocr_pages")
    return {receipt: paper for receipt in waiting if (paper := foreign_paper(receipt))}


def foreign_paper(receipt: Receipt, billed_krw: int = 0) -> EntryValues | None:
    return drafts.foreign_values(receipt.reading.result.receipt, billed_krw) if receipt.reading else None


def _take_won_from_row(receipt: Receipt) -> None:
    """Only if the row is certain, and nothing else is in doubt. Otherwise the owner is asked."""
    paper = foreign_paper(receipt) if corrections.lacks_only_won(receipt) and not receipt.was_separated else None
    if paper is None:
        return
    charges = foreign.Charges(receipt.shop, paper, is_sample=receipt.is_sample)
    charge = charges.certain()
    if charge is None or charges.duplicates():
        return
    if any(charges.is_also_claimed_by(other) for other in _waiting_foreign_papers(receipt.shop).values()):
        return
    values = paper.but(total_krw=abs(charge.key.total_krw), **pieces.earlier_choices(receipt))
    inquiry = photos.inquire(receipt, values)
    if checks.against_the_books(receipt, values, inquiry):
        return
    receipt.outcome = Status.POSTED
    with suppress(RefusedError), transaction.atomic():
        _post(receipt, values, inquiry, user=receipt.uploaded_by, basis=Basis.STATEMENT, typed={}, unasked=True)


@transaction.atomic
def confirm(
    receipt: Receipt,
    values: EntryValues,
    *,
    user: User,
    answered: Collection[str] = (),
    covers: Collection[int] | None = None,
    needs_paper_answers: bool = False,
) -> Entry:
    """Posts a person's values. ``answered`` holds the keys of the doubts that they have seen and accept.

    With ``needs_paper_answers``, each of the reader's own doubts must be answered too, or its field be changed.
    """
    receipt = lifecycle.lock_waiting(receipt)
    if receipt.needs_splitting:
        raise RefusedError(_("Split this file first, or say that it is one receipt."))
    correction = corrections.Correction(receipt, values)
    values = typed_values.with_difference_line(correction.values)
    if problem := ledger.problem_with(values):
        raise BrokenRuleError(problem)
    inquiry = photos.inquire(receipt, values)
    findings = [
        *checks.against_the_books(receipt, values, inquiry, covers),
        *(correction.standing_doubts() if needs_paper_answers else ()),
        *correction.new_doubts(),
    ]
    findings = list({answer_key(each): each for each in findings}.values())
    if doubts.unanswered(corrections.without_repeats(findings), answered):
        raise UnansweredError(findings)
    return _post(receipt, values, inquiry, user=user, basis=Basis.PERSON, typed=correction.typed(values), covers=covers)


@transaction.atomic
def attach(receipt: Receipt, entry_id: int, *, user: User) -> Entry:
    """The person says that the entry which a doubt names already counts this receipt."""
    receipt = lifecycle.lock_waiting(receipt)
    entry = receipt.shop.entries.counted().spending().filter(pk=entry_id, is_sample=receipt.is_sample).first()
    if entry is None:
        raise RefusedError(_("This entry is void. Restore it before you edit it."))
    values = _values_read(receipt, receipt.reading.result.receipt) if receipt.reading else None
    has_doubts = bool(corrections.paper_doubts(receipt))
    if paper := foreign_paper(receipt, entry.total_krw):
        values = paper
        has_doubts = not corrections.lacks_only_won(receipt)
    is_well_read = not has_doubts and bool(values and not ledger.problem_with(values))
    if values and entry in requested.sent_for(receipt):
        # Whoever holds a link may send any paper, so one of another amount is kept and changes nothing.
        if values.total_krw * values.sign != entry.total_krw:
            values = None
        elif entry.is_from_bank:
            if is_well_read and (own_entry := _post_in_place_of(entry, receipt, values, user)):
                return own_entry
            values = None
    photos.attach(receipt, entry, values, is_well_read=is_well_read, user=user)
    _mark_posted(receipt)
    return entry


def _post_in_place_of(transfer: Entry, receipt: Receipt, values: EntryValues, user: User) -> Entry | None:
    """An entry from the bank takes nothing from a photo. It gives way to the photo's own entry, which its row pays.

    If it does not, as in a closed period, nothing is posted.
    """
    inquiry = photos.inquire(receipt, values)
    findings = checks.against_the_books(receipt, values, inquiry)
    if inquiry.joins or any(each.values.get("entry_id") != transfer.pk for each in findings):
        return None
    with suppress(RefusedError), transaction.atomic():
        row_ids = list(transfer.statement_rows.values_list("pk", flat=True))
        entry = _post(Receipt.objects.get(pk=receipt.pk), values, inquiry, user=user, basis=Basis.PERSON, typed={})
        for row in receipt.shop.statement_rows.filter(pk__in=row_ids, asked_entry=entry):
            bank_answers.confirm(receipt.shop, row, is_as_shown=True, yes=True)
        if receipt.shop.entries.filter(pk=transfer.pk, is_void=True).exists():
            return entry
        transaction.set_rollback(True)
    return None


@transaction.atomic
def separate(receipt: Receipt, *, user: User) -> None:
    """The person says that the photo is of another purchase than its entry. It waits for them again."""
    receipt = lock_shop(receipt.shop_id).receipts.get(pk=receipt.pk)
    if not photos.can_separate(receipt):
        raise RefusedError(_("This entry rests on this photo alone. Edit or void the entry instead."))
    photos.separate(receipt, user)
    status = Status.CONFIRM if receipt.outcome == Status.POSTED else receipt.outcome or Status.FAILED
    Receipt.objects.filter(pk=receipt.pk).update(status=status, was_separated=True)


def open_doubts(receipt: Receipt) -> list[Finding]:
    """The books may have changed since the receipt was read, so those checks are made afresh."""
    values = _values_read(receipt, receipt.reading.result.receipt) if receipt.reading else None
    from_paper = corrections.paper_doubts(receipt)
    if paper := foreign_paper(receipt):
        duplicates = foreign.Charges(receipt.shop, paper, is_sample=receipt.is_sample).duplicates()
        return [*from_paper, *(duplicates or requested.doubts_about(receipt))]
    if values is None:
        return [*from_paper, *requested.doubts_about(receipt)]
    return [*(from_paper or checks.against_the_rules(values)), *checks.against_the_books(receipt, values)]


def has_only_an_old_date(receipt: Receipt) -> bool:
    return receipt.status == Status.CONFIRM and [each.code for each in receipt.doubts] == [doubts.DATE_OLD.code]


def approve_old_dates(upload: Upload, *, receipt_ids: Collection[int], user: User) -> list[Entry]:
    """Only the receipts whose dates the person saw. Each is checked again, since an earlier one may be its double."""
    shown = upload.receipts.filter(pk__in=receipt_ids).order_by("pk").values_list("pk", flat=True)
    return [entry for receipt_id in list(shown) if (entry := _approve_old_date(upload, receipt_id, user))]


@transaction.atomic
def _approve_old_date(upload: Upload, receipt_id: int, user: User) -> Entry | None:
    receipt = lock_shop(upload.shop_id).receipts.get(pk=receipt_id)
    if not (receipt.is_waiting and has_only_an_old_date(receipt) and receipt.reading):
        return None
    document = receipt.reading.result.receipt
    values = sellers.with_known_name(receipt, EntryValues(**drafts.draft(document)))
    values = values.but(**pieces.earlier_choices(receipt))
    inquiry = photos.inquire(receipt, values)
    others = [each for each in checks.against_the_books(receipt, values, inquiry) if each.code != doubts.DATE_OLD.code]
    entry = None if others else _post_as_read(receipt, document, values, inquiry, user=user, unasked=False)
    if entry is None:
        receipt.findings = [*others, *receipt.findings]
        receipt.save()
    return entry


def _post_as_read(
    receipt: Receipt, document: ReceiptV3, values: EntryValues, inquiry: Inquiry, *, user: User, unasked: bool
) -> Entry | None:
    """If the ledger refuses, the receipt gets a finding and waits for a person."""
    basis = Basis.ITEM_SUM if document.total_status == "not_printed" else Basis.PRINTED
    try:
        with transaction.atomic():
            return _post(receipt, values, inquiry, user=user, basis=basis, typed={}, unasked=unasked)
    except RefusedError:
        receipt.refresh_from_db(fields=["posting"])
        receipt.findings = [*receipt.findings, doubts.BROKEN_RULE.about(total_krw=values.total_krw)]
        return None


def _post(
    receipt: Receipt,
    values: EntryValues,
    inquiry: Inquiry,
    *,
    user: User,
    basis: Basis,
    typed: Mapping[str, Any],
    unasked: bool = False,
    covers: Collection[int] | None = None,
) -> Entry:
    typed = {**values.model_dump(mode="json", include=set(pieces.earlier_choices(receipt))), **typed}
    entry = photos.post(receipt, values, inquiry, user=user, basis=basis, unasked=unasked, typed=typed, covers=covers)
    _mark_posted(receipt)
    return entry


def _mark_posted(receipt: Receipt) -> None:
    receipt.status = Status.POSTED
    receipt.kept_choices = {}
    receipt.save()
    indexing.index_paper(receipt.posting)
