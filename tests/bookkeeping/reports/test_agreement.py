"""Profit, both returns and the exports tell the same year, which is the one that was booked."""

import csv
import io
from collections import Counter
from datetime import date

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from python_calamine import CalamineWorkbook

from bookkeeping.income_tax.estimate import estimate
from bookkeeping.ledger.accounts import Account
from bookkeeping.reports.exports import book
from bookkeeping.reports.exports.rows import Books
from bookkeeping.reports.profit import added_up, profit_by_month
from bookkeeping.reports.profit_figures import days_and_entries, entries_behind, figures_of
from bookkeeping.tax.periods import periods_of
from bookkeeping.tax.worksheet import worksheet
from tests.bookkeeping.reports import random_books
from tests.bookkeeping.reports.random_books import COSTS, FIRST_DAY, INCOME, LAST_DAY, Year, earns_credit, sum_of

JULY = date(2026, 7, 1)
TAXPAYERS = {
    "general": [(FIRST_DAY, "general")],
    "simplified": [(FIRST_DAY, "simplified")],
    "exempt": [(FIRST_DAY, "exempt")],
    "simplified, then general": [(FIRST_DAY, "simplified"), (JULY, "general")],
    "general, then simplified": [(FIRST_DAY, "general"), (JULY, "simplified")],
    "exempt, then general within a month": [(FIRST_DAY, "exempt"), (date(2026, 4, 16), "general")],
}
ACCOUNT_OF = {str(account.label): account.value for account in Account if account != Account.PRIVATE}


@pytest.mark.parametrize("taxpayers", TAXPAYERS)
@settings(
    max_examples=6,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # shrinking a failure would take minutes
)
@given(deals=random_books.deals())
def test_profit_both_returns_and_the_exports_agree(shop, owner, set_today, taxpayers, deals):
    set_today(LAST_DAY)
    year = Year(TAXPAYERS[taxpayers], deals)
    with transaction.atomic():
        random_books.record(year, shop, owner)
        sheets = [worksheet(shop, period) for period in periods_of(shop, 2026) if period.files]
        found = estimate(shop, 2026)
        check_profit(year, shop)
        for sheet in sheets:
            check_vat(year, sheet)
        check_income_tax(year, found.statement, sheets)
        check_workbook(year, shop, sheets, found)
        check_csv(year, shop)
        transaction.set_rollback(True)


def without_zeros(amounts):
    return {key: amount for key, amount in amounts.items() if amount}


def left_in(year):
    return sum_of(year.by_account(), INCOME) - sum_of(year.by_account(), COSTS)


def check_profit(year, shop):
    months = profit_by_month(shop, FIRST_DAY, LAST_DAY)
    for month in months:
        assert without_zeros(month.by_account) == without_zeros(year.by_account(month.start, month.end))
    assert added_up(months).left_krw == left_in(year)

    left = figures_of(shop)["left"]
    entries = entries_behind(shop, left, days_and_entries(shop, left, FIRST_DAY, LAST_DAY))
    assert sum(entry.share_krw for entry in entries) == left_in(year)


def check_vat(year, sheet):
    counted = year.counted(sheet.period.start, sheet.period.end)
    sold = [(deal, item) for deal, item in counted if deal.channel and not item.is_exempt]
    credited = [(deal, item) for deal, item in counted if earns_credit(deal, item)]
    assert sheet.totals["gross"] == sum(deal.sign * item.total for deal, item in sold)
    assert sheet.totals["purchases"] == sum(deal.sign * item.total for deal, item in credited)
    if sheet.period.taxpayer == "general":
        assert sheet.result.sales_tax_krw == sum(deal.sign * item.vat for deal, item in sold)
        assert sheet.result.purchase_credit_krw == sum(deal.sign * item.vat for deal, item in credited)


def check_income_tax(year, statement, sheets):
    paid = [sheet for sheet in sheets if not sheet.result.is_waived]
    card_credit = sum(sheet.result.card.credit_krw for sheet in paid)
    deemed_credit = sum(sheet.result.deemed.credit_krw for sheet in paid if sheet.result.deemed)
    simplified_vat = sum(sheet.result.tax_krw for sheet in paid if sheet.period.taxpayer == "simplified")
    depreciation = sum(first_years_charge(year, deal) for deal in year.deals)
    disallowed = sum(disallowed_entertainment(year, deal) for deal in year.deals)
    costs = sum_of(year.by_account(), COSTS)

    assert statement.book_profit_krw == left_in(year)
    assert statement.revenue_krw == sum_of(year.by_account(), INCOME) + card_credit
    assert statement.register.charges_krw == depreciation
    assert statement.expenses_krw == costs - deemed_credit + simplified_vat + depreciation - disallowed
    assert statement.income_krw == left_in(year) + sum(amount for _label, amount in statement.adjustments)


def first_years_charge(year, deal):
    cost = year.with_refund(deal, "equipment")
    if cost <= 1_000_000:
        return cost
    months_in_use = 13 - deal.day.month
    return cost * 451 * months_in_use // (1_000 * 12)


def disallowed_entertainment(year, deal):
    needs_evidence = sum(item.total for item in deal.items) > 30_000
    return year.with_refund(deal, "entertainment") if needs_evidence and deal.evidence == "plain" else 0


def check_workbook(year, shop, sheets, found):
    content = b"".join(book.simple_book(Books(shop, FIRST_DAY, LAST_DAY)))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    *rows, totals = workbook.get_sheet_by_name("간편장부").to_python(skip_empty_area=False)[4:]
    amounts = Counter()
    for row in rows:
        amounts[ACCOUNT_OF[row[1]]] += sum(cell or 0 for cell in row[4:10:2])
    assert without_zeros(amounts) == without_zeros({**year.by_account(), "private": 0})

    income, output_vat, costs, vat_on_costs, _assets, vat_on_assets = totals[4:10]
    general = [sheet.result for sheet in sheets if sheet.period.taxpayer == "general"]
    assert income - costs == left_in(year)
    assert output_vat == sum(result.sales_tax_krw for result in general)
    assert vat_on_costs + vat_on_assets == sum(result.purchase_credit_krw for result in general)

    lines = {row[0]: row[2] for row in workbook.get_sheet_by_name("필요경비명세서").to_python()}
    assert lines[11] + lines[12] == lines[13] == found.statement.revenue_krw
    assert lines[14] + lines[15] - lines[16] + sum(lines[number] for number in range(25, 40)) == lines[41]
    income_lines = {row[0]: row[2] for row in workbook.get_sheet_by_name("소득금액계산서").to_python()}
    assert income_lines[15] == lines[41]
    assert income_lines[22] == found.statement.income_krw
    tax_lines = dict(workbook.get_sheet_by_name("예상 세액").to_python())
    assert tax_lines["총결정세액"] == found.tax.income_tax_krw


def check_csv(year, shop):
    content = b"".join(book.ledger_csv(Books(shop, FIRST_DAY, LAST_DAY)))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert sum(int(row["합계"]) for row in rows) == sum(deal.sign * item.total for deal, item in year.counted())
    costs = [row for row in rows if row["구분"] == "비용"]
    deducted = sum(int(row["부가세"]) for row in costs if row["매입세액"] == "공제")
    assert sum(int(row["합계"]) for row in costs) - deducted == sum_of(year.by_account(), COSTS)
