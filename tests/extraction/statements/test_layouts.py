"""Every declared layout, by its header and one payment of 13,200 won to 해든상회 on 7 May 2026."""

from datetime import date

import pytest

from extraction.statements import Source
from extraction.statements.layouts import LAYOUTS
from tests.statement_files import HEADERS, only_table, won

CARDS = {
    "messages": """문자일시|카드사|카드번호|가맹점명|금액|구분|거래통화|해외이용금액
        05/07 10:30|신한|1234|해든상회|13,200|승인||""",
    "shinhan_posted": """이용일자|카드구분|승인번호|이용카드|가맹점명|업종|금액|이용구분|거래통화|최초결제일자|취소상태
        2026.05.07|신용|5001|본인777*|해든상회||13200|해외일시불|USD|2026.06.14|""",
    "shinhan_bill": """이용일|이용카드|이용가맹점|이용금액|할부기간|회차|이번달 납부금액||적용 구분|결제 후 잔액
        이용일|이용카드|이용가맹점|이용금액|할부기간|회차|원금|수수료(이자)|적용 구분|결제 후 잔액
        2026.05.07|본인777|해든상회|13,200|2|1|6,600|0||6,600""",
    "shinhan_corporate": """이용일시|승인번호|이용카드|이용자번호|이용자명|가맹점명|이용금액|취소일자|매입상태
        2026.05.07 10:30|5001|7777|1|직원|해든상회|13200||매입""",
    "samsung_abroad": """카드번호|취소구분|승인일자|승인시각|가맹점명|승인금액(USD)|현지이용금액|현지거래통화|승인번호
        7777|-|2026.05.07|10:30:00|해든상회|9.43|13200|KRW|5001""",
    "samsung_bill": """이용일|이용구분|가맹점|이용금액|총할부금액|이용혜택|혜택금액|개월|회차|원금|이자/수수료
        20260507|본인 777|해든상회|13,200||할인|-200|||13000|0
        ||일시불합계|||||||13000|0""",
    "kb_bill": """|이용일자|이용카드|구분|이용하신 가맹점||이용금액|할부개월|이번달 결제금액|||결제 후 잔액|
        ||||||||회차|원금|수수료(이자)|회차|원금
        |26.05.07|비자777|일시불|해든상회||13,200|||13,200|||
        ||||마트 할인|||||-500|||
        |본인회원 소 계||||||||12,700|||
        |합 계 1 건||||||||12,700|||""",
    "kb_corporate": """승인일|승인시간|부서번호|부서명|카드번호|가맹점명|승인금액|부가세|승인구분|승인방식|승인번호|상태
        2026.05.07|10:30|1|본점|7777|해든상회|13200|1200|승인|IC|5001|정상""",
    "hyundai_posted": """이용일자|카드명(카드뒤4자리)|가맹점명|가맹점 사업번호|이용금액|승인번호|예상적립/할인
        2026년 05월 07일|가게카드 (777*)|해든상회|1234567891|13,200|5001|0""",
    "lotte_abroad": """이용일자|이용가맹점|국가|현지통화|현지금액|접수금액(＄)|매입여부|청구금액|승인번호
        2026.05.07|해든상회|JAPAN|JPY|1,400|9.43|Y|13,200|5001""",
    "lotte_bill": """이용일|이용카드|이용가맹점|이용총액|회차|할부|이번 달 입금하실 금액|
        ||||||원금|수수료
        2026.05.07|본인777|해든상회|13,200|1|2|6,600|0""",
    "hana": """이용일|이용시간|이용카드|승인번호|가맹점명|승인금액|매입|매입금액|매입취소금액|상태
        2026.05.07|10:30:00|본인7777|5001|해든상회|13200|미매입|0|0|정상""",
    "hana_corporate": """NO|이용일|카드번호|승인번호|승인금액|승인취소금액|가맹점명|매입|매입금액|매출취소금액|상태
        1|2026.05.07|7777|5001|13200|0|해든상회|미매입|0|0|정상""",
    "woori": """국내 이용내역 (2026.05.01 ~ 2026.05.31)
        이용일|승인번호|이용카드|이용가맹점(은행)명|사업자번호|이용금액(원)|취소금액(원)|결제예정일
        05.07 10:30:00|5001|7777|해든상회|1234567891|13,200|0|접수""",
    "woori_bill": r"""이용일자|매출구분|이용가맹점(은행)명|이용금액(해외현지/체크카드)|당월결제하실금액||
        ||||회차|원금|환율
        05.07|국외일시불|해든상회|9.43|0|13,200\nUSD9.43|1,400.00""",
    "nh": """카드번호|거래일자|승인번호|공급금액|부가세|봉사료|거래금액|가맹점명|취소여부
        M777|2026/05/07 10:30:00|5001|12000|1200|0|13200|해든상회|""",
    "nh_corporate": """이용카드|이용일시|승인번호|국내이용금액(원)|취소금액|가맹점명|취소여부|국내외구분|공급가액(원)
        7777|2026/05/07 10:30:00|5001|13200|0|해든상회||국내|12000""",
    "bc_corporate": """카드번호|사용구분|매출종류|승인일자|승인번호|가맹점명/국가명|승인금액|환율|해외승인원화금액
        7777|해외|일시불|2026-05-07|5001|해든상회|9.43|1,400.00|13,200""",
    "bc_corporate_long": """승인일자|승인번호|가맹점명|거래금액(원화)|부가세|승인금액(원화)|수신정보구분코드
        2026-05-07|5001|해든상회|12000|1200|13200|신규""",
    "ibk": """No|승인구분|이용구분|승인일시|이용가맹점명|승인금액(USD)|승인금액|현지외화금액|취소금액|매출표접수일자
        1|해외|해외일시불|2026-05-07 10:30:00|해든상회|9.43|13,200|9.43|0|2026-05-09""",
}
BANKS = {
    "bank_kb": """거래일시|적요|보낸분/받는분|송금메모|출금액|입금액|잔액
        2026.05.07 10:30:00|타행이체|해든상회||13200|0|500""",
    "bank_woori": """No.|거래일시|적요|기재내용|찾으신금액|맡기신금액|거래후 잔액
        1|2026.05.07 10:30|타행이체|해든상회|13,200|0|500""",
    "bank_woori_business": """No.|거래일시|적요|기재내용|지급(원)|입금(원)|거래후 잔액(원)
        1|2026.05.07 10:30|타행이체|해든상회|13,200|0|500""",
    "bank_nh": """순번|거래일시|출금금액|입금금액|거래후잔액|거래내용|거래기록사항
        1|2026/05/07 10:30:00|13200||500|타행이체|해든상회""",
    "bank_nh_business": """구분|거래일자|출금금액(원)|입금금액(원)|거래 후 잔액(원)|거래내용|거래기록사항|거래시간
        1|2026/05/07|13200||500|타행이체|해든상회|10:30:00""",
    "bank_ibk": """|거래일시|출금|입금|거래후 잔액|거래내용|상대은행|거래구분|CMS코드|상대계좌예금주명
        1|2026-05-07 10:30:00|13200|0|500|해든상회|농협|타행이체||주인""",
    "bank_shinhan": """|거래일자|거래시간||적요|출금||입금|내용|잔액
        |2026-05-07|10:30:00||타행이체|13,200|||해든상회|500""",
    "bank_shinhan_business": """No|전체선택|거래일시|적요|입금액|출금액|내용|잔액|거래점명
        1||20260507103000|타행이체|0|13200|해든상회|500|본점""",
    "bank_hana": """거래일시|구분|적요|출금액|입금액|잔액|거래점
        2026-05-07 10:30:00|타행이체|해든상회|13200|0|500|본점""",
    "bank_hana_business": """거래일시|적요|의뢰인/수취인|입금|출금|거래후잔액|구분
        2026-05-07 10:30:00|해든상회||0|13200|500|타행이체""",
    "bank_kbank": """거래일시|거래구분|입금금액|출금금액|잔액|상대 예금주명|적요내용
        2026.05.07 10:30:00|타행이체|0|13200|500|주인|해든상회""",
    "bank_kakao": """|거래일시|구분|거래금액|거래 후 잔액|거래구분|내용|메모
        |2026.05.07 10:30:00|출금|-13,200|500|타행이체|해든상회|""",
    "bank_toss": """|거래 일시|적요|거래 유형|거래 기관|계좌번호|거래 금액|거래 후 잔액
        |2026.05.07 10:30:00|해든상회|타행이체|||-13200|500""",
}
BANKSALAD = """날짜|시간|타입|대분류|소분류|내용|금액|화폐|결제수단|메모
    2026-05-07|10:30:00|지출|식비|한식|해든상회|-13200|KRW|가게카드|
    2026-05-08|10:30:00|지출|식비|한식|해든상회|3000|KRW|가게카드|"""


