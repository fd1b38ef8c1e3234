"""The figures of the profit table. One definition gives both a sum and the entries behind it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import BigIntegerField, Case, F, QuerySet, When
from django.utils.translation import gettext as _

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry
from bookkeeping.reports.profit import ASSETS, COSTS, FOOD, INCOME, LABOUR, Profit
from bookkeeping.shops.models import Shop, Trade
from bookkeeping.tax.book_amounts import with_book_amounts
from bookkeeping.tax.selectors import by_entry, entries_with_shares

_TRADES_THAT_COOK = (Trade.RESTAURANT, Trade.BAKERY, Trade.NIGHTLIFE)


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    added: Collection[str]  # accounts
    subtracted: Collection[str] = ()

    @property
    def accounts(self) -> list[str]:
        return [*self.added, *self.subtracted]

    @property
    def is_cost(self) -> bool:
        return all(account in COSTS for account in self.accounts)

    def amount_in(self, profit: Profit) -> int:
        return profit.sum_of(self.added) - profit.sum_of(self.subtracted)


def figures_of(shop: Shop) -> dict[str, Figure]:
    """Each account and each group of accounts, by key."""
    figures = [
        *(Figure(account.value, str(account.label), [account]) for account in Account),
        Figure("income", _("Earned"), INCOME),
        Figure("costs", _("Spent on the shop"), COSTS),
        Figure("left", _("What is left"), INCOME, subtracted=COSTS),
        Figure("food", food_label(shop), FOOD),
        Figure("labour", _("Labour"), LABOUR),
        Figure("assets", _("Assets bought"), ASSETS),
    ]
    return {figure.key: figure for figure in figures}


def food_label(shop: Shop) -> str:
    return _("Food costs") if shop.trade in _TRADES_THAT_COOK else _("Goods and materials")


def days_and_entries(shop: Shop, figure: Figure, start: date, end: date) -> QuerySet[Any]:
    """The day and id of each entry behind the figure, newest first. It judges no VAT, so a year's are quick to page."""
    parts = selectors.parts(shop, start, end).filter(account__in=figure.accounts)
    return parts.values_list("day", "entry").distinct().order_by("-day", "-entry")


def entries_behind(shop: Shop, figure: Figure, page: Iterable[tuple[date, int]]) -> list[Entry]:
    """Some of ``days_and_entries`` as entries, each with the ``share_krw`` that it adds to the figure."""
    day_of = {entry_id: day for day, entry_id in page}
    if not day_of:
        return []
    parts = with_book_amounts(shop, min(day_of.values()), max(day_of.values()))
    parts = parts.filter(entry__in=day_of, account__in=figure.accounts)
    amount = F("book_amount_krw")
    signed = Case(When(account__in=figure.subtracted, then=-amount), default=amount, output_field=BigIntegerField())
    return entries_with_shares(shop, by_entry(parts.annotate(signed_krw=signed), "signed_krw"))
