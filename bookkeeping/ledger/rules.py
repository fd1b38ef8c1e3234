"""Learning from the owner: one visible rule for each seller."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import squeezed
from bookkeeping.ledger import periods, services
from bookkeeping.ledger.accounts import Account, Flow, flow_of
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.identity import Seller
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, EntryQuerySet, Kind, SellerRule
from bookkeeping.ledger.sellers import is_intermediary
from bookkeeping.ledger.values import SALE_KINDS, EntryValues
from bookkeeping.shops.models import Shop, User

MOST_AT_ONCE = 5_000


@dataclass(frozen=True)
class AccountChange:
    """What came of giving many entries one account."""

    changed: int  # entries that had another account
    rules: int  # seller rules that now give this account
    closed: int = 0  # entries passed over, because their days are closed


def can_be_remembered(account: str) -> bool:
    """An asset cannot: the seller of an oven also sells its trays."""
    return flow_of(account) in (Flow.EXPENSE, Flow.PRIVATE)


def learn(shop: Shop, before: EntryValues, after: EntryValues, *, also_private: bool = False) -> SellerRule | None:
    """Makes or updates the seller's rule from a person's correction of a name or an account.

    A private purchase is taken as a one-off, unless ``also_private`` says that the person asked to have it remembered.
    So is a purchase through a gateway or an open market, since the next may be of anything.
    """
    if after.is_sale:
        return None
    lessons: dict[str, Any] = {}
    can_be_recognised = before.merchant or after.business_number
    if after.merchant and after.merchant != before.merchant and can_be_recognised:
        lessons["name"] = after.merchant
    if after.account:
        flow = flow_of(after.account)
        is_new_expense_account = flow == Flow.EXPENSE and after.account != before.account
        has_one_trade = not is_intermediary(after.merchant, after.evidence)
        if (is_new_expense_account and has_one_trade) or (flow == Flow.PRIVATE and also_private):
            lessons["account"] = after.account
    if not lessons:
        return None
    is_another_seller = before.business_number not in ("", after.business_number)
    read_name = after.merchant if is_another_seller else before.merchant or after.merchant
    return _teach(shop, after.business_number, read_name, lessons)


@transaction.atomic
def correct_and_learn(
    entry: Entry, values: EntryValues, *, user: User, also_private: bool = False, **change: Any
) -> SellerRule | None:
    before = entry.values
    services.correct_entry(entry, values, user=user, **change)
    return None if entry.is_sample else learn(entry.shop, before, values, also_private=also_private)


def change_account(shop: Shop, entry_ids: Collection[int], account: str, *, user: User, remember: bool = False) -> int:
    """``change_ticked``, for a caller that wants only the number of entries changed."""
    return change_ticked(shop, entry_ids, account, user=user, remember=remember).changed


@transaction.atomic
def change_ticked(
    shop: Shop, entry_ids: Collection[int], account: str, *, user: User, remember: bool = False
) -> AccountChange:
    """Gives entries one account, all or none. Sales are passed over, and items that were split off keep theirs.

    ``remember`` makes a rule for each of their sellers, also where the entry had this account already.
    """
    if len(entry_ids) > MOST_AT_ONCE:
        raise RefusedError(_("Up to %(limit)s entries can be changed at once.") % {"limit": f"{MOST_AT_ONCE:,}"})
    lock_shop(shop.pk)
    purchases = _live_purchases(Entry.objects.filter(shop=shop, pk__in=entry_ids))
    changes = {entry_id: {"account": account} for entry_id in purchases.values_list("pk", flat=True)}
    changed = services.amend_entries(shop, changes, user=user)
    sellers = map(Seller._make, purchases.filter(is_sample=False).values_list(*Seller._fields))
    rules = remember_account(shop, sellers, account) if remember and can_be_remembered(account) else 0
    return AccountChange(changed=len(changed), rules=rules)


@transaction.atomic
def change_results(
    shop: Shop, results: EntryQuerySet, account: str, *, user: User, remember: bool = False
) -> AccountChange:
    """The same for all that a search found. Nobody picked these one by one, so closed ones are passed over."""
    lock_shop(shop.pk)
    purchases = _live_purchases(results)
    open_ids = list(periods.still_open(shop, purchases).values_list("pk", flat=True)[: MOST_AT_ONCE + 1])
    closed = purchases.count() - len(open_ids)
    return replace(change_ticked(shop, open_ids, account, user=user, remember=remember), closed=closed)


@transaction.atomic
def remember_account(shop: Shop, sellers: Iterable[Seller], account: str) -> int:
    """Returns the number of rules, which is smaller than that of spellings when they share a business number."""
    in_order = sorted(set(sellers), key=lambda seller: (seller.business_number, seller.merchant))
    rules = [_teach(shop, seller.business_number, seller.merchant, {"account": account}) for seller in in_order]
    return len({rule.pk for rule in rules if rule})


@transaction.atomic
def answer_food(shop: Shop, *, business_number: str, merchant: str, sells_food: bool, user: User) -> None:
    """Remembers the answer, and gives it to the seller's open entries that have none."""
    lock_shop(shop.pk)
    _teach(shop, business_number, merchant, {"sells_exempt_food": sells_food})
    seller = {"business_number": business_number} if business_number else {"business_number": "", "merchant": merchant}
    unanswered = _live_purchases(Entry.objects.filter(shop=shop, exempt_is_food=None, **seller))
    changes: dict[int, dict[str, Any]] = {}
    defaults = Defaults(shop)
    for entry in periods.still_open(shop, unanswered):
        changes[entry.pk] = {"exempt_is_food": sells_food}
        is_guessed_grocery = entry.is_account_guessed and entry.tax_free_krw and entry.kind != Kind.ASSET
        if sells_food and (entry.account == Account.OTHER or is_guessed_grocery):
            changes[entry.pk]["account"] = defaults.stock_account_on(entry.purchased_on).value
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


def _live_purchases(entries: EntryQuerySet) -> EntryQuerySet:
    """With their refunds, and assets."""
    return entries.live().exclude(kind__in=SALE_KINDS)


def _teach(shop: Shop, business_number: str, read_name: str, lessons: dict[str, Any]) -> SellerRule | None:
    if not (business_number or squeezed(read_name)):
        return None
    rule = Defaults(shop).find(business_number, read_name) or SellerRule(shop=shop, read_name=read_name)
    save_rule(rule, business_number=business_number or rule.business_number, **lessons)
    return rule
