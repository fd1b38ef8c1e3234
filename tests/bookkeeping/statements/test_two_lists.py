"""One card's purchases in two lists that do not describe them alike."""

import io
from datetime import timedelta

import pytest

from bookkeeping.statements import importing
from tests.bookkeeping.factories import DAY
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, states, totals

OTHER_DAY = (DAY - timedelta(days=1)).isoformat()
SIGN = CARD | {"seller": "다있소 예시점"}
COMPANY = HOMETAX | {"seller": "(주)아성유통"}
SECOND = {"day": OTHER_DAY, "amount": 22_000, "supply": 20_000, "vat": 2_000, "approval": "30019999"}


def on_card(row, digits):
    return row | {"카드번호": f"5100-00**-****-{digits}"}


def test_a_card_message_is_its_lists_row(shop, owner, imported, book_all):
    imported("samsung", on_card(CARD, "1234"))
    text = f"[Web발신]\n삼성1234승인 김*결\n8,700원 일시불\n{DAY:%m/%d} 12:30 달토끼분식\n누적2,039,000원"
    statement = importing.receive(shop, "문자.txt", io.BytesIO(text.encode()), user=owner)
    importing.set_year(statement, DAY.year)
    importing.accept(statement, user=owner)
    book_all()
    assert states(shop) == ["linked", "linked"]
    assert totals(shop) == [8_700]


@pytest.mark.parametrize(("digits", "expected"), [("1234", "twin"), ("5678", "same")])
def test_one_card_day_and_amount_is_one_purchase_under_any_name(shop, imported, digits, expected):
    imported("samsung", on_card(SIGN, "1234"))
    imported("hometax_card", on_card(COMPANY, digits))
    assert states(shop) == ["open", expected]


def test_a_name_is_a_better_match_than_the_card(shop, imported):
    imported("samsung", on_card(SIGN, "1234"), on_card(CARD | {"approval": "30019999"}, "1234"))
    imported("hometax_card", on_card(HOMETAX, "1234"))
    assert shop.statement_rows.get(layout="hometax_card").twin.merchant == CARD["seller"]


@pytest.mark.parametrize("books_between", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_two_names_that_meet_at_two_amounts_are_one_seller(shop, imported, book_all, order, books_between):
    for layout, row in [("shinhan", SIGN), ("hometax_card", COMPANY)][::order]:
        imported(layout, row, row | SECOND)
        if books_between:
            book_all()
    book_all()
    assert states(shop) == ["linked"] * 4
    assert totals(shop) == [8_700, 22_000]


@pytest.mark.parametrize("second", [{"day": OTHER_DAY}, SECOND | {"seller": "건너편 국수"}])
def test_one_amount_twice_or_a_third_name_is_still_asked_about(shop, imported, second):
    imported("shinhan", SIGN, SIGN | second | {"approval": "30019999"})
    imported("hometax_card", COMPANY, COMPANY | second | {"seller": COMPANY["seller"]})
    assert states(shop) == ["open", "open", "same", "same"]
