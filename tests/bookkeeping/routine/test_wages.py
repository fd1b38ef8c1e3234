from dataclasses import replace
from datetime import date
from itertools import permutations

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import doubts, entries
from bookkeeping.routine import wages, withholding
from bookkeeping.routine.wages import Pay
from bookkeeping.tax.evidence import unevidenced
from bookkeeping.tax.periods import working_day_from
from tests.bookkeeping.bank.lists import YEAR, moved, on
from tests.bookkeeping.reconciliation.books import by_account
from tests.bookkeeping.routine.conftest import MARCH
from tests.bookkeeping.statements.purchases import states

GROSS, NET = 2_500_000, 2_226_500


def edit(entry, user, **changes):
    entry.refresh_from_db()
    entries.edit(entry, entry.values.but(**changes), user=user, seen_revision=entry.revision)


@pytest.mark.parametrize(
    ("worker", "gross", "days", "withheld"),
    [
        ("freelancer", 1_000_000, 1, (30_000, 3_000, 0)),
        ("freelancer", 30_000, 1, (900, 90, 0)),
        ("day_labourer", 200_000, 1, (1_350, 130, 0)),
        ("day_labourer", 187_000, 1, (0, 0, 0)),
        ("day_labourer", 600_000, 3, (4_050, 400, 0)),
        ("day_labourer", 600_000, 5, (0, 0, 0)),
        ("employee", 2_000_000, 1, (0, 0, 0)),
    ],
)
def test_what_is_withheld_if_nobody_gives_it(pay, worker, gross, days, withheld):
    assert pay(worker=worker, total_krw=gross, days=days).withheld == withheld


def test_a_months_withholding_is_due_on_the_tenth_of_the_next(shop, pay):
    pay()
    pay(worker="freelancer", merchant="박하늘", total_krw=1_000_000)
    pay(purchased_on=on(4, 25))
    payroll = wages.payroll(shop, MARCH)
    assert payroll.withheld == (65_000, 6_500, 235_000)
    assert payroll.due_on == working_day_from(on(4, 10))


def test_withholding_that_falls_due_on_a_sunday_is_due_on_the_monday():
    assert withholding.due_on(date(2026, 12, 25)) == date(2027, 1, 11)


@pytest.mark.parametrize("bank_first", [True, False])
@pytest.mark.parametrize("day", [on(3, 25), on(3, 20), on(4, 5)])
def test_the_transfer_of_the_net_pays_the_wage(shop, pay, bank, book_all, bank_first, day):
    steps = [pay, lambda: bank(moved(day, "김도윤", NET, "급여이체"))]
    for step in reversed(steps) if bank_first else steps:
        step()
        book_all()
    assert by_account(shop) == {"wages": GROSS}
    assert states(shop) == ["explained"]


@pytest.mark.parametrize("bank_first", [True, False])
@pytest.mark.parametrize(
    ("name", "amount"), [("3월급여", NET), ("김도윤", GROSS), ("김도윤", NET - 400), ("급여", NET + 20_000)]
)
def test_a_transfer_that_nearly_fits_is_asked_about(shop, pay, bank, book_all, answer, bank_first, name, amount):
    steps = [pay, lambda: bank(moved(on(3, 26), name, amount, "급여이체"))]
    for step in reversed(steps) if bank_first else steps:
        step()
        book_all()
    assert states(shop) == ["same"]
    assert by_account(shop) == {"wages": GROSS}
    answer(True)
    book_all()
    assert by_account(shop) == {"wages": GROSS}


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_one_transfer_pays_several_wages(shop, pay, bank, book_all, order):
    steps = [pay, lambda: pay(merchant="이하준"), lambda: bank(moved(on(3, 25), "급여", 2 * NET, "대량이체"))]
    for index in order:
        steps[index]()
        book_all()
    assert by_account(shop) == {"wages": 2 * GROSS}
    assert states(shop) == ["explained"]


