"""Typing, editing, voiding and restoring an entry: the way in for pages, the admin, the API and the assistant.

Each asks what the books give reason to ask, writes through the ledger, and matches again the rows that it affects.
``answered`` holds the keys of the doubts that the person has seen and accepts. ``covers`` holds the ids of the entries
that an invoice counts; with None, those that its question proposed.
"""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import identity, invariants, periods, refunds, returned_items, tax_figures
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, ClosedPeriod, Entry
from bookkeeping.ledger.values import INVOICES, TAX_FIGURES, EntryValues
from bookkeeping.receipts.models import Closed
from bookkeeping.reconciliation import covering, deriving, doubts, links, rematching, typed_values
from bookkeeping.reconciliation.bank import explaining
from bookkeeping.reconciliation.comparison import MatchKey, Origin
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.reconciliation.neighbourhood import keys_of
from bookkeeping.sales import listed
from bookkeeping.sales import selectors as sales
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State
from extraction.findings import Finding
from extraction.validation import TOLERANCE_KRW


@transaction.atomic
def record(
    shop: Shop,
    values: EntryValues,
    *,
    user: User,
    answered: Collection[str] = (),
    covers: Collection[int] | None = None,
) -> Entry:
    """Posts what a person typed, with no receipt behind it."""
    lock_shop(shop.pk)
    postable = typed_values.with_difference_line(values)
    _refuse_before_asking(shop, postable)
    if values.is_sale:
        doubts.require_answers([*typed_values.findings(values), *_other_sales(shop, values)], answered)
        sale = ledger.post_entry(shop, postable, user=user, basis=Basis.PERSON)
        rematching.after_entries(shop, [sale])
        return sale

    inquiry = Inquiry(shop, values, Origin.TYPED)
    if inquiry.refunded:
        ledger.require_refundable(inquiry.refunded, values.total_krw)
        refunds.require_vat_within(inquiry.refunded.values, values)
    doubts.require_answers([*typed_values.findings(inquiry.values), *inquiry.findings(covers)], answered)
    entry = ledger.post_entry(shop, postable, user=user, basis=Basis.PERSON)
    links.finish(entry, inquiry, covers, user)
    return entry


@transaction.atomic
def edit(
    entry: Entry,
    values: EntryValues,
    *,
    user: User,
    seen_revision: int,
    reason: str = "",
    answered: Collection[str] = (),
    covers: Collection[int] | None = None,
) -> Entry:
    """Asks only what the entry did not already give reason to ask."""
    entry = ledger.lock_editable(entry, seen_revision)
    shop = entry.shop
    before = entry.values
    earlier_keys = keys_of([entry])
    periods.require_open(shop, [before.purchased_on, values.purchased_on])
    if values.purchased_on != before.purchased_on:
        _refuse_before_asking(shop, EntryValues(total_krw=0, purchased_on=values.purchased_on))

    if entry.refund_of and values.vat_krw != before.vat_krw:
        refunds.require_vat_within(entry.refund_of.values, values)
    values = _refund_booked_anew(entry, values)

    known = {doubts.answer_key(each) for each in typed_values.findings(before)}
    findings = [*typed_values.findings(values), *typed_values.refitted_vat(before, values)]
    inquiry = None
    if values.is_sale:
        known |= {doubts.answer_key(each) for each in _other_sales(shop, before, entry)}
        findings += _other_sales(shop, values, entry)
    elif MatchKey.of(values) != MatchKey.of(before) and not entry.is_from_bank:
        known |= {doubts.answer_key(each) for each in _inquire(entry, before).findings()}
        inquiry = _inquire(entry, values)
        findings += [*inquiry.findings(covers), *_about_what_it_covers(entry, values)]
    asked = [each for each in findings if doubts.answer_key(each) not in known]
    doubts.require_answers(asked, answered)

    if (values.total_krw, values.lines) != (before.total_krw, before.lines):
        values = typed_values.with_difference_line(values)
    entry = ledger.correct_entry(entry, values, user=user, seen_revision=seen_revision, reason=reason)
    if entry.is_sale:
        listed.after_change(entry, user=user, before=(before.channel, before.purchased_on))
        if Channel.TAX_INVOICE in (before.channel, entry.channel):
            rematching.after_sales(shop, [before.purchased_on, values.purchased_on])
        return entry
    if before.evidence in INVOICES and (entry.evidence not in INVOICES or values.sign != before.sign):
        links.release_all(entry, user, reason)
    if inquiry:
        links.claim_whole_payment(entry)
        was_asked_what_it_covers = any(each.code == doubts.COVERS_NOTES.code for each in asked)
        links.finish(entry, inquiry, covers if was_asked_what_it_covers else (), user, earlier_keys)
    else:  # a refund in the bank's list follows its purchase's account and VAT
        rematching.follow_bank(shop, explaining.after_records(shop, earlier_keys))
    return entry


