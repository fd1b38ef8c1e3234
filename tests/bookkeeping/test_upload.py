import io
import unicodedata
from urllib.parse import quote

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from bookkeeping.receipts import intake, lifecycle
from bookkeeping.receipts.models import Closed, Receipt
from extraction.imaging import MAX_FILE_BYTES
from tests.bookkeeping.factories import ILLEGIBLE, OLD_DAY, as_file, picture, url


@pytest.fixture
def send(browser, shop):
    def post(*files, **data):
        response = browser.post(f"/shops/{shop.pk}/uploads/", {"file": files, **data}, HTTP_ACCEPT="application/json")
        return response.json()

    return post


def test_an_upload_is_queued_and_not_read_in_the_request(send, sent, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        send(as_file(picture()))
        sent.assert_not_called()
    receipt = Receipt.objects.get()
    assert (receipt.status, receipt.reading, sent.call_args.kwargs["args"]) == ("queued", None, [receipt.pk])


def test_a_broker_that_is_down_does_not_fail_the_upload(send, sent, django_capture_on_commit_callbacks):
    sent.side_effect = ConnectionError
    with django_capture_on_commit_callbacks(execute=True):
        assert send(as_file(picture()))["files"][0]["result"] == "new"
    assert Receipt.objects.get().sent_at is None


def test_the_same_bytes_twice_are_one_receipt(send):
    answer = send(as_file(picture()), as_file(picture(), "copy.png"))
    assert [each["result"] for each in answer["files"]] == ["new", "known"]
    assert answer["files"][1]["url"] == Receipt.objects.get().get_absolute_url()


def test_the_same_bytes_are_accepted_again_after_a_void(read, queued, owner):
    first = read(queued(picture()))
    lifecycle.void_entry(first.entry, user=owner)
    assert read(queued(picture())).status == "posted"


def test_the_same_bytes_are_accepted_again_after_setting_aside(read, queued):
    first = read(queued(picture()), **ILLEGIBLE)
    lifecycle.close(first, Closed.DISCARDED)
    assert queued(picture()) != first


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"hello", "not a JPEG"), (None, "30 MB")], ids=["empty", "text", "large"]
)
def test_a_bad_file_is_refused_by_name_and_the_rest_go_on(send, data, cause):
    answer = send(as_file(bytes(MAX_FILE_BYTES + 1) if data is None else data), as_file(picture()))
    assert cause in answer["files"][0]["message"]
    assert Receipt.objects.count() == 1


def test_too_many_files_are_refused_whole(browser, shop):
    files = [as_file(picture(number)) for number in range(intake.MAX_FILES + 1)]
    assert "up to 200 files" in browser.post(f"/shops/{shop.pk}/uploads/", {"file": files}, follow=True).text
    assert not Receipt.objects.exists()


def test_files_sent_one_by_one_stay_one_upload(send):
    send(as_file(picture(1)), upload=send(as_file(picture(2)))["upload"])
    assert len({each.upload_id for each in Receipt.objects.all()}) == 1


def test_a_sideways_photo_is_shown_upright_and_kept_untouched(browser, queued):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = picture(size=(90, 60), kind="JPEG", exif=exif)
    receipt = queued(data)
    shown = Image.open(io.BytesIO(browser.get(url("receipt_image", receipt, 0)).content))
    thumbnail = Image.open(io.BytesIO(browser.get(url("receipt_thumbnail", receipt)).content)).convert("L")
    assert shown.size == (60, 90)
    assert thumbnail.getpixel((5, 70)) > thumbnail.getpixel((105, 70)) + 100  # the gradient now runs across
    assert browser.get(url("receipt_original", receipt)).content == data


def test_heic_named_jpg_reaches_the_browser_as_jpeg(browser, queued):
    receipt = queued(picture(kind="HEIF"), "photo.jpg")
    assert receipt.media_type == "image/heif"
    assert Image.open(io.BytesIO(browser.get(url("receipt_image", receipt, 0)).content)).format == "JPEG"


def test_a_name_from_macos_is_found_and_downloads_as_itself(browser, shop, queued):
    receipt = queued(name=unicodedata.normalize("NFD", "3월 영수증.jpg"))
    queued(name="other.jpg")
    assert list(browser.get(f"/shops/{shop.pk}/receipts/", {"q": "영수증"}).context["page"]) == [receipt]
    assert browser.get(url("receipt_original", receipt))["Content-Disposition"].endswith(quote("3월 영수증.jpg"))


def test_the_live_list_is_sent_only_when_it_has_changed(browser, shop, queued, read):
    receipt, path = queued(), f"/shops/{shop.pk}/receipts/"
    seen = {"HX-Request": "true", "X-Seen-Version": browser.get(path).context["version"]}
    assert browser.get(path, headers=seen).status_code == 204
    read(receipt)
    assert "₩8,700" in browser.get(path, headers=seen).text


def test_a_sample_posts_however_old_and_is_removed_without_touching_real_entries(browser, shop, read):
    real = read()
    browser.post(f"/shops/{shop.pk}/samples/", {"sample": "clean"})
    sample = read(Receipt.objects.get(is_sample=True), purchased_on=OLD_DAY)
    assert sample.entry.is_sample
    assert "Remove the samples" in browser.get(f"/shops/{shop.pk}/ledger/").text
    browser.post(f"/shops/{shop.pk}/samples/remove/")
    assert (list(shop.receipts.all()), list(shop.entries.all())) == ([real], [real.entry])
    assert not default_storage.exists(sample.file.name)
