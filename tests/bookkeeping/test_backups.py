"""Checking the stored data, and one shop's export and deletion. tests/integration has backup and restore."""

import io
import json
import zipfile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from bookkeeping.api import tokens
from bookkeeping.backups.verifying import verify
from bookkeeping.ledger import periods
from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.services import post_entry
from bookkeeping.receipts.models import Receipt
from bookkeeping.statements import importing
from extraction.llm.run import Run
from tests.bookkeeping.factories import OLD_DAY, PASSWORD, values_of


@pytest.fixture
def other_shops_rows(outsider, shop):
    post_entry(outsider.memberships.get().shop, values_of(merchant="남의 거래처"), user=outsider, basis=Basis.PERSON)
    return row_counts()


@pytest.fixture
def receipt(other_shops_rows, shop, owner, read):
    importing.receive(
        shop, "카드.csv", io.BytesIO("이용일자,이용가맹점,이용금액\n2026-01-05,가게,1000".encode()), user=owner
    )
    periods.close(shop, OLD_DAY, OLD_DAY, user=owner)
    tokens.create(shop.memberships.get(), name="스캐너")
    shop.turns.create(user=owner, stored_run=Run.start("?").model_dump_json())
    read(kind="refund", total_krw=8_700)
    return read()


def row_counts():
    return {model._meta.label: model._base_manager.count() for model in apps.get_models()}


def test_sound_data_has_no_problem(receipt):
    report = verify()
    assert (report.checked, report.problems, report.strays) == (3, [], set())


def test_each_kind_of_damage_is_named(receipt, read, queued):
    lost, changed = read(total_krw=100), queued()
    default_storage.delete(lost.file.name)
    default_storage.delete(changed.file.name)
    default_storage.save(changed.file.name, ContentFile(b"other"))
    stray = default_storage.save("receipts/1/stray", ContentFile(b"x"))
    receipt.entry.parts.all().delete()
    Receipt.objects.filter(pk=changed.pk).update(status="posted")
    report = verify()
    assert [problem.rpartition(": ")[2] for problem in report.problems] == [
        "the file is missing.",
        "the file has changed.",
        "it is posted, but has no entry.",
        "its shares by account do not add up to it.",
    ]
    assert report.strays == {stray}


def test_the_export_has_the_whole_shop_and_nothing_of_another(browser, shop, receipt):
    download = browser.get(reverse("export_shop", args=[shop.pk]))
    with zipfile.ZipFile(io.BytesIO(b"".join(download.streaming_content))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert members[f"receipts/{receipt.pk}.png"] == receipt.read_bytes()
    assert "달토끼 분식" in members[f"전체 거래 {receipt.entry.purchased_on.year}.csv"].decode("utf-8-sig")
    assert members["tables/assistant.turn.jsonl"] and any(name.startswith("statements/") for name in members)
    assert [name for name, data in members.items() if "남의 거래처".encode() in data or b"md5$" in data] == []
    assert "tables/api.token.jsonl" not in members


def test_the_export_names_whoever_acted_in_the_shop_and_nobody_else(browser, shop, receipt, owner, outsider, member):
    former = member("bookkeeper")
    entry = post_entry(shop, values_of(), user=former, basis=Basis.PERSON)
    former.memberships.all().delete()
    download = browser.get(reverse("export_shop", args=[shop.pk]))
    with zipfile.ZipFile(io.BytesIO(b"".join(download.streaming_content))) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist() if name.startswith("tables/")}

    def rows(table):
        return [json.loads(line) for line in texts[f"tables/{table}.jsonl"].splitlines()]

    assert [(row["user_email"], row["role"]) for row in rows("shops.membership")] == [(owner.email, "owner")]
    assert [row["created_by_email"] for row in rows("ledger.entry") if row["id"] == entry.pk] == [former.email]
    assert {row["made_by_email"] for row in rows("ledger.revision")} >= {None, former.email}
    assert [name for name, text in texts.items() if outsider.email in text or owner.password in text] == []


@pytest.mark.parametrize("wrong", [{"name": "한결"}, {"password": "guess"}])
def test_deleting_needs_the_name_and_the_password(browser, shop, receipt, wrong):
    before = row_counts()
    browser.post(reverse("delete_shop", args=[shop.pk]), {"name": shop.name, "password": PASSWORD} | wrong)
    assert row_counts() == before


def test_deleting_leaves_no_row_or_file_of_the_shop_and_all_of_another(browser, shop, receipt, other_shops_rows):
    browser.post(reverse("delete_shop", args=[shop.pk]), {"name": shop.name, "password": PASSWORD})
    changed = {name: count - other_shops_rows[name] for name, count in row_counts().items()}
    assert {name: by for name, by in changed.items() if by and name != "sessions.Session"} == {
        "shops.Shop": -1,
        "shops.Membership": -1,
    }
    report = verify()
    assert (report.checked, report.problems, report.strays) == (0, [], set())
