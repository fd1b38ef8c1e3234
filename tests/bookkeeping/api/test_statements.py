import io

import pytest

from bookkeeping.ledger import periods
from bookkeeping.shops import profile
from bookkeeping.shops.models import Role
from bookkeeping.statements import batching, importing, models, parsing, queue, working
from tests.bookkeeping.api.refusals import refusal
from tests.bookkeeping.factories import DAY, picture
from tests.bookkeeping.statements.purchases import CARD
from tests.extraction.statements.containers import locked_xlsx
from tests.statement_files import as_text, table

FUEL = CARD | {"seller": "바른주유소", "amount": 55_000, "approval": "00412345"}
CARD_LIST = as_text(table("shinhan", CARD, FUEL))
WRONG_TOTAL = as_text(table("shinhan", CARD, {"seller": "총 1건", "amount": 9_700}))
SALES_HEADER = ["정산일", "입금액"]
SALES_LIST = as_text([SALES_HEADER, [DAY.isoformat(), 50_000]])


@pytest.fixture
def sales_layout(shop):
    """The owner has mapped these columns before."""
    signature = parsing.signature(SALES_HEADER)
    mapping = {"signature": signature, "source": "sales", "channel": "baemin", "columns": {"date": 0, "amount": 1}}
    shop.saved_mappings.create(signature=signature, mapping=mapping)


def test_a_known_layout_is_imported_with_no_further_call(api):
    answer = api.import_file(CARD_LIST)
    state = answer.json()
    assert (answer.status_code, state["status"]) == (202, "imported")
    assert (state["row_count"], state["new_count"], state["unread_rows"]) == (2, 2, [])
    assert api.read(f"statements/{state['id']}").json() == state


def test_the_same_bytes_give_the_same_statement(api):
    first, second = api.import_file(CARD_LIST), api.import_file(CARD_LIST)
    assert (second.status_code, second.json()) == (200, first.json())


def test_rows_that_were_not_read_are_listed(api):
    state = api.import_file(as_text(table("shinhan", CARD, FUEL | {"amount": "육만"}))).json()
    assert state["status"] == "imported"
    assert [(each["row"], each["code"], each["value"]) for each in state["unread_rows"]] == [(3, "amount", "육만")]


def test_a_file_with_no_readable_row_waits_with_its_rows(api):
    state = api.import_file(as_text(table("shinhan", FUEL | {"amount": "육만"}))).json()
    assert (state["status"], len(state["unread_rows"])) == ("needs_input", 1)


def test_an_unknown_layout_needs_input(api):
    state = api.import_file(SALES_LIST).json()
    assert state["status"] == "needs_input"
    assert api.read(f"statements/{state['id']}").json() == state
    assert api.summary()["open_questions"] == 1


def test_sales_go_into_the_ledger_at_once(api, sales_layout):
    assert api.import_file(SALES_LIST).json()["status"] == "imported"
    assert api.summary()["sales_krw"] == 50_000


def test_sales_on_a_day_with_other_sales_need_input(api, sales_layout):
    api.enter(kind="sale", channel="baemin")
    assert api.import_file(SALES_LIST).json()["status"] == "needs_input"
    assert api.summary()["sales_krw"] == 11_000


def test_a_file_that_breaks_a_rule_waits_and_names_it(api, sales_layout, shop, owner):
    periods.close(shop, DAY, DAY, user=owner)
    state = api.import_file(SALES_LIST).json()
    assert state["status"] == "needs_input"
    assert "closed" in state["message"]


def test_a_waiting_file_is_imported_when_it_is_sent_again(api, shop, owner):
    waiting = importing.receive(shop, "내역.csv", io.BytesIO(CARD_LIST), user=owner)
    state = api.import_file(CARD_LIST).json()
    assert (state["id"], state["status"]) == (waiting.pk, "imported")


@pytest.mark.parametrize(("data", "code"), [(b"PK\x03\x04cut", "unreadable"), (as_text(table("shinhan")), "no_rows")])
def test_a_file_with_nothing_to_import_is_not_kept(api, shop, data, code):
    assert refusal(api.import_file(data)) == (422, code)
    assert not shop.statements.exists()


def test_a_password_does_no_harm_to_an_open_file(api):
    assert api.import_file(CARD_LIST, password="800101").json()["status"] == "imported"


def test_an_undone_import_has_failed_and_can_be_sent_again(api, shop, owner):
    first_id = api.import_file(CARD_LIST).json()["id"]
    importing.undo(shop.statements.get(), user=owner)
    assert api.read(f"statements/{first_id}").json()["status"] == "failed"
    assert api.import_file(CARD_LIST).status_code == 202


