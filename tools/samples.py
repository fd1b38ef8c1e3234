"""Sample receipts from invented shops, for the tests and the app's first page."""

import io
from collections.abc import Sequence
from datetime import date

from PIL import Image

from extraction.business_number import check_digit
from tools.thermal import render_receipt

Goods = Sequence[tuple[str, int, int]]  # name, unit price, quantity

_GROCERIES: Goods = (
    ("양조간장 1.7L", 8_900, 2),
    ("식용유 1.8L", 7_400, 1),
    ("키친타월 6롤", 6_500, 1),
    ("고무장갑", 2_300, 3),
)
_SNACKS: Goods = (("참치김밥", 4_500, 1), ("어묵탕", 4_200, 1))
_COFFEE: Goods = (("아메리카노", 4_500, 2), ("치즈케이크", 6_200, 1))

# What each sample books: None where the owner must decide, negative for a refund.
EXPECTED_KRW: dict[str, int | None] = {
    "clean": 38_600,
    "mismatch_10": 8_690,
    "mismatch_11": None,
    "mismatched": None,
    "no_total": 15_200,
    "total_blurred": None,
    "blurred": None,
    "zero": 0,
    "refund": -15_200,
    "two_receipts": None,
}


def heading(shop: str, first_nine: str, on: date, title: str = "영 수 증") -> list[str]:
    number = first_nine + check_digit(first_nine)
    return [
        f"^[{title}]",
        "",
        f"[매장명] {shop}",
        f"[사업자] {number[:3]}-{number[3:5]}-{number[5:]}",
        "[주  소] 서울특별시 가상구 장부로 12",
        f"[매출일] {on:%Y-%m-%d} 12:34:10",
    ]


def goods_table(goods: Goods, sign: int = 1) -> list[str]:
    rows = [f"{name}\t{price:,}\t{sign * count}\t{sign * price * count:,}" for name, price, count in goods]
    return ["-", "상품명\t단가\t수량\t금액", "-", *rows, "-"]


def card_payment(total: int, on: date, approval: str) -> list[str]:
    vat = round(total / 11)
    return [
        f"!합계금액\t{total:,}",
        f"과세물품가액\t{total - vat:,}",
        f"부가세\t{vat:,}",
        "-",
        "^*** 신용카드 승인 ***",
        "카드번호: 9410-12**-****-3456",
        f"승인금액: {total:,}",
        f"승인번호: {approval}",
        f"승인일시: {on:%Y-%m-%d} 12:34:21",
        "-",
        "^이용해 주셔서 감사합니다",
    ]


def sample_lines(name: str, on: date) -> list[str]:
    cafe = heading("구름다리 커피", "999112233", on)
    snacks = [*heading("달토끼 분식", "999220044", on), *goods_table(_SNACKS)]
    match name:
        case "clean" | "blurred":
            mart = heading("별무리 식자재마트", "999810055", on)
            return [*mart, *goods_table(_GROCERIES), *card_payment(38_600, on, "30417725")]
        case "mismatch_10" | "mismatch_11" | "mismatched":
            total = {"mismatch_10": 8_690, "mismatch_11": 8_689, "mismatched": 8_600}[name]
            return [*snacks, *card_payment(total, on, f"5120{total}")]
        case "no_total":
            return [*cafe, *goods_table(_COFFEE), "^이용해 주셔서 감사합니다"]
        case "total_blurred":
            return [*cafe, *goods_table(_COFFEE), "~!합계금액\t15,200", "-", "^이용해 주셔서 감사합니다"]
        case "zero":
            totals = ["합계\t4,500", "쿠폰할인\t-4,500", "!결제금액\t0", "-", "^이용해 주셔서 감사합니다"]
            return [*cafe, *goods_table((("아메리카노", 4_500, 1),)), *totals]
        case "refund":
            cancelled = heading("구름다리 커피", "999112233", on, "취소 영수증")
            payment = card_payment(-15_200, on, "70233418")
            return [*cancelled, *goods_table(_COFFEE, -1), *payment[:-2], "원승인번호: 70231002", *payment[-2:]]
    raise ValueError(f"There is no sample called {name!r}.")


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    both = Image.new("RGB", (left.width + right.width, max(left.height, right.height)), left.getpixel((0, 0)))
    both.paste(left)
    both.paste(right, (left.width, 0))
    return both


def as_jpeg(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "JPEG", quality=80)
    return output.getvalue()


def sample(name: str, on: date) -> bytes:
    """One of EXPECTED_KRW's samples as a JPEG, dated ``on``."""
    if name == "two_receipts":
        return as_jpeg(side_by_side(*(render_receipt(sample_lines(part, on)) for part in ("clean", "mismatch_10"))))
    seed = list(EXPECTED_KRW).index(name)
    return as_jpeg(render_receipt(sample_lines(name, on), seed=seed, blur=7 if name == "blurred" else 0))
