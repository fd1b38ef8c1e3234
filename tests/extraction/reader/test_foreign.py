"""Invented invoices and receipts in English."""

from datetime import date

import pytest

from extraction import pipeline
from extraction.schema import foreign_of
from tests.extraction.paper import HEAD, TODAY, read, read_body
from tests.extraction.pdfs import text_pdf

MARCH_4 = date(2026, 3, 4)


def invoice(*summary, day="Invoice date:  March 4, 2026", head="Harbor Pixel Invoice", foot=""):
    return "\n".join([head, "Invoice number:  HP-0042", day, *summary, foot])


def amount(got):
    return got.foreign.currency, got.foreign.total


def test_an_invoice_in_dollars_asks_for_the_won():
    got = read(invoice("Subtotal        $20.00", "Tax (10%)        $2.00", "Total           $22.00"))
    assert got.foreign.model_dump() == {"currency": "USD", "total": "22.00", "tax": "2.00"}
    assert (got.merchant, got.purchased_on, got.kind) == ("Harbor Pixel", MARCH_4, "purchase")
    assert (got.decision, got.codes) == ("confirm", ["foreign_currency"])
    assert "USD 22.00" in got.findings[0].message
    assert [value for name, value in got.reading.receipt if name.endswith("_krw")] == [None] * 4


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("$1,234.56", ("USD", "1234.56")),
        ("US$ 22", ("USD", "22.00")),
        ("$22.00 USD", ("USD", "22.00")),
        ("USD22.00", ("USD", "22.00")),
        ("$22.00 CAD", ("CAD", "22.00")),
        ("A$22.00", ("AUD", "22.00")),
        ("€1.234,56", ("EUR", "1234.56")),
        ("1 234,56 €", ("EUR", "1234.56")),
        ("19,99 EUR", ("EUR", "19.99")),
        ("£9.50", ("GBP", "9.50")),
        ("CHF 1'234.50", ("CHF", "1234.50")),
        ("¥12,800", ("JPY", "12800")),
        ("JPY 980", ("JPY", "980")),
        ("CN¥88.00", ("CNY", "88.00")),
        ("₹1,23,456.00", ("INR", "123456.00")),
        ("$22.5", ("USD", "22.50")),
        ("11,000 HUF", ("HUF", "11000.00")),
        ("250.000 VND", ("VND", "250000")),
    ],
)
def test_spellings_of_an_amount(printed, expected):
    assert amount(read(invoice(f"Total       {printed}"))) == expected


@pytest.mark.parametrize(
    ("total", "foot", "currency"),
    [
        ("Total (EUR)    22.00", "", "EUR"),
        ("Total          22.00", "All prices are in US Dollars", "USD"),
        ("Total         $22.00", "Amounts are in AUD", "AUD"),
        ("Total         $22.00", "10 Quay Road, Singapore", "USD"),
        ("Total         $22.00", "10 Quay Road, Singapore   Cashier 2", "SGD"),
        ("Total          22.15", "14 Elm Street, Salem, OR 97301", "USD"),
        ("Total         ¥22.00", "Shenzhen, China", "CNY"),
        ("Total         ₩2,200", "Shibuya, Tokyo", "JPY"),
        ("Total        \\2,200", "Shibuya, Tokyo", "JPY"),
        ("Total         11,000", "Currency: JPY   Bill to: Seoul, Korea", "JPY"),
        ("Total (USD)  1,100.00", "Bill to: Seoul, Korea", "USD"),
        ("Total          22.15", "TRY OUR APP", None),
        ("Total          22.15", "", None),
    ],
)
def test_the_rest_of_the_paper_tells_the_currency(total, foot, currency):
    got = read(invoice(total, foot=foot))
    assert (got.foreign.currency, got.codes) == (currency, ["foreign_currency"])


@pytest.mark.parametrize(
    ("summary", "total"),
    [
        (["Total  $22.00", "Amount paid  $22.00", "Amount due  $0.00"], "22.00"),
        (["Total  $22.00", "Payment received  -$22.00", "Balance due  $0.00"], "22.00"),
        (["Total  $22.00", "Applied balance  -$5.00", "Amount due  $17.00"], "17.00"),
        (["Total  $22.00", "Applied balance  -$5.00", "Amount paid  $17.00"], "17.00"),
        (["Total  $100.00", "Amount paid  $40.00", "Balance due  $60.00"], "100.00"),
        (["Total  $22.00", "Previous balance  $10.00", "Total due  $32.00"], "22.00"),
        (["TOTAL  $18.50", "CASH PAID  $20.00", "CHANGE  $1.50"], "18.50"),
        (["Total  $50.00", "Tip  $9.00", "Total charged  $59.00"], "59.00"),
        (["Total excluding tax  $20.00", "Total incl. VAT  $22.00", "Total VAT  $2.00"], "22.00"),
        (["Total  $22.00", "Total savings  $3.00", "Total items  4"], "22.00"),
        (["Total  $22.00 (₩31,240)"], "22.00"),
        (["Amount paid      Payment method", "$22.00           Bank transfer"], "22.00"),
        (["Invoice total  $22.00", "Storage total  $9.00"], "22.00"),
        (["Item     Net       VAT      Gross", "Total    £20.00    £2.00    £22.00"], "22.00"),
        (["Total    E20.00    E2.00    E22.00"], "22.00"),
        (["Total  $22.00", "Total amount of this transaction:  ₩31,240"], "22.00"),
        (["Total  $0.00", "Amount due  $0.00"], "0.00"),
    ],
)
def test_the_amount_is_what_was_charged(summary, total):
    got = read(invoice(*summary))
    assert (got.foreign.total, got.kind) == (total, "purchase")


