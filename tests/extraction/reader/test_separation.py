"""Two purchases are never booked as one, and one is never split."""

from itertools import zip_longest

from tests.extraction.paper import CELL, read, width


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
