"""Any number of different receipts, each with a known total."""

from datetime import timedelta

from extraction.pipeline import today_in_korea
from tools.samples import as_jpeg, card_payment, goods_table, heading
from tools.thermal import render_receipt


def total_of(number: int) -> int:
    return 11_000 + 10 * number


def receipt(number: int) -> bytes:
    # Counted from the first of the month, so that the OCR gets the same pixels from one day to the next.
    day = today_in_korea().replace(day=1) - timedelta(days=1 + number % 300)
    goods = goods_table([("아메리카노", 4_500, 2), ("쿠키", total_of(number) - 9_000, 1)])
    payment = card_payment(total_of(number), day, f"{70_230_000 + number * 1_111}")
    return as_jpeg(render_receipt([*heading("구름다리 커피", "999112233", day), *goods, *payment], seed=number))
