"""Layouts that are not declared."""

import pytest

from extraction.statements import Source, read_sheets
from tests.statement_files import only_table, sheet

PAID_AND_RECEIVED = [("해든상회", 3_000), ("손님", -5_000)]


def named(read):
    return [(row.merchant, row.amount_krw) for row in read.rows]


@pytest.mark.parametrize(
    "text",
    [
        "거래일|거래처|지출|수입\n2026-05-07|해든상회|3000|\n2026-05-08|손님||5000",
        "거래일자|거래내용|거래상세|출금액|입금액\n2026-05-07|체크|해든상회|3000|0\n2026-05-08|타행이체|손님|0|5000",
        "거래일자|내용|적요|출금액|입금액\n2026-05-07|체크|해든상회|3000|0\n2026-05-08|타행이체|손님|0|5000",
        "거래일|입지|거래금액|잔액|적요\n20260507|출|3000|7000|해든상회\n20260508|입|5000|12000|손님",
        "거래일|적요|거래금액|잔액\n20260507|해든상회|-3000|7000\n20260508|손님|5000|12000",
        "거래일|적요|거래금액|잔액\n20260507|해든상회|3000|7000\n20260508|손님|-5000|12000",
        """Date|Description|Withdrawals (KRW)|Deposits (KRW)|Balance
        |Opening balance|||10,000
        07 May 2026|해든상회|3,000.00||7,000
        08 May 2026|손님||5,000.00|12,000""",
    ],
)
def test_a_bank_list_is_known_by_its_two_sides_or_its_balance(text):
    read = only_table(text)
    assert (read.layout.source, read.layout.is_guessed) == (Source.BANK, True)
    assert read.layout.key.startswith("bank_")
    assert (named(read), read.problems) == (PAID_AND_RECEIVED, [])


@pytest.mark.parametrize(
    "text",
    [
        "결제일|결제처|결제금액|결제상태\n2026.05.07|해든상회|13,200원|결제완료",
        "이용일자|가맹점명|금액|부가세|총액\n2026.05.07|해든상회|12,000|1,200|13,200",
        "이용일자|가맹점명|국가|이용금액|결제금액(원)\n2026.05.07|해든상회|VNM|240,000|13,200",
        "이용일자|가맹점명|이용금액($)|이용금액\n2026.05.07|해든상회|9|13,200",
    ],
)
def test_a_card_list_is_read_at_its_whole_price_in_won(text):
    read = only_table(text)
    assert (read.layout.source, read.layout.is_guessed) == (Source.CARD, True)
    assert named(read) == [("해든상회", 13_200)]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("5월 매출 장부\n날짜|거래처|금액\n2026-05-07|해든상회|3000", "unsure_kind"),
        ("계좌번호 110-1\n날짜|내용|금액\n2026-05-07|해든상회|3000", "unsure_kind"),
        ("날짜|거래처|매출금액\n2026-05-07|해든상회|3000", "unsure_kind"),
        ("날짜|내용|금액\n2026-05-07|해든상회|3000\n2026-05-07|카드 매출|9000", "unsure_kind"),
        ("날짜|내용|금액\n2026-05-07|해든상회|3000\n2026-05-07|손님|-9000", "unsure_sign"),
        ("날짜|거래처|금액\n2026-05-07|해든상회|-3000\n2026-05-07|손님|+9000", "unsure_sign"),
        ("거래일자|가맹점명|승인번호|거래금액|입금예정일\n2026-05-07|우리가게|1|3000|2026-05-09", "unsure_kind"),
        (
            "거래일자|가맹점명|카드번호|거래금액\n2026-05-07|우리가게|1111|3000\n2026-05-07|우리가게|2222|900",
            "unsure_kind",
        ),
        ("일자|매장명|합계|카드|현금\n2026-05-07|우리가게|3000|3000|0", "unsure_kind"),
        ("날짜|사용처|금액\n2026-05-07|해든상회|-3000", "unsure_sign"),
        ("일시|가맹점명|금액|수수료\n2026-05-07|우리가게|3000|30\n2026-05-08|우리가게|900|9", "unsure_kind"),
        ("취소내역\n이용일자|이용가맹점|이용금액\n2026-05-07|해든상회|3000", "unsure_sign"),
        ("이용일|가맹점|회차|청구금액\n2026-05-07|해든상회|2|3000", "unsure_price"),
        ("날짜|사용처|금액|승인번호|구분\n2026-05-07|가게|9|71|승인\n2026-05-08|가게|9|71|매입", "repeated_rows"),
        ("취소 내역\n날짜|사용처|금액\n2026-05-07|해든상회|3000", "unsure_sign"),
        ("거래일|적요|거래금액|잔액\n20260507|손님|5000|12000\n20260508|해든상회|3000|9000", "unsure_sign"),
    ],
)
def test_a_list_whose_kind_or_sign_is_not_sure_gets_no_layout(text, doubt):
    read = only_table(text)
    assert (read.layout, read.doubt) == (None, doubt)


