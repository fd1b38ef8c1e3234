"""A list against its own count, total and balance, and the tables that were not read."""

import pytest

from extraction.statements import Check, Sheet, read_sheets
from tests.statement_files import only_table, problems, sheet, won

CARD = "승인일|가맹점명|승인금액|승인번호|승인구분\n"
THREE = """2026.05.07|해든상회|10,000|5001|전표접수
2026.05.08|나래문구|4,000|5002|취소
2026.05.09|해든상회|2,500|5003|전표접수
"""
BANK = "거래일자|적요|출금|입금|내용|잔액\n"
MOVES = [
    "2026-05-07|이체|3000|0|해든상회|97000",
    "2026-05-08|이체|0|5000|손님|102000",
    "2026-05-09|이체|1000|0|나래문구|101000",
    "2026-05-10|이체|0|700|손님|101700",
]


def failed(*tables):
    return [check for table in tables for check in table.checks if not check.agrees]


@pytest.mark.parametrize(
    "text",
    [
        f"{CARD}{THREE}-|국내 소계 3건|16,500\n-|총 합계 소계 3건|12,500",
        f"{CARD}{THREE}|총 2건|12,500",
        f"총건수|3건|정상건수|2건\n총금액|16,500원|정상금액|12,500원\n{CARD}{THREE}",
        f"조회기간|건수합계|금액합계(원)\n2026.05.01~2026.05.31|3건|12,500\n{CARD}{THREE}",
        f"총 건수 : 3건 총 사용금액 : 12,500원\n※ 조회건수 1,000건까지 보여요\n{CARD}{THREE}",
    ],
)
def test_a_count_and_a_total_are_found_wherever_they_stand(text):
    read = only_table(text)
    assert [check.kind for check in read.checks if check.agrees] == ["count", "total"]
    assert (failed(read), read.problems) == ([], [])


def test_a_missing_row_fails_the_count_and_the_total():
    read = only_table(f"{CARD}{THREE}|총 4건|19,500")
    assert failed(read) == [Check("count", 4, 3), Check("total", 19_500, 12_500)]


def test_a_total_with_cancelled_rows_does_not_excuse_a_wrong_net():
    read = only_table(f"총금액|16,500|정상금액|8,500\n{CARD}{THREE}")
    assert failed(read) == [Check("total", 8_500, 12_500)]


def test_each_cards_total_covers_its_own_rows():
    assert failed(only_table(f"{CARD}{THREE}합계||12,500\n2026.05.10|해든상회|700|5004|전표접수\n합계||700")) == []


def test_a_summary_sheet_proves_the_sheet_after_it():
    summary = sheet("조회기간|금액합계(원)|건수합계(건)\n2026.05.01 ~ 2026.05.31|13000|3", "카드이용내역")
    assert failed(*read_sheets([summary, sheet(CARD + THREE)])) == [Check("total", 13_000, 12_500)]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (1, 0, 3, 2)])
def test_a_running_balance_proves_rows_in_any_order(order):
    read = only_table(BANK + "\n".join(MOVES[index] for index in order))
    assert [(check.kind, check.agrees) for check in read.checks] == [("balance", True)]


def test_a_balance_names_the_row_at_which_it_fails():
    read = only_table("총건수|4\n" + BANK + "\n".join(MOVES).replace("|1000|", "|1900|"))
    assert failed(read) == [Check("balance", 101_000, 100_100, number=5)]


@pytest.mark.parametrize("kept", [(0, 2), (1, 3)])
def test_a_list_of_one_side_only_has_gaps_and_does_not_fail(kept):
    assert only_table(BANK + "\n".join(MOVES[index] for index in kept)).checks == []


def test_a_withdrawal_that_is_taken_back_stays_in_its_columns_total():
    read = only_table(f"{BANK}{MOVES[0]}\n{MOVES[1]}\n2026-05-08|취소|-1000|0|해든상회|103000\n합계||2000|5000||")
    assert [(check.kind, check.agrees) for check in read.checks] == [("total", True), ("balance", True)]


def test_pages_are_proved_together():
    pages = [sheet(f"계좌번호|110-000-001234\n{BANK}{lines}") for lines in ("\n".join(MOVES[:2]), MOVES[3])]
    assert [check.kind for check in failed(*read_sheets(pages))] == ["balance"]


def test_two_accounts_are_proved_apart():
    first, second = "\n".join(MOVES[:2]), "2026-05-07|이체|100|0|가게|900\n2026-05-08|이체|0|50|손님|950"
    tables = read_sheets([sheet(f"계좌번호|110-000-001234\n{BANK}{first}\n계좌번호|110-000-005678\n{BANK}{second}")])
    assert [table.account for table in tables] == ["1234", "5678"]
    assert failed(*tables) == []


@pytest.mark.parametrize(
    "other",
    [
        sheet("승인일|가맹점명|승인금액(USD)\n2026.05.11|CLOUD|12.50", "둘째"),
        sheet("2026.05.11|해든상회|700\n2026.05.12|해든상회|900", "둘째"),
        sheet("날짜|거래처|금액\n2026.05.11|나래문구|700", "둘째"),
        sheet(CARD + THREE, "둘째"),
        Sheet("둘째", [], unread="damaged"),
    ],
    ids=["in dollars", "no header", "of an unsure kind", "a copy", "not opened"],
)
def test_a_sheet_that_is_not_read_is_named(other):
    (read,) = read_sheets([sheet(CARD + THREE), other])
    assert [(problem.code, problem.value) for problem in read.problems] == [("unread_table", "둘째")]


@pytest.mark.parametrize(
    "other",
    [
        "이용일|이용가맹점|적용구분|이용금액\n2026.04.28|주유소|할인|60,000",
        "이용일|가맹점|국가|청구금액\n2026.05.07|해든상회|USA|10,000",
        "결제일|결제계좌|청구금액\n2026.06.14|가게통장|12,500",
    ],
    ids=["discounts", "a breakdown", "a summary"],
)
def test_a_table_that_holds_no_further_transactions_is_passed_over(other):
    (read,) = read_sheets([sheet(CARD + THREE + other)])
    assert (sum(won(read)), problems(read)) == (12_500, [])
