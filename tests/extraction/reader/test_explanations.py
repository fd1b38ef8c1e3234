"""Whole explanations are compared: the reader asks when two fit, and not about its own misreading."""

from datetime import date

import pytest

from tests.extraction.paper import read, read_body

ITEMS = """
상품명             수량          금액
참치김밥              2         9,000
어묵탕                1         4,200
"""
TAX = """
과세물품가액                   12,000
부가세                          1,200
"""


def bill(*blocks, **layout):
    return read_body("\n".join(block.strip("\n") for block in blocks), **layout)


def test_a_discount_is_not_taken_for_a_payment_of_the_subtotal():
    got = bill(ITEMS, "합계      13,200", "멤버십 혜택      2,200", "부가세      1,000", "신용카드      11,000")
    assert (got.decision, got.total_krw) == ("post", 11_000)


@pytest.mark.parametrize("prints", [("13,200", "18,200"), ("18,200", "13,200")])
def test_the_arithmetic_chooses_between_two_prints_that_differ_in_a_digit(prints):
    got = bill(ITEMS, TAX, f"합계      {prints[0]}", f"결제금액      {prints[1]}")
    assert (got.decision, got.total_krw) == ("post", 13_200)


def test_a_total_that_is_a_digit_off_its_tax_lines_is_asked_about():
    got = bill("공급가액      6,818", "부가세      682", "합계      7,520")
    assert got.decision == "confirm"


@pytest.mark.parametrize("other", ["상품권", "포인트 사용", "모바일 쿠폰", "온누리 상품권"])
def test_a_voucher_or_points_beside_a_card_asks_nothing(other):
    got = bill(ITEMS, TAX, "합계      13,200", f"{other}      5,000", "신용카드      8,200", "승인금액      8,200")
    assert (got.decision, got.total_krw) == ("post", 13_200)


@pytest.mark.parametrize(
    "notice",
    ["반품은 7일 이내 영수증 지참", "교환/환불 안내", "결제 취소시 카드를 지참해 주세요", "환불 불가 상품이 있습니다"],
)
def test_a_notice_about_returns_is_no_refund(notice):
    got = bill(ITEMS, TAX, "합계      13,200", notice)
    assert (got.decision, got.kind) == ("post", "purchase")


def test_a_message_that_the_payment_was_cancelled_is_a_refund():
    assert bill("결제가 취소되었습니다.", ITEMS, TAX, "합계      13,200").kind == "refund"


def test_an_amount_that_is_repeated_beside_the_barcode_counts_once():
    items = """
상품명             단가    수량       금액
참치김밥                             9,000
8801234567893     4,500       2      9,000
어묵탕                               4,200
8801234567909     4,200       1      4,200
"""
    got = bill(items, TAX, "합계                                13,200")
    assert (got.decision, got.lines) == ("post", [("참치김밥", 9_000), ("어묵탕", 4_200)])


def test_a_payment_with_a_misread_group_of_digits_contradicts_nothing():
    assert bill(ITEMS, TAX, "합계      13,200", "현금      150,C00").decision == "post"


def test_goods_may_be_listed_below_what_was_paid():
    got = bill("결제금액         8,700원", "참치김밥         4,500원", "어묵탕           4,200원")
    assert (got.decision, got.total_krw) == ("post", 8_700)


@pytest.mark.parametrize(
    ("foot", "decision"),
    [("합계      13,200", "confirm"), (TAX + "합계      13,200", "post"), ("합계  13,200\n현금  13,200", "post")],
    ids=["a discount may follow", "the tax lines fit", "it was paid"],
)
def test_a_photo_that_ends_at_the_sum_of_the_items(foot, decision):
    assert bill(ITEMS, foot, bottom=0).decision == decision


def test_a_date_that_lost_a_digit_is_settled_by_its_other_print():
    got = read("""
        ORD #17 -REG #3- 05/11/2026 13:46:35
        1 치즈버거세트               8,800
        과세물품가액                 8,000
        부가세                         800
        합계                         8,800
        거래일시:26/ 1/05 13:47:26
    """)
    assert got.purchased_on == date(2026, 11, 5)


@pytest.mark.parametrize(("printed", "decision"), [("2026-11-0{G|6}", "post"), ("2026-11-0{G|C}", "confirm")])
def test_a_doubtful_letter_in_a_date_is_clear_only_if_the_recogniser_offered_the_digit(printed, decision):
    got = read(f"달토끼 분식\n{printed} 12:30:05{ITEMS}합계      13,200")
    assert (got.decision, got.purchased_on) == (decision, date(2026, 11, 6))


def test_a_bill_in_won_may_spell_its_date_in_english():
    got = read("""
        Moon Rabbit Software
        Business No. 123-45-67891
        Date paid   November 5, 2026
        Subtotal        ₩20,000
        VAT              ₩2,000
        Total           ₩22,000
    """)
    assert (got.decision, got.total_krw, got.purchased_on) == ("post", 22_000, date(2026, 11, 5))
