"""The asset register. It is the ledger's purchases of assets, so it can never miss one or hold one twice."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import Sum

from bookkeeping.income_tax import depreciation
from bookkeeping.income_tax.depreciation import AssetYear, Plan
from bookkeeping.income_tax.models import AssetTerms, Method
from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop, Trade
from bookkeeping.tax.book_amounts import with_book_amounts
from bookkeeping.tax.rates import LIVES, rate

_LIFE_OF_FITTINGS: dict[str, str] = {
    **dict.fromkeys((Trade.RESTAURANT, Trade.BAKERY, Trade.NIGHTLIFE, Trade.LODGING), "life.restaurant"),
    Trade.MANUFACTURING: "life.manufacturing",
}

_Key = tuple[int, str]  # an entry's id, and one of its asset accounts


@dataclass(frozen=True)
class Asset:
    entry: Entry
    account: Account
    standard_life_years: int
    plan: Plan
    years: list[AssetYear]  # up to the register's year

    @property
    def name(self) -> str:
        items = [line for line in self.entry.lines if (line.get("account") or self.entry.account) == self.account]
        dearest: dict[str, Any] = max(items, key=lambda line: line["amount_krw"], default={})
        return self.entry.memo or dearest.get("name") or self.entry.title

    @property
    def latest(self) -> AssetYear:
        return self.years[-1]

    @property
    def method(self) -> Method:
        return Method(self.plan.method)

    @property
    def allowed_lives(self) -> list[int]:
        return _lives_around(self.standard_life_years, self.plan.acquired_on)

    @property
    def may_be_expensed_at_once(self) -> bool:
        return _may_be_expensed_at_once(self.account, self.plan.cost_in(self.plan.acquired_on.year), self.entry)


@dataclass(frozen=True)
class Register:
    year: int
    assets: list[Asset]  # those that the shop had at some time in the year, the oldest first
    gone: list[Asset]  # disposed of in an earlier year
    loose_refunds: list[Entry]  # of assets, but linked to none, and so taken off no cost

    @property
    def late_refunds(self) -> list[Asset]:
        """Assets that had left the register when this year's refund came, which therefore counts nowhere."""
        return [asset for asset in self.gone if any(day.year == self.year for day, _krw in asset.plan.amounts)]

    @property
    def depreciation_krw(self) -> int:
        return sum(asset.latest.charge_krw for asset in self.assets if asset.method != Method.AT_ONCE)

    @property
    def expensed_krw(self) -> int:
        return sum(asset.latest.charge_krw for asset in self.assets if asset.method == Method.AT_ONCE)

    @property
    def write_off_krw(self) -> int:
        return sum(asset.latest.write_off_krw for asset in self.assets)

    @property
    def charges_krw(self) -> int:
        return self.depreciation_krw + self.expensed_krw + self.write_off_krw

    @property
    def booked_proceeds_krw(self) -> int:
        """What the year's disposals brought, where the owner has that in the ledger as income."""
        return self.booked_proceeds_in(self.year)

    def booked_proceeds_in(self, year: int) -> int:
        """For the register's year or an earlier one."""
        disposed = [asset for asset in [*self.assets, *self.gone] if asset.latest.is_disposed]
        plans = [asset.plan for asset in disposed if asset.latest.year == year]
        return sum(plan.proceeds_krw for plan in plans if plan.terms.are_proceeds_booked)


def register(shop: Shop, year: int) -> Register:
    purchases, refunds = _asset_amounts(shop, date(year, 12, 31))
    entry_ids = {entry_id for entry_id, _account in [*purchases, *refunds]}
    entries = shop.entries.prefetch_related("refund_of").in_bulk(entry_ids)
    amounts = {key: [(entries[key[0]].purchased_on, amount_krw)] for key, amount_krw in purchases.items()}
    loose_refunds = []
    for (entry_id, account), amount_krw in refunds.items():
        refund = entries[entry_id]
        # An invoice that covers the purchase is the asset in its place.
        purchase_id = refund.refund_of and (refund.refund_of.covered_by_id or refund.refund_of.pk)
        if purchase_id and (purchase_id, account) in amounts:
            amounts[purchase_id, account].append((refund.purchased_on, amount_krw))
        else:
            loose_refunds.append(refund)

    terms = _terms_by_entry(shop, entries)
    businesses = history.of_business(shop)
    costs_by_entry: dict[int, dict[str, int]] = defaultdict(dict)
    for (entry_id, account), cost_krw in purchases.items():
        costs_by_entry[entry_id][account] = cost_krw
    assets = []
    for (entry_id, account), its_amounts in amounts.items():
        entry = entries[entry_id]
        trade = businesses.on(entry.purchased_on).trade or shop.trade
        standard_life = _standard_life(account, trade, entry.purchased_on)
        its_terms = terms.get(entry_id) or AssetTerms()
        plan = _plan(entry, account, its_amounts, standard_life, its_terms)
        plan = _with_shares(plan, account, costs_by_entry[entry_id])
        assets.append(Asset(entry, Account(account), standard_life, plan, list(depreciation.schedule(plan, year))))
    return Register(
        year=year,
        assets=[asset for asset in assets if asset.latest.year == year],
        gone=[asset for asset in assets if asset.latest.year < year],
        loose_refunds=loose_refunds,
    )


