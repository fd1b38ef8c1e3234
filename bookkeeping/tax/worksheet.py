"""A period's VAT estimate, from the books and the shop's profile.

A period has one return even if the trade changes within it. Each day's sales and food then take the rates of that
day's trade. A 간이과세자 that sells 40,000,000 as a restaurant until June and 30,000,000 as a lodging afterwards owes
10% of (15% of the first + 25% of the second) before its credits.
"""

from dataclasses import dataclass, field
from datetime import date

from django.db.models import Case, Sum, Value, When
from django.utils import timezone

from bookkeeping.common.made_once import made_once
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Flow
from bookkeeping.shops.models import Shop, Taxpayer, Trade
from bookkeeping.tax import calculators, figures, stated_sales
from bookkeeping.tax.input_vat import INVOICE_WITHOUT_VAT, Judge
from bookkeeping.tax.models import Filing
from bookkeeping.tax.periods import Period, periods_of
from bookkeeping.tax.rates import is_checked, rate

_TRADES: dict[str, tuple[calculators.DeemedGroup, calculators.RatioGroup]] = {
    Trade.RESTAURANT: ("restaurant", "retail"),
    Trade.BAKERY: ("bakery", "retail"),
    Trade.NIGHTLIFE: ("other", "retail"),
    Trade.RETAIL: ("other", "retail"),
    Trade.MANUFACTURING: ("manufacturing", "manufacturing"),
    Trade.LODGING: ("other", "lodging"),
    Trade.SERVICES: ("other", "service"),
    Trade.PROFESSIONAL: ("other", "professional"),
}
# Goods that are resold are not raw materials.
CLAIMS_DEEMED = (Trade.RESTAURANT, Trade.BAKERY, Trade.NIGHTLIFE, Trade.MANUFACTURING, Trade.LODGING)


@dataclass(frozen=True)
class SalesLimit:
    """A shop gets no card-sales credit in a year that follows one with sales, before VAT, over the limit."""

    year: int  # that of the sales
    limit_krw: int
    booked_krw: int
    stated_krw: int | None

    @property
    def is_assumed(self) -> bool:
        """The books stand in for the owner's figure, though they may have begun too late to hold all of it."""
        return self.stated_krw is None

    @property
    def sales_krw(self) -> int:
        return self.booked_krw if self.stated_krw is None else self.stated_krw

    @property
    def is_exceeded(self) -> bool:
        return self.sales_krw > self.limit_krw

    @property
    def books_disagree(self) -> bool:
        return not self.is_exceeded and self.booked_krw > self.limit_krw


@dataclass(frozen=True)
class Worksheet:
    period: Period
    filing: Filing
    totals: dict[str, int]
    result: calculators.Return
    is_too_large_for_card_credit: bool
    trades: tuple[str, ...] = ()  # those that the shop had in the period, the latest last
    sales_limit: SalesLimit | None = None
    groups: list[figures.Group] = field(default_factory=list, repr=False, compare=False)  # behind the totals

    @property
    def is_prepayment_unknown(self) -> bool:
        """A 예정고지 may have come, and the owner can still say. Until then, nothing is taken off for it."""
        month = self.period.prepayment_month
        if month is None or timezone.localdate() < month or self.filing.stated_prepayment_krw is not None:
            return False
        return closing.closed_on(self.filing.shop, self.period.end) is None

    @property
    def has_unchecked_rates(self) -> bool:
        return not is_checked(self.period.end)

    @property
    def claims_deemed_credit(self) -> bool:
        return self.result.deemed is not None and any(trade in CLAIMS_DEEMED for trade in self.trades)

    @property
    def is_app_share_capped(self) -> bool:
        """The apps' sales were lowered after the owner typed what was paid in them."""
        return self.filing.app_card_sales_krw > self.paid_in_apps_krw

    @property
    def paid_in_apps_krw(self) -> int:
        return _app_card_sales(self.filing, self.totals)

    @property
    def lacks_app_share(self) -> bool:
        """Delivery-app sales could earn the card-sales credit, but the owner has not said how much of them."""
        return self.totals["app_sales"] > 0 and not self.paid_in_apps_krw and not self.is_too_large_for_card_credit

    @property
    def may_exceed_sales_limit(self) -> bool:
        """The credit rests on an assumption, and a year at this period's pace would be over the limit."""
        limit = self.sales_limit
        if limit is None or limit.is_exceeded or not limit.is_assumed:
            return False
        return self.totals["supply"] * 12 > limit.limit_krw * self.period.months


