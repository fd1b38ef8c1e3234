"""What a person does with an item of a month's checklist.

Each reads the checklist again under the shop's lock, so a second tap, a second person or a stale page changes nothing.
"""

from collections.abc import Collection
from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import entries, rematching
from bookkeeping.routine import arrivals, checklist, overlaps, wages
from bookkeeping.routine.checklist import Checklist, CostItem
from bookkeeping.routine.wages import Pay
from bookkeeping.shops.models import Shop, User


def item_to_enter(shop: Shop, month: date, key: str) -> CostItem:
    item = _cost_item(shop, month, key)
    if not item.can_be_entered:
        raise RefusedError(_("%(name)s has come for this month already. Nothing was added.") % {"name": item.name})
    return item


@transaction.atomic
def enter(
    shop: Shop,
    month: date,
    key: str,
    *,
    user: User,
    total_krw: int | None = None,
    purchased_on: date | None = None,
    answered: Collection[str] = (),
) -> Entry:
    """By default with its usual amount and day. It claims no VAT: that comes with the seller's invoice or slip."""
    lock_shop(shop.pk)
    item = item_to_enter(shop, month, key)
    if item.is_wage:
        raise RefusedError(_("Enter this one as wages, with what was withheld."))
    cost = item.cost
    total_krw = cost.total_krw if total_krw is None else total_krw
    if total_krw <= 0:
        raise RefusedError(_("Enter an amount above 0."))
    values = EntryValues(
        total_krw=total_krw,
        purchased_on=purchased_on or item.day,
        merchant=cost.merchant,
        business_number=cost.business_number,
        account=cost.account,
    )
    _require_within(month, values.purchased_on)
    entry = entries.record(shop, values, user=user, answered=answered, covers=())
    _note_entered(entry, month, key)
    return entry


@transaction.atomic
def enter_wage(
    shop: Shop, month: date, key: str, *, user: User, pay: Pay | None = None, answered: Collection[str] = ()
) -> Entry:
    """By default as that person was last paid."""
    lock_shop(shop.pk)
    item = item_to_enter(shop, month, key)
    pay = pay or item.pay
    _require_within(month, pay.purchased_on)
    entry = wages.record(shop, pay, user=user, answered=answered).entry
    _note_entered(entry, month, key)
    return entry


@transaction.atomic
def set_skipped(shop: Shop, month: date, key: str, *, skipped: bool) -> None:
    """Says that the month goes without it, or takes that back."""
    lock_shop(shop.pk)
    if not any(item.key == key for item in _checklist(shop, month).items):
        raise _changed()
    shop.checklist_marks.update_or_create(month=month, key=key, defaults={"is_skipped": skipped})


@transaction.atomic
def answer_twice(shop: Shop, month: date, key: str, *, about: str, is_same: bool, user: User) -> None:
    """``about`` is the token of the second record, as it was shown. If it is the same cost, that one stays."""
    lock_shop(shop.pk)
    second = _cost_item(shop, month, key).second_record
    if second is None or second.token != about:
        raise _changed()
    mark = shop.checklist_marks.get(month=month, key=key)
    if is_same and mark.entry:
        entries.void(mark.entry, user=user, reason=_("The same cost came in another way"))
    else:
        mark.separate = [*mark.separate, about]
        mark.save(update_fields=["separate"])


@transaction.atomic
def confirm_bill(bill: Entry) -> None:
    """The owner says that an insurer's bill holds nothing that was withheld from wages."""
    lock_shop(bill.shop_id)
    bill.shop.checklist_marks.get_or_create(month=bill.purchased_on.replace(day=1), key=overlaps.key_of_bill(bill))


def _note_entered(entry: Entry, month: date, key: str) -> None:
    entry.shop.checklist_marks.update_or_create(month=month, key=key, defaults={"entry": entry, "is_skipped": False})
    rematching.after_entries(entry.shop, [entry])  # bank rows are searched further around a month's cost


def _require_within(month: date, day: date) -> None:
    first, last = arrivals.days_of(month)
    if not first <= day <= last:
        raise RefusedError(_("This date is in another month. Enter it from that month's checklist."))


def _checklist(shop: Shop, month: date) -> Checklist:
    if month not in checklist.months():
        raise RefusedError(_("Only the last twelve months have a checklist."))
    return Checklist(shop, month)


def _cost_item(shop: Shop, month: date, key: str) -> CostItem:
    for item in _checklist(shop, month).costs:
        if item.key == key:
            return item
    raise _changed()


def _changed() -> RefusedError:
    return RefusedError(_("This item has changed meanwhile. Look at the checklist again."))
