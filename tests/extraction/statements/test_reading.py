import argparse
import json
from datetime import date, datetime, time
from functools import partial

import pytest

from extraction.errors import BadFileError
from extraction.statements import cells, cli, read_statement
from tests.statement_files import HEADERS, as_html, as_text, as_xls, as_xlsx, table

MART = {"day": "2026.03.04", "seller": "푸른들 마트, 2호점", "amount": "62,000", "number": "123-45-67891"}
CAFE = {"day": "2026.03.05", "seller": "달빛 커피", "amount": -4500, "approval": "00123456"}
READ = [(date(2026, 3, 4), "푸른들 마트, 2호점", 62_000), (date(2026, 3, 5), "달빛 커피", -4_500)]


def read(data):
    (only,) = read_statement(data)
    return only


def facts(data):
    result = read(data)
    assert result.problems == []
    return [(row.date, row.merchant, row.amount_krw) for row in result.rows]


@pytest.mark.parametrize("layout", HEADERS)
def test_each_layout_is_known_by_its_header(layout):
    data = as_text(table(layout, MART, CAFE))
    assert (read(data).layout.key, facts(data)) == (layout, READ)


@pytest.mark.parametrize(
    "save",
    [
        *(as_xlsx, as_xls, as_html, as_text, partial(as_html, encoding="utf-8"), partial(as_text, encoding="cp949")),
        *(partial(as_text, delimiter=";"), partial(as_text, delimiter="\t", encoding="utf-16")),
    ],
)
def test_each_format_gives_the_same_rows_among_titles_and_totals(save):
    header, mart, cafe = table("kb", MART, CAFE)
    subtotal = ["2026.03.04 소계", "", "", "", "62,000"]
    assert (
        facts(save([["이용내역, 3월"], [], header, mart, subtotal, [], header, cafe, ["총 2건"], ["※ 안내"]])) == READ
    )


def test_a_summary_sheet_is_passed_over_and_typed_cells_are_read():
    moment = datetime.fromisoformat("2026-03-04 09:14")
    (row,) = read(as_xlsx([["요약"], ["합계", 1]], table("samsung", MART | {"day": moment, "approval": 30012345}))).rows
    assert (row.date, row.time, row.approval_number) == (date(2026, 3, 4), time(9, 14), "30012345")


def test_an_invoice_names_its_seller_and_not_its_buyer():
    header, line = table("hometax_invoice", MART | {"공급받는자사업자등록번호": "220-81-00000"})
    line[11] = "한결식당"
    (row,) = read(as_text([header, line, [""] * 19 + ["둘째 품목"]])).rows
    assert (row.merchant, row.business_number) == (MART["seller"], "1234567891")


@pytest.mark.parametrize(
    ("layout", "mark", "amount"),
    [
        ("kb", {"상태": "전표미매입"}, 62_000),
        ("kb_tax", {"취소여부": "Y"}, -62_000),
        ("kb_tax", {"취소여부": "미취소"}, 62_000),
        ("hometax_cash", {"거래구분": "취소거래"}, -62_000),
    ],
)
def test_cancellations_are_negative(layout, mark, amount):
    assert read(as_text(table(layout, MART | mark))).rows[0].amount_krw == amount


def test_a_marked_purchase_beside_its_cancellation_nets_to_nothing():
    marked = CAFE | {"취소여부": "전체취소"}
    rows = read(as_text(table("samsung", marked | {"amount": 4500}, marked))).rows
    assert [row.amount_krw for row in rows] == [4_500, -4_500]


@pytest.mark.parametrize(
    ("stuck", "billed", "expected"),
    [
        ("마트245,000", {"결제원금": "5,000"}, ("마트24", 5_000)),
        ("마트245,000", {"결제원금": "245,000"}, ("마트", 245_000)),
        ("주방나라300,000", {"결제원금": "100,000", "할부/회차": "3/1"}, ("주방나라", 300_000)),
    ],
)
def test_an_amount_stuck_to_the_seller_is_parted_from_it(stuck, billed, expected):
    assert facts(as_html(table("hyundai_bill", {"day": "2026.03.04", "seller": stuck} | billed)))[0][1:] == expected


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"day": "2026.02.30"}, "date"),
        ({"day": ""}, "date"),
        ({"day": "03/04/2026"}, "date_ambiguous"),
        ({"amount": ""}, "amount"),
        ({"amount": "12.50"}, "amount"),
        ({"amount": "12.000"}, "amount_ambiguous"),
        ({"amount": "0", "해외이용금액": "12.50"}, "foreign"),
    ],
)
def test_an_unreadable_row_is_reported_by_its_number(change, code):
    result = read(as_text([["제목"], *table("shinhan", MART | change, CAFE)]))
    assert ([(each.number, each.code) for each in result.problems], len(result.rows)) == ([(3, code)], 1)


@pytest.mark.parametrize(("line", "code"), [("달빛,카페,4,500", "shifted"), ('"달빛,카페,4500', "unclosed_quote")])
def test_a_broken_line_is_never_misread(line, code):
    result = read(f"{HEADERS['lotte']}\n2026-03-04,{line}\n2026-03-05,달빛,카페,4500\n".encode())
    assert [(each.number, each.code) for each in result.problems] == [(2, code)]


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-31",
        "2026. 1. 31.",
        "2026/01/31 (토)",
        "20260131",
        "2026년 01월 31일",
        "46053",
        "26.01.31",
        "31-Jan-2026",
    ],
)
def test_dates(text):
    assert cells.parse_moment(text) == (date(2026, 1, 31), None)


def test_one_clear_date_settles_the_order_of_its_column():
    orders = cells.date_orders(["3/4/2026", "3/25/2026"])
    assert cells.parse_moment("3/4/2026 1:05 PM", orders) == (date(2026, 3, 4), time(13, 5))


@pytest.mark.parametrize(
    ("text", "amount"), [("42,100 원", 42_100), ("158,000.0", 158_000), ("(1,000)", -1_000), ("₩１２０００", 12_000)]
)
def test_amounts(text, amount):
    assert cells.parse_won(text) == amount


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty"),
        (b"PK\x03\x04cut", "damaged"),
        (b"a,b\n1,2", "unknown_layout"),
        (b"%PDF-1.7", "damaged"),
        (b"1,2\n" * 500_000, "too_many_rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, code):
    with pytest.raises(BadFileError) as raised:
        read_statement(data)
    assert raised.value.code == code


def test_the_command_prints_rows_and_reports_the_rest(tmp_path, capsys):
    path = tmp_path / "내역.xls"
    path.write_bytes(as_html(table("samsung_tax", MART | {"amount": "?"}, CAFE)))
    assert cli.run(argparse.Namespace(file=path, json=True)) == 1
    out, err = capsys.readouterr()
    assert json.loads(out) == {
        "date": "2026-03-05",
        "merchant": "달빛 커피",
        "amount_krw": -4500,
        "business_number": None,
        "approval_number": "00123456",
    }
    assert "row 2: the amount '?'" in err
