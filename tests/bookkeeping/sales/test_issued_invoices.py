import pytest

from bookkeeping.common.errors import RefusedError
from bookkeeping.reconciliation import entries
from bookkeeping.reports.exports import invoice_totals
from bookkeeping.reports.exports.rows import Books
from bookkeeping.sales import services
from extraction.statements.rows import UnreadableError
from tests.bookkeeping.factories import shown_form, url
from tests.bookkeeping.sales.lists import MARCH, invoice, march
from tests.bookkeeping.tax.books import cells

CUSTOMER = {"holder": "누리기획", "holder_number": "2148700018"}
ISSUED = invoice(9, 550_000, "202603091000000000000001", "한결식당", "1234567891", **CUSTOMER)


@pytest.fixture
def unnumbered(shop):
    shop.business_number = ""
    shop.save()


def test_each_invoice_is_an_entry_in_its_customers_schedule(lists, shop):
    lists.take(
        "tax_invoice",
        invoice(9, 550_000, "1"),
        invoice(9, 330_003, "2", supply_krw=300_005, vat_krw=29_998),
        invoice(20, -110_000, "3"),
        invoice(21, 70_000, "4", "바다수출", "1058100022", supply_krw=70_000, vat_krw=0),
        invoice(22, 40_000, "5", "바다수출", "1058100022", supply_krw=40_000, vat_krw=0, invoice_kind="계산서"),
    )
    assert lists.sold() == [-110_000, 40_000, 70_000, 330_003, 550_000]
    assert lists.sum("exempt_krw") == 40_000
    books = Books(shop, MARCH, march(31))
    assert cells(invoice_totals.workbook(books), 0)[3:] == [
        ["105-81-00022", "바다수출", 1, 70_000, 0],
        ["214-87-00018", "누리기획", 3, 700_005, 69_998],
        ["합계", "", 4, 770_005, 69_998],
    ]
    assert cells(invoice_totals.workbook(books), 1)[3] == ["105-81-00022", "바다수출", 1, 40_000, 0]


def test_a_zero_rated_invoice_stays_taxable_when_its_memo_is_edited(lists, shop, browser):
    lists.take("tax_invoice", invoice(21, 70_000, "4", "바다수출", "1208100017", supply_krw=70_000, vat_krw=0))
    address = url("edit_entry", shop.entries.get())
    browser.post(address, shown_form(browser.get(address)) | {"memo": "견본"})
    assert shop.entries.get().memo == "견본"
    assert (lists.sum("supply_krw"), lists.sum("exempt_krw")) == (70_000, 0)


def test_the_shops_own_xml_is_the_sale_that_its_list_has(lists, shop):
    xml = lists.take("", ISSUED)
    lists.take("tax_invoice", invoice(9, 550_000, "20260309-10000000-00000001"))
    lists.undo(xml)
    sale = shop.entries.live().get()
    assert (sale.kind, sale.merchant, sale.business_number) == ("sale", "누리기획", "2148700018")


@pytest.mark.usefixtures("unnumbered")
def test_a_shop_with_no_number_is_known_by_its_name(lists):
    assert lists.stored("", [ISSUED])[0].channel == "tax_invoice"
    assert lists.stored("", [invoice(9, 550_000, "1")])[0].channel == ""


@pytest.mark.usefixtures("unnumbered")
def test_a_shop_with_no_number_is_known_by_what_its_lists_said(lists, shop):
    shop.name = "역 앞 가게"
    with pytest.raises(UnreadableError):
        lists.stored("", [ISSUED])
    lists.take("", invoice(2, 33_000, "7"), invoice(3, 44_000, "8"))
    assert lists.stored("", [ISSUED])[0].channel == "tax_invoice"


@pytest.mark.usefixtures("unnumbered")
def test_a_list_with_one_supplier_and_several_buyers_is_of_sales(lists):
    read = [invoice(9, 11_000, buyer, "김한결", "1234567891", holder="고객", holder_number=buyer) for buyer in "12"]
    assert {each.channel for each in lists.stored("", read)} == {"tax_invoice"}


def test_an_invoice_to_the_shop_is_a_purchase_even_in_a_list_of_sales(lists):
    (stored,) = lists.stored("tax_invoice", [ISSUED])
    assert (stored.channel, stored.merchant) == ("", "누리기획")


def test_an_xml_between_two_other_businesses_is_not_booked(lists):
    with pytest.raises(UnreadableError, match="whose_invoice"):
        lists.stored("", [invoice(9, 11_000, "1", "바다수출", "1058100022", **CUSTOMER)])


def test_an_invoice_that_was_typed_on_its_day_counts_once(lists, shop, owner):
    services.post_day_sales(shop, march(9), {"tax_invoice": 550_000}, user=owner)
    statement = lists.take("tax_invoice", invoice(9, 550_000, "1"), invoice(9, 220_000, "2"))
    assert lists.sold() == [220_000, 550_000]
    lists.undo(statement)
    assert lists.sold() == [550_000]


def test_an_invoice_that_was_typed_on_another_day_is_asked_about(lists, shop, owner):
    services.post_day_sales(shop, march(5), {"tax_invoice": 550_000}, user=owner)
    with pytest.raises(RefusedError):
        lists.take("tax_invoice", invoice(31, 550_000, "1"))
    lists.take("tax_invoice", invoice(31, 550_000, "1"), answer="replaces")
    assert lists.sold() == [550_000]
    with pytest.raises(RefusedError):
        entries.record(shop, services.day_sale(march(5), "tax_invoice", 550_000), user=owner)


def test_invoices_replace_the_months_typed_total(lists, shop, owner):
    services.set_month(shop, MARCH, {"tax_invoice": 770_000}, user=owner)
    statement = lists.take("tax_invoice", invoice(9, 550_000, "1"), invoice(20, 220_000, "2"))
    assert lists.sold() == [220_000, 550_000]
    lists.undo(statement)
    assert lists.sold() == [770_000]