def test_each_months_transfer_pays_its_own_wage(shop, pay, bank, book_all):
    bank(*(moved(on(month, 25), "김도윤", NET, "급여이체") for month in (2, 3, 4)))
    book_all()
    wage = pay()
    assert by_account(shop) == {"wages": GROSS + 2 * NET}
    assert wage.entry.settlements.get().row.day == on(3, 25)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_handing_over_what_was_withheld_is_no_second_expense(shop, pay, bank, book_all, say, order):
    def hand_over():
        bank(
            moved(on(4, 10), "국민건강보험", 490_000),
            moved(on(4, 10), "국세 원천세", 35_000),
            moved(on(4, 10), "지방세", 3_500),
            moved(on(4, 16), "지방세", 62_500),
        )
        say("국민건강보험", "insurance")
        say("지방세", "taxes")

    steps = [pay, hand_over, lambda: bank(moved(on(3, 25), "김도윤", NET, "급여이체"))]
    for index in order:
        steps[index]()
        book_all()
    assert by_account(shop) == {"wages": GROSS, "insurance": 255_000, "taxes": 62_500}


def test_the_shops_typed_share_of_the_insurance_is_paid_by_the_rest(shop, pay, record, bank, book_all):
    pay()
    record(merchant="국민건강보험", total_krw=255_000, purchased_on=on(4, 9), account="insurance", evidence="plain")
    bank(moved(on(4, 10), "국민건강보험", 490_000))
    assert states(shop) == ["explained"]


def test_voiding_and_restoring_take_the_withholding_along(shop, owner, pay, bank, say):
    wage = pay()
    bank(moved(on(3, 25), "김도윤", NET, "급여이체"), moved(on(4, 10), "국민건강보험", 490_000))
    say("국민건강보험", "insurance")
    entries.void(wage.entry, user=owner)
    assert wages.payroll(shop, MARCH).withheld.total_krw == 0
    assert by_account(shop) == {"insurance": 490_000}
    assert states(shop)[0] == "dismissed"
    entries.restore(wage.entry, user=owner)
    assert wages.payroll(shop, MARCH).withheld.total_krw == GROSS - NET
    assert by_account(shop) == {"wages": GROSS, "insurance": 255_000}
    assert states(shop)[0] == "explained"


def test_computed_tax_follows_an_edit_of_the_entry(shop, owner, pay, bank):
    wage = pay(worker="freelancer", total_krw=100_000, purchased_on=on(2, 25))
    bank(moved(on(3, 25), "김도윤", 967_000))
    edit(wage.entry, owner, total_krw=1_000_000, purchased_on=on(3, 25))
    assert wages.payroll(shop, MARCH).withheld == (30_000, 3_000, 0)
    assert states(shop) == ["explained"]


def test_given_amounts_ask_for_a_look_once_the_gross_is_edited(shop, owner, pay):
    wage = pay()
    edit(wage.entry, owner, total_krw=2_600_000)
    (wage,) = wages.payroll(shop, MARCH).wages
    assert wage.needs_a_look
    wages.change(wage, Pay.of(wage), user=owner, seen_revision=wage.entry.revision)
    assert not wages.payroll(shop, MARCH).needs_a_look


def test_a_change_of_the_withholding_reaches_the_bank_and_a_stale_form(shop, owner, pay, bank):
    wage = pay(insurance_krw=0)
    bank(moved(on(3, 25), "김도윤", NET))
    wages.change(wage, replace(Pay.of(wage), insurance_krw=235_000), user=owner, seen_revision=1)
    assert states(shop) == ["explained"]
    assert shop.settlements.get().amount_krw == NET
    with pytest.raises(RefusedError, match="meanwhile"):
        wages.change(wage, Pay.of(wage), user=owner, seen_revision=1)


def test_a_closed_period_keeps_its_withholding(shop, owner, pay):
    wage = pay()
    periods.close(shop, MARCH, on(3, 31), user=owner)
    with pytest.raises(periods.ClosedPeriodError):
        wages.change(wage, replace(Pay.of(wage), insurance_krw=0), user=owner, seen_revision=1)
    assert shop.wages.get().insurance_krw == 235_000


def test_an_employees_second_wage_in_a_month_is_asked_about(shop, pay):
    pay()
    with pytest.raises(doubts.UnansweredError) as asked:
        pay(purchased_on=on(3, 31))
    pay(purchased_on=on(3, 31), answered=asked.value.answers)
    assert by_account(shop) == {"wages": 2 * GROSS}


