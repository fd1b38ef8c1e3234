import pytest

from extraction.statements import Check, read_sheets
from tests.statement_files import only_table, problems, sheet, won

PURCHASES = "이용일|가맹점명|이용금액|결제방법\n2026-05-07|해든상회|9000|일시불"


@pytest.mark.parametrize(
    "line", ["예시은행|300000|현금서비스", "예시은행|300000|단기카드대출(현금서비스)", "카드론|300000|"]
)
def test_a_loan_is_reported_and_is_no_spending(line):
    read = only_table(f"{PURCHASES}\n2026-05-08|{line}")
    assert won(read) == [9_000]
    assert problems(read) == [(3, "card_loan")]


@pytest.mark.parametrize("total", [9_000, 309_000])
def test_a_total_may_count_a_loan_or_not(total):
    read = only_table(f"{PURCHASES}\n2026-05-08|예시은행|300000|현금서비스\n합계||{total}")
    assert read.checks == [Check("total", total, total)]


def test_a_table_under_a_heading_of_loans_has_no_purchases():
    loans = "■ 단기카드대출 이용내역\n이용일|가맹점명|이용금액|결제방법\n2026-05-08|예시은행|300000|"
    tables = read_sheets([sheet(f"{PURCHASES}\n{loans}")])
    assert [won(table) for table in tables] == [[9_000], []]
    assert problems(tables[1]) == [(5, "card_loan")]


def test_a_loans_fee_is_a_cost():
    assert won(only_table(f"{PURCHASES}\n2026-05-08|현금서비스 수수료|800|현금서비스")) == [9_000, 800]


def test_a_loan_in_a_bank_list_is_a_deposit():
    assert won(only_table("거래일|내용|출금|입금\n2026-05-08|카드론|0|300000")) == [-300_000]
