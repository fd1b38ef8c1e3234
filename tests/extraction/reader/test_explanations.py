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


@pytest.mark.parametrize("label", ["임직원 DC", "프로모션", "단골우대", "감액"])
def test_a_discount_below_the_tax_lines_never_posts_the_subtotal(label):
    got = bill(ITEMS, TAX, "합계      13,200", f"{label}      1,200", "카드승인      12,000")
    assert got.decision != "post" or got.total_krw == 12_000


@pytest.mark.parametrize("row", ["반품      0", "반품금액      0", "취소금액      0원", "취소일자      -"])
def test_an_unused_row_for_returns_is_no_refund(row):
    got = bill(ITEMS, row, TAX, "합계      13,200")
    assert (got.decision, got.kind) == ("post", "purchase")


@pytest.mark.parametrize("stamp", ["*** 취소된 거래입니다 ***", "환불완료", "거래취소", "VOID"])
def test_a_cancellation_at_the_foot_never_posts_a_purchase(stamp):
    got = bill(ITEMS, TAX, "합계      13,200", "신용카드      13,200", stamp)
    assert (got.decision, got.kind) != ("post", "purchase")


def test_a_refund_less_a_fee_is_booked_at_what_came_back_and_when():
    got = read("""
        반품 상세
        달토끼몰
        주문일 2026.09.18
        환불완료일 2026.09.25
        앞치마 블랙     1개     33,000원
        상품금액                33,000원
        반품 배송비             -6,000원
        환불금액                27,000원
    """)
    assert (got.kind, got.total_krw, got.purchased_on) == ("refund", 27_000, date(2026, 9, 25))


@pytest.mark.parametrize("row", ["응답코드 8326 한도초과", "[거래실패]", "마감정산서", "신용카드 일계표", "발 주 서"])
def test_a_paper_that_records_no_payment_is_asked_about(row):
    assert "not_a_payment" in bill(row, TAX, "합계      13,200").codes


def test_a_notice_about_limits_is_no_declined_card():
    assert bill(ITEMS, TAX, "합계      13,200", "한도초과시 적립 불가").decision == "post"


def test_a_total_before_vat_is_asked_about():
    got = bill(ITEMS, "합계(부가세 별도)      13,200")
    assert [each.values for each in got.findings] == [{"total_krw": 13_200, "other_krw": 14_520}]


def test_the_cards_share_does_not_stand_in_for_a_total_that_is_out_of_view():
    assert bill("상품권      50,000", "신용카드      12,000", "승인금액      12,000").decision != "post"


def test_a_slips_service_charge_stands_outside_its_tax_lines():
    got = bill("판매금액      100,000원", "부가세      10,000원", "봉사료      11,000원", "합계      121,000원")
    assert (got.decision, got.total_krw, got.adjusted) == ("post", 121_000, [("fee", 11_000)])


def test_won_may_be_printed_with_empty_cents():
    assert bill("Subtotal      KRW 30,000.00", "VAT      KRW 3,000.00", "Total      KRW 33,000.00").total_krw == 33_000


@pytest.mark.parametrize("other", ["최근방문", "소비기한", "이전거래", "예약일시"])
def test_another_date_with_a_time_does_not_win_for_having_one(other):
    got = read(f"달토끼 분식\n2026-11-03{ITEMS}합계      13,200\n{other} 2026-10-28 18:22:10")
    assert got.purchased_on == date(2026, 11, 3)


def test_a_date_under_a_notice_about_returns_is_still_the_purchases():
    got = read(f"달토끼 분식\n교환/환불 14일(11월17일) 이내\n[POS 01]   2026.11.03 14:20:31{ITEMS}합계      13,200")
    assert (got.decision, got.purchased_on) == ("post", date(2026, 11, 3))


def test_an_invoice_is_dated_when_it_was_drawn_up_though_it_was_issued_later():
    got = read(f"승인번호 20261105-41000012-33219876\n작성일자 2026/10/31{TAX}합계  13,200\n발급일자 2026/11/05")
    assert (got.purchased_on, "date_ambiguous" in got.codes) == (date(2026, 10, 31), False)


@pytest.mark.parametrize(
    ("rows", "method"),
    [
        ("받은돈      20,000\n거스름돈      6,800", "cash"),
        ("카드 승인금액      13,200", "card"),
        ("신한카드 승인 20981123", "card"),
    ],
)
def test_the_way_of_paying_is_told_by_change_or_an_approval(rows, method):
    assert bill(ITEMS, TAX, "합계      13,200", rows).payment_method == method


def test_a_fee_for_cancelling_never_posts_the_whole_price_as_refunded():
    got = bill("환불 영수증", ITEMS, "합계  13,200", "취소수수료  2,200", "환불금액  11,000", "부가세  1,000")
    assert (got.kind, got.total_krw) == ("refund", 11_000)


def test_an_item_that_lost_its_first_digit_does_not_unsettle_a_proven_total():
    got = bill(ITEMS.replace("9,000", "0,000"), TAX, "합계      13,200", "신용카드      13,200")
    assert (got.decision, got.total_krw) == ("post", 13_200)


def test_an_exempt_sum_that_lost_a_digit_is_mended():
    got = bill("면세물품가액      27,57", TAX, "합계      40,770", "신용카드      40,770")
    assert (got.decision, got.tax_free_krw) == ("post", 27_570)


def test_product_codes_that_begin_like_a_date_do_not_outvote_it():
    items = """
상품명               단가    수량       금액
참치김밥
2610280012345       4,500       2      9,000
어묵탕
2610280012352       4,200       1      4,200
"""
    assert bill(items, "합계                                  13,200").decision == "post"


@pytest.mark.parametrize("printed", ["2026-11   18:16:14", "2026-11- 18:16", "26.11. 18:16:14", "2026년 11월 18:16"])
def test_the_hour_does_not_stand_in_for_a_lost_day(printed):
    assert read(f"달토끼 분식\n일자 {printed}{ITEMS}합계      13,200").codes == ["date_missing"]


def test_a_covered_total_below_a_discount_is_not_replaced_by_the_sum_above_it():
    items = ITEMS.replace("9,000", "9,700") + "행사할인                         -700"
    got = bill(items, TAX, "합계      13,200", "쿠폰할인      -700", "결제대상금액")
    assert got.total_status == "illegible"


def test_the_foot_of_another_receipt_is_not_the_total_of_one_that_is_cut_off():
    got = read("""
        부가세                          1,200
        합계                           13,200
        달토끼 분식
        123-45-67891
        2026-11-03 12:30:05
        상품명             수량          금액
    """)
    assert got.decision != "post"


def test_the_last_group_of_a_total_is_not_the_total():
    got = bill("라떼   1   5,100", "소계  5,100", "공급가액  4,636", "부가세  464", "합계  ,100", "달토끼카드  5,000")
    assert got.decision != "post" or got.total_krw == 5_100
