from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.income_tax import services
from bookkeeping.income_tax.assets import register
from bookkeeping.income_tax.statement import statement
from bookkeeping.ledger import services as ledger

APRIL_2020 = date(2020, 4, 20)


@pytest.fixture(autouse=True)
def _restaurant(trading_as):
    trading_as("restaurant", "general")


def charges(shop, years=range(2020, 2027)):
    return [register(shop, year).charges_krw for year in years]


def test_declining_balance_is_the_default_and_its_last_year_takes_the_rest(shop, buy):
    buy("equipment", 6_000_000, APRIL_2020)
    assert charges(shop) == [2_029_500, 1_790_695, 983_092, 539_717, 296_305, 359_691, 0]
    assert register(shop, 2026).assets[0].latest.book_value_krw == 1_000


def test_straight_line_runs_into_a_sixth_year_after_a_short_first(shop, buy):
    services.save_asset_terms(buy("equipment", 6_000_000, APRIL_2020), method="straight_line")
    assert charges(shop) == [900_000, 1_200_000, 1_200_000, 1_200_000, 1_200_000, 299_000, 0]


def test_a_restaurants_fittings_last_eight_years(shop, buy):
    buy("fittings", 10_000_000, date(2026, 1, 31))
    assert register(shop, 2026).depreciation_krw == 3_130_000


@pytest.mark.parametrize(("cost", "expensed", "depreciated"), [(1_000_000, 1_000_000, 0), (1_000_010, 0, 451_004)])
def test_up_to_a_million_is_expensed_at_once(shop, buy, cost, expensed, depreciated):
    buy("equipment", cost, date(2026, 1, 5))
    assert register(shop, 2026).expensed_krw == expensed
    assert register(shop, 2026).depreciation_krw == depreciated


def test_vat_that_is_not_deducted_is_part_of_the_cost(shop, buy):
    buy("equipment", 2_000_000, evidence="plain")
    assert register(shop, 2026).assets[0].latest.cost_krw == 2_200_000


def test_a_dear_appliance_can_be_expensed_at_once_but_not_a_vehicle(shop, buy):
    services.save_asset_terms(buy("equipment", 6_000_000), method="at_once")
    with pytest.raises(RefusedError, match="vehicle"):
        services.save_asset_terms(buy("car", 20_000_000), method="at_once")
    assert register(shop, 2026).expensed_krw == 6_000_000


def test_a_choice_lapses_when_a_correction_makes_it_unlawful(shop, buy, owner):
    entry = buy("equipment", 6_000_000)
    services.save_asset_terms(entry, method="at_once")
    ledger.amend_entries(shop, {entry.pk: {"account": "car"}}, user=owner)
    assert register(shop, 2026).expensed_krw == 0


def test_a_void_purchase_leaves_the_register_and_comes_back_with_its_terms(shop, buy, owner):
    entry = buy("equipment", 6_000_000)
    services.save_asset_terms(entry, method="at_once")
    ledger.set_void(entry, void=True, user=owner)
    assert register(shop, 2026).assets == []
    ledger.set_void(entry, void=False, user=owner)
    assert register(shop, 2026).expensed_krw == 6_000_000


def test_a_refund_in_a_later_year_gives_back_what_was_taken_and_leaves_the_filed_year(shop, buy):
    entry = buy("equipment", 6_000_000, date(2025, 12, 20))
    buy("equipment", 6_000_000, date(2026, 1, 5), kind="refund", refund_of_id=entry.pk)
    assert charges(shop, [2025, 2026]) == [225_500, -225_500]


def test_a_refund_with_no_purchase_is_named(shop, buy, browser):
    refund = buy("equipment", 500_000, kind="refund")
    assert register(shop, 2026).loose_refunds == [refund]
    assert "linked to no purchase" in browser.get(reverse("income_tax", args=[shop.pk]), {"year": 2026}).text


def test_a_sold_asset_is_depreciated_to_its_month_and_brings_neither_income_nor_loss(shop, buy, sell):
    entry = buy("equipment", 6_000_000, date(2025, 1, 2))
    sold = {"disposal": "sold", "disposed_on": date(2026, 2, 1), "proceeds_krw": 1_000_000}
    services.save_asset_terms(entry, method="straight_line", are_proceeds_booked=True, **sold)
    sell(1_100_000, account="other_income", vat_krw=100_000)

    assert charges(shop, [2026, 2027]) == [200_000, 0]
    assert statement(shop, 2026).revenue_krw == 0


def test_a_scrapped_assets_rest_is_an_expense(shop, buy):
    entry = buy("fittings", 8_000_000, date(2025, 1, 2))
    scrapped = {"disposal": "scrapped", "disposed_on": date(2026, 6, 30), "proceeds_krw": 300_000}
    services.save_asset_terms(entry, method="straight_line", **scrapped)
    assert register(shop, 2026).depreciation_krw == 500_000
    assert register(shop, 2026).write_off_krw == 6_200_000


def test_depreciation_goes_on_from_what_earlier_returns_took(shop, buy):
    services.save_asset_terms(buy("equipment", 6_000_000, APRIL_2020), filed_year=2025, filed_depreciation_krw=0)
    assert register(shop, 2026).depreciation_krw == 2_706_000


@pytest.mark.parametrize(
    "terms",
    [
        {"life_years": 8},
        {"disposal": "sold"},
        {"disposed_on": date(2026, 3, 1)},
        {"disposal": "sold", "disposed_on": date(2019, 1, 1)},
        {"disposal": "sold", "disposed_on": date(2099, 1, 1)},
        {"filed_year": 2024},
        {"filed_year": 2019, "filed_depreciation_krw": 1},
        {"filed_year": 2024, "filed_depreciation_krw": 6_000_001},
    ],
)
def test_terms_that_cannot_be_true_are_refused(shop, buy, terms):
    with pytest.raises(RefusedError):
        services.save_asset_terms(buy("equipment", 6_000_000, APRIL_2020), **terms)


def test_the_form_saves_the_terms(shop, buy, browser):
    entry = buy("equipment", 6_000_000, date(2026, 1, 5))
    browser.post(reverse("income_tax_asset", args=[shop.pk, entry.pk]), {"method": "straight_line", "life_years": "4"})
    assert register(shop, 2026).depreciation_krw == 1_500_000
