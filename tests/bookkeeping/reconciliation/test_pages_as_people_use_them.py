"""Faults found by using the pages and the API as people would."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse
from lxml import html

from bookkeeping.ledger import periods, storing
from bookkeeping.ledger.models import Entry, Revision
from bookkeeping.ledger.values import Line
from bookkeeping.reconciliation import entries
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.reports.summary import summary_of
from bookkeeping.statements import importing, parsing
from bookkeeping.tax.input_vat import Verdict, judged
from tests.bookkeeping.factories import DAY, url, values_of
from tests.bookkeeping.reconciliation.books import asked, by_account
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, totals, vat
from tests.statement_files import as_text


def fields(response, having):
    """What a browser sends for the page's form that has this field."""
    (form,) = html.fromstring(response.content.decode()).xpath(f"//form[.//*[@name='{having}']]")
    for empty in form.xpath(".//input[not(@value) and not(@type='checkbox')]"):
        empty.set("value", "")
    data = {}
    for name, value in form.form_values():
        if "__prefix__" not in name:
            data.setdefault(name, []).append(value)
    return data


def accepting(response):
    """The form as shown again, with each question ticked."""
    ticks = html.fromstring(response.content.decode()).xpath("//input[@name='answered']/@value")
    return fields(response, "total_krw") | {"answered": ticks}


@pytest.fixture
def submit(browser):
    return lambda address, having="total_krw", **changes: browser.post(
        address, fields(browser.get(address), having) | changes
    )


def spent(shop):
    return sum(totals(shop))


def line(name, amount, account="", **more):
    return Line(name=name, amount_krw=amount, account=account, **more)


def test_a_stale_month_page_keeps_anothers_total(shop, browser, submit):
    address = reverse("monthly_sales", args=[shop.pk])
    stale = fields(browser.get(address), "card")
    submit(address, "card", cash_receipt="500000")
    browser.post(address, stale | {"card": "1100000"})
    assert 500_000 in totals(shop)


def test_day_sales_in_2016_are_asked_about(shop, submit):
    submit(reverse("day_sales", args=[shop.pk]), "card", day="2016-12-20", card="1100000")
    assert totals(shop) == []


def test_a_refund_comes_off_the_ticked_one_of_two_items_with_one_name(shop, record, submit):
    lines = [line("맥주", 33_000), line("맥주", 77_000, "private")]
    purchase = record(total_krw=110_000, vat_krw=10_000, account="goods", lines=lines)
    submit(url("new_refund", purchase), total_krw="33000", returned=["0"])
    assert by_account(shop) == {"private": 77_000}


def test_a_stale_refund_page_returns_the_item_that_was_ticked(shop, record, browser, submit):
    lines = [line("세제", 11_000), line("와인", 22_000, "private"), line("냄비", 77_000)]
    purchase = record(total_krw=110_000, vat_krw=10_000, account="supplies", lines=lines)
    address = url("new_refund", purchase)
    stale = fields(browser.get(address), "total_krw")
    submit(address, total_krw="11000", returned=["0"])
    browser.post(address, stale | {"total_krw": "22000", "returned": ["1"]})
    assert by_account(shop)["supplies"] == 77_000


def test_corrected_evidence_outlives_closing_and_reopening(shop, owner, read, submit):
    entry = read(evidence="tax_invoice", vat_krw=791, supply_krw=7_909).entry
    submit(url("edit_entry", entry), evidence="delivery_note")
    entries.reopen(periods.close(shop, DAY, DAY, user=owner), user=owner, reason="확인")
    entry.refresh_from_db()
    assert entry.evidence == "delivery_note"


def test_an_invoice_corrected_to_a_slip_stays_so_when_its_row_comes(shop, read, submit, imported):
    entry = read(evidence="tax_invoice", vat_krw=791, supply_krw=7_909, approval_number="30012345").entry
    submit(url("edit_entry", entry), evidence="card_slip")
    imported("shinhan", CARD)
    entry.refresh_from_db()
    assert entry.evidence == "card_slip"


def test_clearing_a_sales_exempt_amount_takes_effect(shop, api, submit):
    api.enter(kind="sale", total_krw=1_100_000, vat_krw=0, channel="card")
    sale = shop.entries.get()
    response = submit(url("edit_entry", sale), tax_free_krw="")
    sale.refresh_from_db()
    assert response.status_code == 302
    assert sale.tax_free_krw is None


def test_a_sale_with_no_exempt_part_has_vat(shop, api, submit):
    api.enter(kind="sale", total_krw=1_100_000, vat_krw=0, channel="card")
    submit(url("edit_entry", shop.entries.get()), tax_free_krw="0")
    assert vat(shop) == 100_000


def test_a_restored_receipt_counts_its_two_charges_again(shop, browser, read, imported, book_all):
    imported("shinhan", CARD | {"amount": 4_500}, CARD | {"amount": 4_200, "approval": "30012399"})
    charge, _ = book_all()
    whole = read(evidence="card_slip").entry
    browser.post(url("void_entry", whole))
    browser.post(url("restore_entry", whole))
    browser.post(url("restore_entry", charge))
    assert spent(shop) == 8_700


