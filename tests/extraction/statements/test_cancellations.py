from datetime import date

import pytest

from extraction.statements import read_sheets
from extraction.statements.rows import Cancelled
from tests.statement_files import only_table, problems, sheet, won

HYUNDAI = "승인일|가맹점명|승인금액|승인번호|취소일|승인구분\n"
LOTTE = "이용일자|이용가맹점|이용금액|승인번호|취소여부|취소일자|취소금액\n"
KB = "이용일|이용하신곳|국내이용금액(원)|상태|승인번호\n"
SAMSUNG = "승인일자|승인시각|가맹점명|승인금액(원)|승인번호|취소여부\n"
UNKNOWN = "사용일시|사용처|구분|사용금액|승인번호\n"


@pytest.mark.parametrize("status", ["2026.05.09|취소", "-|취소전표접수"])
def test_a_voided_purchase_is_itself_and_its_cancellation_on_its_own_day(status):
    purchase, cancellation = only_table(f"{HYUNDAI}2026.05.07|해든상회|9,000|5001|{status}").rows
    assert (purchase.amount_krw, cancellation.amount_krw) == (9_000, -9_000)
    assert cancellation.date == purchase.date == date(2026, 5, 7)
    assert cancellation.approval_number == purchase.approval_number == "5001"


def test_a_cancelled_part_is_a_refund_on_the_day_of_cancelling():
    read = only_table(f"{LOTTE}2026.05.07|해든상회|50,000|5001|Y|2026.05.09|-12,000")
    assert [(row.date.day, row.amount_krw) for row in read.rows] == [(7, 50_000), (9, -12_000)]


def test_a_refund_of_a_part_does_not_take_the_purchases_vat():
    header = "이용일시|가맹점명|국내이용금액(원)|취소금액|부가세(원)\n"
    read = only_table(f"{header}2026.05.07|해든상회|55,000|11,000|5,000")
    assert [row.vat_krw for row in read.rows] == [5_000, None]


@pytest.mark.parametrize(
    ("status", "amounts"),
    [
        ("전표매입", [9_000]),
        ("EDC특약가맹점취소승인발생매출건", [9_000]),
        ("승인취소", [9_000, -9_000]),
        ("취소전표매입", [-9_000]),
    ],
)
def test_kb_shows_a_void_and_a_refund_by_their_status_alone(status, amounts):
    assert won(only_table(f"{KB}2026-05-07|해든상회|9000|{status}|5001")) == amounts


@pytest.mark.parametrize(
    ("lines", "amounts"),
    [
        (["9000|5001|-", "9000|5001|전체취소"], [9_000, -9_000]),
        (["9000|5001|부분취소", "-2000|5001|부분취소"], [9_000, -2_000]),
        (["9000|5001|-", "2000|5001|부분취소", "3000|5001|부분취소"], [9_000, -2_000, -3_000]),
        (["9000|5001|전체취소", "9000|5001|전체취소"], [9_000, -9_000]),
        (["9000|5001|전체취소", "9000|5002|-"], [9_000, -9_000, 9_000]),
    ],
)
def test_other_lines_with_the_approval_number_say_what_a_marked_one_is(lines, amounts):
    assert won(only_table(SAMSUNG + "\n".join(f"2026.05.07|10:30|해든상회|{line}" for line in lines))) == amounts


def test_a_purchase_and_its_cancellation_may_be_on_two_pages():
    pages = [sheet(f"{SAMSUNG}2026.05.07|10:30|해든상회|9000|5001|{mark}") for mark in ("-", "전체취소")]
    assert [won(read) for read in read_sheets(pages)] == [[9_000], [-9_000]]


def test_a_partial_cancellation_of_an_unknown_amount_is_reported():
    read = only_table(f"{SAMSUNG}2026.05.07|10:30|해든상회|9000|5001|부분취소")
    assert (won(read), problems(read)) == ([], [(2, "unclear_cancellation")])


def test_every_cancelling_message_is_a_refund():
    read = only_table("문자일시|가맹점명|금액|구분\n05/07 10:30|해든상회|9,000|취소", year=2026)
    assert [(row.amount_krw, row.cancelled) for row in read.rows] == [(-9_000, Cancelled.SIGNED)]


def test_a_tax_exports_marked_row_is_left_for_the_app_to_ask_about():
    read = only_table("이용일|가맹점명|매출금액|사업자번호|취소여부\n2026.05.07|해든상회|9000||Y")
    assert [(row.amount_krw, row.cancelled) for row in read.rows] == [(-9_000, Cancelled.MARKED)]


@pytest.mark.parametrize(
    ("last_line", "amounts", "reported"),
    [
        ("", [20_000], [(3, "unclear_cancellation")]),
        ("합계|||20,000|", [20_000, 9_000, -9_000], []),
        ("합계|||11,000|", [20_000, -9_000], []),
    ],
)
def test_in_an_unknown_layout_the_total_tells_a_void_from_a_refund(last_line, amounts, reported):
    read = only_table(
        f"{UNKNOWN}2026-05-07|해든상회|승인|20,000|5001\n2026-05-08|나래문구|취소|9,000|5002\n{last_line}"
    )
    assert won(read) == amounts
    assert problems(read) == reported