@transaction.atomic
def void(entry: Entry, *, user: User, reason: str = "") -> Entry:
    """The decision is about the purchase, so its photos and rows stay with it, and later lists' rows join them.

    What an invoice counted comes back: its entries are live again, and its payments wait to be booked.
    """
    shop = lock_shop(entry.shop_id)
    entry = shop.entries.get(pk=entry.pk)
    if entry.covered_by_id:
        raise RefusedError(_("Another entry already counts this one. Void that entry to bring this one back."))
    if entry.is_void:
        shop.replaced_sales.filter(entry=entry).delete()  # a sale that gave way to a list must now not come back
        return entry
    covered_ids = list(entry.covers.values_list("pk", flat=True))
    entry = ledger.set_void(entry, void=True, user=user, reason=reason)
    shop.receipts.filter(posting__entry=entry).update(closed_as=Closed.VOIDED)
    if entry.is_sale:
        listed.after_change(entry, user=user)
        rematching.after_entries(shop, [entry])
        return entry
    if entry.evidence in INVOICES:
        links.after_release(shop, [entry], covered_ids)
    else:  # the charges that paid it
        ledger.void_entries(shop, covered_ids, user=user, reason=reason)
    links.hand_over_rows(entry)
    rematching.after_entries(shop, [entry])
    return entry


@transaction.atomic
def restore(
    entry: Entry, *, user: User, answered: Collection[str] = (), covers: Collection[int] | None = None
) -> Entry:
    """Asks as a new entry would, since the purchase may have come again meanwhile."""
    shop = lock_shop(entry.shop_id)
    entry = shop.entries.get(pk=entry.pk)
    if not entry.is_void:
        return entry
    if entry.is_from_bank and entry.statement_rows.exists():
        return _restore_from_bank(entry, user)
    receipts = shop.receipts.filter(posting__entry=entry)
    for receipt in receipts:
        if obstacle := receipt.obstacle_to_return:
            raise RefusedError(obstacle)
    if entry.evidence not in INVOICES:  # the charges that were voided with it, which it then covers again
        for charge in filter(links.has_evidence, shop.entries.filter(released_by=entry)):
            ledger.set_void(charge, void=False, user=user)
    entry = ledger.set_void(entry, void=False, user=user)  # first, so that a refusal comes before any question
    receipts.update(closed_as="")
    if not links.has_evidence(entry):  # it went with its import, and now rests on this person's word
        unsaid = {"account"} if entry.is_account_guessed else set()
        entry.typed = entry.values.model_dump(mode="json", exclude_defaults=True, exclude=unsaid)
        entry.is_from_bank = False
        entry.save(update_fields=["typed", "is_from_bank"])
    if entry.is_sale:
        doubts.require_answers(list(_other_sales(shop, entry.values, entry)), answered)
        listed.after_change(entry, user=user)
        rematching.after_entries(shop, [entry])
        return entry
    inquiry = _inquire(entry, entry.values)
    doubts.require_answers(inquiry.findings(covers), answered)
    links.finish(entry, inquiry, covers, user)
    return entry


