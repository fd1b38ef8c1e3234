"""A stored file that is gone or has changed is named, and the same bytes put it back."""

import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bookkeeping.api import tokens, uploading
from bookkeeping.api.models import Token
from bookkeeping.backups import whole_shop
from bookkeeping.backups.verifying import verify
from bookkeeping.receipts import intake, reading, splitting
from bookkeeping.receipts.models import Status
from bookkeeping.reconciliation import entries
from bookkeeping.reports.exports.bundle import bundle
from bookkeeping.reports.exports.rows import Books
from bookkeeping.statements import importing
from tests.bookkeeping.factories import DAY, picture

PHOTO = picture(77)
LIST = "이용일자,이용가맹점,이용금액\n2026-01-05,가게,1000".encode()


@pytest.fixture(params=["missing", "damaged"])
def lose(request):
    def lose_file(row):
        path = Path(row.file.path)
        path.unlink() if request.param == "missing" else path.write_bytes(path.read_bytes()[:40])
        return f"The stored file is {request.param}."

    return lose_file


def upload_again(browser, shop):
    return browser.post(f"/shops/{shop.pk}/uploads/", {"file": SimpleUploadedFile("a.png", PHOTO)}, follow=True).text


def test_the_pages_say_so_and_the_same_photo_puts_it_back(browser, shop, read, queued, lose):
    receipt = read(queued(PHOTO))
    notice = lose(receipt)
    assert notice in browser.get(receipt.entry.get_absolute_url()).text
    assert browser.get(reverse("receipt_image", args=[shop.pk, receipt.pk, 0])).status_code == 404
    assert browser.get(reverse("receipt_thumbnail", args=[shop.pk, receipt.pk])).status_code == 404
    assert browser.get(reverse("receipt_original", args=[shop.pk, receipt.pk])).status_code in (200, 302)

    assert "is now back in its place" in upload_again(browser, shop)
    assert receipt.read_bytes() == PHOTO
    assert (shop.receipts.count(), shop.entries.count(), verify().problems, verify().strays) == (1, 1, [], set())
    assert notice not in browser.get(receipt.entry.get_absolute_url()).text
    assert "uploaded before" in upload_again(browser, shop)


def test_nothing_is_read_from_it_until_it_is_back(browser, shop, queued, lose):
    receipt = queued(PHOTO)
    lose(receipt)
    reading.read(receipt.pk)
    receipt.refresh_from_db()
    assert (receipt.status, receipt.failure, receipt.tries) == (Status.FAILED, "file_lost", 1)
    upload_again(browser, shop)
    receipt.refresh_from_db()
    assert (receipt.status, receipt.failure) == (Status.QUEUED, "")


def test_choosing_it_as_the_new_photo_puts_it_back_too(owner, queued, lose):
    receipt = queued(PHOTO)
    lose(receipt)
    reading.read(receipt.pk)
    assert intake.replace_photo(receipt, intake.inspect("a.png", io.BytesIO(PHOTO)), user=owner) == receipt
    receipt.refresh_from_db()
    assert (receipt.status, receipt.closed_as) == (Status.QUEUED, "")


def test_putting_back_a_void_entrys_photo_books_nothing(browser, shop, owner, read, queued, lose):
    receipt = read(queued(PHOTO))
    entries.void(receipt.entry, user=owner)
    lose(receipt)
    upload_again(browser, shop)
    assert (shop.receipts.count(), receipt.read_bytes()) == (1, PHOTO)


def test_another_shops_upload_does_not_touch_it(browser_of, outsider, queued, lose):
    receipt = queued(PHOTO)
    lose(receipt)
    assert "back in its place" not in upload_again(browser_of(outsider), outsider.memberships.get().shop)
    assert receipt.file_loss()


def test_it_is_not_split(owner, read, queued, lose):
    receipt = read(queued(PHOTO), total_krw=100)
    notice = lose(receipt)
    with pytest.raises(intake.RefusedError, match=notice):
        splitting.split(receipt, [[], []], user=owner)


def test_a_programs_repeated_request_puts_it_back(shop, lose):
    tokens.create(shop.memberships.get(), name="스캐너")
    receipt = uploading.take(Token.objects.get(), "a.png", io.BytesIO(PHOTO), key="k").receipt
    lose(receipt)
    assert uploading.take(Token.objects.get(), "a.png", io.BytesIO(PHOTO), key="k") == (receipt, "known")
    assert receipt.read_bytes() == PHOTO


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_statement_says_so_and_the_same_file_puts_it_back(browser, shop, owner, lose, is_imported):
    statement = importing.receive(shop, "카드.csv", io.BytesIO(LIST), user=owner)
    if is_imported:
        importing.accept(statement, user=owner)
    notice = lose(statement)
    here = statement.get_absolute_url()
    assert notice in browser.get(here).text
    assert notice in browser.get(f"{here}columns/", follow=True).text
    assert notice in browser.post(f"{here}import/", follow=True, HTTP_REFERER=here).text

    again = {"file": SimpleUploadedFile("카드.csv", LIST)}
    page = browser.post(f"/shops/{shop.pk}/statements/upload/", again, follow=True).text
    assert "is now back in its place" in page and notice not in page
    assert (shop.statements.get().read_bytes(), shop.statement_rows.count()) == (LIST, int(is_imported))


def test_the_downloads_name_it(shop, read, queued, lose):
    receipt = read(queued(PHOTO))
    lose(receipt)
    downloads = {"찾지 못한 파일.txt": whole_shop.export(shop), "찾지 못한 사진.txt": bundle(Books(shop, DAY, DAY))}
    for list_of_losses, download in downloads.items():
        with zipfile.ZipFile(io.BytesIO(b"".join(download))) as archive:
            assert f"{receipt.pk}.png" in archive.read(list_of_losses).decode()


def test_a_receipt_whose_file_came_back_by_other_means_is_read_on_uploading(browser, shop, queued, lose):
    receipt = queued(PHOTO)
    lose(receipt)
    reading.read(receipt.pk)
    Path(receipt.file.path).write_bytes(PHOTO)
    upload_again(browser, shop)
    assert shop.receipts.get().status == Status.QUEUED


def test_a_lost_part_leads_to_the_file_that_it_was_cut_from(browser, owner, read, queued, lose):
    whole = read(queued(PHOTO), total_krw=100)
    part = read(splitting.split(whole, splitting.top_and_bottom(0.5), user=owner)[0])
    lose(part)
    page = browser.get(part.entry.get_absolute_url()).text
    assert f'href="{whole.get_absolute_url()}"' in page and "Upload the same file again" not in page
