import csv
import io
from datetime import date, timedelta
from functools import partial

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger.services import amend_entries
from bookkeeping.reports.exports import book, programs
from bookkeeping.reports.exports.rows import Books
from bookkeeping.shops import profile
from bookkeeping.tax import selectors
from tests.bookkeeping.tax.books import DAY, cells, save_filing, sheet_of


@pytest.fixture
def buy(restaurant, post):
    return partial(post, purchased_on=DAY, account="goods")


@pytest.fixture
def books(restaurant):
    return Books(restaurant, date(2026, 1, 1), date(2026, 12, 31))


@pytest.fixture
def simplified(restaurant):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=date(2026, 1, 1))


def csv_rows(books):
    return list(csv.DictReader(io.StringIO(b"".join(book.ledger_csv(books)).decode("utf-8-sig"))))


def input_vat_box(browser, entry):
    return browser.get(entry.get_absolute_url()).text.split('id="input-vat"')[1].split("</section>")[0]


def test_the_app_share_of_the_card_credit_falls_with_the_apps_sales(restaurant, post, owner):
    sale = post(kind="sale", channel="baemin", purchased_on=DAY, total_krw=11_000_000)
    save_filing(restaurant, app_card_sales_krw=10_000_000)
    amend_entries(restaurant, {sale.pk: {"total_krw": 1_100_000, "vat_krw": None, "supply_krw": None}}, user=owner)
    sheet = sheet_of(restaurant)
    assert sheet.result.card.credit_krw == 14_300
    assert sheet.is_app_share_capped


def test_a_refused_form_keeps_the_prepayment(restaurant, browser):
    form = {"prepaid_krw": "1,234,000", "app_card_sales_krw": "5,000"}
    page = browser.post(reverse("vat", args=[restaurant.pk]) + f"?period={DAY}", form).text
    assert "more than the delivery apps" in page
    assert 'value="1,234,000"' in page


def test_a_prepayment_can_be_typed_while_only_early_months_are_closed(restaurant, owner):
    closing.close(restaurant, date(2026, 7, 1), date(2026, 7, 31), user=owner)
    save_filing(restaurant, prepaid_krw=500_000)
    assert sheet_of(restaurant).result.prepaid_krw == 500_000


def test_a_closed_periods_prepayment_cannot_change(restaurant, owner):
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    with pytest.raises(RefusedError):
        save_filing(restaurant, date(2026, 1, 1), prepaid_krw=500_000)


def test_a_closed_period_offers_no_form(restaurant, owner, browser):
    closing.close(restaurant, date(2026, 1, 1), date(2026, 6, 30), user=owner)
    assert "prepaid_krw" not in browser.get(reverse("vat", args=[restaurant.pk]), {"period": "2026-01-01"}).text


def test_a_simplified_taxpayers_entry_shows_its_credit_and_not_its_vat(simplified, buy, browser):
    box = input_vat_box(browser, buy(total_krw=330_000, vat_krw=30_000))
    assert "₩1,650" in box
    assert "₩30,000" not in box


def test_a_simplified_taxpayers_csv_does_not_call_the_vat_deducted(simplified, buy, books):
    buy()
    assert csv_rows(books)[0]["매입세액"] == "공급대가의 0.5%"


@pytest.mark.parametrize("evidence", ["card_slip", "tax_invoice"])
def test_a_simplified_taxpayers_voucher_keeps_the_vat_in_the_cost(simplified, buy, books, evidence):
    buy(evidence=evidence)
    assert cells(programs.douzone_vat(books))[1][11:13] == [11_000, 0]


def test_a_simplified_taxpayers_card_list_keeps_the_vat_in_the_cost(simplified, buy, books):
    buy()
    totals, row = cells(programs.semusarang(books))[8:]
    assert row[7:9] == [11_000, 0]
    assert totals[7:9] == [11_000, 0]


def test_an_open_entry_offers_to_decline_its_vat(buy, browser):
    assert 'value="not_deductible"' in input_vat_box(browser, buy())


def test_a_closed_entry_offers_no_answer(buy, restaurant, owner, browser):
    entry = buy()
    closing.close(restaurant, DAY, DAY, user=owner)
    assert "<button" not in input_vat_box(browser, entry)


def test_answering_for_a_page_leaves_out_closed_entries(buy, restaurant, owner, browser):
    closed = buy(account="other")
    still_open = buy(account="other", purchased_on=DAY + timedelta(days=5))
    closing.close(restaurant, DAY, DAY, user=owner)
    page = browser.get(reverse("vat_entries", args=[restaurant.pk]), {"period": DAY, "figure": "review_unclassified"})
    assert f'name="entry" value="{still_open.pk}"' in page.text
    assert f'name="entry" value="{closed.pk}"' not in page.text


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [({}, "vat_unknown"), ({"vat_krw": 0}, "no_vat"), ({"tax_free_krw": 1_650_000}, "no_vat")],
)
def test_a_tax_invoice_without_vat_needs_review_only_if_it_is_blank(buy, amounts, expected):
    entry = buy(evidence="tax_invoice", total_krw=1_650_000, **amounts)
    assert selectors.verdicts_of(entry)[0]["verdict"] == expected


def test_the_worksheet_tells_a_blank_invoice_from_a_zero_rated_one_of_the_same_day(buy, restaurant):
    buy(evidence="tax_invoice", total_krw=1_650_000)
    buy(evidence="tax_invoice", total_krw=70_000, vat_krw=0)
    assert sheet_of(restaurant).totals["review_vat_unknown"] == 1_650_000


@pytest.fixture
def split(buy):
    lines = [
        {"name": "양파", "amount_krw": 5_500},
        {"name": "세제", "amount_krw": 3_300, "account": "supplies"},
        {"name": "수세미", "amount_krw": 2_200, "account": "supplies"},
    ]
    return buy(lines=lines)


def test_each_row_of_a_split_names_its_own_item_in_the_book(split, books):
    rows = cells(book.simple_book(books))[4:-1]
    assert {row[1]: row[2] for row in rows} == {"상품매입": "양파 등", "소모품비": "세제 등"}


def test_each_row_of_a_split_names_its_own_item_in_the_vouchers(split, books):
    assert [row[13] for row in cells(programs.douzone_vat(books))[1:]] == ["양파 등", "세제 등"]


@pytest.mark.parametrize(
    "amounts",
    [
        {"total_krw": 62_000, "vat_krw": 2_000, "tax_free_krw": 40_000},
        {"total_krw": 11_000},
        {"total_krw": 11_300, "supply_krw": 10_000, "vat_krw": 1_000},
    ],
)
def test_the_csvs_amounts_add_up_to_the_total(buy, books, amounts):
    buy(**amounts)
    [row] = csv_rows(books)
    assert sum(int(row[name]) for name in ("공급가액", "부가세", "면세", "과세·면세 미구분")) == amounts["total_krw"]