def _restore_from_bank(entry: Entry, user: User) -> Entry:
    row = entry.statement_rows.get()
    if row.state == State.LINKED:  # a person voided it
        entry = ledger.set_void(entry, void=False, user=user)
        rematching.follow_bank(entry.shop, explaining.explain(entry.shop, [row.pk]))
        entry.refresh_from_db()
    if entry.is_void:
        raise RefusedError(_("Its bank row is now explained in another way. Change that on the bank page."))
    return entry


@transaction.atomic
def link_refund(refund: Entry, purchase: Entry, *, user: User) -> None:
    ledger.link_refund(refund, purchase, user=user)
    rematching.after_entries(refund.shop, refund.shop.entries.filter(pk=refund.pk), keys_of([refund]))


@transaction.atomic
def reopen(period: ClosedPeriod, *, user: User, reason: str) -> None:
    """Its entries then take what the lists that came meanwhile know of them."""
    periods.reopen(period, user=user, reason=reason)
    shop = period.shop
    entries = shop.entries.spending().filter(purchased_on__range=(period.starts_on, period.ends_on))
    evidenced = {*entries.filter(statement_rows__isnull=False).values_list("pk", flat=True)}
    evidenced |= {*entries.filter(postings__isnull=False).values_list("pk", flat=True)}
    changed = deriving.derive(shop, evidenced, user=None, reason=_("Filled in from a statement"))
    rematching.after_entries(shop, changed)
    listed.after_reopening(shop, period.starts_on, period.ends_on, user=user)
    rematching.follow_bank(shop, explaining.between(shop, period.starts_on, period.ends_on))


def _refuse_before_asking(shop: Shop, values: EntryValues) -> None:
    """The ledger would refuse these anyway, but only once the questions had been answered for nothing."""
    if problem := ledger.problem_with(values):
        raise invariants.BrokenRuleError(problem)
    periods.require_open(shop, [values.purchased_on])


def _inquire(entry: Entry, values: EntryValues) -> Inquiry:
    return Inquiry(entry.shop, values, Origin.TYPED, is_sample=entry.is_sample, entry=entry)


def _other_sales(shop: Shop, values: EntryValues, entry: Entry | None = None) -> Iterator[Finding]:
    for other in sales.alike(shop, values).exclude(pk=entry.pk if entry else 0)[:1]:
        day = other.purchased_on.isoformat()
        yield doubts.OTHER_SALES.about(entry_id=other.pk, date=day, total_krw=abs(other.total_krw))


def _about_what_it_covers(entry: Entry, values: EntryValues) -> Iterator[Finding]:
    covered_krw = covering.largest_side_krw(links.covered_keys(entry))
    if not covered_krw:
        return
    if values.total_krw < abs(entry.total_krw) and covered_krw > values.total_krw + TOLERANCE_KRW:
        yield doubts.COVERS_MORE.about(total_krw=values.total_krw, covered_krw=covered_krw)
    is_far = abs(values.purchased_on - entry.purchased_on) > covering.PAID_WITHIN
    if is_far or not identity.may_be_same_seller(entry, values):
        yield doubts.STILL_COVERS.about(covered_krw=covered_krw)


def _refund_booked_anew(entry: Entry, values: EntryValues) -> EntryValues:
    """Items and VAT that a refund only took from its purchase are taken again, for its new amount or items."""
    before = entry.values
    if not values.is_refund or not values.refund_of_id:
        return values
    purchase = entry.shop.entries.filter(pk=values.refund_of_id).first()
    if purchase is None or {"total_krw", "lines", "refund_of_id"}.isdisjoint(values.changed_since(before)):
        return values
    if values.lines == before.lines and not entry.postings.exists():
        is_whole = before.total_krw >= purchase.total_krw
        items = refunds.items_left(purchase, refund_id=entry.pk)
        values = values.but(lines=[] if is_whole else returned_items.rescaled(items, values.lines, values.total_krw))
    if tax_figures.of(values) == tax_figures.of(before) and refunds.has_purchases_share(before, purchase.values):
        values = values.but(**dict.fromkeys(TAX_FIGURES))
    return refunds.booked_like(purchase, values, refund_id=entry.pk)
