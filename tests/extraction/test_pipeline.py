"""Rendered receipts through real OCR."""

import io
import random
from datetime import date, timedelta

import pytest
from PIL import Image, ImageOps

from extraction.pipeline import Extraction, extract
from extraction.validation import amount_to_book
from tests.extraction.pdfs import text_pdf
from tools import samples
from tools.thermal import render_receipt

pytestmark = pytest.mark.needs("font")
TODAY = date(2026, 12, 25)
DAY = date(2026, 11, 3)


def run(image, **options):
    return extract(image if isinstance(image, bytes) else samples.as_jpeg(image), today=TODAY, **options)


def booked(result):
    receipt = result.reading.receipt
    return amount_to_book(receipt) * (-1 if receipt.kind == "refund" else 1) if result.decision == "post" else None


def clean_photo():
    return render_receipt(samples.sample_lines("clean", DAY))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("mismatch_10", None),
        ("mismatch_11", "items_mismatch"),
        ("no_total", "total_from_items"),
        ("total_blurred", "total_illegible"),
        ("zero", None),
        ("refund", None),
        ("two_receipts", "several_purchases"),
    ],
)
def test_samples(name, code):
    result = run(samples.sample(name, DAY))
    assert booked(result) == samples.EXPECTED_KRW[name]
    assert [finding.code for finding in result.findings] == ([code] if code else [])


@pytest.mark.parametrize("engine", ["ppocr", pytest.param("tesseract", marks=pytest.mark.needs("tesseract"))])
def test_each_engine_reads_a_clean_receipt(engine):
    result = run(clean_photo(), engine=engine)
    receipt = result.document
    assert (booked(result), receipt.purchased_on, receipt.vat_krw) == (38_600, DAY, 3_509)
    assert [item.amount_krw for item in receipt.items] == [17_800, 7_400, 6_500, 6_900]
    assert Extraction.model_validate_json(result.model_dump_json()) == result


@pytest.mark.parametrize("turn", [90, 180, 270, 20])
def test_any_orientation(turn):
    result = run(clean_photo().rotate(-turn, Image.Resampling.BICUBIC, expand=True, fillcolor="gray"))
    assert (booked(result), result.pages[0].rotation) == (38_600, turn // 90 * 90)


def test_dark_mode_and_small():
    assert booked(run(ImageOps.invert(clean_photo()).reduce(3))) == 38_600


def test_a_very_long_receipt_loses_no_line_at_the_seams():
    goods = [(f"진열상품 {number}호", 1_000 + 130 * number, 1) for number in range(90)]
    total = sum(price for _, price, _ in goods)
    lines = [*samples.heading("별무리마트", "999810055", DAY), *samples.goods_table(goods), f"합계\t{total:,}"]
    result = run(render_receipt(lines))
    assert (booked(result), len(result.document.items)) == (total, 90)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Image.new("RGB", (900, 1200), "white"),
        lambda: Image.new("RGB", (1, 1)),
        lambda: Image.new("RGB", (3, 9000)),
        lambda: Image.effect_mandelbrot((900, 900), (-2, -1.5, 1, 1.5), 60),
        lambda: samples.sample("blurred", DAY),
    ],
    ids=["blank", "one pixel", "sliver", "picture", "blurred"],
)
def test_no_receipt_in_view_is_a_retake(make):
    result = run(make())
    assert (result.decision, result.document.total_krw) == ("retake", None)


def test_a_pdfs_text_layer_needs_no_ocr():
    rows = ["상호: 별무리상사", "거래일시: 2026-11-03 10:01", "복사용지\t33,000원", "부가세\t3,000원", "합계\t33,000원"]
    result = run(text_pdf(rows), engine="not even installed")
    assert (booked(result), result.document.merchant, result.pages[0].exact) == (33_000, "별무리상사", True)


def test_a_scanned_pdf_with_two_receipts_is_confirmed():
    output = io.BytesIO()
    second = render_receipt(samples.sample_lines("mismatch_10", DAY))
    clean_photo().save(output, "PDF", save_all=True, append_images=[second], resolution=300)
    result = run(output.getvalue())
    assert (result.decision, len(result.reading.parts)) == ("confirm", 2)


GOODS = [
    "양파",
    "식용유 1.8L",
    "종이컵",
    "아메리카노",
    "김치찌개",
    "소금",
    "A4 용지",
    "건전지 4입",
    "삼겹살",
    "생수 2L",
]


def invented(seed, error):
    """A random receipt whose printed total is ``error`` away from its items, consistently in every other line."""
    draw = random.Random(seed)
    day = TODAY - timedelta(days=draw.randrange(900))
    goods = [
        (name, draw.randrange(100, 3_000) * 10, draw.randint(1, 4)) for name in draw.sample(GOODS, draw.randint(1, 5))
    ]
    discount = draw.choice((0, 0, 500))
    total = sum(price * count for _, price, count in goods) - discount + error
    lines = [*samples.heading("별무리마트", "999810055", day), *samples.goods_table(goods)]
    lines += [f"할인금액\t-{discount:,}"] if discount else []
    lines += draw.choice(
        (
            samples.card_payment(total, day, str(draw.randrange(10**7, 10**8))),
            [f"!받을금액\t{total:,}", f"받은금액\t{total + 7_000:,}", "거스름돈\t7,000"],
            [f"결제금액\t{total:,}"],
        )
    )
    return run(render_receipt(lines, seed=seed, blur=draw.uniform(0, 1))), total, day, goods


@pytest.mark.parametrize("seed", range(8))
def test_a_consistent_receipt_posts_with_the_right_values(seed):
    result, total, day, goods = invented(seed, 0)
    assert (booked(result), result.document.purchased_on) == (total, day)
    assert [item.amount_krw for item in result.document.items] == [price * count for _, price, count in goods]


@pytest.mark.parametrize(("seed", "error"), list(enumerate([11, -11, 20, -100, 300, 1_000, -90, 10_000], 100)))
def test_a_total_that_is_off_by_more_than_ten_won_never_posts(seed, error):
    result, total, *_ = invented(seed, error)
    assert (result.decision, result.document.total_krw) == ("confirm", total)
