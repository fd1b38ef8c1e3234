"""Booking in bulk takes only what is sure."""

import pytest
from django.urls import reverse

from bookkeeping.ledger import periods
from bookkeeping.statements import booking
from tests.bookkeeping.bank.lists import debit
from tests.bookkeeping.factories import DAY
from tests.bookkeeping.review.purchases import NUMBER, UNKNOWN, accounts, ago, charge, guesses


def test_a_known_seller_is_booked_and_an_unknown_one_waits(shop, booked, api):
    result = booked(charge("한국전력공사", 385_000), charge(), charge(days_ago=9, amount=12_000))
    assert result == {"booked": 1, "unbooked": 2, "questions": 1}
    assert accounts(shop) == ["utilities"]
    assert api.summary()["expenses_krw"] == 385_000
    assert api.summary()["open_questions"] == 1


def test_the_spellings_of_one_seller_are_one_question(booked):
    booked(charge())
    assert booked(charge(f"(주){UNKNOWN}", 5_500, 9, number=NUMBER), layout="hometax_card")["questions"] == 1


@pytest.mark.parametrize(
    ("layout", "said", "account"),
    [
        ("hometax_card", {"업종": "축산물 도매"}, "goods"),
        ("hometax_card", {"업태": "전기통신업"}, "telecom"),
        ("hometax_invoice", {"품목명": "10월 임대료", "vat": 3_000}, "rent"),
    ],
)
def test_what_a_list_says_of_the_seller_gives_the_account(shop, booked, layout, said, account):
    booked(charge(number=NUMBER, **said), layout=layout)
    assert accounts(shop) == [account]


def test_hometaxs_copy_of_a_waiting_row_settles_it(shop, booked):
    booked(charge())
    result = booked(charge(number=NUMBER, 업종="축산물 도매"), layout="hometax_card")
    assert result == {"booked": 1, "unbooked": 0, "questions": 0}
    assert accounts(shop) == ["goods"]


def test_a_row_of_an_existing_entry_is_no_question(booked, post):
    post(merchant=UNKNOWN, total_krw=33_000)
    assert booked(charge()) == {"booked": 0, "unbooked": 0, "questions": 0}


def test_a_refund_of_a_booked_purchase_is_no_question(shop, booked, post):
    post(merchant="쿠팡", total_krw=33_000, account="repairs", purchased_on=ago(9), approval_number="30000777")
    assert booked(charge("쿠팡", -33_000, approval="30000777"))["questions"] == 0
    assert accounts(shop) == ["repairs", "repairs"]
    assert guesses(shop) == 0


def test_a_debit_cards_rows_wait_like_a_cards(shop, bank, api, asked, tap):
    bank(debit(DAY, "GS칼텍스 새별주유소", 70_000), debit(DAY, UNKNOWN, 33_000))
    assert api.book().json() == {"booked": 1, "unbooked": 1, "questions": 1}
    tap(asked()[0], "repairs")
    assert accounts(shop) == ["repairs", "vehicle"]


@pytest.mark.parametrize(
    ("seller", "chosen", "account"),
    [
        (UNKNOWN, ["repairs"], "repairs"),
        (UNKNOWN, ["repairs", "goods"], None),
        (UNKNOWN, ["private"], None),
        (UNKNOWN, ["equipment"], None),
        (UNKNOWN, [""], None),
        ("쿠팡", ["repairs", "repairs"], None),
        ("새별주유소", ["private"], "vehicle"),
        ("새별주유소", ["utilities"], None),
    ],
)
def test_earlier_choices_settle_a_seller_only_if_all_agree(shop, booked, post, seller, chosen, account):
    for index, each in enumerate(chosen):
        post(merchant=seller, account=each, purchased_on=ago(30 + index))
    booked(charge(seller))
    assert shop.entries.filter(purchased_on=DAY).values_list("account", flat=True).first() == account


def test_a_rule_comes_before_all_else(shop, booked, post):
    post(merchant="새별주유소", account="travel", purchased_on=ago(30))
    shop.seller_rules.create(read_name="새별주유소", account="utilities")
    booked(charge("새별주유소"))
    assert shop.entries.get(purchased_on=DAY).account == "utilities"


def test_a_closed_periods_rows_are_no_question(shop, owner, booked, api):
    booked(charge())
    period = periods.close(shop, DAY, DAY, user=owner)
    assert api.summary()["open_questions"] == 0
    periods.reopen(period, user=owner, reason="분류")
    assert api.summary()["open_questions"] == 1


def test_the_page_leads_on_to_the_sellers_and_home_counts_them(shop, imported, browser):
    imported("shinhan", charge(), charge(days_ago=9))
    form = {"action": "book_all", "newest": shop.statement_rows.latest("pk").pk}
    response = browser.post(reverse("statement_rows", args=[shop.pk]), form)
    assert response["Location"] == reverse("seller_review", args=[shop.pk])
    home = browser.get(reverse("overview", args=[shop.pk])).text
    assert "Sellers that need an account" in home
    assert "Spending that is not booked yet" not in home


def test_home_counts_no_row_both_with_its_seller_and_as_unbooked(shop, imported, browser):
    imported("shinhan", charge(), charge(days_ago=9))
    form = {"action": "book_all", "newest": shop.statement_rows.latest("pk").pk}
    browser.post(reverse("statement_rows", args=[shop.pk]), form)
    imported("shinhan", charge(days_ago=20))
    home = browser.get(reverse("overview", args=[shop.pk]))
    assert home.context["statement_rows"].unbooked == 3
    assert home.context["unbooked"] == {"count": 1, "total_krw": shop.statement_rows.latest("pk").amount_krw}


def test_the_released_function_still_books_every_row(shop, owner, imported):
    imported("shinhan", charge())
    (entry,) = booking.book(shop, [shop.statement_rows.get().pk], user=owner)
    assert entry.is_account_guessed
