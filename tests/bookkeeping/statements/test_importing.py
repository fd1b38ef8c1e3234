import pytest
from django.urls import reverse

from bookkeeping.shops import profile
from bookkeeping.statements import importing, selectors, wording
from extraction.statements.limits import MESSAGES
from extraction.statements.rows import PROBLEMS
from tests.bookkeeping.factories import as_file, url
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, MONTH_END, states, totals
from tests.statement_files import as_text, as_xlsx, table

OTHER = CARD | {"seller": "<b>바른</b> 주유소", "amount": 55_000, "approval": "00412345"}
THIRD = CARD | {"seller": "푸른들 마트", "amount": 62_000, "approval": "50012345"}
SALES = ["정산일", "주문", "입금액", "수수료"]
FIRST, SECOND = MONTH_END.replace(day=1).isoformat(), MONTH_END.replace(day=2).isoformat()


@pytest.fixture
def send(browser, shop):
    def upload(data, name="내역.xls"):
        return browser.post(reverse("upload_statement", args=[shop.pk]), {"file": as_file(data, name)}, follow=True)

    return upload


@pytest.fixture
def send_sales(send, browser):
    def upload_and_import(*lines, **ticks):
        page = send(as_text([["배달 정산"], SALES, *lines]))
        statement = page.context["statement"]
        if "form" in page.context:
            columns = {"kind": "sales:baemin", "date": 0, "approval_number": 1, "amount": 2, "fee": 3}
            browser.post(url("statement_columns", statement), columns)
        return statement, page, browser.post(url("import_statement", statement), ticks, follow=True)

    return upload_and_import


def test_a_file_is_previewed_imported_and_booked_in_bulk(send, browser, shop):
    profile.update_profile(shop, trade="restaurant", has_employees=True)  # or else the meal is a question
    data = as_xlsx(table("shinhan", CARD, OTHER, THIRD | {"amount": "육만"}, THIRD | {"day": "2099-01-01"}))
    page = send(data)
    assert "&lt;b&gt;바른" in page.text
    assert [number for number, *_ in page.context["problems"]] == [4, 5]
    assert not shop.statement_rows.exists()
    assert "육만" in browser.post(url("import_statement", page.context["statement"]), follow=True).text
    assert selectors.waiting(shop) == selectors.Waiting(questions=0, unbooked=2, unbooked_krw=63_700)

    newest = browser.get(reverse("statements", args=[shop.pk])).context["newest_id"]
    browser.post(reverse("statement_rows", args=[shop.pk]), {"action": "book_all", "newest": newest})
    assert sorted(shop.entries.values_list("total_krw", "account")) == [(8_700, "welfare"), (55_000, "vehicle")]
    assert "imported before" in send(data).text


def test_a_bad_file_is_refused_with_its_cause(send, shop):
    assert "damaged or incomplete" in send(b"PK\x03\x04cut").text
    assert not shop.statements.exists()


def test_every_refusal_and_problem_is_worded():
    assert set(MESSAGES) <= set(wording._REFUSALS)
    assert set(PROBLEMS) < set(wording._PROBLEMS)


def test_an_overlapping_file_adds_only_its_new_rows_and_undo_keeps_the_shared(shop, owner, imported, book_all):
    first = imported("shinhan", CARD, OTHER)
    book_all()
    second = imported("shinhan", THIRD, OTHER | {"approval": 412345})
    book_all()
    assert (second.new_count, totals(shop)) == (1, [8_700, 55_000, 62_000])
    importing.undo(first, user=owner)
    assert totals(shop) == [55_000, 62_000]
    importing.undo(second, user=owner)
    assert (totals(shop), states(shop)) == ([], [])
    imported("shinhan", CARD, OTHER)
    book_all()
    assert totals(shop) == [8_700, 55_000]


def test_undo_leaves_a_photos_entry_as_it_was(shop, owner, read, imported):
    entry = read().entry
    statement = imported("hometax_card", HOMETAX)
    assert list(selectors.in_hometax(shop)) == [entry.pk]
    importing.undo(statement, user=owner)
    assert shop.entries.live().get().values == entry.values


def test_the_shops_own_invoices_are_not_purchases(shop, imported):
    statement = imported("hometax_invoice", HOMETAX | {"number": shop.business_number}, HOMETAX)
    assert sorted(statement.rows.values_list("channel", flat=True)) == ["", "tax_invoice"]


def test_a_card_row_whose_seller_is_the_shop_is_listed(shop, imported):
    statement = imported("hometax_card", HOMETAX | {"number": shop.business_number}, HOMETAX)
    assert (statement.new_count, statement.problems[0][:2]) == (1, [2, "own_sale"])


def test_sales_are_mapped_once_and_booked_before_fees(shop, owner, send_sales):
    first, asked, _page = send_sales([FIRST, "A1", "18,000", "-2,000"], [FIRST, "A2", 9_000, 1_000])
    _second, remembered, _page = send_sales([FIRST, "A2", 9_000, 1_000], [SECOND, "A3", -4_500, 500])
    assert ("form" in asked.context, "form" in remembered.context) == (True, False)
    assert totals(shop) == [-5_000, 2_500, 30_000]
    importing.undo(first, user=owner)
    assert totals(shop) == [-5_000, 500, 10_000]


def test_a_second_figure_for_a_day_of_sales_needs_a_tick(shop, send_sales):
    send_sales([FIRST, "", 9_000, 0])
    assert "already has other sales" in send_sales([FIRST, "", 12_000, 0])[2].text
    assert totals(shop) == [9_000]
    send_sales([FIRST, "", 12_000, 0], adds="on")
    assert totals(shop) == [9_000, 12_000]


def test_a_months_total_is_replaced_and_never_added_to_daily_sales(shop, browser, send_sales):
    address = f"{reverse('monthly_sales', args=[shop.pk])}?month={MONTH_END:%Y-%m}"
    browser.post(address, {"card": "1,100,000원", "baemin": "330000"})
    browser.post(address, {"card": "2,200,000", "baemin": "330000"})
    assert "counted by another list or by the month" in send_sales([FIRST, "A1", 9_000, 0])[2].text
    assert totals(shop) == [330_000, 2_200_000]
    browser.post(address, {"card": "2,200,000"})
    assert totals(shop) == [9_000, 2_200_000]
