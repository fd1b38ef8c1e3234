"""A period's VAT estimate, from the books and the shop's profile."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Sum

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Flow
from bookkeeping.shops.models import Shop, Taxpayer, Trade
from bookkeeping.tax import calculators, figures
from bookkeeping.tax.input_vat import verdict
from bookkeeping.tax.models import Filing
from bookkeeping.tax.periods import Period, periods_of
from bookkeeping.tax.rates import rate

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
class Worksheet:
    period: Period
    filing: Filing
    totals: dict[str, int]
    result: calculators.Return
    is_too_large_for_card_credit: bool


def worksheet(shop: Shop, period: Period) -> Worksheet | None:
    """None for a 면세사업자, and until the profile has a trade and a taxpayer type."""
    if not period.files or not shop.trade:
        return None
    filing = filing_of(shop, period)
    totals = figures.totals(selectors.day_sums(shop, period.start, period.end).annotate(verdict=verdict(shop)))
    is_too_large = last_years_sales(shop, period.start.year, "supply_krw") > rate("card.sales_limit", period.end).won
    card_sales = 0 if is_too_large else totals["card_sales"] + filing.app_card_sales_krw
    used = filing.card_credit_used_krw
    if used is None:
        earlier = [each for each in periods_of(shop, period.start.year) if each.end < period.start]
        used = sum(sheet.result.card.credit_krw for each in earlier if (sheet := worksheet(shop, each)))
    deemed_group, ratio_group = _TRADES[shop.trade]
    if period.taxpayer == Taxpayer.GENERAL:
        result = calculators.general_return(
            on=period.end,
            trade=deemed_group,
            supply_krw=totals["supply"],
            output_vat_krw=totals["output"],
            input_vat_krw=totals["input"],
            exempt_food_krw=totals["food"] if shop.trade in CLAIMS_DEEMED else 0,
            card_sales_krw=card_sales,
            card_credit_used_krw=used,
            prepaid_krw=filing.prepaid_krw,
        )
    else:
        result = calculators.simplified_return(
            on=period.end,
            trade=ratio_group,
            sales_krw=totals["gross"],
            purchases_krw=totals["purchases"],
            card_sales_krw=card_sales,
            months=period.months,
            card_credit_used_krw=used,
            prepaid_krw=filing.prepaid_krw,
        )
    return Worksheet(period, filing, totals, result, is_too_large)


def filing_of(shop: Shop, period: Period) -> Filing:
    return Filing.objects.filter(shop=shop, starts_on=period.start).first() or Filing(shop=shop, starts_on=period.start)


def last_years_sales(shop: Shop, year: int, column: str) -> int:
    sales = selectors.day_sums(shop, date(year - 1, 1, 1), date(year - 1, 12, 31)).filter(flow=Flow.INCOME)
    return int(sales.aggregate(total=Sum(column, default=0))["total"])
