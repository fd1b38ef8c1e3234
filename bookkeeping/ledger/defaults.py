"""What the ledger fills in when nobody chose: from the seller's rule, the shop's history, or what the papers say."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.accounts import Account, Flow, flow_of, is_account
from bookkeeping.ledger.history import chosen_accounts, with_history
from bookkeeping.ledger.identity import Seller, name_key
from bookkeeping.ledger.listings import UNLISTED, Listing, clues_of
from bookkeeping.ledger.models import Channel, SellerRule
from bookkeeping.ledger.sellers import is_intermediary
from bookkeeping.ledger.suggesting import ASSET_ABOVE_KRW, Confidence, Suggestion, suggest
from bookkeeping.ledger.suggesting.knowledge import STOCK_ACCOUNTS
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop
from bookkeeping.shops.timeline import Timeline

# A seller of these may also sell something that lasts for years.
_MAY_HIDE_AN_ASSET = (Account.SUPPLIES, Account.REPAIRS, Account.OTHER)


class Defaults:
    """Reads the shop's rules and profile once, to serve any number of entries."""

    def __init__(self, shop: Shop, *, withdrawn: Collection[int] = ()) -> None:
        """``withdrawn`` are the ids of entries whose chosen account is being taken back."""
        self.shop = shop
        self._withdrawn = withdrawn
        rules = list(shop.seller_rules.order_by("pk"))
        self._by_number = {rule.business_number: rule for rule in rules if rule.business_number}
        self._chosen: dict[Seller, list[str]] = {}
        self._by_name: dict[str, list[SellerRule]] = {}
        self._by_bare_name: dict[str, list[SellerRule]] = {}
        for rule in rules:
            if rule.account and (bare_name := name_key(rule.read_name)):
                self._by_bare_name.setdefault(bare_name, []).append(rule)
            for name in {squeezed(rule.read_name), squeezed(rule.name)} - {""}:
                self._by_name.setdefault(name, []).append(rule)

    @cached_property
    def _business(self) -> Timeline[history.Business]:
        return history.of_business(self.shop)

    def stock_account_on(self, day: date) -> Account:
        """Where groceries and goods bought on that day go."""
        return _stock_account_of(self._business.on(day).trade)

    def rule_for(self, values: EntryValues) -> SellerRule | None:
        """A rule for a shop that had a gateway's number on its slip is no rule for the gateway."""
        rule = self.find(values.business_number, values.merchant)
        is_of_a_shop = rule and rule.read_name and not is_intermediary(rule.read_name, values.evidence)
        is_of_another = rule and squeezed(values.merchant) not in (squeezed(rule.read_name), squeezed(rule.name))
        return None if is_of_a_shop and is_of_another and is_intermediary(values.merchant, values.evidence) else rule

    def find(self, business_number: str, merchant: str) -> SellerRule | None:
        """A rule with another business number is another seller's, whatever its name."""
        if business_number in self._by_number:
            return self._by_number[business_number]
        named = self._by_name.get(squeezed(merchant), []) if self._by_name else []
        unnumbered = [rule for rule in named if not rule.business_number]
        if unnumbered:
            return unnumbered[-1]
        return named[0] if len(named) == 1 and not business_number else None

    def fill(self, values: EntryValues, listing: Listing = UNLISTED) -> EntryValues:
        """A purchase of which nothing is known gets 기타비용. Whoever posts it marks that as a guess."""
        if values.is_sale:
            return values.model_copy(
                update={
                    "account": values.account or Account.SALES.value,
                    "channel": values.channel or Channel.OTHER.value,
                }
            )
        changes: dict[str, Any] = {"channel": ""}
        rule = self.rule_for(values)
        if rule and values.exempt_is_food is None:
            changes["exempt_is_food"] = rule.sells_exempt_food
        if not values.account:
            changes["merchant"] = (rule and rule.name) or values.merchant
            changes["account"] = self.suggestion(values, listing).account or Account.OTHER.value
        account = changes.get("account", values.account)
        if values.kind != "refund" and is_account(account):
            changes["kind"] = "asset" if flow_of(account) == Flow.ASSET else "purchase"
        return values.model_copy(update=changes)

    def suggestion(self, values: EntryValues, listing: Listing = UNLISTED) -> Suggestion:
        """The account for a purchase, whichever it has now, and how sure that is."""
        if values.kind == "asset":
            return Suggestion(Account.EQUIPMENT.value, Confidence.SURE)
        rule = self.rule_for(values)
        if rule and rule.name:
            values = values.model_copy(update={"merchant": rule.name})
        from_papers = suggest(clues_of(values, listing, self._business.on(values.purchased_on)))
        if account := (rule and rule.account) or self._account_of_another_spelling(values):
            return _unless_an_asset(Suggestion(account, Confidence.SURE), from_papers, values.total_krw)
        if is_about_an_asset(from_papers) or is_intermediary(values.merchant, values.evidence):
            return from_papers
        found = with_history(from_papers, self._chosen_for(Seller(values.merchant, values.business_number)))
        if rule and rule.sells_exempt_food and not is_sure(found):
            return Suggestion(self.stock_account_on(values.purchased_on).value, Confidence.SURE)
        return found if found == from_papers else _unless_an_asset(found, from_papers, values.total_krw)

    def _account_of_another_spelling(self, values: EntryValues) -> str:
        """The answer about a card's 한빛상사 holds for Hometax's (주)한빛상사, if no other rule has that name."""
        named = self._by_bare_name.get(name_key(values.merchant), []) if self._by_bare_name else []
        if len(named) != 1 or is_intermediary(values.merchant, values.evidence):
            return ""
        return "" if named[0].business_number and values.business_number else named[0].account

    def _chosen_for(self, seller: Seller) -> list[str]:
        if seller not in self._chosen:
            self._chosen[seller] = chosen_accounts(self.shop, seller, self._withdrawn)
        return self._chosen[seller]


def is_sure(suggestion: Suggestion) -> bool:
    return suggestion.confidence is Confidence.SURE


def stock_account(shop: Shop) -> Account:
    """Where groceries and goods go in the shop's present trade."""
    return _stock_account_of(shop.trade)


def _stock_account_of(trade: str) -> Account:
    return Account(STOCK_ACCOUNTS.get(trade, Account.SUPPLIES))


def is_about_an_asset(suggestion: Suggestion) -> bool:
    is_asset = bool(suggestion.account) and flow_of(suggestion.account) == Flow.ASSET
    return is_asset or suggestion.confidence is Confidence.MAYBE_ASSET


def _unless_an_asset(usual: Suggestion, from_papers: Suggestion, total_krw: int) -> Suggestion:
    """The seller of trays also sells ovens, so its usual account does not settle a large purchase."""
    if total_krw <= ASSET_ABOVE_KRW:
        return usual
    is_named_as_asset = is_sure(from_papers) and is_about_an_asset(from_papers)
    if is_named_as_asset or (usual.account in _MAY_HIDE_AN_ASSET and not is_sure(from_papers)):
        others = tuple(filter(None, (from_papers.account, *from_papers.alternatives)))
        return replace(usual, confidence=Confidence.MAYBE_ASSET, alternatives=others)
    return usual
