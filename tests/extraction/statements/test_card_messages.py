from itertools import permutations

import pytest

from extraction.errors import BadFileError
from extraction.statements import load_sheets, read_statement

PURCHASES = [
    "신한카드(4321)승인 박*솔 27,300원(일시불)05/14 12:05 바람상회 누적1,227,300원",
    "삼성4321승인 박*솔\n27,300원 일시불\n05/14 12:05 바람상회\n누적2,027,300원",
    "삼성가족카드승인4321\n05/14 12:05\n27,300원\n일시불\n바람상회",
    "KB국민카드 4*2*\n박*솔님\n05/14 12:05\n27,300원\n바람상회\n누적 92,200원",
    "KB국민체크(4321)\n박*솔님\n05/14 12:05\n27,300원\n바람상회 사용",
    "[KB]05/14 12:05\n012345**678\n바람상회\n체크카드출금\n27,300\n잔액1,000,000",
    "하나(4*2*)박*솔님 05/14 12:05 바람상회 일시불/27,300원/누적-4,500원",
    "KEB하나 박한*님 4*2*\n일시불 27,300원\n바람상회 05/14 12:05\n누적 2,000,000원",
    "[체크.승인]\n27,300원\n씨티BC(4*2*)박*솔님\n05/14 12:05\n바람상회",
    "농협BC(4*2*)박*솔님.\n05/14 12:05.\n일시불27,300원.\n누적금액679,000원.\n바람상회",
    "현대카드 M 승인\n박*솔\n27,300원 03개월\n05/14 12:05\n바람상회\n누적1,000,000원",
    "현대 제로 승인\n박*솔\n27,300원 일시불\n05/14 12:05\n바람상회\n누적1,000,000원",
    "바람상회\n27,300원 승인\n박*솔 롯데4*2*\n일시불 05/14 12:05\n누적1,000,000원",
    "NH카드4*2*승인\n박*솔\n27,300원 체크\n05/14 12:05\n바람상회\n총누적50,000원",
    "[신한체크승인] 박*솔(4321) 05/14 12:05 (금액)27,300원 바람상회",
    "새봄카드(4321) 승인 박한솔님 27,300원 05/14(목) 12:05 바람상회 잔액 50,000원",
    "[우리카드] 승인 안내\n\n박*솔 고객님, 카드가 승인되었습니다.\n\n▶ 카드 : 우리카드(4321)\n▶ 승인금액 : 27,300원\n"
    "▶ 승인일시 : 5월 14일 오후 12:05\n\n▶ 가맹점명 : 바람상회\n▶ 누적금액 : 300,000원\n▶ 결제예정일 : 06/14\n\n"
    "취소 문의는 가맹점으로 해 주세요.",
]


def rows_of(text, encoding="utf-8"):
    (sheet,) = load_sheets(text.encode(encoding))
    assert sheet.name == "card_messages"
    return [dict(zip(sheet.rows[0], row, strict=True)) for row in sheet.rows[1:]]


def essentials(text):
    return [(row["문자일시"], row["가맹점명"], row["금액"], row["구분"]) for row in rows_of(text)]


THE_PURCHASE = ("05/14 12:05", "바람상회", "27,300", "승인")


@pytest.mark.parametrize("mark", ["", "[Web발신]\n"])
@pytest.mark.parametrize("message", PURCHASES)
def test_each_issuers_message_is_read(message, mark):
    assert essentials(mark + message) == [THE_PURCHASE]


@pytest.mark.parametrize("between", ["\n[Web발신]\n", " [Web발신] ", "\n\n", "\r\n\r\n", "\n[카드] [오후 1:24] "])
def test_messages_pasted_together_are_told_apart(between):
    assert essentials(between.join(PURCHASES)) == [THE_PURCHASE] * len(PURCHASES)


@pytest.mark.parametrize("message", PURCHASES)
def test_one_issuers_messages_need_nothing_between_them(message):
    text = "\n".join(message.replace("바람상회", seller) for seller in ("가게", "나루", "다락"))
    assert [row["가맹점명"] for row in rows_of(text)] == ["가게", "나루", "다락"]


@pytest.mark.parametrize("between", [" ", "\n"])
def test_the_order_of_fields_does_not_matter(between):
    for fields in permutations(["우리(4321)승인", "박*솔님", "27,300원", "05/14 12:05", "바람상회"]):
        assert essentials(between.join(fields)) == [THE_PURCHASE], fields


