import io

import pytest

from bookkeeping.reconciliation import rows
from bookkeeping.statements import importing
from bookkeeping.statements.selectors import waiting
from tests.bookkeeping.bank.lists import on
from tests.bookkeeping.statements.purchases import totals
from tests.statement_files import as_text

ABROAD = {"day": on(3, 28).isoformat(), "seller": "NIMBUSHOST.EXAMPLE", "approval": "310014"}
PENDING = ABROAD | {"amount": 31_240, "매입구분": "승인"}
POSTED = ABROAD | {"amount": 31_620, "매입구분": "결제확정"}
LOTTE = ["이용일자", "이용시간", "이용카드", "이용가맹점", "이용금액", "승인번호", "취소여부", "취소일자", "취소금액"]


@pytest.fixture
def lotte(shop, owner):
    """A purchase of 80,000, of which so much has been cancelled by a day."""

    def download(cancelled, day):
        line = [on(3, 26), "10:00", "본인", "달빛식자재", 80_000, "41000026", "Y", on(3, day), -cancelled]
        file = io.BytesIO(as_text([LOTTE, line]))
        return importing.accept(importing.receive(shop, "롯데.csv", file, user=owner), user=owner)

    return download


@pytest.mark.parametrize("books_between", [True, False])
@pytest.mark.parametrize("downloads", [(PENDING, POSTED), (POSTED, PENDING)])
def test_a_pending_charge_that_settles_is_one_purchase(shop, imported, book_all, downloads, books_between):
    imported("shinhan", downloads[0])
    if books_between:
        book_all()
    imported("shinhan", downloads[1])
    assert waiting(shop).unbooked_krw == (0 if books_between else 31_620)
    book_all()
    assert totals(shop) == [31_620]


def test_a_charge_that_is_posted_on_a_later_day_is_one_purchase(shop, imported, book_all):
    imported("shinhan", PENDING)
    imported("shinhan", POSTED | {"day": on(4, 1).isoformat(), "amount": 31_240})
    book_all()
    assert totals(shop) == [31_240]


@pytest.mark.parametrize(("undone", "left"), [(0, 31_620), (1, 31_240)])
def test_undoing_either_download_leaves_the_others_amount(shop, owner, imported, book_all, undone, left):
    downloads = [imported("shinhan", PENDING), imported("shinhan", POSTED)]
    book_all()
    importing.undo(downloads[undone], user=owner)
    assert totals(shop) == [left]


def test_a_charge_that_was_left_out_stays_out_when_it_settles(shop, imported, book_all):
    imported("shinhan", PENDING)
    rows.set_aside(shop, [shop.statement_rows.get().pk])
    imported("shinhan", POSTED)
    book_all()
    assert totals(shop) == []


def test_two_rows_that_one_file_has_under_one_number_stay_two(shop, imported, book_all):
    imported("shinhan", PENDING)
    imported("shinhan", PENDING, POSTED)
    book_all()
    assert totals(shop) == [31_240, 31_620]


@pytest.mark.parametrize("downloads", [[(20_000, 27), (50_000, 30)], [(50_000, 30), (20_000, 27)]])
def test_a_cancelled_part_that_grows_is_one_refund(shop, lotte, book_all, downloads):
    for cancelled, day in downloads:
        lotte(cancelled, day)
        book_all()
    assert totals(shop) == [-50_000, 80_000]


def as_released(shop, statement):
    """Release 0.1 kept only a cancellation of the whole, on the purchase's day."""
    shop.statement_rows.filter(amount_krw__gt=0).delete()
    shop.statement_rows.update(amount_krw=-80_000, day=on(3, 26), is_only_marked=True, state="asked")
    shop.statements.filter(pk=statement.pk).update(sha256="")
    return shop.statement_rows.get()


def test_a_partial_cancellation_that_was_read_as_whole_is_mended_by_the_next_download(shop, lotte, book_all):
    misread = as_released(shop, lotte(80_000, 26))
    lotte(20_000, 28)
    book_all()
    misread.refresh_from_db()
    assert (totals(shop), misread.state) == ([-20_000, 80_000], "aside")


def test_a_voided_purchase_that_was_left_out_does_not_come_back(shop, lotte, book_all):
    rows.set_aside(shop, [as_released(shop, lotte(80_000, 26)).pk])
    lotte(80_000, 26)
    book_all()
    assert totals(shop) == []
