import io
from itertools import permutations

import pytest
from PIL import Image

from extraction import imaging
from extraction.errors import BadFileError
from extraction.long_receipt import MAX_PHOTOS, extract_joined, join_pages
from extraction.long_receipt.binding import bind
from extraction.ocr.types import Area, OcrPage
from tests.extraction.long_paper import items, photo, row, rows_of, total_of
from tests.extraction.paper import TODAY

ITEMS = items()
ROWS = rows_of(ITEMS)
TOP, MIDDLE, FOOT = photo(ROWS, 0, 12), photo(ROWS, 8, 20, zoom=1.4), photo(ROWS, 16, zoom=0.8)


def join(*pages):
    return join_pages(pages, engine="text", today=TODAY)


def codes(result):
    return [finding.code for finding in result.findings]


def assert_posts(result, listed=ITEMS):
    assert codes(result) == []
    assert result.document.total_krw == total_of(listed)
    assert [item.amount_krw for item in result.document.items] == [price * count for _name, price, count in listed]


def assert_asks(result):
    assert result.decision != "post"
    assert "join_unproved" in codes(result)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_photos_join_in_any_order_and_shared_rows_count_once(order):
    result = join(*((TOP, MIDDLE, FOOT)[at] for at in order))
    assert_posts(result)
    assert result.reading.page_order == [order.index(place) for place in range(3)]


def test_a_box_lies_on_the_photo_that_shows_its_field():
    boxes = join(FOOT, TOP, MIDDLE).reading.boxes
    assert {box.page for box in boxes["total_krw"]} == {0}
    assert {box.page for box in boxes["purchased_on"]} == {1}
    assert {box.page for box in boxes["items.9"]} == {2}
    assert boxes["total_krw"][0] in join(FOOT).reading.boxes["total_krw"]


@pytest.mark.parametrize(("stop", "start"), [(15, 13), (16, 15), (18, 14), (17, 17), (19, 11)])
def test_a_run_of_identical_rows_across_the_seam_keeps_its_length(stop, start):
    listed = items(repeats=6)  # rows 13 to 18
    rows = rows_of(listed)
    assert_posts(join(photo(rows, start), photo(rows, 0, stop)), listed)


def test_runs_of_identical_rows_at_two_seams():
    listed = items(repeats=4)
    listed[16:16] = [listed[16]] * 3
    rows = rows_of(listed)
    assert_posts(join(photo(rows, 0, 16), photo(rows, 14, 24), photo(rows, 22)), listed)


@pytest.mark.parametrize("shared", [0, 1, 4])
def test_rows_that_the_frame_cuts_in_half_do_no_harm(shared):
    top = photo(ROWS, 0, 14, cut_below=row("다흐바", "7.800   1   7,000"))
    foot = photo(ROWS, 14 - shared, cut_above=row("그ㅜ마", "0,900   3   20,100"))
    assert_posts(join(foot, top))


def test_a_shared_row_is_taken_from_the_photo_that_makes_the_items_add_up():
    misread = [each.replace("7,600", "7,800") for each in ROWS]
    assert_posts(join(photo(misread, 0, 16), photo(ROWS, 10)))
    assert_posts(join(photo(ROWS, 0, 16), photo(misread, 10)))


def test_a_subtotal_at_the_end_of_the_top_is_not_the_total():
    rows = rows_of(ITEMS, discount=5_000)
    result = join(photo(rows, 0, 24), photo(rows, 20))
    assert result.decision == "post"
    assert result.document.total_krw == total_of(ITEMS) - 5_000


def test_a_seam_below_the_total_is_proved_by_its_overlap():
    assert_posts(join(photo(ROWS, 0, 27), photo(ROWS, 23)))


def test_a_part_photographed_twice_counts_once():
    assert_posts(join(TOP, MIDDLE, photo(ROWS, 9, 19), FOOT, MIDDLE))


def test_clear_items_that_miss_the_total_are_asked_about_as_on_one_photo():
    rows = [*rows_of(items(price_of_first=1_200))[:6], *ROWS[6:]]
    assert codes(join(photo(rows, 0, 16), photo(rows, 11))) == ["items_mismatch"]


def test_a_gap_asks():
    assert_asks(join(TOP, FOOT))


def test_a_gap_inside_a_run_of_identical_rows_asks():
    rows = rows_of(items(repeats=6))
    assert_asks(join(photo(rows, 0, 15), photo(rows, 16)))


def test_a_missing_foot_asks_for_another_photo():
    assert join(TOP, MIDDLE).decision == "retake"


def test_the_top_of_one_receipt_and_the_foot_of_another_ask():
    other = rows_of(items(price_of_first=2_150), day="2026-11-10")
    assert_asks(join(photo(ROWS, 0, 16), photo(other, 11)))


def test_the_same_goods_on_two_days_are_not_one_receipt():
    other = rows_of(ITEMS, day="2026-11-10")
    assert_asks(join(photo(ROWS), photo(other)))
    assert_asks(join(photo(ROWS, 0, 16), photo(other, 2)))


def test_the_same_goods_paid_twice_are_not_one_receipt():
    assert_asks(join(photo(ROWS), photo(rows_of(ITEMS, approval="30417951"), 10)))


def test_two_receipts_that_share_only_their_heading_ask():
    heading = [*ROWS[:3], "교환과 환불은 영수증을 가지고 일주일 안에 오세요", "신선식품은 산 날에만 바꿔 드립니다"]
    first, second = (heading + rows_of(listed)[3:] for listed in (ITEMS[:2], ITEMS[5:8]))
    assert_asks(join(photo(first), photo(second)))


def test_the_same_photo_twice_asks_and_counts_once():
    result = join(photo(ROWS), photo(ROWS))
    assert_asks(result)
    assert len(result.document.items) == len(ITEMS)


def test_a_photo_with_no_print_is_not_passed_over():
    assert_asks(join(TOP, MIDDLE, FOOT, OcrPage(width=600, height=800, lines=())))


def test_a_paper_beside_the_long_one_is_not_passed_over():
    assert_asks(join(TOP, MIDDLE.model_copy(update={"unread": (Area(0, 0, 80, 300),)}), FOOT))


def test_the_question_about_the_join_comes_before_those_that_it_causes():
    assert codes(join(TOP, FOOT))[0] == "join_unproved"


def test_photos_with_no_print_at_all_ask_for_new_ones():
    assert join(*[OcrPage(width=600, height=800, lines=())] * 2).decision == "retake"


def png(size):
    output = io.BytesIO()
    Image.new("RGB", size, "white").save(output, "PNG")
    return output.getvalue()


def test_too_many_photos_are_refused():
    with pytest.raises(BadFileError, match="up to 10 photos"):
        extract_joined([png((9, 9))] * (MAX_PHOTOS + 1))


def test_bound_photos_keep_their_order_and_shape():
    bound = bind([png((60, 90)), png((4000, 3000))])
    first, second = (imaging.render_page(bound, index) for index in range(2))
    assert first.size == (60, 90)
    assert second.width / second.height == pytest.approx(4 / 3, abs=0.01)
