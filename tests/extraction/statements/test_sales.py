from datetime import date, time

import pytest

from extraction.statements import Check, Source, read_sheets
from tests.statement_files import only_table, problems, sheet, won

INVOICES = """작성일자|승인번호|공급자사업자등록번호|상호|공급받는자사업자등록번호|상호|합계금액|공급가액|세액
2026-05-07|20260507-1|123-45-67891|우리가게|220-81-00000|나래학원|110000|100000|10000"""
BAEMIN = """입금일|정산대상기간|입금 금액|(A) 주문중개|||(B) 배달||(E) 부가세|(F) 우리가게클릭||(H) 입금금액
|||주문금액||중개이용료|가게배달팁|배달비||||
|||바로결제주문금액|부분환불금액|배민1중개이용료|바로결제배달팁|배달비||우리가게클릭 이용요금|부가세|
2026-06-02|2026-05-29 ~ 2026-05-31|85500|100000|-4000|-7000|3000|-3000|-1000|-2000|-200|85800"""
DDANGYO = """주문정보|주문정보|주문정보|주문정보|주문정보|주문정보|정산정보|정산정보|정산정보|정산정보
주문일시|주문일시|주문일시|주문일시|주문일시|주문번호|(A)주문결제|(B)차감금액|(B)차감금액|(C)정산금액
년도|월|일|시간|분|주문번호|(A)주문결제|주문중개이용료|결제정산이용료|(C)정산금액
2026|05|07|18|05|T1|20000|-440|-100|19460"""


@pytest.mark.parametrize("title", ["매출 전자세금계산서 목록조회", "사업자 등록번호|123-45-67891|상호|우리가게"])
def test_issued_invoices_are_sales_to_their_buyers(title):
    read = only_table(f"{title}\n{INVOICES}")
    (row,) = read.rows
    assert (read.layout.source, read.layout.channel) == (Source.SALES, "tax_invoice")
    assert (row.merchant, row.business_number) == ("나래학원", "2208100000")
    assert (row.holder, row.holder_number) == ("우리가게", "1234567891")
    assert row.vat_krw == 10_000


@pytest.mark.parametrize("title", ["매입 전자세금계산서 목록조회", "사업자 등록번호|220-81-00000", ""])
def test_received_invoices_are_purchases_from_their_suppliers(title):
    read = only_table(f"{title}\n{INVOICES}")
    assert read.layout.source == Source.INVOICE
    assert [(row.merchant, row.holder) for row in read.rows] == [("우리가게", "나래학원")]


def test_the_sheet_of_an_invoices_items_is_passed_over():
    items = sheet("승인번호|상호|일자|품목명|공급가액|세액\n20260507-1|도매상|2026-05-06|쌀|100000|10000", "품목")
    (read,) = read_sheets([sheet(INVOICES), items])
    assert (won(read), read.problems) == ([110_000], [])


def test_an_invoices_names_follow_the_order_of_its_numbers():
    reversed_columns = "\n".join("|".join(line.split("|")[::-1]) for line in INVOICES.splitlines())
    (row,) = only_table(reversed_columns).rows
    assert (row.merchant, row.business_number, row.holder) == ("우리가게", "1234567891", "나래학원")


@pytest.mark.parametrize(
    ("text", "item"),
    [
        (
            "정산대상기간|이용서비스|주문유형/기타|바로결제주문금액\n2026-05-07|음식배달|가게배달|9000",
            "음식배달 가게배달",
        ),
        ("가게명|주문기간|(A)주문결제\n우리가게 2호점|2026-05-07~2026-05-07|9000", "우리가게 2호점"),
    ],
)
def test_a_days_summary_says_which_sales_it_sums(text, item):
    assert [row.item for row in only_table(text).rows] == [item]


def test_a_settlement_that_lost_its_row_of_groups_is_not_read_without_its_fees():
    read = only_table(
        "일자|주문번호|상점명|거래유형|주문금액|쿠팡부담|상점부담|산정후\n2026-05-07|A1|가게|결제|900|0|0|800"
    )
    assert read.doubt == "unsure_kind"


def test_a_settlement_is_gross_and_dated_by_the_sale():
    (row,) = only_table(BAEMIN).rows
    assert (row.first_date, row.date) == (date(2026, 5, 29), date(2026, 5, 31))
    assert row.amount_krw == 99_000


