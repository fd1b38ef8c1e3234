"""A year's business income: the books' profit, and what the law adds to it and takes from it.

For example, a restaurant's books show sales of 100,000,000 and costs of 70,000,000. It earned a card-sales credit of
1,300,000, which is revenue, and a deemed credit of 1,000,000, which lowers its costs. Its stock grew by 400,000, which
was bought but not yet sold, and its refrigerator's depreciation is 2,000,000. Its business income is 30,000,000 +
1,300,000 + 1,000,000 + 400,000 - 2,000,000 = 30,700,000.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.utils.translation import gettext as _

from bookkeeping.common.made_once import each_made_once
from bookkeeping.income_tax.assets import Register, register
from bookkeeping.income_tax.models import MONTHS_IN_YEAR, YearFacts
from bookkeeping.income_tax.stock import Stock, stock_in
from bookkeeping.income_tax.vat_effects import VatEffects, vat_effects
from bookkeeping.ledger.accounts import Account, Flow, accounts_in
from bookkeeping.shops import history
from bookkeeping.shops.models import Shop, Trade
from bookkeeping.tax.book_amounts import book_sums
from bookkeeping.tax.evidence import Unevidenced, unevidenced
from bookkeeping.tax.rates import by_bands, rate


@dataclass(frozen=True)
class Statement:
    year: int
    trade: str  # at the year's end
    by_account: Counter[str]  # the 간편장부's amounts
    facts: YearFacts
    stock: Stock
    register: Register
    vat: VatEffects
    unevidenced: Unevidenced

    @property
    def last_day(self) -> date:
        return date(self.year, 12, 31)

    @property
    def book_profit_krw(self) -> int:
        return self._booked(Flow.INCOME) - self._booked(Flow.EXPENSE)

    @property
    def gross_revenue_krw(self) -> int:
        return self._booked(Flow.INCOME) + self.vat.card_credit_krw

    @property
    def excluded_revenue_krw(self) -> int:
        """The sale of an asset is no business income for the keeper of a 간편장부 (소득세법 제19조 ①20)."""
        return min(self.register.booked_proceeds_krw, max(self.by_account[Account.OTHER_INCOME], 0))

    @property
    def lacks_proceeds(self) -> bool:
        """The owner said that a sale is in the ledger as 기타수입금액, but this year has less of that."""
        return self.excluded_revenue_krw < self.register.booked_proceeds_krw

    @property
    def revenue_krw(self) -> int:
        return self.gross_revenue_krw - self.excluded_revenue_krw

    @property
    def purchases_krw(self) -> int:
        """Goods and materials."""
        return self.by_account[Account.GOODS] + self.by_account[Account.MATERIALS] - self.vat.deemed_credit_krw

    @property
    def cost_of_sales_krw(self) -> int:
        return self.stock.opening_krw + self.purchases_krw - self.stock.closing_krw

    @property
    def overheads_krw(self) -> int:
        goods_krw = self.by_account[Account.GOODS] + self.by_account[Account.MATERIALS]
        return self._booked(Flow.EXPENSE) - goods_krw + self.register.charges_krw + self.vat.simplified_vat_krw

    @property
    def gross_expenses_krw(self) -> int:
        return self.cost_of_sales_krw + self.overheads_krw

    @cached_property
    def entertainment_cap_krw(self) -> int:
        size = "other_business" if self.trade == Trade.NIGHTLIFE else "small_business"
        yearly_krw = rate(f"entertainment.{size}", self.last_day).won
        by_months_krw = yearly_krw * self.facts.months_in_business // MONTHS_IN_YEAR
        return by_months_krw + by_bands("entertainment", self.last_day, self.by_account[Account.SALES])

    @property
    def excess_entertainment_krw(self) -> int:
        evidenced_krw = self.by_account[Account.ENTERTAINMENT] - self.unevidenced.disallowed_krw
        return max(evidenced_krw - self.entertainment_cap_krw, 0)

    @property
    def excluded_expenses_krw(self) -> int:
        return self.unevidenced.disallowed_krw + self.excess_entertainment_krw

    @property
    def adjusted_expenses_krw(self) -> int:
        """Donations are still in it whole."""
        return self.gross_expenses_krw - self.excluded_expenses_krw

    @cached_property
    def excess_donations_krw(self) -> int:
        """All are taken as 일반기부금."""
        given_krw = self.by_account[Account.DONATIONS]
        base_krw = self.revenue_krw - self.adjusted_expenses_krw + given_krw - self.facts.losses_brought_krw
        return max(given_krw - rate("donations.cap", self.last_day).of(max(base_krw, 0)), 0)

    @property
    def expenses_krw(self) -> int:
        return self.adjusted_expenses_krw - self.excess_donations_krw

    @property
    def income_krw(self) -> int:
        """Negative for a loss."""
        return self.revenue_krw - self.expenses_krw

    @property
    def losses_carried_krw(self) -> int:
        """Into the next year: this year's loss, and what its income did not use of the earlier ones."""
        return max(self.facts.losses_brought_krw - self.income_krw, 0)

    @property
    def adjustments(self) -> list[tuple[str, int]]:
        """The steps from the books' profit to business income."""
        steps = [
            (_("Card-sales VAT credit"), self.vat.card_credit_krw),
            (_("Deemed VAT credit on food"), self.vat.deemed_credit_krw),
            (_("VAT paid as a 간이과세자"), -self.vat.simplified_vat_krw),
            (_("Change in stock"), self.stock.closing_krw - self.stock.opening_krw),
            (_("Depreciation"), -self.register.depreciation_krw),
            (_("Assets expensed at once"), -self.register.expensed_krw),
            (_("Assets scrapped"), -self.register.write_off_krw),
            (_("Assets sold"), -self.excluded_revenue_krw),
            (_("Entertainment without evidence"), self.unevidenced.disallowed_krw),
            (_("Entertainment over the cap"), self.excess_entertainment_krw),
            (_("Donations over the cap"), self.excess_donations_krw),
        ]
        return [(label, amount_krw) for label, amount_krw in steps if amount_krw]

    def _booked(self, flow: Flow) -> int:
        return sum(self.by_account[account] for account in accounts_in(flow))


@each_made_once()
def statement(shop: Shop, year: int) -> Statement:
    last_day = date(year, 12, 31)
    by_account = Counter[str]()
    for month in book_sums(shop, date(year, 1, 1), last_day):
        by_account[month.account] += month.amount_krw
    return Statement(
        year=year,
        trade=history.of_business(shop).on(last_day).trade or shop.trade,
        by_account=by_account,
        facts=facts_of(shop, year),
        stock=stock_in(shop, year),
        register=register(shop, year),
        vat=vat_effects(shop, year),
        unevidenced=unevidenced(shop, year, skip_spared_accounts=True),
    )


def facts_of(shop: Shop, year: int) -> YearFacts:
    return shop.year_facts.filter(year=year).first() or YearFacts(shop=shop, year=year)
