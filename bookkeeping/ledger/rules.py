"""Learning from the owner: one visible rule for each seller."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import squeezed
from bookkeeping.ledger import periods, services
from bookkeeping.ledger.accounts import Account, Flow, flow_of
from bookkeeping.ledger.defaults import Defaults, stock_account
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, SellerRule
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.shops.models import Shop, User

MOST_AT_ONCE = 5_000


def learn(shop: Shop, before: EntryValues, after: EntryValues) -> SellerRule | None:
    """From a person's correction of a name or an account. A private purchase or an asset is a one-off."""
    lessons: dict[str, Any] = {}
    if after.merchant and after.merchant != before.merchant and (before.merchant or after.business_number):
        lessons["name"] = after.merchant
    if after.account not in ("", before.account) and flow_of(after.account) == Flow.EXPENSE:
        lessons["account"] = after.account
    if after.is_sale or not lessons:
        return None
    if before.business_number not in ("", after.business_number):  # another seller altogether
        return _teach(shop, after.business_number, after.merchant, lessons)
    return _teach(shop, after.business_number, before.merchant or after.merchant, lessons)


@transaction.atomic
def correct_and_learn(entry: Entry, values: EntryValues, *, user: User, **change: Any) -> SellerRule | None:
    before = entry.values
    services.correct_entry(entry, values, user=user, **change)
    return None if entry.is_sample else learn(entry.shop, before, values)


@transaction.atomic
def change_account(shop: Shop, entry_ids: Collection[int], account: str, *, user: User, remember: bool = False) -> int:
    """Sales are passed over, and items that were split off keep their accounts. Returns how many changed."""
    if len(entry_ids) > MOST_AT_ONCE:
        raise RefusedError(_("Up to %(limit)s entries can be changed at once.") % {"limit": f"{MOST_AT_ONCE:,}"})
    lock_shop(shop.pk)
    purchases = Entry.objects.live().filter(shop=shop, pk__in=entry_ids).exclude(kind__in=SALE_KINDS)
    before = {entry.pk: entry.values for entry in purchases}
    changed = services.amend_entries(shop, {pk: {"account": account} for pk in before}, user=user)
    if remember:
        sellers = {(entry.business_number, entry.merchant): entry for entry in changed if not entry.is_sample}
        for entry in sellers.values():
            learn(shop, before[entry.pk], entry.values)
    return len(changed)


@transaction.atomic
def answer_food(shop: Shop, *, business_number: str, merchant: str, sells_food: bool, user: User) -> None:
    """Remembers the answer, and gives it to the seller's open entries that have none."""
    lock_shop(shop.pk)
    _teach(shop, business_number, merchant, {"sells_exempt_food": sells_food})
    seller = {"business_number": business_number} if business_number else {"business_number": "", "merchant": merchant}
    unanswered = Entry.objects.live().filter(shop=shop, exempt_is_food=None, **seller).exclude(kind__in=SALE_KINDS)
    changes: dict[int, dict[str, Any]] = {}
    for entry_id, account in periods.still_open(shop, unanswered).values_list("pk", "account"):
        changes[entry_id] = {"exempt_is_food": sells_food}
        if sells_food and account == Account.OTHER:
            changes[entry_id]["account"] = stock_account(shop).value
    services.amend_entries(shop, changes, user=user)


@transaction.atomic
def save_rule(rule: SellerRule, **fields: Any) -> None:
    lock_shop(rule.shop_id)
    for name, value in fields.items():
        setattr(rule, name, value)
    if not (rule.business_number or squeezed(rule.read_name)):
        raise RefusedError(_("A rule needs a business number or the name as it is read."))
    others = rule.shop.seller_rules.exclude(pk=rule.pk)
    if rule.business_number and others.filter(business_number=rule.business_number).exists():
        raise RefusedError(_("This business number has a rule already."))
    rule.save()


def delete_rule(rule: SellerRule) -> None:
    rule.delete()


def _teach(shop: Shop, business_number: str, read_name: str, lessons: dict[str, Any]) -> SellerRule | None:
    if not (business_number or squeezed(read_name)):
        return None
    rule = Defaults(shop).find(business_number, read_name) or SellerRule(shop=shop, read_name=read_name)
    save_rule(rule, business_number=business_number or rule.business_number, **lessons)
    return rule
