"""Which mapping is followed, and which rows are known again."""

import io
from datetime import timedelta

import pytest
from django.urls import reverse

from bookkeeping.statements import importing, opening, parsing
from bookkeeping.statements.mapping import Mapping, digest
from tests.bookkeeping.factories import DAY, as_file, url
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, totals
from tests.extraction.statements.containers import zip_of
from tests.statement_files import as_text, as_xlsx, table

TODAY, YESTERDAY = DAY.isoformat(), (DAY - timedelta(days=1)).isoformat()
BANK = ["거래일자", "거래시간", "적요", "출금(원)", "입금(원)", "내용", "잔액(원)", "거래점"]
RENT = [TODAY, "09:12:00", "타행이체", 50_000, 0, "한빛상회", 1_200_000, "본점"]
HANA = [
    "이용일",
    "이용시간",
    "이용카드",
    "승인번호",
    "가맹점명",
    "승인금액",
    "매입",
    "매입금액",
    "매입취소금액",
    "상태",
]


@pytest.fixture
def bring(shop, owner):
    def import_lines(lines):
        data = lines if isinstance(lines, bytes) else as_text(lines)
        return importing.accept(importing.receive(shop, "내역.csv", io.BytesIO(data), user=owner), user=owner)

    return import_lines


@pytest.fixture
def once_mapped(shop):
    """A mapping as release 0.1 saved it."""

    def save(header, source, channel="", **columns):
        mapping = {"signature": parsing.signature(header), "source": source, "channel": channel, "columns": columns}
        shop.saved_mappings.create(signature=mapping["signature"], mapping=mapping)
        return Mapping(**mapping)

    return save


@pytest.fixture
def once_imported(shop):
    """A row under the key that release 0.1 gave it."""

    def store(layout, amount_krw, mark):
        key = digest(f"{layout}\t{TODAY}\t{amount_krw}\t{mark}\t1")
        values = {"source": "card", "in_hometax": False, "evidence": "card_slip", "amount_krw": amount_krw}
        return shop.statement_rows.create(key=key, layout=layout, day=DAY, **values)

    return store


def account(number, *lines, without=()):
    kept = [index for index, label in enumerate(BANK) if label not in without]
    title = [["거래내역조회"], ["계좌번호", f"110-123-45{number}"]] if number else []
    return [*title, *([line[index] for index in kept] for line in (BANK, *lines))]


def test_a_row_of_a_released_layout_keeps_its_key(bring, once_imported):
    once_imported("shinhan", 8_700, "30012345")
    assert bring(table("shinhan", CARD)).new_count == 0


def test_a_list_once_mapped_is_not_added_again_now_that_its_layout_is_known(bring, once_mapped, once_imported):
    mapping = once_mapped(HANA, "card", date=0, merchant=4, amount=5)
    once_imported(mapping.layout, 8_700, "달토끼분식\tNone\t")
    line = [TODAY, "12:30", "1234", "30012345", "달토끼분식", 8_700, "매입", 8_700, 0, "정상"]
    statement = bring([HANA, line, [YESTERDAY, *line[1:3], "30012346", *line[4:]]])
    assert statement.new_count == 1
    assert statement.rows.get(day=YESTERDAY).layout == "hana"


def test_a_mapping_for_issued_invoices_does_not_make_received_ones_sales(shop, bring, once_mapped):
    lines = table("hometax_invoice", HOMETAX | {"공급받는자사업자등록번호": shop.business_number})
    once_mapped(lines[0], "sales", "other", date=0, amount=14)
    assert bring(lines).rows.get().channel == ""
    assert totals(shop) == []


def test_a_bank_list_once_mapped_as_a_card_list_is_a_bank_list(bring, once_mapped, once_imported):
    mapping = once_mapped(BANK, "card", date=0, merchant=5, amount=3)
    once_imported(mapping.layout, 50_000, "한빛상회\tNone\t")
    statement = bring(account("", RENT, [TODAY, "10:00:00", "타행이체", 0, 70_000, "김하늘", 1_270_000, "본점"]))
    assert statement.new_count == 1
    assert statement.rows.get(amount_krw=-70_000).source == "bank"


def test_a_mapped_settlements_vat_is_not_output_vat(shop, bring, once_mapped):
    header = ["판매한 날", "판매 금액", "정산 부가세"]
    once_mapped(header, "sales", "other_app", date=0, amount=1, vat=2)
    bring([header, [TODAY, 33_000, 300]])
    assert not shop.entries.get().tax_free_krw
    assert shop.statement_rows.get().vat_krw is None


def test_a_zips_overlapping_files_add_each_row_once(bring):
    other = CARD | {"approval": "30019999"}
    files = {"1.csv": as_text(table("shinhan", CARD)), "2.csv": as_text(table("shinhan", CARD, other))}
    assert bring(zip_of(files)).row_count == 2


