"""A known business number brings its name, and a doubtful name is marked until something bears it out."""

import pytest

from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.services import post_entry
from bookkeeping.reconciliation import entries
from bookkeeping.reconciliation.sellers import has_doubtful_name
from bookkeeping.statements import importing
from extraction.findings import finding
from tests.bookkeeping.factories import OLD_DAY, shown_form, url, values_of
from tests.bookkeeping.statements.purchases import CARD, HOMETAX

NUMBER = "9992200449"
NOTE = "name was not read clearly"
EARLIER_ROW = HOMETAX | {"seller": "달토끼분식", "number": NUMBER, "amount": 22_000, "supply": 20_000, "vat": 2_000}


@pytest.fixture
def photo(read):
    def read_with(merchant, *, doubtful=False, number=NUMBER, **changes):
        doubts = [finding("merchant_unclear", merchant=merchant)] if doubtful else []
        return read(merchant=merchant, business_number=number, reading={"doubts": doubts}, **changes)

    return read_with


@pytest.fixture
def known(post):
    return lambda name, total_krw=30_000: post(merchant=name, business_number=NUMBER, total_krw=total_krw)


def fresh(entry):
    entry.refresh_from_db()
    return entry


@pytest.mark.parametrize(
    ("name", "doubtful", "booked"),
    [
        ("달토기 분식", False, "달토끼 분식"),
        ("닫도기 문식", True, "달토끼 분식"),
        ("신용구매", True, "달토끼 분식"),
        (None, False, "달토끼 분식"),
        ("은하수 문구", False, "은하수 문구"),
    ],
)
def test_a_typed_name_mends_a_reading_but_not_a_clear_other_name(known, photo, name, doubtful, booked):
    known("달토끼 분식")
    entry = photo(name, doubtful=doubtful).entry
    assert entry.merchant == booked
    assert not has_doubtful_name(entry)


def test_the_stored_reading_keeps_the_name_as_read(known, photo):
    known("달토끼 분식")
    receipt = photo("닫도기 문식", doubtful=True)
    assert receipt.reading.document["merchant"] == "닫도기 문식"
    assert "merchant" not in receipt.entry.typed


@pytest.mark.parametrize("is_booked", [False, True])
def test_a_list_gives_the_name(imported, book_all, photo, is_booked):
    imported("hometax_card", EARLIER_ROW)
    if is_booked:
        book_all()
    assert photo("닫도기 문식", doubtful=True).entry.merchant == "달토끼분식"


def test_an_undone_list_gives_none(imported, photo, owner):
    importing.undo(imported("hometax_card", EARLIER_ROW), user=owner)
    assert photo("닫도기 문식", doubtful=True).entry.merchant == "닫도기 문식"


def test_a_typed_name_comes_before_a_lists(imported, known, photo):
    imported("hometax_card", EARLIER_ROW)
    known("달토끼 분식집")
    assert photo("닫도기 문식", doubtful=True).entry.merchant == "달토끼 분식집"


@pytest.mark.parametrize(("was_doubtful", "booked"), [(False, "달토끼 분식"), (True, "닫도기 문식")])
def test_only_a_clear_photo_teaches_a_doubtful_one(photo, was_doubtful, booked):
    photo("달토끼 분식", doubtful=was_doubtful, total_krw=5_000, items=[])
    assert photo("닫도기 문식", doubtful=True).entry.merchant == booked


def test_one_clear_photo_does_not_overrule_another(photo):
    photo("달토기 분식", total_krw=5_000, items=[])
    assert photo("달토끼 분식").entry.merchant == "달토끼 분식"


def test_a_void_entry_teaches_nothing(known, photo, owner):
    entries.void(known("달토끼 분식"), user=owner)
    assert photo("닫도기 문식", doubtful=True).entry.merchant == "닫도기 문식"


def test_neither_does_a_sample_nor_another_shop(shop, owner, outsider, photo):
    values = values_of(merchant="달토끼 분식", business_number=NUMBER)
    post_entry(shop, values, user=owner, basis=Basis.PERSON, is_sample=True)
    post_entry(outsider.memberships.get().shop, values, user=outsider, basis=Basis.PERSON)
    assert photo("닫도기 문식", doubtful=True).entry.merchant == "닫도기 문식"