@made_once
def worksheet(shop: Shop, period: Period) -> Worksheet | None:
    """None for a 면세사업자, and until the profile has a trade and a taxpayer type for the period."""
    if not period.files:
        return None
    judge = Judge(shop)
    last_days = _last_days_of_trades(judge, period)
    if not last_days:
        return None
    trades = _latest_last([trade for _day, trade in last_days])
    groups = _groups(shop, period, judge, last_days)
    totals = figures.totals_of(groups)
    *earlier_trades, latest = [_share_of(trade, groups) for trade in trades]

    filing = filing_of(shop, period)
    sales_limit = SalesLimit(
        year=period.start.year - 1,
        limit_krw=rate("card.sales_limit", period.end).won,
        booked_krw=last_years_sales(shop, period.start.year, "supply_krw"),
        stated_krw=stated_sales.before(shop, period),
    )
    card_sales = 0 if sales_limit.is_exceeded else totals["card_sales"] + _app_card_sales(filing, totals)
    card_credit_used = _card_credit_used(shop, period, filing)

    if period.taxpayer == Taxpayer.GENERAL:
        result = calculators.general_return(
            on=period.end,
            trade=latest.deemed_group,
            supply_krw=totals["supply"],
            output_vat_krw=totals["output"],
            input_vat_krw=totals["input"],
            exempt_food_krw=sum(share.exempt_food_krw for share in [*earlier_trades, latest]),
            card_sales_krw=card_sales,
            card_credit_used_krw=card_credit_used,
            prepaid_krw=filing.prepaid_krw,
            earlier_trades=earlier_trades,
        )
    else:
        result = calculators.simplified_return(
            on=period.end,
            trade=latest.ratio_group,
            sales_krw=totals["gross"],
            purchases_krw=totals["purchases"],
            card_sales_krw=card_sales,
            months=period.months,
            card_credit_used_krw=card_credit_used,
            prepaid_krw=filing.prepaid_krw,
            earlier_trades=earlier_trades,
        )
    return Worksheet(period, filing, totals, result, sales_limit.is_exceeded, trades, sales_limit, groups)


def filing_of(shop: Shop, period: Period) -> Filing:
    """A change of taxpayer type can move the period's last day. App payments added up for other days do not count."""
    filing = shop.filings.filter(starts_on=period.start).first() or Filing(shop=shop, starts_on=period.start)
    if filing.app_sales_end_on and filing.app_sales_end_on != period.end:
        filing.app_card_sales_krw = 0
    return filing


@made_once
def last_years_sales(shop: Shop, year: int, column: str) -> int:
    sales = selectors.day_sums(shop, date(year - 1, 1, 1), date(year - 1, 12, 31)).filter(flow=Flow.INCOME)
    return int(sales.aggregate(total=Sum(column, default=0))["total"])


def _last_days_of_trades(judge: Judge, period: Period) -> list[tuple[date, str]]:
    """Each trade of the period after its last day, oldest first. Days with no trade are not listed."""
    spans = judge.businesses.between(period.start, period.end)
    return [(span.end, span.value.trade) for span in spans if span.value.trade]


def _latest_last(trades: list[str]) -> tuple[str, ...]:
    """Each trade once."""
    latest = trades[-1]
    earlier = dict.fromkeys(trade for trade in trades if trade != latest)
    return (*earlier, latest)


def _groups(shop: Shop, period: Period, judge: Judge, last_days: list[tuple[date, str]]) -> list[figures.Group]:
    """The period's sums, each with its ``trade``. A day with no trade takes the next one, or else the last."""
    day_sums = selectors.day_sums(shop, period.start, period.end)
    if not day_sums.exists():  # as for the second half until July; the query below is slow to build
        return []

    _last_day, latest_trade = last_days[-1]
    cases = [When(day__lte=last_day, then=Value(str(trade))) for last_day, trade in last_days]
    trade_of_day = Case(*cases, default=Value(str(latest_trade)))

    # Day sums serve for all but the few invoices whose verdict needs their entry.
    summed = day_sums.exclude(INVOICE_WITHOUT_VAT).annotate(verdict=judge.of_day_sums(), trade=trade_of_day)
    groups = figures.groups_of(summed, "trade")
    if invoice_days := set(day_sums.filter(INVOICE_WITHOUT_VAT).values_list("day", flat=True)):
        invoices = shop.parts.filter(INVOICE_WITHOUT_VAT, day__in=invoice_days, is_sample=False)
        groups += figures.groups_of(invoices.annotate(verdict=judge.of_parts(), trade=trade_of_day), "trade")
    return groups


def _share_of(trade: str, groups: list[figures.Group]) -> calculators.TradeShare:
    its_groups = [group for group in groups if group["trade"] == trade]
    deemed_group, ratio_group = _TRADES[trade]
    return calculators.TradeShare(
        deemed_group=deemed_group,
        ratio_group=ratio_group,
        supply_krw=figures.FIGURES["supply"].total(its_groups),
        sales_krw=figures.FIGURES["gross"].total(its_groups),
        exempt_food_krw=figures.FIGURES["food"].total(its_groups) if trade in CLAIMS_DEEMED else 0,
    )


def _app_card_sales(filing: Filing, totals: dict[str, int]) -> int:
    """The share that the owner typed, but never more than the apps' taxable sales now in the books."""
    return min(filing.app_card_sales_krw, max(totals["app_sales"], 0))


def _card_credit_used(shop: Shop, period: Period, filing: Filing) -> int:
    if filing.card_credit_used_krw is not None:
        return filing.card_credit_used_krw
    earlier_periods = [each for each in periods_of(shop, period.start.year) if each.end < period.start]
    sheets = [worksheet(shop, each) for each in earlier_periods]
    return sum(sheet.result.card.credit_krw for sheet in sheets if sheet)