@pytest.mark.parametrize("key", CARDS | BANKS)
def test_a_layout_is_known_and_read(key):
    read = only_table((CARDS | BANKS)[key], year=2026)
    assert read.layout.key == key
    assert read.problems == []
    assert [(row.date, row.merchant, row.amount_krw) for row in read.rows] == [(date(2026, 5, 7), "해든상회", 13_200)]


@pytest.mark.parametrize("key", BANKS)
def test_a_bank_row_has_its_way_of_paying_and_its_balance(key):
    (row,) = only_table(BANKS[key]).rows
    assert row.method == "타행이체"
    assert row.balance_krw == 500


def test_banksalad_writes_spending_as_negative_and_a_refund_as_positive():
    read = only_table(BANKSALAD)
    assert won(read) == [13_200, -3_000]
    assert read.rows[0].method == "지출 가게카드"


def test_every_layout_of_purchases_or_of_a_bank_is_tested():
    declared = [layout.key for layout in LAYOUTS if layout.source != Source.SALES]
    assert sorted(declared) == sorted([*HEADERS, *CARDS, *BANKS, "bank_banksalad"])


@pytest.mark.parametrize(
    ("key", "currency", "foreign_total"), [("woori_bill", "USD", "9.43"), ("lotte_abroad", "JPY", "1400")]
)
def test_a_charge_abroad_keeps_its_own_currency_beside_the_won(key, currency, foreign_total):
    (row,) = only_table(CARDS[key], year=2026).rows
    assert (row.currency, row.foreign_total) == (currency, foreign_total)


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [("samsung_abroad", "13200|KRW", "1400|JPY"), ("bc_corporate", "9.43|1,400.00|13,200", "1400|0|0")],
)
def test_a_charge_abroad_with_no_won_is_reported(key, old, new):
    read = only_table(CARDS[key].replace(old, new))
    assert [problem.code for problem in read.problems] == ["foreign"]


def test_a_hold_that_only_tries_the_card_is_no_charge():
    read = only_table(CARDS["lotte_abroad"].replace("JPY|1,400|9.43|Y|13,200", "USD|1.00||N|0"))
    assert (won(read), read.problems) == ([0], [])


@pytest.mark.parametrize(("key", "is_pending"), [("hana", True), ("hana_corporate", True), ("woori", False)])
def test_a_charge_is_pending_until_its_slip_is_posted(key, is_pending):
    assert only_table(CARDS[key]).rows[0].is_pending is is_pending


def test_a_bills_annual_fee_has_no_date_and_is_reported():
    read = only_table(CARDS["shinhan_bill"] + "\n|본인777|연회비|10,000|||10,000|0||0")
    assert [(problem.code, problem.value) for problem in read.problems] == [("undated", "연회비")]


def test_an_account_and_a_period_are_read_from_the_title():
    read = only_table("조회기간|2026.05.01 - 2026.05.31\n계좌번호:123-456789-01-234 예금주:가게\n" + BANKS["bank_kb"])
    assert read.account == "1234"
    assert read.period == (date(2026, 5, 1), date(2026, 5, 31))
