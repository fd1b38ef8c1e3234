"""One small invented receipt for each kind that a shop owner collects."""

from datetime import date

from tests.extraction.paper import read, read_body


def test_mart_with_barcodes_exempt_goods_and_a_coupon():
    got = read("""
        (주)별무리 식자재마트    02-555-0100
        123-45-67891  대표: 홍길동
        서울 가상구 장부로 12
        교환/환불은 2026-11-17까지 가능합니다
        [구 매] 2026-11-03 18:02    POS:01-0042
        상품명              단가  수량      금액
        001 양조간장 1.7L
        8800000000011     11,000     2    22,000
        쿠폰할인                          -2,200
        002 *깐마늘 1kg
        2200000000022     10,000     4    40,000
        총 품목 수량                           6
        (*)면 세 물 품                    40,000
        과 세 물 품                       18,000
        부   가   세                       1,800
        합        계                      59,800
        신용카드                          59,800
        카드번호: 9410-12**-****-3456
        승인번호: 30417725   할부: 일시불
        적립포인트                           598
    """)
    assert (got.decision, got.total_krw, got.category) == ("post", 59_800, "supplies")
    assert (got.merchant, got.business_number) == ("(주)별무리 식자재마트", "1234567891")
    assert (got.purchased_on, got.purchased_time, got.raw_date) == (date(2026, 11, 3), "18:02", "2026-11-03")
    assert (got.supply_krw, got.vat_krw, got.tax_free_krw) == (18_000, 1_800, 40_000)
    assert [tuple(item.model_dump().values()) for item in got.items] == [
        ("양조간장 1.7L", 2, 11_000, 22_000, False),
        ("깐마늘 1kg", 4, 10_000, 40_000, True),
    ]
    assert got.adjusted == [("discount", -2_200)]
    assert (got.payment_method, got.paid, got.evidence) == ("card", [("card", 59_800)], "card_slip")
    assert (got.approval_number, got.card_last4) == ("30417725", "3456")
    assert {"items", "tax", "tenders"} <= set(got.reading.support)


def test_convenience_store_with_no_table_heading():
    got = read("""
        CU 가상타워점        0255550100
        1234567891
        2026/11/03 08:15     NO:1352
        삼각김밥            2        2,400
        생수 500ml          1          900
        캔커피              1       증정품
        합계수량/금액       4        3,300
        과세 매출                    3,000
        부가세                         300
        신 용 카 드                  3,300
    """)
    assert (got.decision, got.total_krw, got.category) == ("post", 3_300, "supplies")
    assert (got.merchant, got.business_number) == ("CU 가상타워점", "1234567891")
    assert got.lines == [("삼각김밥", 2_400), ("생수 500ml", 900)]


def test_card_slip_names_the_seller_not_the_card_company():
    got = read("""
        가맹점명/주소가 실제와 다른경우
        신고안내(포상금 10만원 지급)
        신한카드 승인            [회원용]
        9410-12**-****-3456      일시불
        거래일시 26/11/03 19:40:09
        금   액:                 40,909원
        부가세:                   4,091원
        합   계:                 45,000원
        승인번호  76001122
        사업자  123-45-67891     홍길동
        구름다리식당    TEL:02-555-0100
    """)
    assert (got.decision, got.total_krw, got.items) == ("post", 45_000, [])
    assert (got.merchant, got.supply_krw, got.vat_krw, got.evidence) == ("구름다리식당", 40_909, 4_091, "card_slip")


def test_cash_receipt_books_the_price_not_the_cash_handed_over():
    got = read_body("""
        라면                 1        4,500
        합계                          4,500
        현금                         10,000
        거스름돈                      5,500
        현금(지출증빙)
        승인번호: 160022334
    """)
    assert (got.decision, got.total_krw, got.paid) == ("post", 4_500, [("cash", 4_500)])
    assert (got.evidence, got.approval_number) == ("cash_receipt", "160022334")


def test_personal_cash_receipt():
    got = read_body("""
        현금(소득공제)  자진발급
        거래금액                      9,091
        부가세                          909
        합계                         10,000
    """)
    assert (got.total_krw, got.evidence, got.payment_method) == (10_000, "personal_cash_receipt", "cash")


