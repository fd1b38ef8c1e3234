"""What is left of sales after costs, for a month or a year. Every amount is the 간편장부's: see ``tax.book_amounts``.

A 일반과세자 sells for 11,000,000 in a month, with VAT of 1,000,000. It buys 3,000,000 of exempt food, pays 2,000,000 in
wages, and buys a refrigerator. Of 10,000,000 it has 5,000,000 left; food is 30% of sales and labour 20%. The
refrigerator is an asset, and so no cost of that month.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

from bookkeeping.ledger.accounts import Account, Flow, accounts_in
from bookkeeping.ledger.selectors import month_end
from bookkeeping.shops.models import Shop
from bookkeeping.tax.book_amounts import book_sums

INCOME = accounts_in(Flow.INCOME)
COSTS = accounts_in(Flow.EXPENSE)
ASSETS = accounts_in(Flow.ASSET)
FOOD = (Account.GOODS, Account.MATERIALS)
LABOUR = (Account.WAGES, Account.WELFARE)


@dataclass(frozen=True)
class Profit:
    start: date
    end: date
    by_account: Mapping[str, int]

    def sum_of(self, accounts: Collection[str]) -> int:
        return sum(self.by_account.get(account, 0) for account in accounts)

    def percent_of_sales(self, accounts: Collection[str]) -> float | None:
        """None without sales. A subsidy or other income is no sale."""
        return round(100 * self.sum_of(accounts) / self.sales_krw, 1) if self.sales_krw > 0 else None

    @property
    def sales_krw(self) -> int:
        return self.sum_of([Account.SALES])

    @property
    def income_krw(self) -> int:
        return self.sum_of(INCOME)

    @property
    def costs_krw(self) -> int:
        return self.sum_of(COSTS)

    @property
    def left_krw(self) -> int:
        """남은 돈. Negative for a loss."""
        return self.income_krw - self.costs_krw

    @property
    def assets_krw(self) -> int:
        return self.sum_of(ASSETS)

    @property
    def private_krw(self) -> int:
        return self.sum_of([Account.PRIVATE])

    @property
    def food_percent(self) -> float | None:
        return self.percent_of_sales(FOOD)

    @property
    def labour_percent(self) -> float | None:
        return self.percent_of_sales(LABOUR)

    @property
    def costs_by_account(self) -> list[tuple[Account, int]]:
        """The largest first."""
        costs = [(account, self.by_account[account]) for account in COSTS if self.by_account.get(account)]
        return sorted(costs, key=lambda cost: -cost[1])


def profit_by_month(shop: Shop, start: date, end: date) -> list[Profit]:
    """Those days cut into months, the oldest first. Empty months are among them."""
    amounts: dict[date, dict[str, int]] = {}
    month = start.replace(day=1)
    while month <= end:
        amounts[month] = {}
        month += relativedelta(months=1)
    for each in book_sums(shop, start, end):
        amounts[each.month][each.account] = each.amount_krw
    return [Profit(max(month, start), min(month_end(month), end), amounts[month]) for month in amounts]


def added_up(months: list[Profit]) -> Profit:
    by_account = Counter[str]()
    for month in months:
        by_account.update(month.by_account)
    return Profit(months[0].start, months[-1].end, by_account)
