"""An invented long receipt, and photos of its parts."""

from extraction.ocr.types import OcrPage
from tests.extraction.paper import page, width

GOODS = ["양배추", "청경채", "팽이버섯", "숙주", "부추", "마늘", "생강", "쪽파", "고구마"]
GOODS += ["단호박", "가지", "오이", "피망", "연근", "우엉", "무", "배추", "시금치"]


def row(left, right):
    return left + " " * (40 - (width(left) + width(right)) // width("0")) + right


def items(repeats=1, price_of_first=1_300):
    """Each with its price and quantity. The ninth is there ``repeats`` times."""
    listed = [(name, price_of_first + 700 * at, 1 + at % 3) for at, name in enumerate(GOODS)]
    return listed[:8] + [listed[8]] * repeats + listed[9:]


def total_of(listed):
    return sum(price * count for _name, price, count in listed)


def rows_of(listed, day="2026-11-03", approval="30417788", discount=0):
    """Five rows of heading, the items, then the foot."""
    total = total_of(listed) - discount
    vat = round(total / 11)
    discounted = [row("합계", f"{total + discount:,}"), row("할인", f"-{discount:,}")] if discount else []
    return [
        "[영 수 증]",
        "상호: 새들녘 식자재",
        "사업자번호: 987-65-43215",
        f"{day} 09:12:40",
        row("상품명", "단가   수량       금액"),
        *(row(name, f"{price:,}   {count:>4}  {price * count:>9,}") for name, price, count in listed),
        *discounted,
        row("과세물품가액", f"{total - vat:,}"),
        row("부가세", f"{vat:,}"),
        row("받을금액" if discount else "합계", f"{total:,}"),
        row("신용카드", f"{total:,}"),
        f"승인번호: {approval}",
        "이용해 주셔서 감사합니다",
    ]


def photo(rows, start=0, stop=None, *, zoom=1.0, cut_above=None, cut_below=None, paper_below=12):
    """The frame cuts the paper where rows are left out. ``cut_*`` is what is read of a row that it cuts in half."""
    shown = [each for each in (cut_above, *rows[start:stop], cut_below) if each]
    top = -10 if cut_above else 12 if start else 100
    bottom = -12 if cut_below else paper_below if stop else 100
    whole = page("\n".join(shown), top=top, bottom=bottom)
    lines = [
        line.model_copy(update={"corners": tuple((x * zoom, y * zoom) for x, y in line.corners)})
        for line in whole.lines
    ]
    return OcrPage(width=round(whole.width * zoom), height=round(whole.height * zoom), lines=tuple(lines))
