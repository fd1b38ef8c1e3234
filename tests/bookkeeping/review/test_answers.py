"""The page that asks by seller."""

import pytest
from django.urls import reverse

from bookkeeping.ledger import periods
from bookkeeping.ledger.accounts import SPENDING, accounts_in
from bookkeeping.review import wording
from tests.bookkeeping.review.purchases import NUMBER, UNKNOWN, accounts, ago, charge, guesses

OVERTAKEN = "answered meanwhile"


def test_every_account_has_an_example():
    assert set(wording.EXAMPLES) == set(accounts_in(*SPENDING))


def test_a_seller_is_one_question_for_its_rows_and_guesses(booked, post, asked):
    post(merchant=UNKNOWN, purchased_on=ago(20))
    booked(charge(), charge(amount=5_000, days_ago=9))
    (question,) = asked()
    assert len(question.purchases) == 3
    assert question.total_krw == 49_000


def test_an_answer_books_the_rows_corrects_the_guesses_and_holds(shop, booked, post, asked, tap):
    post(merchant=UNKNOWN, purchased_on=ago(20))
    booked(charge(days_ago=9), charge(amount=-3_000, approval=charge(days_ago=9)["approval"]))
    tap(asked()[0], "repairs")
    assert accounts(shop) == ["repairs"] * 3
    assert guesses(shop) == 0
    assert booked(charge(amount=70_000)) == {"booked": 1, "unbooked": 0, "questions": 0}
    assert accounts(shop) == ["repairs"] * 4


@pytest.mark.parametrize("second", ["repairs", "private"])
def test_a_second_answer_changes_nothing(shop, booked, asked, tap, second):
    booked(charge(), charge(amount=2_000_000, days_ago=9))
    (question,) = asked()
    tap(question, "repairs")
    assert OVERTAKEN in tap(question, second).text
    assert accounts(shop) == ["repairs"]
    assert shop.seller_rules.get().account == "repairs"


def test_rows_that_came_since_follow_the_rule_once_they_are_to_be_booked(shop, booked, imported, asked, tap, api):
    booked(charge())
    (stale,) = asked()
    booked(charge(amount=5_000, days_ago=9))
    imported("shinhan", charge(amount=7_000, days_ago=15))
    tap(stale, "repairs")
    assert accounts(shop) == ["repairs"] * 2
    assert api.book().json() == {"booked": 1, "unbooked": 0, "questions": 0}


def test_a_period_that_was_closed_since_stays_as_it_is(shop, owner, booked, post, asked, tap):
    post(merchant=UNKNOWN, purchased_on=ago(20))
    booked(charge(), charge(amount=5_000, days_ago=15))
    (stale,) = asked()
    periods.close(shop, ago(20), ago(10), user=owner)
    tap(stale, "repairs")
    assert accounts(shop) == ["other", "repairs"]


@pytest.mark.parametrize("seller", ["쿠팡", "KG이니시스", "네이버페이"])
def test_an_answer_for_an_intermediary_is_for_the_shown_purchases_alone(shop, booked, asked, tap, seller):
    booked(charge(seller))
    (stale,) = asked()
    booked(charge(seller, 5_000, 9))
    tap(stale, "supplies")
    assert accounts(shop) == ["supplies"]
    assert not shop.seller_rules.exists()
    assert booked(charge(seller, 7_000, 15))["unbooked"] == 2


def test_a_gateways_number_does_not_go_into_a_shops_rule(shop, imported, booked, asked, tap):
    imported("shinhan", charge())
    booked(charge("KG이니시스", number=NUMBER), charge("KG이니시스", 5_000, 9, number=NUMBER), layout="hometax_card")
    shop.statement_rows.filter(layout="hometax_card", amount_krw=33_000).update(
        state="twin", question="", twin=shop.statement_rows.get(merchant=UNKNOWN)
    )
    tap(next(each for each in asked() if each.name == UNKNOWN), "repairs")
    assert list(shop.seller_rules.values_list("read_name", "business_number")) == [(UNKNOWN, "")]
    assert [each.name for each in asked()] == ["KG이니시스"]


def test_a_mixed_seller_is_decided_one_by_one(shop, booked, page, browser, tap):
    booked(charge("쿠팡"), charge("쿠팡", 5_000, 9))
    response = page()
    assert "Was it for the shop, or private?" in response.text
    token = response.context["questions"][0].purchases[0].token
    latest, earlier = browser.get(reverse("purchase_review", args=[shop.pk]), {"of": token}).context["questions"]
    tap(latest, "supplies")
    tap(earlier, "private")
    assert accounts(shop) == ["private", "supplies"]


def test_a_large_purchase_has_its_own_question_and_teaches_nothing(shop, booked, asked, tap):
    shop.seller_rules.create(read_name=UNKNOWN, account="supplies")
    assert booked(charge(amount=1_000_000), charge(amount=1_000_001, days_ago=9))["booked"] == 1
    (question,) = asked()
    assert question.topic == "asset"
    assert question.offered == ["equipment", "fittings", "supplies", "private"]
    tap(question, "equipment")
    assert accounts(shop) == ["supplies", "equipment"]
    assert shop.seller_rules.get().account == "supplies"


def test_a_suppliers_large_delivery_is_no_asset(shop, booked, asked, tap):
    booked(charge(amount=2_000_000))
    tap(asked()[0], "goods")
    assert accounts(shop) == ["goods"]


@pytest.mark.parametrize("account", ["", "sales", "nonsense"])
def test_an_answer_must_be_an_account_of_spending(shop, booked, asked, tap, account):
    booked(charge())
    assert "Choose an account." in tap(asked()[0], account).text
    assert accounts(shop) == []


def test_another_shops_purchases_cannot_be_answered(shop, booked, asked, outsider, browser_of):
    booked(charge())
    address = reverse("answer_account", args=[outsider.memberships.get().shop_id])
    browser_of(outsider).post(address, {"purchases": asked()[0].tokens, "account": "goods"})
    assert accounts(shop) == []


def test_a_butchers_exempt_rows_are_asked_about_once(shop, booked, page, browser):
    def meat(days_ago):
        return charge("새별정육점", 90_000, days_ago, number=NUMBER, 비과세=90_000, vat=0)

    booked(meat(0), layout="hometax_card")
    (seller,) = page().context["food_questions"]
    for food in ("yes", "no"):
        form = {"name": seller["name"], "business_number": NUMBER, "food": food}
        browser.post(reverse("answer_seller_food", args=[shop.pk]), form)
    booked(meat(1), layout="hometax_card")
    assert list(shop.parts.values_list("is_food", flat=True)) == [True, True]
    assert page().context["food_questions"] == []


def test_an_answer_holds_for_hometaxs_spelling_of_the_seller(shop, booked, asked, tap):
    booked(charge())
    tap(asked()[0], "private")
    booked(charge(f"(주){UNKNOWN}", 44_000, 9, number=NUMBER, 업종="축산물 도매"), layout="hometax_card")
    assert accounts(shop) == ["private", "private"]


def test_an_answer_holds_for_the_cards_spelling_but_not_for_a_namesake(shop, booked, asked, tap):
    booked(charge(f"(주){UNKNOWN}", number=NUMBER), layout="hometax_card")
    tap(asked()[0], "repairs")
    assert booked(charge(amount=44_000, days_ago=9))["booked"] == 1
    assert booked(charge(amount=55_000, days_ago=20, number="2208100016"), layout="hometax_card")["booked"] == 0
    assert accounts(shop) == ["repairs", "repairs"]