def test_a_slip_edited_into_a_refund_uses_up_its_purchase(shop, record, submit):
    purchase = record(purchased_on=DAY - timedelta(days=15), approval_number="30012345")
    slip = record(purchased_on=DAY - timedelta(days=1), merchant="새벽상회")
    submit(url("edit_entry", slip), kind="refund", original_approval_number="30012345")
    assert purchase.refunds.get() == slip


def test_a_restored_unlinked_refund_cannot_exceed_its_purchase(shop, owner, record, api, submit):
    loose = record(kind="refund", purchased_on=DAY)
    api.void(loose.pk)
    purchase = record(purchased_on=DAY - timedelta(days=15))
    submit(url("new_refund", purchase), purchased_on=str(DAY - timedelta(days=10)))
    api.restore(loose.pk)
    assert spent(shop) == 0


def test_an_invoice_turned_into_a_refund_lets_go_of_its_slip(shop, record, submit):
    slip = record(purchased_on=DAY - timedelta(days=10))
    invoice = record(evidence="tax_invoice", answered=["covers_notes:11000"], covers=[slip.pk])
    submit(url("edit_entry", invoice), kind="refund")
    assert spent(shop) == 0


def test_an_invoice_moved_to_another_seller_asks_about_its_slip(shop, record, submit):
    slip = record(purchased_on=DAY - timedelta(days=10))
    invoice = record(evidence="tax_invoice", answered=["covers_notes:11000"], covers=[slip.pk])
    assert asked(submit(url("edit_entry", invoice), merchant="한빛전력공사")) == ["still_covers"]


def test_an_invoice_keeps_the_private_part_of_its_slip(shop, record, browser, submit):
    lines = [line("세제", 33_000), line("와인", 77_000, "private")]
    record(total_krw=110_000, vat_krw=10_000, account="supplies", lines=lines, purchased_on=DAY - timedelta(days=10))
    address = reverse("new_entry", args=[shop.pk])
    page = submit(
        address, total_krw="110000", vat_krw="10000", evidence="tax_invoice", merchant="새벽상회", purchased_on=str(DAY)
    )
    browser.post(address, accepting(page))
    assert by_account(shop) == {"supplies": 33_000, "private": 77_000}


def test_an_invoice_keeps_the_asset_account_of_its_slip(shop, record, browser, submit):
    record(total_krw=3_300_000, vat_krw=300_000, account="equipment", purchased_on=DAY - timedelta(days=10))
    address = reverse("new_entry", args=[shop.pk])
    page = submit(
        address,
        total_krw="3300000",
        vat_krw="300000",
        evidence="tax_invoice",
        merchant="새벽상회",
        purchased_on=str(DAY),
    )
    browser.post(address, accepting(page))
    assert by_account(shop) == {"equipment": 3_300_000}


def test_editing_the_refund_of_an_exempt_item_gives_back_no_vat(shop, record, submit):
    lines = [line("양파", 40_000, tax_free=True), line("세제", 22_000)]
    purchase = record(total_krw=62_000, vat_krw=2_000, tax_free_krw=40_000, account="goods", lines=lines)
    submit(url("new_refund", purchase), total_krw="40000", returned=["0"])
    assert vat(shop) == 2_000
    submit(url("edit_entry", purchase.refunds.get()), total_krw="20000")
    assert vat(shop) == 2_000


def test_a_refunds_vat_is_within_its_purchases(shop, record, api):
    purchase = record(total_krw=110_000, vat_krw=1_000, tax_free_krw=99_000)
    api.enter(kind="refund", total_krw=-110_000, vat_krw=-10_000, refund_of_id=purchase.pk)
    assert vat(shop) == 1_000


def test_editing_a_private_refunds_amount_keeps_its_account(shop, record, submit):
    lines = [line("세제", 33_000), line("와인", 77_000, "private")]
    purchase = record(total_krw=110_000, vat_krw=10_000, account="supplies", lines=lines)
    submit(url("new_refund", purchase), total_krw="30000", returned=["1"])
    submit(url("edit_entry", purchase.refunds.get()), total_krw="33000")
    assert by_account(shop)["private"] == 44_000


def test_a_stale_refund_page_follows_the_purchases_account(shop, record, submit, browser):
    purchase = record(account="supplies")
    stale = fields(browser.get(url("new_refund", purchase)), "total_krw")
    submit(url("edit_entry", purchase), account="private")
    browser.post(url("new_refund", purchase), stale)
    assert by_account(shop) == {}


def test_a_corrected_row_counts_once_after_undo_and_reimport(shop, imported, book_all, owner, submit):
    statement = imported("shinhan", CARD)
    (entry,) = book_all()
    submit(url("edit_entry", entry), total_krw="8000")
    importing.undo(statement, user=owner)
    imported("shinhan", CARD)
    book_all()
    assert totals(shop) == [8_700]


