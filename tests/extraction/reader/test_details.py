"""Dates, sellers and business numbers."""

from datetime import date

import pytest

from tests.extraction.paper import read

SUMS = """
공급가액               10,000
부가세                  1,000
합계                   11,000
"""


def read_with(heading):
    return read(heading + SUMS)


@pytest.mark.parametrize(
    "printed",
    [
        "2026-03-04 12:30",
        "2026/03/04(수) 12:30:59",
        "26.03.04 12:30",
        "2026. 3. 4. 오후 12:30",
        "2026년03월04일 12:30",
        "2026년 3월 4일 12시 30분",
        "2026-03-0412:30:11",
        "[승인일자]2603041230",
        "거래일시: 20260304 12:30",
    ],
)
def test_date_spellings(printed):
    got = read_with(printed)
    assert (got.decision, got.purchased_on, got.purchased_time) == ("post", date(2026, 3, 4), "12:30")


@pytest.mark.parametrize(
    "other",
    [
        "교환/환불 기한: 2026-03-18",
        "2026-03-18까지 반품 가능",
        "쿠폰유효기간: 2026-03-05 ~ 2026-03-20",
        "[영수증 재출력] 2026-03-09 11:56:48",
    ],
)
def test_other_dates_are_not_the_purchase(other):
    got = read_with(f"{other}\n2026-03-04 12:30")
    assert (got.decision, got.purchased_on) == ("post", date(2026, 3, 4))


@pytest.mark.parametrize(
    ("heading", "code"),
    [
        ("달토끼 분식 12:30", "date_missing"),
        ("2026-03-18까지 반품 가능 12:30", "date_missing"),
        ("2027-01-05 12:30", "date_in_future"),
        ("2026-03-0{8|3} 12:30", "date_unclear"),
        ("2026-03-05(수) 12:30", "date_unclear"),
        ("03/04/2026 12:30", "date_unclear"),
        ("판매일 2026-03-08 12:30\n승인일시 2026-03-03 12:30", "date_ambiguous"),
        ("판매일 2026-03-08 12:30\n영수증 20260303-01-0005", "date_ambiguous"),
    ],
)
def test_a_doubtful_date_is_asked_about(heading, code):
    got = read_with(heading)
    assert (got.decision, code in got.codes) == ("confirm", True)


def test_a_second_print_settles_a_doubtful_digit():
    got = read_with("2026-03-0{8|3} 12:30\n영수증 20260308-01-0005")
    assert (got.decision, got.purchased_on) == ("post", date(2026, 3, 8))


@pytest.mark.parametrize(
    ("printed", "number"),
    [
        ("123-45-67891", "1234567891"),
        ("사업자번호: 1234567891", "1234567891"),
        ("123-45-67{3|8}91", "1234567891"),
        ("123-45-67391", None),
        ("123-4{6|5}-6789{1|8}", None),  # either runner-up would fit
        ("000-00-00000", None),
    ],
)
def test_business_number_is_mended_only_when_one_reading_fits(printed, number):
    got = read_with(f"{printed}\n2026-03-04 12:30")
    assert (got.decision, got.business_number) == ("post", number)
    assert ("business_number_invalid" in got.codes) == (number is None)


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("[매장명] 달토끼 분식\n[대표자] 홍길동", "달토끼 분식"),
        ("상    호 : 달토끼   대표자: 홍길동", "달토끼"),
        ("달토끼 가상점 / 123-45-67891 / 홍길동", "달토끼 가상점"),
        ("[영수증]\n대표: 홍길동    123-45-67891\n서울 가상구 장부로 12\n달토끼식당", "달토끼식당"),
        ("MOON RABBIT\n가상역점     T:1588-0000\n대표 : 홍길동   123-45-67891", "MOON RABBIT 가상역점"),
        ("가맹점명\n달토끼", "달토끼"),
        ("상품명   택시 운임\n상점명   주식회사 달토끼", "주식회사 달토끼"),
        ("상호: 개인{태|택}시", "개인택시"),
    ],
)
def test_seller(heading, name):
    assert read_with(f"{heading}\n2026-03-04 12:30").merchant == name


@pytest.mark.parametrize(
    ("shop", "item", "category"),
    [
        ("달토끼", "고추튀김      1      11,000", "meal"),
        ("달토끼", "청양고추      1      11,000", "supplies"),
        ("별무리백화점", "메밀국수정식      1      11,000", "meal"),
        ("달토끼 수선", "", "other"),
        ("은하수에너지", "", "transport"),
    ],
)
def test_category_follows_the_items_then_the_seller_and_never_the_address(shop, item, category):
    assert read_with(f"상호: {shop}\n경기 평택시 가상구 장부로 12\n2026-03-04 12:30\n{item}").category == category
