"""Posting, correcting, voiding and covering entries. Each leaves a revision, and passes the ledger's rules.

These know nothing of receipts and statements. Pages, the API and the assistant call ``reconciliation.entries``, which
also looks for the same purchase elsewhere, and keeps the evidence in step.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import identity, invariants, periods, refunds, tax_figures
from bookkeeping.ledger.defaults import Defaults, is_sure
from bookkeeping.ledger.listings import BARE_ROW, UNLISTED, Listing
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Entry, Kind, Revision
from bookkeeping.ledger.storing import Change, store
from bookkeeping.ledger.values import TAX_FIGURES, EntryValues
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer, User


def post_entry(
    shop: Shop,
    values: EntryValues,
    *,
    user: User,
    basis: Basis,
    unasked: bool = False,
    is_sample: bool = False,
    typed: Mapping[str, Any] | None = None,
) -> Entry:
    return post_entries(shop, [values], user=user, basis=basis, unasked=unasked, is_sample=is_sample, typed=typed)[0]


@transaction.atomic
def post_entries(
    shop: Shop,
    many: Sequence[EntryValues],
    *,
    user: User,
    basis: Basis = Basis.STATEMENT,
    unasked: bool = False,
    is_sample: bool = False,
    typed: Mapping[str, Any] | None = None,
    listings: Sequence[Listing] = (),
) -> list[Entry]:
    """Posts all or none, and returns them in the order given.

    ``unasked`` says that they were posted automatically: ``user`` only uploaded the receipt. ``typed`` holds the
    fields that a person gave, where the rest comes from evidence; by default all that is given counts as typed.
    ``listings`` has one item for each of ``many``, if they come from lists.
    """
    lock_shop(shop.pk)
    defaults = Defaults(shop)
    author = None if unasked else user
    listed = list(zip(many, listings or [UNLISTED] * len(many), strict=True))

    def post(given: list[tuple[EntryValues, Listing]], completed: list[EntryValues]) -> list[Entry]:
        changes = []
        for (stated, listing), values in zip(given, completed, strict=True):
            entry = Entry(shop=shop, created_by=user, basis=basis, is_sample=is_sample)
            entry.typed = stated.model_dump(mode="json", exclude_defaults=True) if typed is None else dict(typed)
            # A person who confirms a photo's total has only left the account as the form offered it.
            is_left_to_the_ledger = not values.account or (basis == Basis.PERSON and "account" not in entry.typed)
            entry.is_account_guessed = is_left_to_the_ledger and not is_sample and _is_guess(values, defaults, listing)
            changes.append((entry, _with_defaults(_exempt_if_no_vat(shop, values), defaults, listing)))
        return store(changes, Revision.Action.POSTED, author)

    others = [(values, listing) for values, listing in listed if not values.is_refund]
    posted_others = post(others, [values for values, _listing in others])
    _link_loose_refunds(shop, posted_others, author)
    # Refunds go in last, so that they find the purchases of the same batch.
    returns = [(values, listing) for values, listing in listed if values.is_refund]
    posted_returns = post(returns, refunds.linked(shop, [values for values, _listing in returns], is_sample=is_sample))

    next_other, next_return = iter(posted_others), iter(posted_returns)
    return [next(next_return if values.is_refund else next_other) for values in many]


@transaction.atomic
def post_from_bank(shop: Shop, many: Sequence[EntryValues], *, user: User) -> list[Entry]:
    """Each stands in for a better record that may yet come, so none is linked to a purchase or a refund."""
    lock_shop(shop.pk)
    defaults = Defaults(shop)
    changes = []
    for values in many:
        entry = Entry(shop=shop, created_by=user, basis=Basis.STATEMENT, is_from_bank=True)
        entry.typed = {"account": values.account} if values.account else {}
        entry.is_account_guessed = not (values.account or values.is_refund) and _is_guess(values, defaults, BARE_ROW)
        changes.append((entry, _with_defaults(values, defaults, BARE_ROW)))
    return store(changes, Revision.Action.POSTED, user)


@transaction.atomic
def correct_entry(entry: Entry, values: EntryValues, *, user: User, seen_revision: int, reason: str = "") -> Entry:
    entry = lock_editable(entry, seen_revision)
    if values.total_krw != entry.values.total_krw:
        entry.basis = Basis.PERSON
    _correct_as_typed(entry.shop, [(entry, values)], user, reason)
    return entry


def lock_editable(entry: Entry, seen_revision: int) -> Entry:
    """The entry as it is now; refuses if it is not as the person saw it."""
    entry = _locked(entry)
    if entry.is_void:
        raise RefusedError(_("This entry is void. Restore it before you edit it."))
    if entry.revision != seen_revision:
        raise RefusedError(_("Someone else changed this entry meanwhile. Open it again to see their change."))
    return entry


@transaction.atomic
def amend_entries(
    shop: Shop, changes: Mapping[int, Mapping[str, Any]], *, user: User | None, reason: str = ""
) -> list[Entry]:
    """Sets some fields of live entries, by id, and returns those that changed. A value that stays is now typed too."""
    entries = list(lock_shop(shop.pk).entries.live().in_bulk(changes).values())
    asked = [(entry, entry.values.but(**changes[entry.pk])) for entry in entries]
    changed = _correct_as_typed(shop, asked, user, reason)
    unchanged = list(set(entries) - set(changed))
    for entry in unchanged:
        entry.typed |= entry.values.model_dump(mode="json", include=set(changes[entry.pk]))
        entry.is_account_guessed &= "account" not in entry.typed
    bulk.update(unchanged, ["typed", "is_account_guessed"])
    return changed


@transaction.atomic
def follow_evidence(shop: Shop, changes: Sequence[Change], *, user: User | None, reason: str) -> list[Entry]:
    """Stores values that were derived from evidence. The caller read the entries under the shop's lock."""
    return _store_corrections(shop, changes, user, reason)


