import pytest
from django.urls import reverse

from bookkeeping.reconciliation import entries
from bookkeeping.reports.summary import count_open_questions
from bookkeeping.routine.overlaps import overlaps
from tests.bookkeeping.bank.lists import charge, moved, on
from tests.bookkeeping.factories import url
from tests.bookkeeping.reconciliation.books import by_account

INSURER = "국민건강보험공단"


@pytest.fixture
def bill_by_card(shop, imported, book_all):
    def book():
        imported("kb", charge(on(4, 10), INSURER, 490_000))
        book_all()
        return shop.entries.get(merchant=INSURER)

    return book


def test_a_cost_that_came_twice_in_an_earlier_month_is_on_home(shop, browser, declare, enter, bank, say):
    enter(declare())
    bank(moved(on(3, 31), "최건물", 1_650_000))
    say("최건물", "rent")

    assert count_open_questions(shop) == 1
    assert "March 별빛빌딩" in browser.get(reverse("checklist_glance", args=[shop.pk])).text


def test_an_insurers_bill_by_card_is_asked_about_until_its_total_is_corrected(shop, owner, browser, pay, bill_by_card):
    pay()
    bill = bill_by_card()
    assert count_open_questions(shop) == 1
    assert "include the workers" in browser.get(url("entry", bill)).text

    entries.edit(bill, bill.values.but(total_krw=255_000), user=owner, seen_revision=bill.revision)

    assert overlaps(shop) == []
    assert by_account(shop) == {"wages": 2_500_000, "insurance": 255_000}


def test_the_owner_can_say_that_a_bill_has_no_workers_share(shop, browser, pay, bill_by_card):
    bill = bill_by_card()
    assert overlaps(shop) == []
    pay()
    assert len(overlaps(shop)) == 1

    browser.post(url("confirm_bill", bill))

    assert overlaps(shop) == []
