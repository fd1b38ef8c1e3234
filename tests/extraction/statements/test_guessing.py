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
        ("날짜|거래처|금액\n2026-05-07|해든상회|3000", "unsure_kind"),
        ("거래일자|가맹점명|승인번호|거래금액|입금예정일\n2026-05-07|우리가게|1|3000|2026-05-09", "unsure_kind"),
        (
            "거래일자|가맹점명|카드번호|거래금액\n2026-05-07|우리가게|1111|3000\n2026-05-07|우리가게|2222|900",
            "unsure_kind",
        ),
        ("일자|매장명|합계|카드|현금\n2026-05-07|우리가게|3000|3000|0", "unsure_kind"),
        ("날짜|사용처|금액\n2026-05-07|해든상회|-3000", "unsure_sign"),
        ("취소 내역\n날짜|사용처|금액\n2026-05-07|해든상회|3000", "unsure_sign"),
        ("거래일|적요|거래금액|잔액\n20260507|손님|5000|12000\n20260508|해든상회|3000|9000", "unsure_sign"),
    ],
)
def test_a_list_whose_kind_or_sign_is_not_sure_gets_no_layout(text, doubt):
    read = only_table(text)
    assert (read.layout, read.doubt) == (None, doubt)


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
