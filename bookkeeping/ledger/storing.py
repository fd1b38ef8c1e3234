"""The one place that writes entries. It runs the ledger's rules, and keeps all that follows from an entry in step."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.ledger import day_sums, invariants, periods, search
from bookkeeping.ledger.accounts import flow_of
from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, Part, Revision, SellerType
from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop, User

Change = tuple[Entry, EntryValues]

# What a caller may have set on an entry before it is stored.
_SET_BY_A_CORRECTION = ("revision", "basis", "typed", "is_account_guessed")
_SET_BY_VOIDING = ("revision", "is_void", "covered_by", "released_by")


@transaction.atomic
def store(changes: Sequence[Change], action: Revision.Action, user: User | None, reason: str = "") -> list[Entry]:
    """Gives one shop's entries their new values, each with a revision, its parts, day sums and search text.

    Rules about one entry are checked first. Rules between entries are checked on the books as written, and a
    violation rolls everything back. One that was there before does not, unless the write made it worse: an entry
    stored with too much VAT can still get a memo, and one of two excess refunds can be voided.
    """
    if not changes:
        return []
    entries = [entry for entry, _values in changes]
    shop = lock_shop(entries[0].shop_id)
    are_new = action == Revision.Action.POSTED
    days = {values.purchased_on for _entry, values in changes}
    if not are_new:
        days |= {entry.purchased_on for entry in entries}

    _require_sound_values(changes, are_new)
    _require_own_references(shop, changes)
    periods.require_open(shop, days)
    old_violations = list(invariants.old_violations_between(shop.pk))
    for batch in batches(changes):
        _write(batch, action, user, reason)
    for written in batches(entries):
        around = Entry.objects.filter(pk__in=[entry.pk for entry in written])
        invariants.require_no_worse(old_violations, invariants.violations_between(shop.pk, around))
    day_sums.rebuild(shop.pk, days)
    return entries


def _require_sound_values(changes: Sequence[Change], are_new: bool) -> None:
    today = timezone.localdate()
    for entry, values in changes:
        for problem in invariants.problems_of(values, today):
            if are_new or problem not in invariants.problems_of(entry.values, today):
                raise BrokenRuleError(problem)


def _require_own_references(shop: Shop, changes: Sequence[Change]) -> None:
    vehicle_ids = {values.vehicle_id for _entry, values in changes if values.vehicle_id}
    purchase_ids = {values.refund_of_id for _entry, values in changes if values.refund_of_id}
    vehicle_ids -= shop.vehicles.in_bulk(vehicle_ids).keys()
    purchase_ids -= shop.entries.only("shop").in_bulk(purchase_ids).keys()
    if vehicle_ids or purchase_ids:
        raise BrokenRuleError(_("That vehicle or purchase is not this shop's."))


def _write(batch: Sequence[Change], action: Revision.Action, user: User | None, reason: str) -> None:
    entries = [entry for entry, _values in batch]
    changed_columns = set[str]()
    for entry, values in batch:
        before = vars(entry).copy()
        entry.take(values)
        entry.revision += 1
        if "account" in entry.typed or entry.refund_of_id:  # a person chose it, or it follows its purchase
            entry.is_account_guessed = False
        changed_columns.update(name for name in EntryValues.model_fields if getattr(entry, name) != before[name])
    if action == Revision.Action.POSTED:
        Entry.objects.bulk_create(entries)
    else:
        # Only these, since the database rewrites every index of a column that is set.
        set_by_caller = _SET_BY_A_CORRECTION if action == Revision.Action.CORRECTED else _SET_BY_VOIDING
        bulk.update(entries, [*changed_columns, *set_by_caller])
        Part.objects.filter(entry__in=entries).delete()
    bulk.insert([part for entry, values in batch for part in parts_of(entry, values)])
    bulk.insert([_revision(entry, values, action, user, reason) for entry, values in batch])
    search.index(entries)


def _revision(entry: Entry, values: EntryValues, action: Revision.Action, user: User | None, reason: str) -> Revision:
    return Revision(
        entry_id=entry.pk,
        number=entry.revision,
        action=action.value,
        values=values.model_dump(mode="json"),
        made_by_id=user.pk if user else None,
        reason=reason,
    )


def parts_of(entry: Entry, values: EntryValues) -> list[Part]:
    """Unsaved. A void entry has none."""
    if entry.is_void:
        return []
    copied = {name: getattr(entry, name) for name in Part.COPIED}
    if values.is_bought_abroad:
        copied["seller_type"] = SellerType.FOREIGN.value
    return [
        Part(
            entry_id=entry.pk,
            day=entry.purchased_on,
            flow=flow_of(share.account).value,
            account=share.account,
            is_food=share.is_food,
            total_krw=values.sign * share.total_krw,
            supply_krw=values.sign * share.supply_krw,
            vat_krw=values.sign * share.vat_krw,
            exempt_krw=values.sign * share.exempt_krw,
            other_krw=values.sign * share.other_krw,
            **copied,
        )
        for share in shares(values)
    ]
