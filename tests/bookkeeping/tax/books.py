import io
from datetime import date

from python_calamine import CalamineWorkbook

from bookkeeping.tax import services
from bookkeeping.tax.periods import period_on
from bookkeeping.tax.worksheet import worksheet

DAY = date(2026, 8, 10)


def sheet_of(shop, day=DAY):
    return worksheet(shop, period_on(shop, day))


def save_filing(shop, day=DAY, **amounts):
    empty = {"prepaid_krw": None, "card_credit_used_krw": None, "app_card_sales_krw": None}
    services.save_filing(shop, period_on(shop, day), **empty | amounts)


def cells(chunks, index=0):
    book = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(chunks)))
    return book.get_sheet_by_index(index).to_python(skip_empty_area=False)