def test_a_settlements_vat_is_on_its_fees():
    read = only_table(BAEMIN)
    assert [(row.fee_krw, row.fee_vat_krw, row.vat_krw) for row in read.rows] == [(13_200, 1_200, None)]
    assert read.checks == [Check("payout", 85_800, 85_800)]


def test_fees_that_do_not_explain_the_payout_fail_it():
    assert only_table(DDANGYO.replace("19460", "18460")).checks == [Check("payout", 18_460, 19_460, number=4)]


def test_a_date_may_be_spread_over_cells():
    (row,) = only_table(DDANGYO).rows
    assert (row.date, row.time) == (date(2026, 5, 7), time(18, 5))
    assert (row.approval_number, row.fee_krw) == ("T1", 540)


def test_coupangs_fee_is_what_its_payout_falls_short_by():
    read = only_table("""주문정보||||매출액|서비스이용료||||정산금액|
        일자|주문번호|브랜드명|거래유형|주문금액|산정전||산정후||산정전|산정후
        |||||공급가액|부가세액|공급가액|부가세액||
        2026-05-07|A1|가게|결제|20000|5000|500|4000|400|14500|15600
        2026-05-08|A1|가게|취소|-20000|-5000|-500|-4000|-400|-14500|-15600""")
    fees = [(row.amount_krw, row.fee_krw, row.fee_vat_krw) for row in read.rows]
    assert fees == [(20_000, 4_400, 400), (-20_000, -4_400, -400)]


@pytest.mark.parametrize(
    ("text", "channel", "day", "amount", "fee"),
    [
        (
            "발행구분|매출일시|공급가액|총금액|거래구분\n사업자|2026-05-07|5000|5500|취소거래",
            "cash_receipt",
            7,
            -5500,
            None,
        ),
        ("구분|거래일자|카드사|제휴카드사|승인번호|승인금액\n승인|2026-05-07|BC||5001|5500", "card", 7, 5500, None),
        ("연월|합계(승인-취소)|승인소계|취소소계\n2026-05|5500|6000|-500\n총계|5500|6000|-500", "card", 31, 5500, None),
        ("연월|매입건수|매입합계(A)|가맹점수수료|수수료합계(B)\n2026-05|9|900000|4000|4500", "card", 31, 0, 4500),
        (
            "입금(예정)일|주문기간|(A)주문결제|(B)차감금액\n2026-06-02|2026-05-07~2026-05-07|5500|-150",
            "ddangyo",
            7,
            5500,
            150,
        ),
        ("NO|지급일|주문일시|주문번호|주문금액|정산금액\n1|2026-06-02|2026-05-07|F1|5500|4800", "yogiyo", 7, 5500, 700),
        (
            "상품주문번호|정산예정일|세금신고기준일|정산기준금액(A)|Npay 수수료(B)|매출연동 수수료 합계(C)\n"
            "1|2026.06.02|2026.05.07|5500|-160|-110",
            *("smartstore", 7, 5500, 270),
        ),
    ],
)
def test_a_list_of_sales_needs_no_mapping(text, channel, day, amount, fee):
    read = only_table(text)
    (row,) = read.rows
    assert read.layout.channel == channel
    assert (row.date, row.amount_krw, row.fee_krw) == (date(2026, 5, day), amount, fee)
    assert row.is_month_total == (day == 31)


def test_card_companies_payouts_are_no_sales():
    read = only_table("No.|월|카드사|매출건수|매출합계|부가세대리납부금액|입금합계\n1|2026-05|BC|9|900000|0|895500")
    assert (won(read), problems(read)) == ([], [(1, "payout_list")])


@pytest.mark.parametrize(("vat", "expected"), [(100, (10_000, 1_100, 100, None)), (900, (9_900, 1_000, None, 900))])
def test_a_mapped_vat_column_is_on_the_fee_if_it_is_a_tenth_of_it(vat, expected):
    columns = {"date": 0, "amount": 1, "fee": 2, "vat": 3}
    text = f"날|받은 돈|뗀 돈|세금\n2026-05-07|8900|1000|{vat}"
    (row,) = only_table(text, mapped=lambda line: columns if line[0] == "날" else None).rows
    assert (row.amount_krw, row.fee_krw, row.fee_vat_krw, row.vat_krw) == expected


def test_a_month_whose_amount_cannot_be_read_is_reported():
    read = only_table("연월|합계(승인-취소)|승인소계|취소소계\n2026-05|5.5E+03|6000|-500")
    assert problems(read) == [(2, "amount")]