def test_two_accounts_identical_rows_are_two_rows(bring):
    bring(account("1111", RENT))
    assert bring(account("2222", RENT)).new_count == 1


def test_two_banks_identical_rows_are_two_rows_though_neither_names_its_account(bring):
    bring(account("", RENT))
    header = ["거래일시", "적요", "보낸분/받는분", "송금메모", "출금액", "입금액", "잔액", "거래점", "구분"]
    line = [f"{TODAY} 09:12:00", "타행이체", "한빛상회", "", 50_000, 0, 1_200_000, "본점", ""]
    assert bring([header, line]).new_count == 1


def test_two_like_transfers_of_one_day_are_told_apart_in_separate_files(bring):
    bring(account("1111", RENT))
    assert bring(account("1111", [TODAY, "15:00:00", *RENT[2:6], 1_150_000, "본점"])).new_count == 1


@pytest.mark.parametrize("without", [["거래점"], ["거래시간"], ["잔액(원)"], ["거래시간", "잔액(원)", "적요"]])
def test_a_bank_row_is_known_in_a_download_with_other_columns(bring, without):
    bring(account("1111", RENT))
    assert bring(account("1111", RENT, without=without)).new_count == 0


def test_a_row_with_only_a_name_may_be_another_accounts(bring):
    bring(account("1111", RENT))
    assert bring(account("", RENT, without=["거래시간", "잔액(원)"])).new_count == 1


@pytest.fixture
def map_bank(shop, browser):
    def upload_and_map(lines, **columns):
        browser.post(f"/shops/{shop.pk}/statements/upload/", {"file": as_file(as_text(lines), "통장.csv")})
        statement = shop.statements.get()
        page = browser.post(url("statement_columns", statement), {"kind": "bank", "date": 0, "merchant": 1, **columns})
        browser.post(url("import_statement", statement))
        return page

    return upload_and_map


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        ([[TODAY, "한빛상회", 50_000, ""], [TODAY, "김하늘", "", 70_000]], {"withdrawal": 2, "deposit": 3}),
        ([[TODAY, "한빛상회", -50_000, ""], [TODAY, "김하늘", 70_000, ""]], {"amount": 2}),
    ],
)
def test_an_unknown_list_can_be_mapped_as_a_banks(shop, map_bank, lines, columns):
    map_bank([["언제", "누구", "하나", "둘"], *lines], **columns)
    rows = shop.statement_rows.order_by("pk")
    assert [row.amount_krw for row in rows] == [50_000, -70_000]
    assert all(row.source == "bank" and row.layout.startswith("bank_") for row in rows)


def test_a_signed_column_with_no_sign_is_refused(map_bank):
    assert "cannot tell money out" in map_bank([["언제", "누구", "하나"], [TODAY, "한빛상회", 50_000]], amount=2).text


def test_the_preview_says_that_a_mapped_row_stays_as_it_was_read(shop, owner, browser, once_mapped, once_imported):
    mapping = once_mapped(BANK, "card", date=0, merchant=5, amount=3)
    once_imported(mapping.layout, 50_000, "한빛상회\tNone\t")
    statement = importing.receive(shop, "통장.csv", io.BytesIO(as_text([BANK, RENT])), user=owner)
    assert "undo that import first" in browser.get(statement.get_absolute_url()).text


def test_a_file_that_two_people_send_at_once_is_one_statement(shop, owner, monkeypatch):
    data = as_text([BANK, RENT])

    def the_other_is_quicker(_data):
        monkeypatch.setattr(opening, "sheets_of", lambda _data: [])
        importing.receive(shop, "먼저.csv", io.BytesIO(data), user=owner)

    monkeypatch.setattr(opening, "sheets_of", the_other_is_quicker)
    statement = importing.receive(shop, "나중.csv", io.BytesIO(data), user=owner)
    assert statement == shop.statements.get(name="먼저.csv") == shop.statements.get()
    assert statement.read_bytes() == data


def test_a_workbook_is_named_after_its_first_table(shop, owner):
    data = as_xlsx(table("samsung", CARD), table("hometax_card", HOMETAX))
    statement = importing.receive(shop, "내역.xlsx", io.BytesIO(data), user=owner)
    assert importing.outline_of(statement).layout_name == "삼성카드 이용내역"


@pytest.mark.parametrize(("name", "page"), [("한빛상회", "statements"), ("신한카드", "bank")])
def test_a_bank_files_main_button_leads_to_its_questions_if_it_has_any(shop, browser, bring, name, page):
    statement = bring([BANK, [*RENT[:5], name, *RENT[6:]]])
    address = reverse(page, args=[shop.pk])
    assert f'class="button primary" href="{address}"' in browser.get(statement.get_absolute_url()).text