@pytest.mark.parametrize(
    ("name", "doubtful", "booked"),
    [
        ("별무리마트 청주점", False, "별무리마트 청주점"),
        ("별무리마트 청주점", True, "별무리마트 청주점"),
        ("별무리마트 총주점", True, "별무리마트 충주점"),
        (None, False, "별무리마트"),
    ],
)
def test_a_chains_branches_share_a_number(known, photo, name, doubtful, booked):
    known("별무리마트 충주점")
    assert photo(name, doubtful=doubtful).entry.merchant == booked


@pytest.mark.parametrize("names", [["(주)케이지이니시스"], ["은하수 문구", "새벽별약국"]])
def test_a_number_of_many_shops_brings_no_name(known, photo, names):
    for index, name in enumerate(names):
        known(name, total_krw=30_000 + index)
    entry = photo("닫도기 문식", doubtful=True).entry
    assert entry.merchant == "닫도기 문식"
    assert has_doubtful_name(entry)


@pytest.mark.parametrize("photo_comes_first", [True, False])
@pytest.mark.parametrize(("listed", "booked"), [("달토끼분식", "달토끼분식"), ("KG이니시스", "닫도기 문식")])
def test_the_purchases_own_row_beats_a_doubtful_name(imported, book_all, photo, photo_comes_first, listed, booked):
    if not photo_comes_first:
        imported("shinhan", CARD | {"seller": listed})
        book_all()
    entry = photo("닫도기 문식", doubtful=True, number=None, approval_number=CARD["approval"]).entry
    if photo_comes_first:
        imported("shinhan", CARD | {"seller": listed})
    assert fresh(entry).merchant == booked
    assert has_doubtful_name(entry) == (booked != listed)


def test_the_doubt_returns_when_the_row_is_taken_back(imported, photo, owner):
    entry = photo("닫도기 문식", doubtful=True, number=None, approval_number=CARD["approval"]).entry
    importing.undo(imported("shinhan", CARD), user=owner)
    assert fresh(entry).merchant == "닫도기 문식"
    assert has_doubtful_name(entry)


def test_a_doubtful_name_is_posted_and_marked_until_it_is_confirmed(browser, photo):
    entry = photo("뭉게뭉게", doubtful=True).entry
    assert NOTE in browser.get(url("entry", entry)).text
    browser.post(url("confirm_name", entry), {"revision": entry.revision})
    assert NOTE not in browser.get(url("entry", entry)).text
    assert photo("뭉게묭게", doubtful=True, total_krw=5_000, items=[]).entry.merchant == "뭉게뭉게"


def test_a_name_that_changed_meanwhile_is_not_confirmed_unseen(browser, photo):
    entry = photo("뭉게뭉게", doubtful=True).entry
    browser.post(url("confirm_name", entry), {"revision": entry.revision - 1})
    assert has_doubtful_name(fresh(entry))


@pytest.mark.parametrize(("changes", "is_marked"), [({"merchant": "몽게뭉게"}, False), ({"memo": "회식"}, True)])
def test_only_correcting_the_name_removes_the_mark(edit, photo, changes, is_marked):
    entry = photo("뭉게뭉게", doubtful=True).entry
    assert edit(entry, **changes).status_code == 302
    assert has_doubtful_name(fresh(entry)) is is_marked


def test_a_waiting_receipt_shows_the_mark(browser, photo):
    receipt = photo("뭉게뭉게", doubtful=True, purchased_on=OLD_DAY)
    assert NOTE in browser.get(url("confirm", receipt)).text


def test_a_waiting_receipt_opens_with_the_known_name(browser, known, photo):
    receipt = photo("닫도기 문식", doubtful=True, purchased_on=OLD_DAY)
    known("달토끼 분식")
    response = browser.get(url("confirm", receipt))
    assert shown_form(response)["merchant"] == "달토끼 분식"
    assert NOTE not in response.text
