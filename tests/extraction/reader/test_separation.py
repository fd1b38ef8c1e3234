"""Two purchases are never booked as one, and one is never split."""

from itertools import zip_longest

import pytest

from extraction.ocr.types import Area, Inset, OcrPage
from extraction.reader import BuiltinReader
from extraction.validation import validate
from tests.extraction.paper import CELL, TODAY, Result, page, read, width


def receipt(shop="달토끼 분식", number="123-45-67891", price="4,400", time="12:30", approval="30417725"):
    return f"""\
[영 수 증]
상호: {shop}
사업자번호: {number}
2026-11-03 {time}
라면          1        {price}
합계                   {price}
신용카드               {price}
승인번호: {approval}
"""


OTHER = receipt("구름다리 커피", "999-22-00449", "9,900", "15:10", "51200001")
SLIP = """\
신용카드 매출전표
가맹점명: 달토끼 분식
사업자번호: 123-45-67891
거래일시: 2026-11-03 12:31
금액                   4,000
부가세                   400
합계                   4,400
승인번호: 30417725
"""


def beside(left, right):
    rows = zip_longest(left.splitlines(), right.splitlines(), fillvalue="")
    return "\n".join(one + " " * (36 - width(one) // CELL) + other for one, other in rows)


def test_side_by_side():
    got = read(beside(receipt(), OTHER))
    (left,), (right,) = got.reading.parts
    assert (got.decision, got.codes, got.total_krw) == ("confirm", ["several_purchases"], 4_400)
    assert left.right < right.left


def test_one_above_the_other():
    got = read(receipt() + "\n\n" + OTHER)
    (upper,), (lower,) = got.reading.parts
    assert got.decision == "confirm"
    assert upper.bottom <= lower.top


def test_pages_of_a_pdf():
    got = read(receipt(), SLIP, OTHER)
    assert [[region.page for region in part] for part in got.reading.parts] == [[0, 1], [2]]


@pytest.mark.parametrize(("amount", "parts"), [("2,000", 2), ("31,930", 0)])
def test_a_bare_slip_on_another_page_is_another_purchase_unless_it_may_be_misread(amount, parts):
    slip = f"신용카드 매출전표\n거래일시: 2026-11-03 19:10\n결제금액  {amount}\n승인번호: 51200001"
    undated = "상품명  수량  금액\n삼겹살  1  30,000\n상추  1  1,980\n합계  31,980\n신용카드  31,980"
    assert len(read(slip, undated).reading.parts) == parts


def test_the_same_order_twice_is_two_purchases():
    got = read(receipt() + "\n" + receipt(time="12:33", approval="30417790"))
    assert len(got.reading.parts) == 2


def test_a_second_receipt_whose_date_is_out_of_view_still_counts():
    got = read(receipt() + "\n\n" + OTHER.replace("2026-11-03 15:10\n", ""))
    assert (got.decision, len(got.reading.parts)) == ("confirm", 2)


def test_a_card_slip_belongs_to_its_receipt_wherever_it_lies():
    for got in (read(receipt() + "\n\n" + SLIP), read(beside(receipt(), SLIP)), read(receipt(), SLIP)):
        assert (got.decision, got.total_krw, got.vat_krw, got.reading.parts) == ("post", 4_400, 400, [])


def test_a_long_receipt_over_two_pages_is_one():
    top, bottom = receipt().split("합계")
    got = read(top, "합계" + bottom)
    assert (got.decision, got.total_krw, got.lines) == ("post", 4_400, [("라면", 4_400)])


def test_a_second_page_with_no_heading_or_no_total_is_still_another_purchase():
    headless = "".join(OTHER.splitlines(keepends=True)[4:])
    totalless = "".join(OTHER.replace("11-03", "11-04").splitlines(keepends=True)[3:5])
    assert [len(read(receipt(), other).reading.parts) for other in (headless, totalless)] == [2, 2]


def read_pages(*pages):
    reading = BuiltinReader().read(pages, TODAY)
    return Result(reading, validate(reading, today=TODAY))


def smudged(text):
    """As a blurred page is recognised: some of it rightly, and none of it with confidence."""
    clear = page(text)
    lines = [
        line.model_copy(update={"chars": tuple(char._replace(confidence=0.6) for char in line.chars)})
        for line in clear.lines
    ]
    return clear.model_copy(update={"lines": tuple(lines)})


BLANK = OcrPage(width=600, height=800, lines=())
BLURRED = OcrPage(width=600, height=800, lines=(), unread=(Area(0, 0, 600, 800),), is_blurred=True)
TERMS = "교환은 30일 이내에\n영수증과 함께 오세요\n10,000원 이상 사시면 주차가\n두 시간 무료입니다\n감사합니다"
MENU = "김치찌개   9,000\n\n된장찌개   8,000\n제육볶음  11,000\n\n공깃밥     1,000\n계란말이   7,000"


def test_an_unread_page_is_a_part_of_its_own():
    got = read_pages(page(receipt()), BLURRED, page(OTHER))
    assert got.codes == ["several_purchases", "page_unread"]
    assert got.findings[1].values == {"pages": "2"}
    assert [[region.page for region in part] for part in got.reading.parts] == [[0], [1], [2]]


def test_a_garbled_page_lends_nothing_to_the_receipt_after_it():
    got = read_pages(smudged("구릉다리 키피\n2026-1l-O9\n라뗴  9,9O\n합게  9,9\n긴사힙니다"), page(receipt()))
    assert got.codes == ["several_purchases", "page_unread"]
    assert got.merchant == "달토끼 분식"


def test_a_receipt_whose_foot_is_on_the_blurred_page_is_retaken_and_not_split():
    got = read_pages(page(receipt().split("합계")[0], bottom=5), BLURRED)
    assert (got.decision, got.reading.parts) == ("retake", [])
    assert "page_unread" in got.codes


def test_a_blank_page_and_a_page_of_terms_ask_nothing():
    got = read_pages(page(receipt()), BLANK, page(TERMS))
    assert (got.decision, got.total_krw) == ("post", 4_400)


def test_a_blur_is_blamed_and_a_blank_is_not():
    assert read_pages(BLURRED).codes == ["image_unclear"]
    assert read_pages(BLANK).codes == ["no_receipt"]


def with_inset(text, other, turn=90):
    """The other paper fills the right half of the picture."""
    main = page(text)
    inset = Inset(area=Area(main.width, 0, 2 * main.width - 1, main.height), page=page(other, rotation=turn))
    return main.model_copy(update={"width": 2 * main.width, "insets": (inset,)})


def test_a_receipt_another_way_up_is_another_purchase():
    got = read_pages(with_inset(receipt(), OTHER))
    (left,), (right,) = got.reading.parts
    assert left.right < 0.5 == right.left


def test_a_turned_paper_that_shows_only_another_total_is_another_purchase():
    foot = "공급가액     9,000\n부가세         900\n합계         9,900"
    assert len(read_pages(with_inset(receipt(), foot)).reading.parts) == 2


def test_a_menu_or_the_receipts_own_slip_another_way_up_asks_nothing():
    for other in (MENU, SLIP):
        got = read_pages(with_inset(receipt(), other))
        assert (got.decision, got.total_krw) == ("post", 4_400)


@pytest.mark.parametrize(("turn", "corner"), [(90, "top right"), (180, "bottom right"), (270, "bottom left")])
def test_marks_on_a_turned_receipt_are_placed_on_the_files_page(turn, corner):
    got = read_pages(with_inset(MENU, receipt(), turn))
    (box,) = got.reading.boxes["merchant"]  # at the receipt's top left
    x, y = box.corners[0]
    assert (got.decision, got.total_krw, box.page) == ("post", 4_400, 0)
    assert f"{'top' if y < 0.5 else 'bottom'} {'left' if x < 0.75 else 'right'}" == corner


def test_an_illegible_paper_beside_the_receipt_is_asked_about():
    got = read_pages(page(receipt()).model_copy(update={"width": 1200, "unread": (Area(650, 50, 1150, 400),)}))
    assert got.codes == ["several_purchases", "paper_unread"]


def test_the_heading_of_another_receipt_at_the_edge_of_the_frame_asks_nothing():
    heading = "".join(OTHER.replace("11-03", "11-09").splitlines(keepends=True)[:4])
    got = read(receipt() + "\n\n\n" + heading, bottom=5)
    assert (got.decision, got.purchased_on.day, got.business_number) == ("post", 3, "1234567891")


def test_the_foot_of_another_receipt_at_the_edge_of_the_frame_lends_no_date():
    got = read("거래일시: 2026-10-09 08:00\n승인번호: 77001234\n\n\n\n" + receipt(), top=5)
    assert (got.decision, got.purchased_on.month, got.approval_number) == ("post", 11, "30417725")


def test_a_whole_receipt_at_the_edge_of_the_frame_still_counts():
    assert len(read(receipt() + TERMS + "\n\n\n\n" + OTHER, bottom=5).reading.parts) == 2


def test_a_discounted_total_above_a_dated_coupon_is_no_second_receipt():
    top = "상호: 달토끼 분식\n2026-11-03 12:30\n라면      1      5,000\n총 판매액        5,000\n"
    foot = "할인               600\n공급가액         4,000\n부가세             400\n합계             4,400\n"
    assert read(top + foot + "카드             4,400\n주차 2시간 (2026년 11월 03일)").reading.parts == []


def test_two_copies_of_a_receipt_count_its_items_once():
    got = read(receipt(), receipt())
    assert (got.decision, got.lines) == ("post", [("라면", 4_400)])
