from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.income_tax import services
from bookkeeping.income_tax.calculator import tax_on
from bookkeeping.income_tax.family import Family, family_in
from bookkeeping.income_tax.models import Dependant, Household, YearFacts
from bookkeeping.tax.rates import by_bands


def family(*people, year=2026, **owner):
    listed = [Dependant(relation=relation, birth_year=born) for relation, born in people]
    return Family(year, Household(year=year, **owner), listed)


def tax(income_krw, penalty_krw=0, **facts):
    return tax_on(income_krw, family=family(), facts=YearFacts(year=2026, **facts), penalty_krw=penalty_krw)


@pytest.mark.parametrize(
    ("base", "percent", "offset"),
    [
        (14_000_000, 6, 0),
        (14_000_001, 15, 1_260_000),
        (88_000_000, 24, 5_760_000),
        (123_456_789, 35, 15_440_000),
        (200_000_000, 38, 19_940_000),
        (400_000_000, 40, 25_940_000),
        (900_000_000, 42, 35_940_000),
        (2_000_000_000, 45, 65_940_000),
    ],
)
def test_the_bands_agree_with_the_published_offsets(base, percent, offset):
    assert by_bands("income", date(2026, 12, 31), base) == base * percent // 100 - offset


@pytest.mark.parametrize(
    ("relation", "born", "counts"),
    [
        ("child", 2006, True),
        ("child", 2005, False),
        ("parent", 1966, True),
        ("parent", 1967, False),
        ("sibling", 1990, False),
        ("sibling", 1960, True),
        ("spouse", 1990, True),
    ],
)
def test_a_dependant_counts_by_age(relation, born, counts):
    assert family((relation, born)).basic_deduction_krw == (3_000_000 if counts else 1_500_000)


def test_a_disabled_dependant_counts_at_any_age():
    grown_child = Family(2026, Household(), [Dependant(relation="child", birth_year=1995, is_disabled=True)])
    assert grown_child.basic_deduction_krw == 3_000_000
    assert grown_child.additional_deduction_krw(50_000_000) == 2_000_000


@pytest.mark.parametrize(
    ("owner", "income", "deduction"),
    [
        ({"birth_year": 1956}, 0, 1_000_000),
        ({"birth_year": 1957}, 0, 0),
        ({"is_woman_with_family": True}, 30_000_000, 500_000),
        ({"is_woman_with_family": True}, 30_000_001, 0),
        ({"is_woman_with_family": True, "is_single_parent": True}, 20_000_000, 1_000_000),
    ],
)
def test_the_owners_additional_deductions(owner, income, deduction):
    assert family(("child", 2020), **owner).additional_deduction_krw(income) == deduction


@pytest.mark.parametrize(
    ("births", "year", "credit"),
    [
        ([2016], 2026, 250_000),
        ([2017], 2026, 0),
        ([2017], 2029, 0),
        ([2017], 2030, 250_000),
        ([2010, 2012], 2026, 550_000),
        ([2008, 2010, 2012, 2014], 2026, 1_350_000),
        ([2026], 2026, 300_000),
        ([2023, 2026, 2026], 2026, 1_200_000),
    ],
)
def test_the_child_credit(births, year, credit):
    assert family(*[("child", born) for born in births], year=year).child_credit_krw == credit


@pytest.mark.parametrize(("income", "credit"), [(45_000_000, 1_350_000), (45_000_001, 1_080_000)])
def test_pension_accounts_are_capped_and_credited_by_income(income, credit):
    found = tax(income, pension_savings_krw=7_000_000, retirement_pension_krw=4_000_000)
    assert ("Pension-account credit", credit) in found.credits


def test_losses_brought_forward_come_off_the_income():
    assert tax(20_000_000, losses_brought_krw=5_000_000).tax_base_krw == 13_500_000


def test_credits_are_not_refunded_and_do_not_lessen_a_penalty():
    assert tax(-5_000_000, penalty_krw=30_000).income_tax_krw == 30_000


def test_too_much_prepaid_comes_back_without_its_last_digit():
    found = tax(0, interim_paid_krw=600_005, withheld_krw=30_000)
    assert found.payable_krw == -630_000
    assert found.local_payable_krw == -3_000


@pytest.mark.parametrize(("income", "interim"), [(17_000_000, 0), (17_033_340, 500_000)])
def test_an_interim_bill_under_half_a_million_does_not_come(income, interim):
    assert tax(income).next_interim_krw == interim


def test_the_marriage_credit_is_given_once(shop):
    services.save_year(shop, 2025, was_married_this_year=True)
    with pytest.raises(RefusedError, match="once"):
        services.save_year(shop, 2026, was_married_this_year=True)


def post_family(browser, shop, year, *people, listed=0):
    seen_id = family_in(shop, year).owner.pk or ""
    data = {"seen_id": seen_id, "form-TOTAL_FORMS": len(people), "form-INITIAL_FORMS": listed}
    for number, (relation, born) in enumerate(people):
        data |= {f"form-{number}-relation": relation, f"form-{number}-birth_year": born}
    return browser.post(reverse("income_tax_family", args=[shop.pk], query={"year": year}), data)


def test_a_family_holds_for_later_years_and_changing_it_leaves_the_earlier(shop, browser):
    post_family(browser, shop, 2025, ("spouse", 1980), ("parent", 1950), ("", ""))
    assert len(family_in(shop, 2026).dependants) == 2

    post_family(browser, shop, 2026, ("spouse", 1980), ("", 1950), listed=2)

    assert len(family_in(shop, 2026).dependants) == 1
    assert len(family_in(shop, 2025).dependants) == 2


@pytest.mark.parametrize(
    "people", [[("child", "")], [("", 2014)], [("child", 14)], [("child", 2031)], [("spouse", 1980), ("spouse", 1981)]]
)
def test_a_family_that_cannot_be_right_is_shown_again(shop, browser, people):
    assert "errorlist" in post_family(browser, shop, 2026, *people).text
    assert not shop.households.exists()