def test_a_second_photo_finds_the_entry_whose_date_was_corrected(shop, read, submit):
    entry = read().entry
    submit(url("edit_entry", entry), purchased_on=str(DAY - timedelta(days=20)))
    read()
    assert spent(shop) == 8_700


def book_listed_invoice(shop, imported, submit, total):
    imported(
        "hometax_invoice",
        HOMETAX
        | {"seller": "새벽상회", "approval": "A-1", "amount": total, "supply": total // 11 * 10, "vat": total // 11},
    )
    submit(url("book_invoice", shop.statement_rows.get()), "shown")
    assert totals(shop) == [total]
    assert shop.entries.live().get().evidence == "tax_invoice"


def test_a_listed_invoice_keeps_the_private_part_of_its_slip(shop, record, imported, submit):
    lines = [line("세제", 33_000), line("와인", 77_000, "private")]
    record(total_krw=110_000, vat_krw=10_000, account="supplies", lines=lines, purchased_on=DAY - timedelta(days=10))
    book_listed_invoice(shop, imported, submit, 110_000)
    assert by_account(shop) == {"supplies": 33_000, "private": 77_000}


def test_a_listed_invoice_keeps_the_accounts_of_its_slips(shop, record, imported, submit):
    record(total_krw=33_000, account="supplies", purchased_on=DAY - timedelta(days=12))
    record(total_krw=77_000, account="private", purchased_on=DAY - timedelta(days=10))
    book_listed_invoice(shop, imported, submit, 110_000)
    assert summary_of(shop).private_krw == 77_000


def test_a_listed_invoice_keeps_the_answer_that_vat_is_not_deductible(shop, record, imported, submit):
    record(account="supplies", vat_override="not_deductible", purchased_on=DAY - timedelta(days=10))
    book_listed_invoice(shop, imported, submit, 11_000)
    assert judged(shop, DAY, DAY).get().verdict != Verdict.DEDUCTIBLE


def test_a_photographed_invoice_keeps_its_slip_private(shop, record, read, browser):
    record(total_krw=8_700, merchant="달토끼 분식", account="private", purchased_on=DAY - timedelta(days=10))
    address = url("confirm", read(evidence="tax_invoice", vat_krw=791, supply_krw=7_909))
    browser.post(address, accepting(browser.get(address)))
    assert by_account(shop) == {"private": 8_700}


def migrate():
    import_module("bookkeeping.statements.migrations.0003_sort_evidence").sort_evidence(apps, None)


def test_an_old_sale_with_no_vat_in_the_taxable_base_is_listed(shop, owner):
    as_released = values_of(kind="sale", total_krw=1_000_000, vat_krw=0, account="sales", channel="card")
    storing.store([(Entry(shop=shop, created_by=owner, basis="statement"), as_released)], Revision.Action.POSTED, owner)
    migrate()
    assert len(unsettled(shop)) == 1


def test_an_old_typed_entry_keeps_the_account_other(shop, owner, record, imported):
    record(total_krw=8_700, merchant="달토끼 분식", approval_number="30012345", account="other")
    migrate()
    imported("shinhan", CARD)
    assert by_account(shop) == {"other": 8_700}


def test_an_account_confirmed_in_bulk_outlives_a_photo(shop, browser, imported, book_all, read):
    imported("shinhan", CARD)
    (entry,) = book_all()
    browser.post(reverse("change_account", args=[shop.pk]), {"entries": [entry.pk], "account": entry.account})
    read(evidence="card_slip", approval_number="30012345", category="supplies")
    assert by_account(shop) == {entry.account: 8_700}


def test_staff_can_save_in_the_admin(read, browser_of, outsider):
    outsider.is_staff = outsider.is_superuser = True
    outsider.save()
    staff = browser_of(outsider)
    staff.raise_request_exception = False
    address = reverse("admin:receipts_receipt_change", args=[read().pk])
    response = staff.post(address, fields(staff.get(address), "total_krw") | {"memo": "확인함"})
    assert response.status_code == 302


@pytest.fixture
def sales_file(shop, api):
    header = ["주문일", "주문번호", "주문금액"]
    signature = parsing.signature(header)
    columns = {"date": 0, "approval_number": 1, "amount": 2}
    mapping = {"signature": signature, "source": "sales", "channel": "baemin", "columns": columns}
    shop.saved_mappings.create(signature=signature, mapping=mapping)
    return lambda *rows: shop.statements.get(pk=api.import_file(as_text([header, *rows])).json()["id"])


def test_a_sales_day_keeps_its_typed_exempt_part_when_an_overlapping_file_is_undone(shop, owner, sales_file, submit):
    first = sales_file([DAY, "A1", 110_000], [DAY, "A2", 11_000])
    submit(url("edit_entry", shop.entries.get()), tax_free_krw="55000")
    sales_file([DAY, "A1", 110_000])
    importing.undo(first, user=owner)
    assert sum(shop.parts.values_list("exempt_krw", flat=True)) == 55_000