@pytest.mark.parametrize(
    "changes", [{"total_krw": 200_000}, {"total_krw": -5}, {"income_tax_krw": -1}, {"merchant": ""}, {"days": 0}]
)
def test_impossible_pay_is_refused(shop, pay, changes):
    with pytest.raises(RefusedError):
        pay(**changes)
    assert not shop.entries.exists()


def test_only_a_fee_with_tax_withheld_needs_no_evidence(shop, pay):
    pay(worker="freelancer", total_krw=1_000_000)
    pay(worker="freelancer", merchant="박하늘", total_krw=400_000, income_tax_krw=0)
    found = unevidenced(shop, YEAR)
    assert [row["amount_krw"] for row in found.rows] == [400_000]
    assert [row["amount_krw"] for row in found.left_off] == [1_000_000]


def test_the_form_shows_and_books_the_computed_withholding(shop, browser):
    typed = {"worker": "freelancer", "total_krw": "1,000,000", "purchased_on": "3.25"}
    assert "967,000" in browser.get(reverse("wage_preview", args=[shop.pk]), typed).text
    page = browser.post(reverse("new_wage", args=[shop.pk]), typed | {"merchant": "박하늘"}, follow=True)
    assert "33,000" in page.text
    assert f"April {working_day_from(on(4, 10)).day}" in page.text
    assert by_account(shop) == {"fees": 1_000_000}


@pytest.mark.parametrize("typed", [{"total_krw": "많이"}, {"total_krw": "-1"}, {"purchased_on": "9999-12-31"}])
def test_nothing_is_worked_out_from_what_cannot_be_saved(shop, browser, typed):
    usual = {"worker": "freelancer", "total_krw": "1,000,000", "purchased_on": "3.25"}
    assert browser.get(reverse("wage_preview", args=[shop.pk]), usual | typed).text.strip() == ""


def test_an_entrys_card_shows_withholding_only_for_a_wage(shop, pay, post):
    request = {"shop": shop, "rights": {"edit_books"}}
    wage, other = (
        render_to_string("routine/entry_card.html", {"entry": entry, "request": request})
        for entry in (pay().entry, post(purchased_on=on(3, 2)))
    )
    assert "2,226,500" in wage
    assert "withheld" not in other
    assert "It comes every month" in other


@pytest.mark.parametrize(("bill", "expense"), [(490_000, 255_000), (980_000, 510_000)])
def test_an_insurers_bill_pays_only_the_months_that_it_can_hold(shop, pay, bank, say, book_all, bill, expense):
    for month in (1, 2, 3):
        pay(purchased_on=on(month, 25))
    bank(moved(on(4, 10), "국민건강보험", bill))
    say("국민건강보험", "insurance")
    book_all()
    assert by_account(shop) == {"wages": 3 * GROSS, "insurance": expense}


@pytest.mark.parametrize("bank_first", [True, False])
@pytest.mark.parametrize(("day", "amount"), [(on(4, 10), NET), (on(4, 10), NET - 20_000), (on(3, 31), NET - 20_000)])
def test_a_late_transfer_that_says_wages_is_asked_about(shop, pay, bank, book_all, answer, bank_first, day, amount):
    steps = [pay, lambda: bank(moved(day, "3월급여", amount, "급여이체"))]
    for step in reversed(steps) if bank_first else steps:
        step()
        book_all()
    assert states(shop) == ["same"]
    answer(True)
    book_all()
    assert by_account(shop) == {"wages": GROSS}


def test_one_transfer_pays_some_of_the_wages(shop, pay, bank):
    pay()
    pay(merchant="이하준", total_krw=GROSS + 100_000)
    pay(merchant="박하늘", total_krw=GROSS + 300_000)
    bank(moved(on(3, 30), "급여", 2 * NET + 300_000, "대량이체"))
    assert states(shop) == ["explained"]


def test_a_bulk_transfer_that_nearly_fits_is_asked_about_for_each_wage(shop, pay, bank, book_all, answer):
    pay()
    pay(merchant="이하준")
    bank(moved(on(3, 25), "급여", 2 * NET - 20_000, "대량이체"))
    for _wage in range(2):
        answer(True)
        book_all()
        assert by_account(shop) == {"wages": 2 * GROSS}
    assert states(shop) == ["explained"]
