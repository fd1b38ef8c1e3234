"""Invoices that an earlier import put on the wrong side of the books."""

import io

import pytest

from bookkeeping.ledger import periods
from bookkeeping.reports.summary import summary_of
from bookkeeping.statements import importing, sales
from bookkeeping.statements.mapping import digest
from tests.bookkeeping.statements.purchases import MONTH_END, NUMBER
from tests.statement_files import as_text, table

SHOP_NUMBER = "1234567891"
INVOICE = {"day": MONTH_END.isoformat(), "amount": 550_000, "supply": 500_000, "vat": 50_000, "approval": "2026-77"}
ISSUED = INVOICE | {"number": SHOP_NUMBER, "공급받는자사업자등록번호": NUMBER}
RECEIVED = INVOICE | {"number": NUMBER, "공급받는자사업자등록번호": SHOP_NUMBER}


def sides(shop):
    summary = summary_of(shop)
    return summary.sales_krw, summary.expenses_krw


@pytest.fixture
def once_booked(shop, owner, book_all):
    """A list's one invoice, as release 0.1 stored it."""

    def store(invoice, **read_as):
        file = io.BytesIO(as_text(table("hometax_invoice", invoice), encoding="cp949"))
        statement = importing.receive(shop, "목록.csv", file, user=owner)
        shop.statements.update(status="imported")
        row = statement.rows.create(shop=shop, key="k", day=MONTH_END, amount_krw=550_000, in_hometax=True, **read_as)
        if row.channel:
            sales.post_days(shop, [row], user=owner)
            row.save()
        book_all()

    return store


AS_PURCHASE = {"source": "invoice", "layout": "hometax_invoice", "evidence": "tax_invoice", "approval_number": "202677"}
AS_SALE = {"source": "sales", "layout": digest("mapped"), "evidence": "plain", "channel": "other"}


@pytest.mark.parametrize(
    ("invoice", "read_as", "expected"), [(ISSUED, AS_PURCHASE, (550_000, 0)), (RECEIVED, AS_SALE, (0, 550_000))]
)
def test_importing_it_again_moves_it(shop, owner, browser, once_booked, book_all, invoice, read_as, expected):
    once_booked(invoice, **read_as)
    assert sides(shop) == expected[::-1]
    again = importing.receive(shop, "목록.csv", io.BytesIO(as_text(table("hometax_invoice", invoice))), user=owner)
    assert "the wrong way round" in browser.get(again.get_absolute_url()).text
    importing.accept(again, user=owner)
    book_all()
    assert sides(shop) == expected


def test_a_sale_of_the_same_day_and_amount_stays(shop, once_booked, imported, book_all):
    once_booked(ISSUED | {"approval": "2026-12"}, **AS_SALE)
    imported("hometax_invoice", RECEIVED)
    book_all()
    assert sides(shop) == (550_000, 550_000)


def test_a_closed_period_keeps_it(shop, owner, once_booked, imported):
    once_booked(RECEIVED, **AS_SALE)
    periods.close(shop, MONTH_END.replace(day=1), MONTH_END, user=owner)
    imported("hometax_invoice", RECEIVED)
    assert sides(shop) == (550_000, 0)