def test_the_card_is_kept():
    (row,) = rows_of(PURCHASES[0], "cp949")
    assert row["카드사"] == "신한카드"
    assert row["카드번호"] == "4321"


@pytest.mark.parametrize(
    "seller",
    [
        "(주)바람",
        "바람(본점)",
        "하나로마트",
        "삼성전자서비스",
        "승인상회",
        "1000원마트",
        "마트24 2호점",
        "PAY*BARAM",
        "한도약국",
    ],
)
def test_a_seller_that_looks_like_another_field_stays_whole(seller):
    assert rows_of(PURCHASES[0].replace("바람상회", seller))[0]["가맹점명"] == seller


@pytest.mark.parametrize(
    ("start", "status"),
    [
        ("삼성4321취소 박*솔 -27,300원", "취소"),
        ("신한카드(4321)취소 박*솔 27,300원", "취소"),
        ("KB국민카드4321승인취소 박*솔님 27,300원", "취소"),
        ("우리(4321)부분취소 27,300원", "취소"),
        ("하나(4*2*)박*솔님 -27,300원", "취소"),
        ("신한카드(4321)승인거절 박*솔 27,300원", "거절"),
        ("신한카드(4321)승인거절 한도초과 박*솔 27,300원", "거절"),
    ],
)
def test_the_status_is_read_and_the_amount_has_no_sign(start, status):
    assert essentials(f"{start} 05/14 12:05 바람상회") == [("05/14 12:05", "바람상회", "27,300", status)]


@pytest.mark.parametrize("day", ["2026/05/14", "2026.05.14", "2026-05-14", "26/05/14", "2026년 5월 14일"])
def test_a_year_is_kept(day):
    assert rows_of(PURCHASES[0].replace("05/14", day))[0]["문자일시"] == "2026/05/14 12:05"


@pytest.mark.parametrize(
    "amount", ["22.00 달러 (US)", "USD 22.00", "USD22.00", "22.00(USD)", "$22.00", "USD 22.00 (31,000원)"]
)
def test_a_charge_abroad_has_no_won(amount):
    (row,) = rows_of(f"신한(4321)해외승인 박*솔 {amount} 05/14 12:05 CLOUD*HOST 누적1,000,000원")
    assert row["금액"] == ""
    assert row["거래통화"] == "USD"
    assert row["해외이용금액"] == "22.00"


@pytest.mark.parametrize(
    "message",
    [
        "[신한카드] 박*솔님 05/14 결제금액 723,000원",
        "[KB]05/14 12:05 012345**678 바람상회 입금 27,300원 잔액1,000,000원",
        "[KB]05/14 12:05 012345**678 바람상회 출금 27,300원 잔액1,000,000원",
        "신한카드(4321)승인 박*솔 27,300원(일시불) 바람상회 누적1,227,300원",
        "신한카드(4321)승인 박*솔 05/14 12:05 바람상회 누적1,227,300원",
        "신한카드(4321)승인 박*솔 27,300원 05/14 12:05 바람상회 3,000원",
        "신한카드(4321)승인 박*솔 05/14 12:05 바람상회 2만 7,300원",
        "신한카드(4321)승인 박*솔 300,000원 05/14 12:05 현금서비스",
        "내일 배송됩니다",
    ],
)
def test_what_is_not_surely_a_purchase_keeps_its_text_and_has_no_amount(message):
    assert essentials(f"[Web발신]\n{message}\n[Web발신]\n{PURCHASES[0]}") == [
        ("", message, "", "읽지 못함"),
        THE_PURCHASE,
    ]


@pytest.mark.parametrize("text", ["내일 배송됩니다", "합계", "총 3건", "5월 이용 합계 50,000원"])
def test_a_message_that_was_not_read_is_reported_with_its_text(text):
    (table,) = read_statement(f"[Web발신]\n{PURCHASES[0]}\n[Web발신]\n{text}".encode(), year=2026)
    assert [row.amount_krw for row in table.rows] == [27_300]
    assert [(each.number, each.code, each.value) for each in table.problems] == [(3, "unread_message", text)]


def test_a_table_with_the_same_words_is_no_message():
    (sheet,) = load_sheets('이용일,카드,구분,금액,가맹점\n05/14 12:05,신한카드,승인,"27,300원",바람상회'.encode())
    assert sheet.is_delimited


def test_too_many_messages_are_refused():
    with pytest.raises(BadFileError) as raised:
        load_sheets((f"{PURCHASES[0]}\n" * 20_000).encode())
    assert raised.value.code == "too_many_messages"