def assets_of(entry: Entry, year: int) -> list[Asset]:
    """One for each of the entry's asset accounts. They share the owner's terms."""
    found = register(entry.shop, max(year, entry.purchased_on.year))
    return [asset for asset in [*found.assets, *found.gone] if asset.entry.pk == entry.pk]


def _terms_by_entry(shop: Shop, entries: dict[int, Entry]) -> dict[int, AssetTerms]:
    """An invoice that comes to cover a purchase takes over its terms, unless it has its own.

    If that invoice is voided, the purchase takes its terms in the same way. Several purchases cannot share them.
    """
    covered_ids = shop.entries.filter(covered_by__in=entries).values_list("pk", flat=True)
    released: dict[int, list[int]] = defaultdict(list)
    for entry in entries.values():
        if entry.released_by_id and entry.kind != Kind.REFUND:
            released[entry.released_by_id].append(entry.pk)
    heirs = {invoice_id: its_ids[0] for invoice_id, its_ids in released.items() if len(its_ids) == 1}

    stored = (
        AssetTerms.objects.filter(entry__in=[*entries, *covered_ids, *heirs]).select_related("entry").order_by("pk")
    )
    handed_back = {heirs[terms.entry_id]: terms for terms in stored if terms.entry_id in heirs}
    inherited = {terms.entry.covered_by_id: terms for terms in stored if terms.entry.covered_by_id}
    return handed_back | inherited | {terms.entry_id: terms for terms in stored}


def _asset_amounts(shop: Shop, end: date) -> tuple[dict[_Key, int], dict[_Key, int]]:
    """The purchases and the refunds up to that day, the oldest first."""
    days = set(selectors.day_sums(shop, date.min, end).filter(flow=Flow.ASSET).values_list("day", flat=True))
    if not days:
        return {}, {}
    parts: Any = with_book_amounts(shop, min(days), end).filter(day__in=days, flow=Flow.ASSET)
    sums = parts.values_list("kind", "entry", "account").annotate(Sum("book_amount_krw")).order_by("day", "entry")
    by_sign: dict[bool, dict[_Key, int]] = defaultdict(dict)
    for kind, entry_id, account, amount_krw in sums:
        by_sign[kind == Kind.REFUND][entry_id, account] = amount_krw
    return by_sign[False], by_sign[True]


def _plan(entry: Entry, account: str, amounts: list[tuple[date, int]], standard_life: int, terms: AssetTerms) -> Plan:
    """The owner's choices hold while the law allows them. A correction of the entry can end that."""
    acquired_on = entry.purchased_on
    cost_krw = sum(amount_krw for day, amount_krw in amounts if day.year == acquired_on.year)
    default_method = Method.AT_ONCE if _is_small(cost_krw, entry) else Method.DECLINING_BALANCE
    method = terms.method or default_method
    if method == Method.AT_ONCE and not _may_be_expensed_at_once(account, cost_krw, entry):
        method = default_method
    is_life_allowed = terms.life_years in _lives_around(standard_life, acquired_on)
    life_years = terms.life_years if terms.life_years and is_life_allowed else standard_life
    return Plan(acquired_on, tuple(amounts), str(method), life_years, terms)


def _with_shares(plan: Plan, account: str, costs: dict[str, int]) -> Plan:
    """Gives the asset its share of the proceeds and the filed depreciation. ``costs`` are the entry's, by account."""
    terms = plan.terms
    plan = replace(plan, proceeds_krw=_share(terms.proceeds_krw, account, costs))
    # The purchase may have been re-dated to after that return.
    if terms.filed_depreciation_krw is None or not terms.filed_year or terms.filed_year < plan.acquired_on.year:
        return plan
    filed_krw = _share(terms.filed_depreciation_krw, account, costs)
    # Only the first year can expense an asset at once. What the returns left is depreciated.
    is_chance_missed = plan.method == Method.AT_ONCE and filed_krw < plan.cost_in(terms.filed_year)
    method = Method.DECLINING_BALANCE.value if is_chance_missed else plan.method
    return replace(plan, filed_depreciation_krw=filed_krw, method=method)


def _share(amount_krw: int, account: str, costs: dict[str, int]) -> int:
    """By cost. The dearest asset takes the odd won, so 100 between costs of 6 and 3 is 67 and 33."""
    dearest = max(sorted(costs), key=costs.__getitem__)
    whole_krw = max(sum(costs.values()), 1)
    shares = {each: amount_krw * cost_krw // whole_krw for each, cost_krw in costs.items() if each != dearest}
    return shares.get(account, amount_krw - sum(shares.values()))


def _is_small(cost_krw: int, entry: Entry) -> bool:
    return cost_krw <= rate("asset.small", entry.purchased_on).won


def _may_be_expensed_at_once(account: str, cost_krw: int, entry: Entry) -> bool:
    """Whether a dear thing is one of the listed kinds is for the owner to say. A vehicle never is."""
    return account != Account.CAR or _is_small(cost_krw, entry)


def _standard_life(account: str, trade: str, on: date) -> int:
    key = _LIFE_OF_FITTINGS.get(trade, "life.other") if account == Account.FITTINGS else "life.equipment"
    return rate(key, on).won


def _lives_around(standard_years: int, on: date) -> list[int]:
    reach = standard_years * rate("life.range", on).value
    return [years for years in LIVES if abs(years - standard_years) <= reach]