@pytest.mark.parametrize("header", ["날짜|거래처|금액", "일자|구입처|지출액", "Date|Vendor|Amount"])
def test_an_owners_own_list_is_read_as_purchases_but_keeps_a_doubt(header):
    read = only_table(f"{header}\n2026-05-07|해든상회|3000")
    assert (named(read), read.doubt) == ([("해든상회", 3_000)], "unnamed_kind")


@pytest.mark.parametrize("header", ["공급가액|세액", "금액|부가세"])
def test_vat_is_added_to_a_price_that_lacks_it(header):
    read = only_table(f"날짜|거래처|{header}\n2026-05-07|해든상회|12000|1200\n2026-05-08|쌀집|5000|0")
    assert [(row.amount_krw, row.supply_krw) for row in read.rows] == [(13_200, 12_000), (5_000, 5_000)]


def test_vat_is_not_added_to_a_price_that_has_it():
    assert named(only_table("날짜|거래처|금액|부가세\n2026-05-07|해든상회|13200|1200")) == [("해든상회", 13_200)]


def test_a_running_sum_is_not_the_amount():
    read = only_table("날짜|거래처|금액|합계\n2026-05-07|해든상회|3000|3000\n2026-05-08|쌀집|5000|8000")
    assert named(read) == [("해든상회", 3_000), ("쌀집", 5_000)]


@pytest.mark.parametrize("total", ["5월 합계", "일계", "1주차 소계"])
def test_an_owners_dated_total_is_no_row(total):
    read = only_table(f"날짜|거래처|금액\n2026-05-07|해든상회|3000\n2026-05-07|{total}|3000")
    assert named(read) == [("해든상회", 3_000)]


def test_a_balance_carried_over_is_no_deposit_but_may_be_in_the_total():
    read = only_table("""날짜|적요|수입|지출|잔액
        2026-05-01|전월이월|10000||10000
        2026-05-07|해든상회||3000|7000
        2026-05-08|손님|5000||12000
        합계||15000|3000|""")
    assert named(read) == PAID_AND_RECEIVED
    assert [(check.kind, check.agrees) for check in read.checks] == [("total", True), ("balance", True)]


@pytest.mark.parametrize("header", ["거래일|거래처|지출|수입", "거래일자|내용|출금|입금|적요"])
def test_withdrawals_may_be_negative_in_their_own_column(header):
    assert named(only_table(f"{header}\n2026-05-07|해든상회|-3000|\n2026-05-08|손님||5000")) == PAID_AND_RECEIVED


@pytest.mark.parametrize(("title", "unit"), [("(단위: 천원)", "천원"), ("통화|USD", "USD")])
def test_a_list_whose_title_names_another_unit_is_not_read(title, unit):
    read = only_table(f"{title}\n거래일|거래처|출금|입금\n2026-05-07|해든상회|300.00|")
    assert (read.rows, [(problem.code, problem.value) for problem in read.problems]) == ([], [("foreign", unit)])


@pytest.mark.parametrize("title", ["(단위: 원)", "(단위: 달러, 원)", "통화|KRW"])
def test_a_title_that_names_won_changes_nothing(title):
    assert named(only_table(f"{title}\n거래일|거래처|출금|입금\n2026-05-07|해든상회|3000|")) == [("해든상회", 3_000)]


@pytest.mark.parametrize("currency", ["엔화", "JPY(일본)"])
def test_a_currency_is_known_by_its_name(currency):
    read = only_table(f"날짜|사용처|금액|통화\n2026-05-07|해든상회|3000|원\n2026-05-07|TOKYO|3000|{currency}")
    assert [(problem.number, problem.value) for problem in read.problems] == [(3, "JPY 3000")]


def test_a_table_beside_the_first_is_named():
    read = only_table("날짜|거래처|금액||날짜|거래처|금액\n2026-05-07|해든상회|3000||2026-06-07|쌀집|5000")
    assert [problem.code for problem in read.problems] == ["unread_table"]


def test_a_second_cards_sheet_is_read_though_its_name_speaks_of_points():
    sheets = [sheet(f"날짜|사용처|금액\n2026-05-07|{name}|3000", name) for name in ("기본카드", "포인트카드")]
    assert [len(table.rows) for table in read_sheets(sheets)] == [1, 1]


@pytest.mark.parametrize("label", ["승인상태", "승인여부"])
def test_yes_means_paid_unless_the_column_is_about_cancelling(label):
    read = only_table(f"날짜|사용처|금액|{label}\n2026-05-07|해든상회|3000|Y\n2026-05-07|쌀집|900|N")
    assert named(read) == [("해든상회", 3_000)]
    assert [problem.code for problem in read.problems] == ["declined"]


