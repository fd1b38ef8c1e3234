"""Files of several papers, through real OCR."""

import io
from datetime import date

import pytest
from PIL import Image, ImageDraw, ImageFilter

from extraction import imaging
from extraction.ocr.engines import get_engine
from extraction.ocr.ink import Ink
from extraction.ocr.whole_page import read_whole
from extraction.pipeline import Extraction, extract
from tests.extraction.paper import page
from tools import samples
from tools.thermal import find_font, render_receipt

pytestmark = pytest.mark.needs("font")
TODAY = date(2026, 12, 25)


def receipt(total, day):
    when = date(2026, 11, day)
    goods = samples.goods_table([("종이컵", total, 1)])
    return render_receipt(
        [*samples.heading("별무리마트", "999810055", when), *goods, *samples.card_payment(total, when, f"3041770{day}")]
    )


def blurred(image, radius=12):
    return image.filter(ImageFilter.GaussianBlur(radius))


def side_by_side(left, right):
    table = Image.new("RGB", (left.width + right.width, max(left.height, right.height)), left.getpixel((0, 0)))
    table.paste(left)
    table.paste(right, (left.width, 0))
    return samples.as_jpeg(table)


def pages(kind, first, *more):
    output = io.BytesIO()
    first.save(output, kind, save_all=True, append_images=more)
    return output.getvalue()


def codes(result):
    return [finding.code for finding in result.findings]


def after_splitting(data, result):
    """Each part's total if it posts, or else its findings."""
    rotations = [each.rotation for each in result.pages]
    parts = [extract(imaging.cut_part(data, part, rotations), today=TODAY) for part in result.reading.parts]
    return [part.document.total_krw if part.decision == "post" else codes(part) for part in parts]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_second_receipt_another_way_up_gets_its_own_reading(turn):
    data = side_by_side(receipt(4_400, 3), receipt(15_400, 4).rotate(turn, expand=True))
    result = extract(data, today=TODAY)
    assert codes(result) == ["several_purchases"]
    assert [item.amount_krw for item in result.document.items] == [result.document.total_krw]
    assert sorted(after_splitting(data, result)) == [4_400, 15_400]
    assert Extraction.model_validate_json(result.model_dump_json()) == result


def test_a_blurred_receipt_beside_a_sharp_one_is_asked_about():
    result = extract(side_by_side(receipt(4_400, 3), blurred(receipt(15_400, 4))), today=TODAY)
    assert codes(result) == ["several_purchases", "paper_unread"]


def test_a_blurred_sheet_is_found_though_it_nearly_touches_the_one_that_was_read():
    read_page = page("종이컵 한 줄 4,400\n" * 12)
    table = Image.new("RGB", (640, 600), "saddlebrown")
    pen = ImageDraw.Draw(table)
    pen.rectangle((60, 60, 300, 540), "white")
    pen.rectangle((305, 60, 560, 540), "white")
    for top in range(100, 500, 30):
        pen.rectangle((340, top, 520, top + 8), "silver")
    (sheet,) = Ink(table, read_page.lines).other_sheets()
    assert sheet.holds((430, 300))
    assert not sheet.holds((180, 300))


def test_a_blurred_page_is_retaken_and_the_other_is_booked():
    data = pages("PDF", receipt(4_400, 3), blurred(receipt(15_400, 4)))
    result = extract(data, today=TODAY)
    assert result.findings[1].message.startswith("Page 2 ")
    assert after_splitting(data, result) == [4_400, ["image_unclear"]]


def test_a_legible_caption_does_not_explain_the_blurred_picture_under_it():
    sheet = Image.new("RGB", (1700, 2400), "white")
    caption = "11월 경비 증빙 자료 두 번째 장\n사무실 소모품을 사고 받은 종이\n담당자 확인 후 보관할 것"
    ImageDraw.Draw(sheet).text((150, 150), caption, "black", find_font().font_variant(size=44), spacing=30)
    sheet.paste(blurred(receipt(15_400, 4)), (150, 600))
    assert "page_unread" in codes(extract(pages("PDF", receipt(4_400, 3), sheet), today=TODAY))


def test_a_blank_page_with_a_logo_asks_nothing():
    back = Image.effect_noise((1200, 1700), 8).point(lambda value: value + 110).convert("RGB")
    ImageDraw.Draw(back).ellipse((100, 100, 220, 220), "black")
    assert extract(pages("TIFF", receipt(4_400, 3), back), today=TODAY).decision == "post"


@pytest.mark.parametrize("radius", [6, 12, 40])
def test_no_blur_makes_a_receipt_pass_for_a_blank_page(radius):
    assert not Ink(blurred(receipt(4_400, 3), radius), []).is_blank()


def test_a_sharp_picture_of_something_else_is_not_called_blurred():
    assert not Ink(Image.effect_mandelbrot((900, 900), (-2, -1.5, 1, 1.5), 60), []).is_blurred()


def test_an_ordinary_photo_is_read_once():
    class Counting:
        name = "counting"
        readings = 0

        def read(self, image):
            self.readings += 1
            return get_engine("ppocr").read(image)

    engine = Counting()
    page = read_whole(engine, receipt(4_400, 3))
    assert (engine.readings, page.insets, page.unread) == (1, (), ())