@pytest.mark.parametrize(
    "printed",
    [
        "Date:  Mar. 4th, 2026",
        "Date:  March 4 , 2026",
        "Date:  4 March 2026",
        "Date:  04-MAR-26",
        "Date:  2026-03-04",
        "Date:  2026/3/4 13:05",
        "Date:  04.03.2026",
        "Due date:  April 3, 2026\nDate of issue:  March 4, 2026",
        "Billing period:  Feb 1, 2026 - Feb 28, 2026\nMarch 4, 2026",
        "Pro plan Feb 4 - Mar 3, 2026\nMarch 4, 2026",
        "Date of issue:  March 1, 2026\nDate paid:  March 4, 2026",
        "Due date            Invoice date\nApr 3, 2026         Mar 4, 2026",
        "Date:  03/04/2026\nDue date:  03/18/2026",
        "Date:  04/03/2026\nDue date:  18/03/2026",
        "Date:  03/04/26\n14 Elm Street, Salem, OR 97301",
    ],
)
def test_spellings_and_labels_of_the_date(printed):
    got = read(invoice("Total  $22.00", day=printed))
    assert (got.purchased_on, got.codes) == (MARCH_4, ["foreign_currency"])


def test_a_date_that_can_be_read_two_ways_is_asked_about():
    got = read(invoice("Total  €22.00", day="Date:  03/04/2026"))
    assert got.findings[1].values == {"date": "2026-03-04", "other_date": "2026-04-03"}


@pytest.mark.parametrize(
    ("printed", "code"), [("Due date:  April 3, 2026", "date_missing"), ("Date:  March {4|1}, 2026", "date_unclear")]
)
def test_a_date_is_never_guessed(printed, code):
    assert read(invoice("Total  $22.00", day=printed)).codes == ["foreign_currency", code]


@pytest.mark.parametrize(
    ("head", "seller"),
    [
        ("INVOICE\nHarbor Pixel", "Harbor Pixel"),
        ("Receipt\nHarbor Pixel, Inc.        Bill to\n14 Elm Street             Moon Diner Ltd", "Harbor Pixel, Inc."),
        ("Invoice\nBill to               From\nMoon Diner Ltd        Harbor Pixel", "Harbor Pixel"),
        ("Invoice\nBill to: Moon Diner Ltd\nSold by: Harbor Pixel", "Harbor Pixel"),
        ("From: Harbor Pixel <billing@pixel.example>\nTo: 한결식당", "Harbor Pixel"),
        ("Your receipt from Harbor Pixel #2041-77", "Harbor Pixel"),
    ],
)
def test_the_seller_is_never_the_buyer(head, seller):
    assert read(invoice("Total  $22.00", head=head)).merchant == seller


@pytest.mark.parametrize(
    ("head", "total"),
    [("Credit Note", "Total credit  $22.00"), ("Invoice", "Total  -$22.00"), ("Invoice", "Total  ($22.00)")],
)
def test_a_credit_note_is_a_refund(head, total):
    got = read(invoice(total, head=f"Harbor Pixel\n{head}"))
    assert (got.kind, got.foreign.total, got.codes) == ("refund", "22.00", ["foreign_currency"])


def test_a_receipt_that_lists_a_refund_is_asked_about():
    assert "kind_unclear" in read(invoice("Total  $22.00", "Amount refunded  $5.00")).codes


def test_a_quotation_is_no_payment():
    assert "not_a_payment" in read(invoice("Total  $22.00", head="Harbor Pixel\nProforma Invoice")).codes


def test_the_tax_is_not_the_amount_that_it_is_on():
    assert read(invoice("VAT (10% on $20.00)     $2.00", "Total     $22.00")).foreign.tax == "2.00"


@pytest.mark.parametrize(("head", "category"), [("Heron Cafe", "meal"), ("Harbor Pixel\nBill to: Moon Cafe", "other")])
def test_the_category_goes_by_the_seller_and_not_the_buyer(head, category):
    assert read(invoice("Total  $22.00", head=head)).category == category


