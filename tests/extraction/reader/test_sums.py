"""The receipt as equations: what they settle, and what they must never paper over."""

import pytest

from tests.extraction.paper import HEAD, read, read_body


def snack_bill(total, first="4,500"):
    return f"""
        상품명             수량          금액
        참치김밥              1         {first}
        어묵탕                1         4,200
        합계                            {total}
        신용카드                        {total}
    """


@pytest.mark.parametrize(
    ("total", "decision"),
    [("8,700", "post"), ("8,690", "post"), ("8,710", "post"), ("8,689", "confirm"), ("8,711", "confirm")],
)
def test_ten_won_rule(total, decision):
    got = read_body(snack_bill(total))
    assert (got.decision, got.total_krw) == (decision, int(total.replace(",", "")))


def test_clear_items_are_kept_when_they_disagree_with_a_well_supported_total():
    got = read_body(
        snack_bill("8,600") + "부가세                            782\n        승인금액                        8,600"
    )
    assert got.lines == [("참치김밥", 4_500), ("어묵탕", 4_200)]
    assert [finding.message for finding in got.findings] == ["Items 8,700, total 8,600: they differ by 100 won."]


def test_a_runner_up_digit_that_makes_the_sum_work_is_taken():
    got = read_body(snack_bill("8,700", first="4,{6|5}00"))
    assert (got.decision, got.lines[0]) == ("post", ("참치김밥", 4_500))


def test_a_doubtful_digit_does_not_excuse_a_mismatch_that_it_cannot_explain():
    got = read_body(snack_bill("7,700", first="4,{5|6}00") + "부가세                            700")
    assert (got.decision, got.codes) == ("confirm", ["items_mismatch"])


def test_a_misread_total_is_mended_from_its_runner_up():
    got = read_body("""
        참치김밥              1         4,500
        어묵탕                1         4,200
        합계                            {6|8},700
    """)
    assert (got.decision, got.total_krw) == ("post", 8_700)


def test_an_item_that_lost_its_amount_counts_at_its_price():
    got = read_body("""
        상품명        단가    수량        금액
        참치김밥     4,500       1       4,500
        어묵탕       4,200       1
        합계                             8,700
        부가세                             791
        신용카드                         8,700
    """)
    assert (got.decision, got.lines) == ("post", [("참치김밥", 4_500), ("어묵탕", 4_200)])


def test_an_item_that_lost_its_figures_leaves_the_items_unread():
    got = read_body("""
        상품명              단가    수량        금액
        참치김밥
        8801234567893      4,500       1       4,500
        어묵탕
        8801234567909
        합계                                   8,700
        부가세                                   791
        신용카드                               8,700
    """)
    assert (got.decision, got.items, got.codes) == ("post", None, ["items_unreadable"])


def test_the_line_called_total_may_be_before_the_discount():
    got = read_body("""
        꿀떡          3,300     2      6,600
        과세물품가액                   3,000
        부가세                           300
        합계                           6,600
        자사할인                       3,300
        결제금액                       3,300
        할인 내역
        에누리                        -3,300
    """)
    assert (got.decision, got.total_krw, got.adjusted) == ("post", 3_300, [("discount", -3_300)])


def test_a_discount_under_an_item_and_again_below_counts_once():
    got = read_body("""
        세제         12,000     1     12,000
        쿠폰                          -5,000
        할인합계                      -5,000
        결제금액                       7,000
    """)
    assert (got.decision, got.total_krw, got.adjusted) == ("post", 7_000, [("discount", -5_000)])


def test_a_discount_already_inside_the_item_is_not_an_adjustment():
    got = read_body("""
        홍차          5,700     1      3,700
        합계                           5,700
        할인                           2,000
        결제금액                       3,700
    """)
    assert (got.decision, got.total_krw, got.adjustments) == ("post", 3_700, [])


def test_options_count_only_when_priced_on_top():
    got = read_body("""
        메뉴               수량         금액
        아메리카노            1        4,500
        + 샷 추가             1          500
        + 얼음 적게           1            0
        합계                           5,000
    """)
    assert (got.decision, got.lines) == ("post", [("아메리카노", 4_500), ("샷 추가", 500)])


def test_deposit_and_rounding():
    got = read_body("""
        소주          1,655     1      1,655
        공병보증금                       100
        절사                              -5
        받을금액                       1,750
    """)
    assert (got.decision, got.adjusted) == ("post", [("deposit", 100), ("rounding", -5)])


def test_a_real_zero_won_receipt():
    got = read_body("""
        아메리카노    4,500     1      4,500
        합계                           4,500
        쿠폰할인                      -4,500
        결제금액                           0
    """)
    assert (got.decision, got.total_krw, got.total_status) == ("post", 0, "read")