@transaction.atomic
def link_refund(refund: Entry, purchase: Entry, *, user: User) -> None:
    refund = _locked(refund)
    if refund.kind != Kind.REFUND:
        raise RefusedError(_("Only a refund can be linked to a purchase."))
    purchase = _locked(purchase)
    if refund.refund_of_id != purchase.pk:
        require_refundable(purchase, abs(refund.total_krw))
        values = refunds.booked_like(purchase, refund.values.but(account=""))
        refund.typed.pop("account", None)
        _store_corrections(refund.shop, [(refund, values)], user, "")


def require_refundable(purchase: Entry, amount_krw: int) -> None:
    """The ledger's rules refuse the excess anyway; this tells the person how much is left."""
    left = refunds.left_to_refund(purchase)
    if amount_krw > left:
        raise RefusedError(_("Only %(left)s won of that purchase is left to refund.") % {"left": f"{left:,}"})


@transaction.atomic
def set_void(entry: Entry, *, void: bool, user: User | None, reason: str = "") -> Entry:
    entry = _locked(entry)
    if void and not entry.is_void:
        _void(entry.shop, [entry], user, reason)
    elif entry.is_void and not void:
        _restore(entry, user, reason)
    return entry


@transaction.atomic
def void_entries(shop: Shop, entry_ids: Collection[int], *, user: User | None, reason: str = "") -> list[Entry]:
    live = list(lock_shop(shop.pk).entries.live().in_bulk(entry_ids).values())
    return _void(shop, live, user, reason)


@transaction.atomic
def cover_entries(entries: Iterable[Entry], *, by: Entry, user: User | None, reason: str = "") -> list[Entry]:
    """Takes entries out of the totals because ``by`` counts the same money."""
    live = lock_shop(by.shop_id).entries.live().exclude(pk=by.pk)
    covered = list(live.in_bulk([entry.pk for entry in entries]).values())
    for entry in covered:
        entry.covered_by_id = by.pk
        entry.released_by_id = None
    return _mark_void(covered, user, reason)


@transaction.atomic
def uncover_entries(shop: Shop, entry_ids: Collection[int], *, user: User | None, reason: str = "") -> list[Entry]:
    """For entries that turn out to be purchases of their own."""
    covered = list(lock_shop(shop.pk).entries.exclude(covered_by=None).in_bulk(entry_ids).values())
    for entry in covered:
        entry.covered_by_id = None
    return _mark_live(covered, user, reason)


def delete_samples(shop: Shop) -> None:
    """The only entries that are ever deleted."""
    shop.entries.filter(is_sample=True).delete()


def problem_with(values: EntryValues, today: date | None = None) -> str:
    """Why no shop could post these values, or nothing."""
    return next(iter(invariants.problems_of(tax_figures.with_exempt_sales(values), today)), "")


def _is_guess(values: EntryValues, defaults: Defaults, listing: Listing = UNLISTED) -> bool:
    """Of values whose account, if they have one, nobody chose."""
    if values.is_sale:
        return False
    suggestion = defaults.suggestion(values.unbooked() if values.account else values, listing)
    return not is_sure(suggestion) or values.account not in ("", suggestion.account)


def _with_defaults(values: EntryValues, defaults: Defaults, listing: Listing = UNLISTED) -> EntryValues:
    if values.refund_of_id and not values.is_refund:
        values = values.but(refund_of_id=None)
    return defaults.fill(tax_figures.with_exempt_sales(values), listing)


def _exempt_if_no_vat(shop: Shop, values: EntryValues) -> EntryValues:
    """A sale with VAT of 0 is exempt, except a 간이과세자's, whose slips show none although the sales are taxed."""
    is_without_vat = values.is_sale and values.vat_krw == 0 and values.tax_free_krw is None
    if is_without_vat and profile.taxpayer_on(shop, values.purchased_on) != Taxpayer.SIMPLIFIED:
        return values.but(tax_free_krw=values.total_krw)
    return values


