"""What the pages ask before an import, and what they say of a file."""

import json
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.template import Context, Template
from django.urls import reverse

from bookkeeping.backups import tables, whole_shop
from bookkeeping.statements import coverage
from bookkeeping.statements.models import OpenedCopy
from tests.bookkeeping.factories import DAY, as_file, picture, url
from tests.bookkeeping.statements.purchases import CARD, MONTH_END
from tests.extraction.statements import containers
from tests.statement_files import as_text, table

FILE_PASSWORD = "sealed-800101"
MESSAGE = "[Web발신]\n신한카드(1234)승인 홍*동 13,500원(일시불)03/04 12:30 달토끼분식 누적113,500원"


@pytest.fixture
def send(browser, shop):
    def upload(*files, **fields):
        files = [as_file(data, f"{serial}.xls") for serial, data in enumerate(files)]
        return browser.post(reverse("upload_statement", args=[shop.pk]), {"file": files, **fields}, follow=True)

    return upload


@pytest.fixture
def answer(browser, shop):
    def post(name, **fields):
        statement = shop.statements.latest("pk")
        return browser.post(
            url(name, statement), fields, follow=True, headers={"Referer": statement.get_absolute_url()}
        )

    return post


def with_total(total_krw):
    return as_text(table("shinhan", CARD, {"seller": "총 1건", "amount": total_krw}))


def test_a_locked_file_asks_for_its_password_and_keeps_none(send, answer, shop):
    data = containers.locked_xlsx(FILE_PASSWORD)
    assert 'type="password"' in send(data).text
    assert "does not open" in answer("statement_password", password="0000").text
    assert answer("statement_password", password=FILE_PASSWORD).context["rows"]
    stored = b"".join(line for rows in whole_shop.rows_of(shop) for line in tables.dump(rows))
    assert json.dumps(OpenedCopy.objects.get().sheets).encode() in stored
    assert FILE_PASSWORD.encode() not in stored

    answer("import_statement")
    assert shop.statement_rows.exists()
    assert shop.statements.get().read_bytes() == data
    assert not OpenedCopy.objects.exists()


def test_a_secure_mail_opens_with_the_shops_business_number(send, shop):
    shop.business_number = containers.BUYER
    shop.save()
    page = send(containers.secure_mail())
    assert [row.amount_krw for row in page.context["rows"]] == [55_000]
    assert "idCri" not in page.text


def test_another_buyers_secure_mail_asks_for_a_password(send, shop):
    shop.business_number = "2148700018"
    shop.save()
    assert "Enter its password" in send(containers.secure_mail()).text


def test_another_shops_invoice_is_listed_and_not_imported(send):
    assert "Neither party" in send(containers.invoice_xml(buyer="2148700018")).text


def test_pasted_messages_ask_for_the_year(send, answer, shop):
    assert "have no year" in send(text=MESSAGE).text
    answer("statement_year", year=DAY.year - 1)
    answer("import_statement")
    assert shop.statement_rows.get().day.isoformat() == f"{DAY.year - 1}-03-04"


def test_a_total_that_matches_is_shown_before_and_after_the_import(send, answer):
    assert "own totals" in send(with_total(8_700)).text
    assert "own totals" in answer("import_statement").text


def test_a_total_that_differs_is_named_and_needs_a_tick(send, answer, shop):
    assert "1,000" in send(with_total(9_700)).context["mismatches"][0]
    answer("import_statement")
    assert not shop.statement_rows.exists()
    assert "9,700" in answer("import_statement", accepts_mismatch="on").context["mismatches"][0]
    assert shop.statement_rows.exists()


def test_a_part_that_was_not_read_is_named_and_needs_a_tick(send, answer, shop):
    page = send(containers.zip_of({"1월.csv": with_total(8_700), "2월.xlsx": b"PK\x03\x04cut"}))
    assert "2월.xlsx" in page.text
    assert "own totals" not in page.text
    answer("import_statement")
    assert not shop.statement_rows.exists()


def test_a_photo_goes_to_the_receipts(send, shop):
    assert "went to Receipts" in send(picture()).text
    assert shop.receipts.count() == 1
    assert not shop.statements.exists()


def test_one_bad_file_among_several_stops_no_other(send, shop):
    page = send(b"PK\x03\x04cut", with_total(8_700), picture())
    assert "0.xls: This file is damaged" in page.text
    assert shop.statements.get().name == "1.xls"
    assert shop.receipts.count() == 1


def months_in(shop):
    return {line.name: [month.state for month in line.months if month.state != "none"] for line in coverage.lines(shop)}


def test_each_card_shows_the_months_in_which_it_has_rows(shop, imported, rf):
    day = MONTH_END.replace(day=9).isoformat()
    imported(
        "shinhan", CARD | {"day": day, "이용카드": "본인1234"}, CARD | {"day": day, "이용카드": "본인5678", "amount": 1}
    )
    assert months_in(shop) == {"신한카드 1234": ["whole"], "신한카드 5678": ["whole"]}
    request = rf.get("/")
    request.shop = shop
    guide = Template("{% load statement_guide %}{% statement_guide %}").render(Context({"request": request}))
    assert "신한카드 5678" in guide


def test_a_file_of_an_earlier_release_gets_its_months_from_its_rows(shop, imported):
    imported("shinhan", CARD | {"day": MONTH_END.isoformat(), "이용카드": "본인1234"})
    shop.statements.update(lists=[])
    import_module("bookkeeping.statements.migrations.0009_months_of_old_files").note_months(apps, None)
    assert months_in(shop) == {"신한카드 1234": ["whole"]}


def test_stated_periods_make_up_a_month_between_them(send, answer, shop):
    def bring(first, last):
        title = [["거래내역조회"], ["계좌번호", "110-123-451111"], ["조회기간", f"{first} ~ {last}"]]
        header = ["거래일자", "거래시간", "적요", "출금(원)", "입금(원)", "내용", "잔액(원)", "거래점"]
        send(as_text([*title, header, [first, "09:12:00", "타행이체", 50_000, 0, "한빛상회", 1_200_000, "본점"]]))
        answer("import_statement")

    middle = MONTH_END.replace(day=15)
    bring(MONTH_END.replace(day=1), middle)
    assert months_in(shop) == {"신한은행 1111": ["part"]}
    bring(middle + timedelta(days=1), MONTH_END)
    assert months_in(shop) == {"신한은행 1111": ["whole"]}
    answer("undo_statement")
    assert months_in(shop) == {"신한은행 1111": ["part"]}
