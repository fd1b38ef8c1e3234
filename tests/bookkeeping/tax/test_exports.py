import csv
import io
import zipfile
from datetime import date

import openpyxl
import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bookkeeping.ledger import selectors, services
from bookkeeping.reports.exports import book, codes, programs
from bookkeeping.reports.exports.rows import Books
from bookkeeping.reports.exports.views import EXPORTS
from bookkeeping.reports.overview import overview_of
from bookkeeping.shops import profile
from bookkeeping.tax.selectors import glance
from tests.bookkeeping.tax.books import DAY, cells, sheet_of


@pytest.fixture
def books(restaurant):
    return Books(restaurant, date(2026, 1, 1), date(2026, 12, 31))


def table(chunks):
    return list(csv.DictReader(io.StringIO(b"".join(chunks).decode("utf-8-sig"))))


def test_example_a(books, post):
    post(
        purchased_on=DAY, total_krw=62_000, vat_krw=2_000, tax_free_krw=40_000, category="supplies", exempt_is_food=True
    )
    row, totals = cells(book.simple_book(books))[4], sheet_of(books.shop).totals
    assert (row[0], row[1], row[6], row[7], row[10]) == (DAY, "상품매입", 60_000, 2_000, "카드")
    assert (totals["input"], totals["food"]) == (2_000, 40_000)


@pytest.mark.parametrize(("kind", "cost", "vat"), [("truck", 50_000, 5_000), ("passenger", 55_000, 0)])
def test_example_b(books, post, kind, cost, vat):
    profile.add_vehicle(books.shop, name="가게 차", kind=kind)
    post(purchased_on=DAY, total_krw=55_000, vat_krw=5_000, account="vehicle")
    assert [32, "차량유지비", cost] in cells(book.simple_book(books), 1)
    assert sheet_of(books.shop).totals["input"] == vat


def test_a_seller_that_looks_like_a_formula_stays_text(books, post):
    post(purchased_on=DAY, merchant="=1+1", account="goods")
    post(purchased_on=DAY, merchant="=1+1", account="entertainment")
    post(purchased_on=DAY, merchant="=1+1", evidence="tax_invoice", business_number="2148700018")
    for export in (each for each in EXPORTS.values() if each.extension == "xlsx"):
        sheets = openpyxl.load_workbook(io.BytesIO(b"".join(export.write(books))))
        assert {cell.data_type for sheet in sheets for row in sheet for cell in row if cell.value == "=1+1"} == {"s"}
    assert table(book.ledger_csv(books))[0]["거래처"] == "'=1+1"
    assert next(book.ledger_csv(books)) == b"\xef\xbb\xbf"


def test_the_zip_links_each_photo_by_name(books, read, browser):
    receipt = read()
    entry = receipt.entry
    query = {"kind": "zip", "span": f"{entry.purchased_on.year}년"}
    response = browser.get(reverse("export_file", args=[receipt.shop_id]), query)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    name = table([archive.read("전체 거래.csv")])[0]["사진"]
    assert archive.read(name) == receipt.read_bytes()
    assert cells([archive.read("간편장부.xlsx")])[4][11] == name


def test_account_codes_can_be_changed(books, post, browser):
    post(purchased_on=DAY, account="goods")
    browser.post(reverse("exports", args=[books.shop.pk]), codes.codes_of(books.shop) | {"goods": "153"})
    row = cells(programs.douzone_vat(books))[1]
    assert (row[4], row[15], row[16]) == ("57", "153", "253")
    assert cells(programs.semusarang(books))[9][13] == "153"


ACCOUNTS = st.sampled_from(["goods", "supplies", "entertainment", "private", "equipment", "vehicle", "other"])
DEALS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["purchase", "purchase", "refund", "sale", "sale_refund"]),
        "evidence": st.sampled_from(["card_slip", "cash_receipt", "tax_invoice", "exempt_invoice", "plain"]),
        "items": st.lists(st.tuples(st.integers(1, 900_000), ACCOUNTS, st.booleans()), min_size=1, max_size=3),
        "is_void": st.sampled_from([False, False, False, True]),
    }
)


@settings(max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(deals=st.lists(DEALS, min_size=1, max_size=10))
def test_ledger_home_worksheet_and_exports_agree(books, post, owner, deals):
    with transaction.atomic():
        expected = sum(record(post, owner, **deal) for deal in deals)
        ledger = selectors.Sums(selectors.parts(books.shop, books.start, books.end)).between()
        home, sheet = overview_of(books.shop, DAY).this_month.totals, sheet_of(books.shop)
        sums = cells(book.simple_book(books))[-1][4:10]
        lines = {row[1]: row[2] for row in cells(book.simple_book(books), 1)}
        flat = table(book.ledger_csv(books))
        vouchers = sum(row[11] + row[12] for row in cells(programs.douzone_vat(books))[1:])
        vouchers += sum(row[8] or 0 for row in cells(programs.douzone_general(books))[1:])
        cards = cells(programs.semusarang(books))[8:]

        assert sum(ledger.by_flow.values()) == sum(int(row["합계"]) for row in flat) == expected
        assert ledger.total_krw == home.total_krw == sums[2] + sums[3]
        assert ledger.sales_krw == home.sales_krw == sums[0] + sums[1]
        assert ledger.sales_krw == sheet.totals["gross"] + sheet.totals["exempt_sales"]
        assert (sheet.totals["output"], sheet.totals["input"]) == (sums[1], sums[3] + sums[5])
        assert sheet.totals["food"] == sum(int(row["의제매입 대상"]) for row in flat)
        assert lines["필요경비 계 (17 + 40)"] == sums[2]
        assert vouchers == ledger.total_krw + ledger.by_flow["asset"]
        assert cards[0][10] == sum(row[10] for row in cards[1:])
        assert glance(books.shop, DAY).sheet.result == sheet.result
        transaction.set_rollback(True)


def record(post, owner, kind, evidence, items, is_void):
    """Posts a deal and returns what it adds to the books."""
    total, exempt = sum(amount for amount, _, _ in items), sum(amount for amount, _, free in items if free)
    details = {"channel": "card"}
    if not kind.startswith("sale"):
        lines = [{"amount_krw": amount, "account": account, "tax_free": free} for amount, account, free in items]
        details = {"lines": lines, "account": items[0][1], "tax_free_krw": exempt, "vat_krw": (total - exempt) // 11}
    entry = post(kind=kind, evidence=evidence, total_krw=total, purchased_on=DAY, **details)
    services.set_void(entry, void=is_void, user=owner)
    return 0 if is_void else -total if kind.endswith("refund") else total
