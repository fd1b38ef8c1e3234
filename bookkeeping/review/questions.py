"""What is asked about undecided purchases, and which answers are offered first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.utils import timezone

from bookkeeping.ledger.accounts import Account, Flow, accounts_in, flow_of
from bookkeeping.review import undecided
from bookkeeping.review.undecided import Brief, Undecided
from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.tax import periods as vat_periods
from bookkeeping.tax import selectors as tax
from bookkeeping.tax.worksheet import CLAIMS_DEEMED

_MOST_OFFERED = 3  # besides private spending
_MOST_SHOWN = 3  # purchases in a seller's question
_USUAL_ASSETS = (Account.EQUIPMENT, Account.FITTINGS)


class Topic(StrEnum):
    ACCOUNT = "account"
    SHOP_OR_PRIVATE = "shop_or_private"
    ASSET = "asset"


@dataclass(frozen=True)
class Question:
    """About some purchases of one seller, the latest first."""

    purchases: list[Undecided]
    stock_account: str  # where the shop's groceries and goods go
    is_about_seller: bool = False  # or else about these purchases alone

    @property
    def name(self) -> str:
        names = Counter(each.values.merchant for each in self.purchases if each.values.merchant)
        return next((name for name, _count in names.most_common(1)), "")

    @property
    def tokens(self) -> str:
        return " ".join(each.token for each in self.purchases)

    @property
    def shown(self) -> list[Undecided]:
        return self.purchases[:_MOST_SHOWN]

    @property
    def total_krw(self) -> int:
        return sum(each.total_krw for each in self.purchases)

    @property
    def will_be_remembered(self) -> bool:
        return self.is_about_seller and any(each.seller for each in self.purchases)

    @cached_property
    def topic(self) -> Topic:
        if any(each.may_be_asset for each in self.purchases):
            return Topic.ASSET
        if any(each.may_be_private for each in self.purchases):
            return Topic.SHOP_OR_PRIVATE
        return Topic.ACCOUNT

    @cached_property
    def suggested(self) -> str:
        """The shop's account that most of the purchases point to. Empty if nothing is known."""
        accounts = Counter(each.suggestion.account for each in self.purchases)
        return next((account for account, _count in accounts.most_common() if account not in ("", Account.PRIVATE)), "")

    @cached_property
    def offered(self) -> list[str]:
        """The one-tap answers, the best first and private spending last."""
        likely = [self.suggested]
        for each in self.purchases:
            likely += [each.suggestion.account, *each.suggestion.alternatives]
        if self.topic is Topic.ASSET:
            assets = _first(2, [*likely, *_USUAL_ASSETS], Flow.ASSET)
            return [*assets, *_first(1, [*likely, Account.SUPPLIES], Flow.EXPENSE), Account.PRIVATE]
        expenses = _first(_MOST_OFFERED, likely, Flow.EXPENSE)
        if not expenses:
            expenses = _first(_MOST_OFFERED, [self.stock_account, Account.SUPPLIES, Account.FEES], Flow.EXPENSE)
        return [*expenses, Account.PRIVATE]

    @property
    def others(self) -> list[str]:
        """An asset is one thing that was bought, so it is no answer for several purchases."""
        flows = [Flow.EXPENSE, Flow.ASSET] if len(self.purchases) == 1 else [Flow.EXPENSE]
        return [account for account in accounts_in(*flows) if account not in self.offered]


def _first(count: int, accounts: Sequence[str], flow: Flow) -> list[str]:
    return [account for account in dict.fromkeys(accounts) if account and flow_of(account) == flow][:count]


def about_sellers(shop: Shop, sellers: Sequence[list[Brief]], stock_account: str) -> list[Question]:
    """For each seller one question, and one for each of its purchases that may be an asset."""
    by_token = {each.token: each for each in undecided.in_full(shop, [brief for own in sellers for brief in own])}
    questions = []
    for briefs in sellers:
        purchases = [by_token[brief.token] for brief in briefs if brief.token in by_token]
        purchases.sort(key=lambda each: each.day, reverse=True)
        if ordinary := [each for each in purchases if not each.may_be_asset]:
            questions.append(Question(ordinary, stock_account, is_about_seller=True))
        questions += [Question([each], stock_account) for each in purchases if each.may_be_asset]
    return questions


def about_food(shop: Shop, today: date | None = None) -> list[dict[str, Any]]:
    """The VAT worksheet's questions, from the next return on, in a shop that can claim 의제매입세액."""
    today = today or timezone.localdate()
    period = vat_periods.next_to_file(shop, today)
    if shop.trade not in CLAIMS_DEEMED or period.taxpayer not in (Taxpayer.GENERAL, ""):
        return []
    return tax.food_questions(shop, replace(period, end=today))
