"""What a row's key is made from is read as release 0.1 read it."""

import pytest

from extraction.statements import read_sheets
from extraction.statements.layouts import columns_of, layout_of
from extraction.statements.reading import read_table
from tests.statement_files import HEADERS, only_table, sheet, won

HANA = "이용일|이용시간|이용카드|가맹점명|승인금액|매입금액|상태\n2026.05.07|10:30|7777|해든상회|9000|9000|취소"


@pytest.mark.parametrize("key", HEADERS)
def test_a_released_layout_keeps_its_key(key):
    assert layout_of(HEADERS[key].split(",")).released_key == key


@pytest.mark.parametrize(
    ("header", "key", "released_key"),
    [
        ("승인일|부서명|가맹점명|승인금액|승인구분|승인방식", "kb_corporate", "hyundai"),
        ("이용일|이용가맹점|이용금액|이번달 납부금액|결제원금", "shinhan_bill", "hyundai_bill"),
        ("이용일|가맹점명|승인금액|매입금액", "hana", ""),
    ],
)
def test_a_header_that_it_took_for_another_layout_keeps_that_key(header, key, released_key):
    layout = only_table(header).layout
    assert (layout.key, layout.released_key) == (key, released_key)


def test_columns_that_it_did_not_know_stay_out_of_a_rows_key():
    header = "이용일자|이용시각|이용카드|이용가맹점|가맹점 사업번호|이용금액"
    (row,) = only_table(f"{header}\n2026.05.07|10:30|본인7777|해든상회|1234567891|9000").rows
    assert (row.time, row.card_last4, row.business_number) == (None, None, None)


def test_a_mapped_header_that_is_now_known_gains_its_cancellations_and_no_more_of_a_key():
    columns = {"date": 0, "merchant": 3, "amount": 4}
    read = only_table(HANA, mapped=lambda line: columns if line[0] == "이용일" else None)
    assert (read.is_mapped, read.layout.key) == (True, "hana")
    assert won(read) == [9_000, -9_000]
    assert (read.rows[0].time, read.rows[0].card_last4) == (None, None)


def test_read_table_takes_a_second_section_with_its_own_columns():
    first = "이용일자|이용가맹점|이용금액\n2026.05.07|해든상회|9000"
    both = sheet(f"{first}\n이용금액|가맹점명|이용일\n700|나래문구|2026.05.08")
    header = both.rows[0]
    assert won(read_table(both, 0, columns_of(header), layout_of(header))) == [9_000, 700]
    assert [won(read) for read in read_sheets([both])] == [[9_000], [700]]