def test_fuel_has_litres_with_decimals():
    got = read("""
        상호: 은하수주유소
        사업자번호: 123-45-67891
        2026-11-03 07:12:44
        상품명        단가      수량         금액
        경유         1,559    35.279       55,000
        공급가액                           50,000
        부가세                              5,000
        승인금액                           55,000
    """)
    assert (got.decision, got.total_krw, got.category) == ("post", 55_000, "transport")
    assert (got.items[0].quantity, got.items[0].unit_price_krw) == (35.279, 1_559)


def test_fuel_hold_is_not_booked_unseen():
    got = read_body("""
        [선승인]
        금액                        136,364
        부가세                       13,636
        합계                        150,000
    """)
    assert "not_a_payment" in got.codes


def test_taxi_with_a_toll():
    got = read("""
        영수증 (보관용)
        상  호 : 개인택시
        사업자번호 : 1234567891
        거래 일시 : 2026-11-03 23:42
        승하차시간 : 23:17 - 23:42 / 19.68 Km
        미터요금 :        24,700원
        통행료 :           3,000원
        결제요금 :        27,700원
        카드 번호 : 9410-12**-****-3456
        승인 번호 : 30010022 / 국민카드
    """)
    assert (got.decision, got.total_krw, got.category, got.payment_method) == ("post", 27_700, "transport", "card")


def test_pharmacy_books_what_the_patient_paid():
    got = read("""
        약제비 계산서 영수증
        조제일자   2026-11-03
        약제비총액(①+②+③)         21,300원
        본인부담금(①)                6,300원
        보험자부담금(②)             15,000원
        비급여(③)                        0원
        총수납금액(①+③)             6,300원
        사업자등록번호   123-45-67891
        상호   새벽별약국
    """)
    assert (got.decision, got.total_krw, got.category, got.merchant) == ("post", 6_300, "other", "새벽별약국")


def test_delivery_app_screenshot():
    got = read("""
        주문내역
        달토끼치킨 가상점
        주문일시: 2026년 11월 3일 오후 7:05
        후라이드치킨 1개               19,000원
        치즈볼 1개                      5,000원
        주문금액                       24,000원
        배달팁                          3,000원
        할인금액                       -2,000원
        총결제금액                     25,000원
        결제방법                     카카오페이
        주문취소 문의
    """)
    assert (got.decision, got.total_krw, got.kind, got.purchased_time) == ("post", 25_000, "purchase", "19:05")
    assert (got.merchant, got.category, got.payment_method) == ("달토끼치킨 가상점", "meal", "other")
    assert got.lines == [("후라이드치킨", 19_000), ("치즈볼", 5_000)]
    assert got.adjusted == [("fee", 3_000), ("discount", -2_000)]


def test_online_shop_slip_with_labels_above_their_values():
    got = read("""
        신용카드 매출전표
        거래일시
        2026/11/03 10:01:02
        승인번호
        41122334
        상품명
        복사용지 A4 외 1건
        과세금액       부가세       합계
        30,000원      3,000원   33,000원
        결제대행사 정보
        사업자등록번호    999-81-00558
        판매자 정보
        판매자상호    별무리상사
        사업자등록번호    123-45-67891
    """)
    assert (got.decision, got.total_krw, got.vat_krw) == ("post", 33_000, 3_000)
    assert (got.merchant, got.business_number, got.approval_number) == ("별무리상사", "1234567891", "41122334")


TAX_INVOICE = """
    전자세금계산서                        승인번호   20261103-41000012-00001234
    공급자                                공급받는자
    등록번호   123-45-67891               등록번호   999-22-00449
    상호   별무리유통   성명   홍길동     상호   달토끼 분식   성명   성춘향
    작성일자        공급가액          세액           수정사유
    2026-11-03       300,000        30,000           해당없음
    월   일   품목       규격   수량     단가    공급가액      세액    비고
    11   03   식용유      18L      4   50,000     200,000    20,000
    11   03   포장용기           500      200     100,000    10,000
    합계금액       현금       수표       어음     외상미수금     이 금액을 (청구) 함
     330,000
"""


def test_tax_invoice_takes_the_supplier_and_adds_vat_to_net_prices():
    got = read(TAX_INVOICE)
    assert (got.decision, got.total_krw, got.evidence) == ("post", 330_000, "tax_invoice")
    assert (got.merchant, got.business_number, got.purchased_on) == ("별무리유통", "1234567891", date(2026, 11, 3))
    assert [item.amount_krw for item in got.items] == [200_000, 100_000]
    assert got.adjusted == [("tax", 30_000)]


