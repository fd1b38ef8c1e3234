import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.utils import timezone

from bookkeeping.api.models import UploadKey
from bookkeeping.common.errors import RefusedError
from bookkeeping.receipts import intake, lifecycle, queue
from bookkeeping.receipts.models import Closed, Receipt
from extraction import imaging
from tests.bookkeeping.api.conftest import Program
from tests.bookkeeping.factories import DAY, ILLEGIBLE, as_file, picture


def test_an_upload_is_stored_queued_and_answered_202(api, shop, owner, sent, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        response = api.upload(picture())
    receipt = shop.receipts.get()
    assert (response.status_code, response.json()) == (202, {"id": receipt.pk, "status": "queued"})
    assert (receipt.read_bytes(), receipt.name, receipt.uploaded_by) == (picture(), "영수증.jpg", owner)
    assert sent.call_count == 1


def test_the_same_bytes_are_answered_200_with_the_receipt_as_it_is_now(api, read, queued):
    receipt = read(queued(picture(7)))
    response = api.upload(picture(7), key="new key")
    assert (response.status_code, response.json()) == (200, {"id": receipt.pk, "status": "posted"})
    assert response["Jangbu-File"] == "known"


def test_a_known_key_is_answered_200_and_says_that_other_bytes_were_ignored(api, shop):
    first, again = api.upload(picture(1), key="a"), api.upload(picture(2), key="a")
    assert (first.status_code, again.status_code, again["Jangbu-File"]) == (202, 200, "ignored")
    assert again.json()["id"] == first.json()["id"] == shop.receipts.get().pk


def test_a_key_is_free_for_another_member_and_after_a_day(api, program_of, member, outsider):
    assert api.upload(picture(1), key="a").status_code == 202
    assert program_of(member("employee")).upload(picture(2), key="a").status_code == 202
    assert program_of(outsider).upload(picture(1), key="a").status_code == 202
    UploadKey.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert api.upload(picture(3), key="a").status_code == 202


@pytest.mark.races
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("numbers", "key"), [([1, 1, 1, 1], None), ([1, 2, 3, 4], "a")])
def test_retries_that_race_make_one_receipt(api, shop, numbers, key):
    def send(number):
        try:
            return Program(api.secret).upload(picture(number), key)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(send, numbers))
    assert sorted(response.status_code for response in responses) == [200, 200, 200, 202]
    assert {response.json()["id"] for response in responses} == {shop.receipts.get().pk}
    assert len(default_storage.listdir(f"receipts/{shop.pk}")[1]) == 1


def test_files_sent_together_are_one_upload_until_it_is_full(api, shop, monkeypatch):
    monkeypatch.setattr(intake, "MAX_FILES", 2)
    for number in range(3):
        assert api.upload(picture(number)).status_code == 202
    assert [upload.receipts.count() for upload in shop.uploads.order_by("pk")] == [2, 1]


@pytest.mark.parametrize(
    ("data", "status"),
    [(b"", 422), (b"not a photo", 422), (picture() + bytes(imaging.MAX_FILE_BYTES), 413)],
    ids=["empty", "text", "large"],
)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_its_key_free(api, shop, data, status):
    response = api.upload(data, key="a")
    with pytest.raises(RefusedError) as refusal:
        intake.inspect("x", io.BytesIO(data))
    assert (response.status_code, response.json()["message"]) == (status, str(refusal.value))
    assert not shop.receipts.exists()
    assert api.upload(picture(), key="a").status_code == 202


@pytest.mark.parametrize("count", [0, 2])
def test_a_request_holds_exactly_one_file(api, shop, count):
    response = api.post("/api/v1/receipts", {"file": [as_file(picture(number)) for number in range(count)]})
    assert (response.status_code, response.json()["details"][0]["field"]) == (422, "file")
    assert not shop.receipts.exists()


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), OperationalError("database is locked")])
def test_a_fault_is_answered_503_and_the_retry_succeeds(api, monkeypatch, fault):
    def fail(*args, **kwargs):
        raise fault

    with monkeypatch.context() as broken:
        broken.setattr(Receipt, "save", fail)
        response = api.upload(picture(), key="a")
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert api.upload(picture(), key="a").status_code == 202


def test_the_status_follows_the_contract(api, queued, read):
    receipt = queued()
    unread = {"id": receipt.pk, "status": "queued", "receipt": None, "findings": [], "entry_id": None}
    assert api.read(f"receipts/{receipt.pk}").json() == unread
    receipt = read(receipt)
    posted = {"status": "posted", "receipt": receipt.reading.document, "entry_id": receipt.entry.pk}
    assert api.read(f"receipts/{receipt.pk}").json() == unread | posted
    assert api.read(f"receipts/{receipt.pk}", schema_version=2).json()["receipt"] == {
        "schema_version": "2",
        "total_krw": 8_700,
        "total_status": "read",
        "purchased_on": DAY.isoformat(),
        "category": "meal",
    }


def test_findings_say_why_a_receipt_is_not_in_the_books(api, read, queued, owner):
    failed, voided = queued(), read()
    queue.fail(Receipt.objects.filter(pk=failed.pk), "damaged")
    lifecycle.void_entry(voided.entry, user=owner)
    for receipt, code in ((read(total_krw=8_600), "items_mismatch"), (failed, "damaged"), (voided, "voided")):
        first = api.read(f"receipts/{receipt.pk}").json()["findings"][0]
        assert (first["code"], list(first)) == (code, ["code", "field", "message"])


def test_version_2_never_passes_a_refund_off_as_a_purchase(api, read):
    state = api.read(f"receipts/{read(kind='refund').pk}", schema_version=2).json()
    assert [each["code"] for each in state["findings"]] == ["refund_needs_v3"]


def test_receipts_are_listed_by_status_or_id(api, read, queued, django_assert_max_num_queries):
    posted, retake, waiting, set_aside = read(), read(**ILLEGIBLE), queued(), read(**ILLEGIBLE)
    lifecycle.close(set_aside, Closed.DISCARDED)

    def listed(**query):
        return [each["id"] for each in api.read("receipts", **query).json()["items"]]

    assert listed() == [waiting.pk, retake.pk, posted.pk]
    assert listed(status=["retake", "queued"]) == [waiting.pk, retake.pk]
    assert listed(id=[posted.pk, set_aside.pk]) == [set_aside.pk, posted.pk]
    with django_assert_max_num_queries(3):
        assert len(listed(closed=True)) == 4