def _correct_as_typed(shop: Shop, asked: list[Change], user: User | None, reason: str) -> list[Entry]:
    defaults = Defaults(shop, withdrawn=[entry.pk for entry, given in asked if not given.account])
    changes = []
    for entry, given in asked:
        before = entry.values
        if given == before:
            continue
        if given.is_sale != before.is_sale:
            raise RefusedError(_("A sale and a purchase cannot be turned into each other. Void it and add a new one."))
        values = tax_figures.refitted(before, given)
        if given.vat_krw != before.vat_krw:
            values = _exempt_if_no_vat(shop, values)
        values = _with_defaults(values, defaults)
        if values != before:
            entry.typed |= _typed_fields(before, given, values)
            if not given.account and _is_guess(given, defaults):  # the person left it to the ledger
                del entry.typed["account"]
                entry.is_account_guessed = not entry.is_sample
            changes.append((entry, values))
    return _store_corrections(shop, changes, user, reason)


def _typed_fields(before: EntryValues, given: EntryValues, stored: EntryValues) -> dict[str, Any]:
    """The three tax figures belong together, so typing one keeps all."""
    names = set(given.changed_since(before))
    if stored.changed_since(before).keys() & set(TAX_FIGURES):
        names.update(TAX_FIGURES)
    return stored.model_dump(mode="json", include=names)


def _store_corrections(shop: Shop, changes: Sequence[Change], user: User | None, reason: str) -> list[Entry]:
    store([*changes, *_refunds_following(shop, changes)], Revision.Action.CORRECTED, user, reason)
    changed = [entry for entry, _values in changes]
    _link_loose_refunds(shop, changed, user)
    return changed


def _refunds_following(shop: Shop, changes: Sequence[Change]) -> list[Change]:
    """A refund that was booked like its purchase stays so, unless its own day is closed."""
    changing = {entry.pk: (entry, values) for entry, values in changes}
    open_refunds = periods.still_open(shop, shop.entries.counted())
    following = []
    for purchase_ids in batches(changing):
        for refund in open_refunds.filter(refund_of__in=purchase_ids):
            purchase, after = changing[refund.refund_of_id or 0]
            before = refund.values
            values = refunds.following(before, purchase.values, after)
            if values.vat_krw is None and refund.typed.get("vat_krw"):  # a blank says nothing against a typed figure
                values = values.but(**tax_figures.of(before))
            if values != before and refund.pk not in changing:
                refund.typed |= {
                    name: new for name, new in values.changed_since(before).items() if name in refund.typed
                }
                following.append((refund, values))
    return following


def _link_loose_refunds(shop: Shop, entries: list[Entry], user: User | None) -> None:
    """A refund may come before its purchase, or before the approval number that names it."""
    spending = [entry for entry in entries if not (entry.is_sale or entry.is_sample)]
    if not spending:
        return
    since = min(entry.purchased_on for entry in spending)
    loose = shop.entries.live().filter(total_krw__lt=0, purchased_on__gte=since)
    loose = periods.still_open(
        shop, loose.filter(kind=Kind.REFUND, refund_of=None, is_sample=False, is_from_bank=False)
    )
    totals = {abs(entry.total_krw) for entry in spending}
    numbers = {identity.approval_key(entry.approval_number) for entry in spending} - {""}
    affected = [
        refund
        for refund in loose
        if "refund_of_id" not in refund.typed  # or else a person has unlinked it
        if -refund.total_krw in totals or identity.approval_key(refunds.original_number(refund.values)) in numbers
    ]
    finder = refunds.PurchaseFinder(shop, [refund.values for refund in affected], is_sample=False)
    for refund in affected:
        purchase = finder.find(refund.values, only_surely=True)
        if purchase and -refund.total_krw <= refunds.left_to_refund(purchase):
            values = refunds.booked_like(purchase, refund.values.but(account=refund.typed.get("account", "")))
            if not problem_with(values):
                store([(refund, values)], Revision.Action.CORRECTED, user, _("Its purchase was found"))
    for entry in spending:
        if entry in affected:
            entry.refresh_from_db()


def _void(shop: Shop, entries: list[Entry], user: User | None, reason: str) -> list[Entry]:
    """What they covered counts again, and remembers which entry released it."""
    released = [each for batch in batches(entries) for each in shop.entries.filter(covered_by__in=batch)]
    for entry in released:
        entry.released_by_id = entry.covered_by_id
        entry.covered_by_id = None
    _mark_live(released, user, reason)
    return _mark_void(entries, user, reason)


def _restore(entry: Entry, user: User | None, reason: str) -> None:
    """What it released is covered again."""
    if entry.covered_by_id:
        raise RefusedError(_("Another entry already counts this one. Void that entry to bring this one back."))
    _mark_live([entry], user, reason)
    _link_loose_refunds(entry.shop, [entry], user)
    cover_entries(entry.shop.entries.filter(released_by=entry), by=entry, user=user, reason=reason)


def _mark_void(entries: list[Entry], user: User | None, reason: str) -> list[Entry]:
    for entry in entries:
        entry.is_void = True
    return store([(entry, entry.values) for entry in entries], Revision.Action.VOIDED, user, reason)


def _mark_live(entries: list[Entry], user: User | None, reason: str) -> list[Entry]:
    for entry in entries:
        entry.is_void = False
    return store([(entry, entry.values) for entry in entries], Revision.Action.RESTORED, user, reason)


def _locked(entry: Entry) -> Entry:
    return lock_shop(entry.shop_id).entries.get(pk=entry.pk)