def test_delivery_note_books_this_delivery_not_the_running_balance():
    got = read("""
        거 래 명 세 서
        일자: 2026-11-03
        상호: 별무리청과     등록번호: 123-45-67891
        품명          수량      단가        금액
        양파             2    18,000      36,000
        대파             5     3,000      15,000
        합계금액                          51,000
        전잔액                           420,000
        총미수금                         471,000
    """)
    assert (got.decision, got.total_krw, got.evidence) == ("post", 51_000, "delivery_note")


def test_hand_filled_pad_is_always_confirmed():
    got = read("""
        간이영수증 (공급받는자용)
        달토끼 분식 귀하
        사업자등록번호  123-45-67891
        작성년월일       공급대가총액
        2026. 11. 3          30,000
        품목       수량      단가       금액
        얼음          3    10,000     30,000
    """)
    assert (got.decision, got.total_krw) == ("confirm", 30_000)
    assert "handwritten" in got.codes


CANCELLATION = """
    [신용승인 취소]
    상호: 구름다리 커피
    거래일시: 2026-11-05 09:00:10
    원거래일: 2026-11-03
    원승인번호: 70231002
    금액                         9,091
    부가세                         909
    합계                        10,000
    승인번호: 70233418
"""


def test_cancellation_with_no_minus_signs():
    got = read(CANCELLATION)
    assert (got.decision, got.kind, got.total_krw, got.purchased_on) == ("post", "refund", 10_000, date(2026, 11, 5))
    assert (got.approval_number, got.original_approval_number) == ("70233418", "70231002")


def test_refund_is_confirmed_under_version_2():
    assert read(CANCELLATION, version="2").codes == ["refund_needs_v3"]


def test_return_known_by_its_minus_signs_alone():
    got = read_body("""
        고무장갑       2,300     -2       -4,600
        합계                              -4,600
        신용카드                          -4,600
    """)
    assert (got.decision, got.kind, got.total_krw, got.lines) == ("post", "refund", 4_600, [("고무장갑", 4_600)])


def test_refund_words_in_the_terms_do_not_make_a_refund():
    got = read_body("""
        라면                 1        4,500
        합계                          4,500
        교환/환불 불가
        결제취소시 영수증을 지참해 주세요
        반품, 환불은 7일 이내
        취소금액                          0
    """)
    assert (got.decision, got.kind) == ("post", "purchase")


def test_menu_is_not_a_receipt():
    got = read("""
        달토끼 분식 메뉴
        라면           4,500
        김밥           3,500
        떡볶이         5,000
        모둠세트       8,000
    """)
    assert (got.decision, got.codes[0], got.total_krw) == ("retake", "no_receipt", None)


def test_dollars_are_not_booked_as_won():
    got = read("""
        MOONLIGHT SUPPLY
        2026-11-03 10:00
        Paper            1       $1,200.00
        Total                    $1,200.00
    """)
    assert got.decision != "post"


def test_invoice_form_with_cells_that_span_two_rows():
    got = read("""
        전자세금계산서
        등록번호   123-45-67891           등록번호   999-22-00449
        공   상호                    급   상호
                   별무리유통                        달토끼 분식
        급   (법인명)                받   (법인명)
        작성일자        공급가액          세액
        2026-11-03       300,000        30,000
        품목       수량     단가    공급가액      세액
        식용유        6   50,000     300,000    30,000
        합계금액       현금       수표       어음
                                                     이 금액을 (청구) 함
         330,000
    """)
    assert (got.decision, got.total_krw, got.merchant, got.lines) == (
        "post",
        330_000,
        "별무리유통",
        [("식용유", 300_000)],
    )


def test_delivery_app_with_choices_under_each_dish():
    got = read("""
        달토끼치킨 가상점
        주문일시: 2026년 11월 3일 오후 7:05
        후라이드치킨 1개
        · 기본 : 19,000원
        · 소스 추가 : 양념소스 (500원)
        19,500원
        치즈볼 2개
        · 기본 : 2,500원
        5,000원
        총 결제금액                    24,500원
    """)
    assert (got.decision, got.lines) == ("post", [("후라이드치킨", 19_500), ("치즈볼", 5_000)])


def test_a_cancellation_is_dated_when_it_was_cancelled():
    got = read("""
        구름다리커피
        이용일시        2026.11.03 08:10
        승인상태                승인취소
        취소일자              2026.11.04
        부가세                     409원
        합계                     4,500원
    """)
    assert (got.kind, got.purchased_on) == ("refund", date(2026, 11, 4))
