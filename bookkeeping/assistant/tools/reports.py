"""Profit and the income-tax estimate. They are reports of ``ledger_get_totals``, so that the tools stay few."""

from typing import Any

from django.utils import timezone

from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.tools import arguments, reading
from bookkeeping.income_tax.estimate import Estimate, estimate
from bookkeeping.reports.caveats import caveats_of
from bookkeeping.reports.profit import FOOD, LABOUR, Profit, added_up, profit_by_month
from bookkeeping.shops.models import Taxpayer
from extraction.llm.tools import Result


def totals(turn: Turn, asked: arguments.Totals) -> Result:
    report = {"sums": reading.totals, "profit": profit, "income_tax": income_tax}[asked.report]
    return report(turn, asked)


def profit(turn: Turn, asked: arguments.Totals) -> Result:
    shop = turn.shop
    months = profit_by_month(shop, asked.start, asked.end)
    whole = added_up(months)
    data: dict[str, Any] = _figures(whole) | {
        "costs": [
            {"account": arguments.ACCOUNT_NAMES[account], "amount_krw": amount_krw}
            for account, amount_krw in whole.costs_by_account
        ],
        "assets_not_counted_krw": whole.assets_krw,
        "warnings": reading.not_counted_yet(shop, asked.start, asked.end),
    }
    if not whole.sales_krw:
        data["warnings"].append("No sales are booked for these days.")
    if asked.group_by == "month":
        used = [month for month in months if month.by_account]
        data["months"] = [_figures(month) for month in used[: reading.MOST_GROUPS]]
        data["more_months"] = len(used) > reading.MOST_GROUPS
    basis = _vat_basis(caveats_of(shop, asked.start, asked.end).taxpayers)
    return Result.ok(data, f"left_krw is 남은 돈 before income tax; negative is a loss. {basis}")


def income_tax(turn: Turn, asked: arguments.Totals) -> Result:
    year = asked.start.year
    if year > timezone.localdate().year:
        return Result.failed("That year has not begun.", "The return filed in May is for the year before.")
    found = estimate(turn.shop, year)
    books = found.statement
    tax = found.tax
    data = {
        "year": year,
        "due_on": found.due_on,
        "revenue_krw": books.revenue_krw,
        "expenses_krw": books.expenses_krw,
        "business_income_krw": books.income_krw,
        "tax_base_krw": tax.tax_base_krw,
        "income_tax_krw": tax.income_tax_krw,
        "payable_after_prepayments_krw": tax.payable_krw,
        "local_tax_payable_krw": tax.local_payable_krw,
        "both_payable_krw": tax.total_payable_krw,
        "set_aside_krw": found.set_aside_krw,
        "warnings": reading.not_counted_yet(turn.shop, asked.start.replace(month=1, day=1), books.last_day)
        + _assumptions(found),
    }
    hint = "An estimate of the whole year, with no other income and only the deductions given on the 종합소득세 page."
    return Result.ok(data, f"{hint} A negative payable amount is a refund.")


def _figures(profit: Profit) -> dict[str, Any]:
    return {
        "start": profit.start,
        "end": profit.end,
        "income_krw": profit.income_krw,
        "costs_krw": profit.costs_krw,
        "left_krw": profit.left_krw,
        "food_krw": profit.sum_of(FOOD),
        "food_percent_of_sales": profit.food_percent,
        "labour_krw": profit.sum_of(LABOUR),
        "labour_percent_of_sales": profit.labour_percent,
    }


def _vat_basis(taxpayers: set[str]) -> str:
    if Taxpayer.GENERAL in taxpayers:
        return (
            "On the days as a 일반과세자, the VAT on sales and deducted VAT are taken off, unlike in the sums report."
        )
    return "Amounts include their VAT, and no VAT to pay is taken off."


def _assumptions(found: Estimate) -> list[str]:
    applies = {
        reading.UNCHECKED_RATES: found.has_unchecked_rates,
        "The year is not over. The tax is on the books so far; set_aside_krw takes the year to go on at its pace.": (
            not found.is_over
        ),
        "The user has not said whether an interim payment (중간예납) was made.": found.is_interim_unknown,
        "The VAT credits are left out, since the trade or taxpayer type is not set.": not found.statement.vat.is_known,
        "Last year's revenue was over the limit for a 간편장부, so this year needs double entry.": (
            found.book_limit.was_passed
        ),
        "Revenue is over the limit for a 간편장부, so next year needs double entry.": found.book_limit.is_passed,
    }
    return [warning for warning, is_so in applies.items() if is_so]
