"""Answers that are corrected, given by two people, or overtaken by a change in the ledger."""

from datetime import date
from types import SimpleNamespace

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.income_tax import services
from bookkeeping.income_tax.assets import register
from bookkeeping.income_tax.estimate import estimate
from bookkeeping.income_tax.family import family_in
from bookkeeping.income_tax.models import Dependant
from bookkeeping.income_tax.statement import statement
from bookkeeping.ledger import services as ledger
from bookkeeping.reports.exports.income_tax import sheets
from bookkeeping.reports.set_aside import set_aside
from bookkeeping.shops import profile
from bookkeeping.tax.selectors import glance

JANUARY_2025 = date(2025, 1, 2)
IN_JUNE = {"disposed_on": date(2026, 6, 30)}
TWO_KINDS = [
    {"name": "냉장고", "amount_krw": 6_000_000, "account": "equipment"},
    {"name": "덕트", "amount_krw": 3_000_000, "account": "fittings"},
]


@pytest.fixture
def page(browser, shop):
    return lambda name, year: browser.get(reverse(name, args=[shop.pk]), {"year": year}).text


def as_shown(form):
    values = {field.html_name: field.value() or "" for field in form}
    return values | {f"initial-{name}": value for name, value in values.items()}


def test_two_kinds_of_asset_on_one_entry_bring_their_proceeds_once(trading_as, spend, sell):
    shop = trading_as("retail", "exempt")
    entry = spend("equipment", 9_000_000, JANUARY_2025, lines=TWO_KINDS)
    scrapped = {"disposal": "scrapped", "proceeds_krw": 1_000_000, "are_proceeds_booked": True}
    services.save_asset_terms(entry, method="straight_line", **scrapped, **IN_JUNE)
    sell(1_000_000, account="other_income")
    sell(3_000_000, account="other_income")

    year = statement(shop, 2026)

    assert len(year.register.assets) == 2
    assert year.revenue_krw == 3_000_000
    assert year.register.write_off_krw == 9_000_000 - 1_800_000 - 900_000 - 1_000_000


def test_filed_depreciation_counts_once_after_the_entry_is_split(trading_as, spend, owner):
    shop = trading_as("retail", "exempt")
    entry = spend("equipment", 9_000_000, JANUARY_2025)
    services.save_asset_terms(entry, filed_year=2025, filed_depreciation_krw=3_000_000)
    ledger.amend_entries(shop, {entry.pk: {"lines": TWO_KINDS}}, user=owner)

    assert [asset.latest.taken_before_krw for asset in register(shop, 2026).assets] == [2_000_000, 1_000_000]


def test_filed_depreciation_lapses_when_the_purchase_moves_past_its_year(trading_as, spend, owner):
    shop = trading_as("retail", "exempt")
    entry = spend("equipment", 6_000_000, JANUARY_2025)
    services.save_asset_terms(entry, filed_year=2025, filed_depreciation_krw=2_000_000)
    ledger.amend_entries(shop, {entry.pk: {"purchased_on": date(2026, 1, 2)}}, user=owner)

    assert register(shop, 2026).depreciation_krw == 2_706_000


def test_what_was_not_expensed_in_its_first_year_is_depreciated(trading_as, spend):
    shop = trading_as("retail", "exempt")
    services.save_asset_terms(spend("equipment", 900_000, JANUARY_2025), filed_year=2025, filed_depreciation_krw=0)

    assert register(shop, 2026).charges_krw == 405_900


def test_an_invoice_that_covers_an_asset_takes_over_its_terms_and_its_refund(trading_as, spend, owner):
    shop = trading_as("retail", "exempt")
    slip = spend("equipment", 6_000_000, date(2026, 1, 5), evidence="card_slip")
    services.save_asset_terms(slip, method="straight_line")
    spend("equipment", 1_000_000, date(2026, 2, 5), evidence="card_slip", kind="refund", refund_of_id=slip.pk)
    ledger.cover_entries([slip], by=spend("equipment", 6_000_000, date(2026, 1, 31)), user=owner)

    assert register(shop, 2026).loose_refunds == []
    assert register(shop, 2026).depreciation_krw == 1_000_000


def test_proceeds_that_the_ledger_lacks_are_pointed_out(trading_as, spend, sell, page, owner):
    trading_as("retail", "exempt")
    sold = {"disposal": "sold", "proceeds_krw": 1_000_000, "are_proceeds_booked": True}
    services.save_asset_terms(spend("equipment", 6_000_000, JANUARY_2025), **sold, **IN_JUNE)
    sale = sell(1_000_000, account="other_income")
    assert "unbooked-proceeds" not in page("income_tax", 2026)

    ledger.set_void(sale, void=True, user=owner)
    assert "unbooked-proceeds" in page("income_tax", 2026)


def test_an_asset_page_opened_earlier_undoes_no_disposal(trading_as, spend, browser):
    shop = trading_as("retail", "exempt")
    entry = spend("equipment", 6_000_000, JANUARY_2025)
    address = reverse("income_tax_asset", args=[shop.pk, entry.pk])
    shown = as_shown(browser.get(address).context["form"])
    services.save_asset_terms(entry, disposal="sold", **IN_JUNE)

    browser.post(address, shown | {"method": "straight_line"})
    assert register(shop, 2026).depreciation_krw == 600_000

    shown = as_shown(browser.get(address).context["form"])
    browser.post(address, shown | {"disposal": "", "disposed_on": ""})
    assert register(shop, 2026).depreciation_krw == 1_200_000