def test_split_payment():
    got = read_body("""
        정식         10,000     3     30,000
        합계                          30,000
        상품권                        10,000
        신용카드                      20,000
        승인금액                      20,000
    """)
    assert (got.decision, got.total_krw, got.payment_method) == ("post", 30_000, None)
    assert got.paid == [("other", 10_000), ("card", 20_000)]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("신용카드                      35,000", "tenders_mismatch"),
        ("공급가액                      20,000\n        부가세                         2,000", "vat_mismatch"),
        ("부가세                         9,000", "vat_implausible"),
        ("승인금액                      38,000", "total_ambiguous"),
    ],
)
def test_a_line_that_contradicts_the_total_is_asked_about(lines, code):
    got = read_body(f"""
        정식         10,000     3     30,000
        합계                          30,000
        {lines}
    """)
    assert (got.decision, got.total_krw, got.codes) == ("confirm", 30_000, [code])


def test_tills_round_vat_line_by_line():
    got = read_body("""
        공급가액                      69,094
        부가세                         6,906
        합계                          76,000
    """)
    assert (got.decision, got.vat_krw) == ("post", 6_906)


def test_a_total_with_nothing_to_support_it_is_confirmed():
    assert read_body("합계          30,000").codes == ["total_unsupported"]


ITEMS = """
    상품명             수량          금액
    참치김밥              1         4,500
    어묵탕                1         4,200
"""


def test_no_total_printed_posts_the_item_sum():
    got = read_body(ITEMS + "    이용해 주셔서 감사합니다")
    assert (got.decision, got.total_status, got.total_krw) == ("post", "not_printed", None)
    assert got.findings[0].values == {"items_krw": 8_700}


def test_no_total_and_a_doubtful_item_is_confirmed():
    got = read_body(ITEMS.replace("4,500", "4,{5|6}00") + "    감사합니다")
    assert got.codes == ["total_not_printed"]


@pytest.mark.parametrize(
    ("below", "layout"),
    [
        ("", {"bottom": 10}),
        ("    합계\n    감사합니다", {}),
        ("    공급가액                        7,909\n    부가세                            791", {}),
        ("\n\n\n\n\n    감사합니다", {}),
        ("\n    감사합니다", {"blots": ((400, 328, 540, 352),)}),
        ("    합계                            8,700\n    할인                            1,000", {"bottom": 10}),
    ],
    ids=["cut off", "bare label", "only tax lines", "covered", "smudged", "cut off below a discount"],
)
def test_a_hidden_total_is_illegible_though_the_items_would_give_it(below, layout):
    got = read_body(ITEMS + below, **layout)
    assert (got.decision, got.total_status, got.total_krw) == ("retake", "illegible", None)


def test_a_total_hidden_once_is_read_where_it_is_printed_again():
    got = read_body(ITEMS + "    합계\n    승인금액                        8,700")
    assert (got.decision, got.total_krw) == ("post", 8_700)


def test_misread_labels_are_still_known():
    got = read_body("""
        과 세 불 품                    7,909
        부 가 서                         791
        압 계 금 역                    8,700
    """)
    assert (got.decision, got.total_krw, got.supply_krw, got.vat_krw) == ("post", 8_700, 7_909, 791)


def test_an_item_named_like_a_label_stays_an_item():
    got = read_body("""
        상품명        단가    수량        금액
        카스         4,000       2       8,000
        교통카드     3,000       1       3,000
        현미         5,000       1       5,000
        합계                            16,000
    """)
    assert (got.decision, [name for name, _ in got.lines]) == ("post", ["카스", "교통카드", "현미"])


@pytest.mark.parametrize("layout", [{"tilt": 9}, {"tilt": -14}, {"curl": 1.2}, {"curl": -1.2, "tilt": 4}], ids=str)
def test_rows_are_rebuilt_on_tilted_and_curled_paper(layout):
    goods = [(f"묶음상품 {name} 대용량 특별 기획 세트", 1_100 * (at + 1)) for at, name in enumerate("가나다라마바")]
    rows = "".join(f"{name}      {price:,}\n" for name, price in goods)
    got = read(HEAD + rows + "합계" + " " * 34 + "23,100", **layout)
    assert (got.decision, got.lines) == ("post", goods)


def test_each_field_keeps_its_box():
    boxes = read_body(snack_bill("8,700")).reading.boxes
    tops = [boxes[field][0].corners[0][1] for field in ("merchant", "purchased_on", "items.0", "items.1", "total_krw")]
    assert tops == sorted(set(tops))
    assert boxes["total_krw"][0].corners[0][0] > 0.6


def test_a_partner_discount_after_the_total_lowers_it_when_the_slip_shows_its_vat():
    got = read_body("""
        밀크티         6,000     2     12,000
        부가세                          1,090
        합계                           12,000
        받을금액                       12,000
        신용카드                       10,800
        제휴할인                        1,200
        [금액] 10,800원    [부가세] 981원
    """)
    assert (got.decision, got.total_krw, got.vat_krw) == ("post", 10_800, 981)


@pytest.mark.parametrize(
    "lines",
    [
        "금액      7,909\n부가세      791\n합계",
        "합계\n받은돈    10,000\n현금    10,000\n거스름돈     1,300",
        "합계수량/금액     12",
    ],
    ids=["the base", "the cash handed over", "a count"],
)
def test_another_figure_does_not_stand_in_for_a_hidden_total(lines):
    assert read_body(lines).total_status == "illegible"