def test_the_card_is_read():
    got = read(invoice("Amount paid  $22.00", "Payment method  Visa - 4242"))
    assert (got.payment_method, got.card_last4) == ("card", "4242")


def test_an_invoice_whose_total_is_not_found_still_asks_for_the_won():
    got = read(invoice("Pro plan  $22.00"))
    assert (amount(got), got.codes) == (("USD", None), ["foreign_currency"])


def test_a_receipt_in_korean_can_be_in_dollars():
    got = read("Harbor Pixel\n영수증\n결제일  2026년 3월 4일\n프로 요금제 한 달 이용  US$22.00\n결제 금액  US$22.00")
    assert (amount(got), got.purchased_on) == (("USD", "22.00"), MARCH_4)


@pytest.mark.parametrize(
    "total",
    ["Total  ₩22,000", "Total  KRW 22,000", "Total  22,000 won", "Total  22,000", "Total  ₩22,000 (USD 15.70)"],
)
def test_a_korean_receipt_in_english_is_not_foreign(total):
    got = read(invoice(total, head="MOON CAFE\n123-45-67891 Seoul", day="2026-03-04 12:30"))
    assert foreign_of(got.reading.receipt) is None


@pytest.mark.parametrize(
    ("total", "expected"),
    [
        ("합계  US $1,100", ("USD", "1100.00")),
        ("합계  $1,100", ("USD", "1100.00")),
        ("합계  JPY 11,000", ("JPY", "11000")),
        ("합계  11,000엔", ("JPY", "11000")),
        ("합계  11,000円", ("JPY", "11000")),
        ("합계  VND 550,000", ("VND", "550000")),
        ("합계  1,100바트", ("THB", "1100.00")),
        ("합계(JPY)  11,000", ("JPY", "11000")),
        ("결제통화  JPY\n합계  11,000", ("JPY", "11000")),
    ],
)
def test_a_whole_amount_on_a_korean_page_can_be_foreign(total, expected):
    got = read_body(total, exact=True)
    assert amount(got) == expected
    assert got.total_krw is None


def test_a_foreign_total_is_asked_about_even_beside_points_in_won():
    got = read_body("가방  $1,100\n합계  $1,100\n신용카드  $1,100\n적립 포인트  300원", exact=True)
    assert "foreign_currency" in got.codes


@pytest.mark.parametrize(
    ("head", "code"),
    [
        ("Credit Note", "kind_unclear"),
        ("We have refunded your payment", "kind_unclear"),
        ("Quotation", "not_a_payment"),
        ("Your payment failed", "not_a_payment"),
    ],
)
def test_an_english_heading_counts_on_a_paper_in_won(head, code):
    assert code in read(invoice("Plan  ₩33,000", "Total  ₩33,000", head=head), exact=True).codes


def test_an_invoice_and_its_receipt_are_one_purchase():
    receipt = invoice("Amount paid  $22.00", head="Harbor Pixel\nReceipt number  2211-0099")
    assert read(receipt, invoice("Total  $22.00")).codes == ["foreign_currency"]


def test_a_korean_receipt_that_shows_dollars_too_keeps_its_won():
    assert read_body("면세품 향수  $22.00\n합계  31,240\n신용카드  31,240").total_krw == 31_240


def test_each_invoice_of_a_file_is_noticed():
    april = invoice("Total  $22.00", day="Invoice date:  April 4, 2026").replace("0042", "0057")
    got = read(invoice("Total  $22.00"), april)
    assert "several_purchases" in got.codes
    assert [[region.page for region in part] for part in got.reading.parts] == [[0], [1]]


def test_two_receipts_of_one_day_with_no_numbers_are_noticed():
    pages = [f"Heron Cafe\nMarch 4, 2026\nLatte  {total}\nTotal  {total}" for total in ("$4.50", "$9.00")]
    assert "several_purchases" in read(*pages).codes


def test_a_korean_receipt_beside_a_foreign_one_is_noticed():
    korean = HEAD + "참치김밥  4,500\n합계  4,500\n신용카드  4,500"
    assert "several_purchases" in read(invoice("Total  $22.00"), korean).codes


def test_an_invoice_of_two_pages_is_one():
    got = read(invoice("Hosting total  $20.00"), invoice("Total  $22.00"))
    assert (got.foreign.total, got.codes) == ("22.00", ["foreign_currency"])


@pytest.mark.parametrize("version", ["2", "3", "4"])
def test_only_version_4_holds_the_foreign_amount(version):
    pdf = text_pdf(["Harbor Pixel Invoice", "Invoice date:\tMarch 4, 2026", "Plan\t$22.00", "Amount due\t$22.00"])
    result = pipeline.extract(pdf, version=version, today=TODAY)
    document = result.document.model_dump(mode="json")
    assert (result.decision, document["schema_version"], document["total_krw"]) == ("confirm", version, None)
    assert document.get("foreign") == ({"currency": "USD", "total": "22.00", "tax": None} if version == "4" else None)