def test_rows_count_once_they_are_booked(api, shop):
    profile.update_profile(shop, trade="restaurant", has_employees=True)  # or else the meal is a question
    api.import_file(CARD_LIST)
    assert api.summary()["expenses_krw"] == 0
    assert api.book().json() == {"booked": 2, "unbooked": 0, "questions": 0}
    assert api.book().json()["booked"] == 0
    assert api.summary()["expenses_krw"] == 63_700


def test_a_cancellation_is_booked_with_its_purchase(api):
    api.import_file(as_text(table("shinhan", FUEL | {"amount": -5_000}, FUEL)))
    assert api.book().json() == {"booked": 2, "unbooked": 0, "questions": 0}
    assert api.summary()["expenses_krw"] == 50_000


def test_a_row_that_is_asked_about_is_not_booked(api, shop, post):
    profile.update_profile(shop, trade="restaurant", has_employees=True)  # or else the meal is a question
    post(total_krw=55_000, merchant="한길에너지")
    api.import_file(CARD_LIST)
    assert api.book().json() == {"booked": 1, "unbooked": 0, "questions": 1}
    assert api.summary()["open_questions"] == 1


def test_rows_of_a_closed_day_are_left(api, shop, owner):
    api.import_file(CARD_LIST)
    periods.close(shop, DAY, DAY, user=owner)
    assert api.book().json() == {"booked": 0, "unbooked": 2, "questions": 0}


@pytest.mark.parametrize(
    ("role", "statuses"),
    [(Role.BOOKKEEPER, [200, 200, 200]), (Role.ACCOUNTANT, [403, 403, 200]), (Role.EMPLOYEE, [403, 403, 403])],
)
def test_statements_follow_the_roles(api, program_of, member, role, statuses):
    statement_id = api.import_file(CARD_LIST).json()["id"]
    program = program_of(member(role))
    tried = [program.import_file(CARD_LIST), program.book(), program.read(f"statements/{statement_id}")]
    assert [each.status_code for each in tried] == statuses


def test_another_shop_neither_sees_nor_books_a_statement(api, program_of, outsider):
    statement_id = api.import_file(CARD_LIST).json()["id"]
    other = program_of(outsider)
    assert other.read(f"statements/{statement_id}").status_code == 404
    assert other.book().json()["booked"] == 0


def test_a_longer_file_is_queued_and_then_imported_with_no_further_call(api, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_ROWS", 1)
    state = api.import_file(CARD_LIST).json()
    assert state["status"] == "queued"
    assert api.import_file(CARD_LIST).json() == state
    working.do_all_due()
    assert api.read(f"statements/{state['id']}").json()["status"] == "imported"


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (CARD_LIST, "imported"),
        (WRONG_TOTAL, "needs_input"),
        (SALES_LIST, "needs_input"),
        (b"PK\x03\x04cut", "failed"),
    ],
    ids=["sound", "wrong total", "unknown layout", "damaged"],
)
def test_a_large_file_is_opened_by_the_worker(api, monkeypatch, data, status):
    for module in (models, queue, importing):
        monkeypatch.setattr(module, "LARGE_FILE_BYTES", 0)
    state = api.import_file(data).json()
    assert state["status"] == "queued"
    working.do_all_due()
    assert api.read(f"statements/{state['id']}").json()["status"] == status


def test_a_locked_file_goes_on_when_it_is_sent_with_its_password(api):
    data = locked_xlsx("800101")
    asked = api.import_file(data).json()
    assert (asked["status"], asked["needs"]) == ("needs_input", "password")
    assert "does not open" in api.import_file(data, password="0000").json()["message"]
    state = api.import_file(data, password="800101").json()
    assert (state["id"], state["status"]) == (asked["id"], "imported")


def test_a_file_with_no_year_goes_on_when_it_is_sent_with_one(api):
    data = as_text(table("shinhan", CARD | {"day": "03.04"}))
    assert api.import_file(data).json()["needs"] == "year"
    assert refusal(api.import_file(data, year=DAY.year + 1)) == (422, "invalid")
    assert api.import_file(data, year=DAY.year - 1).json()["status"] == "imported"


def test_a_file_whose_total_differs_is_not_imported_unasked(api):
    state = api.import_file(WRONG_TOTAL).json()
    assert (state["status"], state["needs"]) == ("needs_input", "accepts_mismatch")
    assert {"kind": "total", "stated": 9_700, "read": 8_700, "agrees": False} in state["checks"]
    assert api.import_file(WRONG_TOTAL, accepts_mismatch="true").json()["status"] == "imported"


def test_a_photo_goes_to_the_receipts(api, shop):
    answer = api.import_file(picture())
    assert refusal(answer) == (422, "sent_to_receipts")
    assert answer["Location"] == f"/api/v1/receipts/{shop.receipts.get().pk}"