def test_a_family_page_opened_earlier_removes_nobody(shop, browser):
    address = reverse("income_tax_family", args=[shop.pk], query={"year": 2026})
    no_rows = {"form-TOTAL_FORMS": "0", "form-INITIAL_FORMS": "0"}
    shown = as_shown(browser.get(address).context["form"])
    services.save_household(shop, 2026, dependants=[Dependant(relation="child", birth_year=2014)])

    assert "changed since" in browser.post(address, shown | no_rows | {"birth_year": "1980"}).text
    assert len(family_in(shop, 2026).listed) == 1

    browser.post(address, as_shown(browser.get(address).context["form"]) | no_rows)
    assert family_in(shop, 2026).listed == []


def test_the_opening_stock_cannot_be_taken_from_under_a_closing_one(shop):
    services.save_year(shop, 2026, opening_stock_krw=0, closing_stock_krw=900_000)
    with pytest.raises(RefusedError, match="start of the year"):
        services.save_year(shop, 2026, opening_stock_krw=None)


def test_a_year_whose_only_count_came_from_the_next_asks_for_its_opening_stock(shop, page):
    services.save_year(shop, 2026, opening_stock_krw=900_000)
    assert "Give the stock at the start" in page("income_tax", 2025)
    assert "Give the stock at the start" not in page("income_tax", 2026)


def test_the_card_credit_that_passes_the_limit_does_so_for_the_next_year_too(trading_as, sell):
    shop = trading_as("restaurant", "general")
    sell(163_900_000, "card", date(2025, 3, 1), vat_krw=14_900_000)

    assert estimate(shop, 2025).book_limit.is_passed
    assert estimate(shop, 2026).book_limit.was_passed


def test_the_sale_of_an_asset_passes_no_limit(trading_as, spend, sell):
    shop = trading_as("restaurant", "exempt")
    sold = {"disposal": "sold", "disposed_on": date(2025, 6, 1), "proceeds_krw": 9_000_000, "are_proceeds_booked": True}
    services.save_asset_terms(spend("car", 20_000_000, JANUARY_2025), **sold)
    sell(145_000_000, day=date(2025, 3, 1))
    sell(9_000_000, day=date(2025, 6, 1), account="other_income")

    assert not estimate(shop, 2026).book_limit.was_passed


def test_last_years_revenue_is_held_against_last_years_trade(trading_as, sell):
    shop = trading_as("retail", "exempt")
    sell(200_000_000, day=date(2025, 3, 1))
    profile.update_profile(shop, trade="restaurant", has_employees=True, starts_on=date(2026, 1, 1))

    assert not estimate(shop, 2026).book_limit.was_passed


def test_the_forms_warn_as_the_estimate_does(trading_as, sell, page):
    trading_as("restaurant", "exempt")
    sell(200_000_000, day=date(2025, 3, 1))

    assert "this year needs double-entry" in page("income_tax_forms", 2026)
    assert "These months lack sales" in page("income_tax_forms", 2026)


@pytest.mark.parametrize(("sales", "carried"), [(1_000_000, 7_000_000), (5_000_000, 3_000_000), (9_000_000, 0)])
def test_losses_that_were_not_used_go_on_to_the_next_year(trading_as, sell, spend, page, sales, carried):
    shop = trading_as("retail", "exempt")
    sell(sales, day=JANUARY_2025)
    spend("rent", 3_000_000, JANUARY_2025)
    services.save_year(shop, 2025, losses_brought_krw=5_000_000)

    assert estimate(shop, 2025).statement.losses_carried_krw == carried
    assert ("losses-carried" in page("income_tax", 2025)) == bool(carried)


@pytest.mark.parametrize(("today", "local_tax"), [(date(2026, 12, 31), 445_000), (date(2027, 5, 1), 444_500)])
def test_a_refund_of_income_tax_does_not_pay_the_local_tax(trading_as, sell, today, local_tax):
    shop = trading_as("retail", "exempt")
    sell(40_000_000)
    services.save_year(shop, 2026, interim_paid_krw=6_000_000)

    assert set_aside(shop, glance(shop, today), today).total_krw == local_tax


def test_the_workbook_says_what_the_estimate_does_not_know(shop, sell):
    sell(200_000_000, day=date(2024, 3, 1))
    books = SimpleNamespace(shop=shop, start=date(2025, 1, 1), end=date(2025, 12, 31))

    notes = " ".join(str(row[0]) for row in sheets(books)[-1].rows if row)

    assert all(words in notes for words in ("복식부기", "과세 유형", "중간예납세액을 입력하지"))


def test_a_disposal_outlives_the_invoice_on_which_it_was_given(trading_as, spend, owner):
    shop = trading_as("retail", "exempt")
    slip = spend("equipment", 6_000_000, JANUARY_2025, evidence="card_slip")
    invoice = spend("equipment", 6_000_000, date(2025, 1, 31))
    ledger.cover_entries([slip], by=invoice, user=owner)
    services.save_asset_terms(invoice, disposal="sold", disposed_on=date(2025, 6, 30))

    ledger.set_void(invoice, void=True, user=owner)

    assert [asset.entry for asset in register(shop, 2026).gone] == [slip]


def test_a_refund_after_the_year_of_disposal_is_pointed_out(trading_as, spend, page):
    trading_as("retail", "exempt")
    entry = spend("equipment", 6_000_000, JANUARY_2025)
    services.save_asset_terms(entry, disposal="scrapped", disposed_on=date(2025, 12, 20))
    spend("equipment", 2_000_000, date(2026, 1, 5), kind="refund", refund_of_id=entry.pk)

    assert "late-refunds" in page("income_tax", 2026)
    assert "late-refunds" not in page("income_tax", 2025)
