"""What the ledger fills in when nobody chose: from the seller's rule, or else from the profile on the entry's day."""

import re
from datetime import date
from functools import cached_property
from typing import Any

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.accounts import Account, Flow, flow_of, is_account
from bookkeeping.ledger.models import Channel, SellerRule
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop, Trade
from bookkeeping.shops.timeline import Timeline

_STOCK: dict[str, Account] = {
    **dict.fromkeys((Trade.RESTAURANT, Trade.BAKERY, Trade.NIGHTLIFE, Trade.RETAIL), Account.GOODS),
    Trade.MANUFACTURING: Account.MATERIALS,
}
_FARES = re.compile("택시|운수|교통|철도|코레일|ktx|버스|고속|항공|승차", re.IGNORECASE)
_MOTORING = re.compile("주유|석유|오일|에너지|충전소|휘발유|경유|lpg|주차|세차|정비|도로공사|통행료", re.IGNORECASE)


class Defaults:
    """Reads the shop's rules and profile once, to serve any number of entries."""

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        rules = list(shop.seller_rules.order_by("pk"))
        self._by_number = {rule.business_number: rule for rule in rules if rule.business_number}
        self._by_name: dict[str, list[SellerRule]] = {}
        for rule in rules:
            for name in {squeezed(rule.read_name), squeezed(rule.name)} - {""}:
                self._by_name.setdefault(name, []).append(rule)

    @cached_property
    def _business(self) -> Timeline[history.Business]:
        return history.of_business(self.shop)

    def stock_account_on(self, day: date) -> Account:
        """Where groceries and goods bought on that day go."""
        return _STOCK.get(self._business.on(day).trade, Account.SUPPLIES)

    def rule_for(self, values: EntryValues) -> SellerRule | None:
        return self.find(values.business_number, values.merchant)

    def find(self, business_number: str, merchant: str) -> SellerRule | None:
        """A rule with another business number is another seller's, whatever its name."""
        if business_number in self._by_number:
            return self._by_number[business_number]
        named = self._by_name.get(squeezed(merchant), []) if self._by_name else []
        unnumbered = [rule for rule in named if not rule.business_number]
        if unnumbered:
            return unnumbered[-1]
        return named[0] if len(named) == 1 and not business_number else None

    def fill(self, values: EntryValues) -> EntryValues:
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
            changes["account"] = str(self._account(values, rule))
        account = changes.get("account", values.account)
        if values.kind != "refund" and is_account(account):
            changes["kind"] = "asset" if flow_of(account) == Flow.ASSET else "purchase"
        return values.model_copy(update=changes)

    def _account(self, values: EntryValues, rule: SellerRule | None) -> str:
        if values.kind == "asset":
            return Account.EQUIPMENT
        if rule and rule.account:
            return rule.account
        if values.category == "transport":
            words = " ".join([values.merchant, *(line.name for line in values.lines)])
            return Account.VEHICLE if _MOTORING.search(words) and not _FARES.search(values.merchant) else Account.TRAVEL
        if values.category == "supplies" or values.evidence == "exempt_invoice" or (rule and rule.sells_exempt_food):
            return self.stock_account_on(values.purchased_on)
        if values.category == "meal":  # an owner's own meals are not an expense
            has_employees = self._business.on(values.purchased_on).has_employees
            return Account.PRIVATE if has_employees is False else Account.WELFARE
        return Account.OTHER


def stock_account(shop: Shop) -> Account:
    """Where groceries and goods go in the shop's present trade."""
    return _STOCK.get(shop.trade, Account.SUPPLIES)