@pytest.mark.parametrize("seller", ["[취소]해든상회", "해든상회(승인취소)"])
def test_a_mark_in_the_sellers_name_is_reported(seller):
    read = only_table(f"날짜|사용처|금액\n2026-05-07|{seller}|3000")
    assert [problem.code for problem in read.problems] == ["unclear_cancellation"]


def test_a_list_that_only_shares_a_declared_ones_marks_may_have_rows_of_refunds():
    read = only_table("이용일자|이용가맹점|이용금액|구분\n2026-05-07|해든상회|900|승인\n2026-05-08|해든상회|900|취소")
    assert named(read) == [("해든상회", 900), ("해든상회", -900)]


@pytest.mark.parametrize(
    "header",
    ["지불일시|가맹점명|금액", "이용일|제휴업소명|금액", "이용일|가맹점명|실결제금액", "이체일시|받는분|출금|입금"],
)
def test_one_unusual_label_is_known_by_its_ending(header):
    assert named(only_table(f"{header}\n2026-05-07|해든상회|3000|0")) == [("해든상회", 3_000)]


def test_a_column_of_directions_is_known_by_its_cells():
    read = only_table("날짜|항목|거래처|금액\n2026-05-07|지출|해든상회|3000\n2026-05-08|수입|손님|5000")
    assert named(read) == PAID_AND_RECEIVED


def test_a_bank_list_may_have_no_names():
    assert named(only_table("계좌번호|110-000-000000\n거래일자|출금|입금\n2026-05-07|3000|0")) == [("", 3_000)]


def test_a_bank_list_is_not_read_without_names_that_it_may_have():
    assert read_sheets([sheet("거래일자|출금|입금|잔액|누구\n2026-05-07|3000|0|7000|해든상회")]) == []


def test_a_transfer_at_a_bank_may_be_named_like_a_balance_carried_over():
    assert named(only_table("거래일자|적요|내용|출금\n2026-05-07|모바일|전월이월|3000")) == [("전월이월", 3_000)]


def test_deposits_alone_may_have_a_gap_after_every_row():
    read = only_table("거래일자|내용|입금|잔액\n2026-05-09|손님|900|4000\n2026-05-07|손님|100|9000")
    assert read.checks == []


@pytest.mark.parametrize(("label", "mark"), [("취소", "●"), ("취소유무", "1"), ("비고", "일부 환불받음")])
def test_an_unusual_mark_is_reported(label, mark):
    lines = [f"2026-05-07|해든상회|900|{each}" for each in ("", mark, "")]
    read = only_table("\n".join([f"날짜|사용처|금액|{label}", *lines]))
    assert [(problem.number, problem.value) for problem in read.problems] == [(3, mark)]


def test_the_same_header_under_a_heading_of_refunds_is_another_table():
    table = "날짜|사용처|금액\n2026-05-07|해든상회|900"
    read = only_table(f"승인내역\n{table}\n취소내역\n{table.replace('07', '08')}")
    assert named(read) == [("해든상회", 900)]
    assert [problem.code for problem in read.problems] == ["unread_table"]


def test_a_guessed_key_depends_on_the_labels_alone():
    texts = ["날짜|사용처|금액(원)\n2026-05-07|가게|1", "제목\n사용처|날짜|금액\n상회|2026-06-01|2", "일자|사용처|금액"]
    first, second, other = (only_table(text).layout.key for text in texts)
    assert first == second != other


def test_nothing_is_returned_for_a_sheet_that_is_no_list():
    assert read_sheets([sheet("품명|수량|단가\n쌀|2|50000")]) == []


@pytest.mark.parametrize(
    ("line", "code"), [("2026-05-07|계좌이체|가게||0", "amount"), ("|계좌이체|가게|700|0", "date")]
)
def test_a_bank_row_that_lost_a_cell_is_reported(line, code):
    read = only_table(f"거래일|적요|거래처|출금액|입금액\n{line}")
    assert [problem.code for problem in read.problems] == [code]


@pytest.mark.parametrize("label", ["처리결과", "비고"])
def test_a_mark_is_found_under_any_label(label):
    read = only_table(f"이용일자|가맹점명|이용금액|{label}\n2026-05-07|해든상회|900|취소")
    assert named(read) == [("해든상회", 900), ("해든상회", -900)]


def test_a_status_that_is_not_understood_is_reported():
    lines = [f"2026-05-07|해든상회|900|{status}" for status in ("정상", "보류", "정상")]
    read = only_table("\n".join(["날짜|사용처|금액|상태", *lines]))
    assert [(problem.number, problem.value) for problem in read.problems] == [(3, "보류")]
