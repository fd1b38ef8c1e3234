"""The four 합계표: invoices with and without VAT, by customer and by supplier."""

from collections.abc import Iterator

from bookkeeping.common.filters import business_number
from bookkeeping.reports.exports.rows import Books
from bookkeeping.reports.exports.sheets import Row, Sheet, xlsx
from bookkeeping.tax import schedules
from bookkeeping.tax.schedules import Schedule

_HEADER = ("사업자등록번호", "상호", "매수", "공급가액", "세액")
_WIDTHS = (16, 28, 7, 16, 14)
_NO_NUMBER = "사업자등록번호 없음"


def workbook(books: Books) -> Iterator[bytes]:
    found = schedules.between(books.shop, books.start, books.end, schedules.OF_INVOICES)
    shop = [f"{books.shop.name} {business_number(books.shop.business_number)}"]
    return xlsx(
        Sheet(each.title, [_HEADER], _rows(each), _WIDTHS, [[f"{each.title} {books.start} ~ {books.end}"], shop])
        for each in found
    )


def _rows(schedule: Schedule) -> Iterator[Row]:
    for row in schedule.rows:
        name = row["name"] if row["business_number"] else _NO_NUMBER
        yield [business_number(row["business_number"]), name, row["count"], row["base"], row["vat"]]
    yield ["합계", None, schedule.total["count"], schedule.total["base"], schedule.total["vat"]]
