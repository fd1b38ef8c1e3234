"""A photo becomes an entry's evidence: of a new entry, or of one that the ledger has from elsewhere."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.models import Basis, Entry
from bookkeeping.ledger.values import INVOICES, EntryValues
from bookkeeping.receipts.models import Posting, Receipt
from bookkeeping.reconciliation import covering, deriving, links, rematching
from bookkeeping.reconciliation.comparison import Match, Origin
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.reconciliation.neighbourhood import keys_of
from bookkeeping.reconciliation.purchases import Standing
from bookkeeping.shops.models import User


def inquire(receipt: Receipt, values: EntryValues) -> Inquiry:
    return Inquiry(receipt.shop, values, Origin.PHOTO, is_sample=receipt.is_sample, may_join=not receipt.was_separated)


def post(
    receipt: Receipt,
    values: EntryValues,
    inquiry: Inquiry,
    *,
    user: User,
    basis: Basis,
    unasked: bool,
    typed: Mapping[str, Any],
    covers: Collection[int] | None = None,
) -> Entry:
    """The caller holds the shop's lock, and has the answers to the inquiry's doubts.

    ``typed`` are the fields in which a person departed from what was read.
    """
    shop = receipt.shop
    author = None if unasked else user
    if inquiry.joins:
        return _join(receipt, shop.entries.get(pk=inquiry.joins.entry_id or 0), values, typed, author)
    entry = ledger.post_entry(
        shop, values, user=user, basis=basis, unasked=unasked, is_sample=receipt.is_sample, typed=typed
    )
    _link(receipt, entry, values)
    links.pay(shop, [each for each in inquiry.charges if not each.is_entry], entry.pk)
    charges = shop.entries.filter(pk__in=[each.entry_id for each in inquiry.charges if each.is_entry])
    ledger.cover_entries(charges, by=entry, user=author, reason=_("One of several charges for one purchase"))
    links.finish(entry, inquiry, covers, author)
    return entry


def attach(receipt: Receipt, entry: Entry, values: EntryValues | None, *, is_well_read: bool, user: User) -> None:
    """The person says that the entry already counts this receipt. The caller holds the shop's lock.

    If it is the same purchase, the photo is its evidence. If the entry is the whole of which this is a part, as an
    invoice is of a delivery, the receipt gets an entry of its own that the whole covers.
    """
    if values is None:
        _link(receipt, entry, None)
        return
    inquiry = inquire(receipt, values)
    same = next((each for each in inquiry.duplicates if each.entry_id == entry.pk), None)
    is_payment = same is not None and same.standing == Standing.PAYMENT
    is_under_invoice = same is None and entry.evidence in INVOICES and values.evidence not in INVOICES
    if not (is_payment or is_under_invoice):
        _join(receipt, entry, values if is_well_read else None, {}, user)
        return
    if ledger.problem_with(values) or entry.is_void:
        _link(receipt, entry, None)
        return
    shop = receipt.shop
    part = ledger.post_entry(shop, values, user=user, basis=Basis.PERSON, is_sample=receipt.is_sample, typed={})
    _link(receipt, part, values)
    covered = ledger.cover_entries([part], by=entry, user=user, reason=_("Counted in the invoice"))
    # A delivery can have the total of a payment that was made days later.
    if same and (covering.is_payment(inquiry.purchase.key) or inquiry.verdicts[same] > Match.ASK):
        links.move_rows(shop, same, part)
    rematching.after_entries(shop, covered)


def can_separate(receipt: Receipt) -> bool:
    """Not if it is all that its entry rests on: then the entry is voided instead."""
    entry = receipt.entry
    if entry is None or not entry.is_counted:
        return False
    has_other_photo = entry.postings.exclude(receipt=receipt).exists()
    return entry.rests_on_typing or has_other_photo or entry.statement_rows.filter(is_payment=False).exists()


def separate(receipt: Receipt, user: User) -> None:
    """Takes a photo back from an entry that it does not belong to. The caller holds the shop's lock."""
    entry = receipt.posting.entry
    periods.require_open(receipt.shop, [entry.purchased_on])
    earlier_keys = keys_of([entry])
    was_invoice = entry.evidence in INVOICES
    reason = _("Separated from a photo")
    receipt.posting.delete()
    deriving.derive(receipt.shop, [entry.pk], user=user, reason=reason)
    entry.refresh_from_db()
    if was_invoice and entry.evidence not in INVOICES:
        links.release_all(entry, user, reason)
    rematching.after_entries(receipt.shop, [entry], earlier_keys)


def hand_over(receipt: Receipt, part: Receipt) -> None:
    """A part that was cut from the photo stands for it from now on. The caller holds the shop's lock."""
    Posting.objects.filter(receipt=receipt).update(receipt=part)


def _join(
    receipt: Receipt, entry: Entry, values: EntryValues | None, typed: Mapping[str, Any], user: User | None
) -> Entry:
    earlier_keys = keys_of([entry])
    _link(receipt, entry, values)
    if typed and not entry.is_void:
        ledger.amend_entries(receipt.shop, {entry.pk: typed}, user=user, reason=_("Its photo arrived"))
    deriving.derive(receipt.shop, [entry.pk], user=user, reason=_("Its photo arrived"))
    entry.refresh_from_db()
    rematching.after_entries(receipt.shop, [entry], earlier_keys)
    return entry


def _link(receipt: Receipt, entry: Entry, values: EntryValues | None) -> None:
    Posting.objects.create(
        receipt=receipt,
        entry=entry,
        values=values and values.model_dump(mode="json"),
        day=values.purchased_on if values else None,
    )
