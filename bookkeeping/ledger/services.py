"""Every write to the ledger. Each leaves a revision, and none touches a closed period."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods, refunds
from bookkeeping.ledger.accounts import Flow, flow_of, is_account
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Channel, Entry, Revision
from bookkeeping.ledger.storing import store
from bookkeeping.ledger.values import SIGNED_FIELDS, EntryValues
from bookkeeping.shops.models import Shop, User
from extraction.schema import MAX_KRW

_CHANNELS = {"", *Channel.values}
_LENGTHS = {
    field.name: field.max_length
    for field in Entry._meta.fields
    if field.max_length and not field.choices and field.name in EntryValues.model_fields
}


def post_entry(
    shop: Shop, values: EntryValues, *, user: User, basis: Basis, unasked: bool = False, is_sample: bool = False
) -> Entry:
    """``unasked`` says that nobody looked: ``user`` only uploaded the receipt."""
    return post_entries(shop, [values], user=user, basis=basis, unasked=unasked, is_sample=is_sample)[0]


@transaction.atomic
def post_entries(
    shop: Shop,
    many: Sequence[EntryValues],
    *,
    user: User,
    basis: Basis = Basis.STATEMENT,
    unasked: bool = False,
    is_sample: bool = False,
) -> list[Entry]:
    """All or none, in the order given. Refunds go in last, so that they find purchases of the same batch."""
    lock_shop(shop.pk)
    defaults = Defaults(shop)

    def post(batch: list[EntryValues]) -> Iterable[Entry]:
        filled = [defaults.fill(values) for values in batch]
        _check(shop, filled)
        new = [(Entry(shop=shop, created_by=user, basis=basis, is_sample=is_sample), values) for values in filled]
        return store(new, Revision.Action.POSTED, None if unasked else user)

    others = iter(post([values for values in many if values.kind != "refund"]))
    returned = iter(post(refunds.linked(shop, [each for each in many if each.kind == "refund"], is_sample=is_sample)))
    return [next(returned if values.kind == "refund" else others) for values in many]


@transaction.atomic
def correct_entry(entry: Entry, values: EntryValues, *, user: User, seen_revision: int, reason: str = "") -> Entry:
    entry = _locked(entry)
    if entry.is_void:
        raise RefusedError(_("This entry is void. Restore it before you edit it."))
    if entry.revision != seen_revision:
        raise RefusedError(_("Someone else changed this entry meanwhile. Open it again to see their change."))
    if values.total_krw != entry.values.total_krw:
        entry.basis = Basis.PERSON
    _correct(entry.shop, [(entry, values)], user, reason)
    return entry


@transaction.atomic
def amend_entries(
    shop: Shop, changes: Mapping[int, Mapping[str, Any]], *, user: User | None, reason: str = ""
) -> list[Entry]:
    """Sets some fields of live entries, by id, and returns those that changed."""
    entries = lock_shop(shop.pk).entries.live().in_bulk(changes).values()
    return _correct(shop, [(entry, entry.values.but(**changes[entry.pk])) for entry in entries], user, reason)


@transaction.atomic
def link_refund(refund: Entry, purchase: Entry, *, user: User) -> None:
    refund = _locked(refund)
    if refund.kind != "refund":
        raise RefusedError(_("Only a refund can be linked to a purchase."))
    require_refundable(purchase, abs(refund.total_krw))
    amend_entries(
        refund.shop, {refund.pk: vars(refunds.booked_like(purchase, refund.values.but(account="")))}, user=user
    )


def require_refundable(purchase: Entry, amount_krw: int) -> None:
    left = refunds.left_to_refund(purchase)
    if amount_krw > left:
        raise RefusedError(_("Only %(left)s won of that purchase is left to refund.") % {"left": f"{left:,}"})


@transaction.atomic
def set_void(entry: Entry, *, void: bool, user: User, reason: str = "") -> Entry:
    entry = _locked(entry)
    _set_void(entry.shop_id, [entry], void, user, reason)
    return entry


@transaction.atomic
def void_entries(shop: Shop, entry_ids: Collection[int], *, user: User, reason: str = "") -> list[Entry]:
    return _set_void(shop.pk, lock_shop(shop.pk).entries.in_bulk(entry_ids).values(), True, user, reason)


@transaction.atomic
def cover_entries(entries: Iterable[Entry], *, by: Entry, user: User | None, reason: str = "") -> list[Entry]:
    """Takes entries out of the totals because ``by`` counts the same money."""
    live = lock_shop(by.shop_id).entries.live().exclude(pk=by.pk)
    covered = list(live.in_bulk([entry.pk for entry in entries]).values())
    for entry in covered:
        entry.covered_by, entry.released_by = by, None
    _mark(by.shop_id, covered, True, user, reason)
    return covered


@transaction.atomic
def uncover_entries(shop: Shop, entry_ids: Collection[int], *, user: User | None, reason: str = "") -> list[Entry]:
    """For entries that turn out to be purchases of their own."""
    covered = list(lock_shop(shop.pk).entries.exclude(covered_by=None).in_bulk(entry_ids).values())
    for entry in covered:
        entry.covered_by = None
    _mark(shop.pk, covered, False, user, reason)
    return covered


def delete_samples(shop: Shop) -> None:
    """The only entries that are ever deleted."""
    shop.entries.filter(is_sample=True).delete()


def problem_with(values: EntryValues, today: date | None = None) -> str:
    """Why no shop could post these values, or nothing."""
    if values.purchased_on > (today or timezone.localdate()):
        return (
            _("A sale cannot be dated in the future.")
            if values.is_sale
            else _("A purchase cannot be dated in the future.")
        )
    if any((getattr(values, name) or 0) > MAX_KRW for name in SIGNED_FIELDS):
        return _("This amount is over the limit of one trillion won.")
    if (values.vat_krw or 0) > values.total_krw:
        return _("The VAT cannot be more than the total.")
    for account in {values.account, *(line.account for line in values.lines)} - {""}:
        if not is_account(account) or (flow_of(account) == Flow.INCOME) != values.is_sale:
            return _("A sale needs an income account, and a purchase cannot have one.")
    if values.channel not in _CHANNELS:
        return _("There is no such sales channel.")
    for name, length in _LENGTHS.items():
        if len(getattr(values, name)) > length:
            label = getattr(Entry, name).field.verbose_name
            return _("%(field)s can have at most %(length)s characters.") % {"field": label, "length": length}
    return ""


def _check(shop: Shop, many: list[EntryValues]) -> None:
    if not many:
        return
    today = timezone.localdate()
    for values in many:
        if problem := problem_with(values, today):
            raise RefusedError(problem)
    periods.require_open(shop, (values.purchased_on for values in many))
    vehicle_ids = {values.vehicle_id for values in many if values.vehicle_id}
    purchase_ids = {values.refund_of_id for values in many if values.refund_of_id}
    vehicle_ids -= shop.vehicles.in_bulk(vehicle_ids).keys()
    purchase_ids -= shop.entries.only("shop").in_bulk(purchase_ids).keys()
    if vehicle_ids or purchase_ids:
        raise RefusedError(_("That vehicle or purchase is not this shop's."))


def _correct(shop: Shop, asked: list[tuple[Entry, EntryValues]], user: User | None, reason: str) -> list[Entry]:
    defaults = Defaults(shop)
    asked = [(entry, values if values.kind == "refund" else values.but(refund_of_id=None)) for entry, values in asked]
    changes = [(entry, defaults.fill(values)) for entry, values in asked if values != entry.values]
    changes = [(entry, values) for entry, values in changes if values != entry.values]
    following = _refunds_following(shop, changes)
    _check(shop, [values for _entry, values in changes])
    periods.require_open(shop, (entry.purchased_on for entry, _values in changes))
    store(following, Revision.Action.CORRECTED, user, reason)
    return store(changes, Revision.Action.CORRECTED, user, reason)


def _refunds_following(shop: Shop, changes: list[tuple[Entry, EntryValues]]) -> list[tuple[Entry, EntryValues]]:
    """A refund that was booked like its purchase stays so, unless its own day is closed."""
    changing = {entry.pk: (entry, values) for entry, values in changes}
    following = []
    for refund in periods.still_open(shop, Entry.objects.live().filter(shop=shop, refund_of__in=list(changing))):
        purchase, after = changing[refund.refund_of_id or 0]
        values = refunds.following(refund.values, purchase.values, after)
        if values != refund.values and refund.pk not in changing and not after.is_sale:
            following.append((refund, values))
    return following


def _set_void(shop_id: int, entries: Iterable[Entry], void: bool, user: User, reason: str) -> list[Entry]:
    changing = [entry for entry in entries if entry.is_void != void]
    if not void and any(entry.covered_by_id for entry in changing):
        raise RefusedError(_("Another entry already counts this one. Void that entry to bring this one back."))
    _mark(shop_id, changing, void, user, reason)
    others = Entry.objects.filter(shop=shop_id)
    related = list(others.filter(covered_by__in=changing) if void else others.live().filter(released_by__in=changing))
    for entry in related:
        entry.covered_by_id, entry.released_by_id = entry.released_by_id, entry.covered_by_id
    _mark(shop_id, related, not void, user, reason)
    return changing


def _mark(shop_id: int, entries: list[Entry], void: bool, user: User | None, reason: str) -> None:
    periods.require_open(shop_id, (entry.purchased_on for entry in entries))
    for entry in entries:
        entry.is_void = void
    action = Revision.Action.VOIDED if void else Revision.Action.RESTORED
    store([(entry, entry.values) for entry in entries], action, user, reason)


def _locked(entry: Entry) -> Entry:
    return lock_shop(entry.shop_id).entries.get(pk=entry.pk)
