from datetime import UTC, date, datetime

import pytest
from dateutil.relativedelta import relativedelta
from django.db import IntegrityError
from django.utils import timezone
from pydantic import ValidationError

from bookkeeping.receipts import lifecycle, posting, queue, reading
from bookkeeping.receipts.models import Posting, Receipt
from extraction.schema import ReceiptV3
from tests.bookkeeping.factories import DAY, OLD_DAY, codes, extraction_of, item


def test_a_clean_receipt_posts_and_its_reading_is_kept(read):
    receipt = read()
    assert (receipt.status, receipt.entry.total_krw, receipt.entry.purchased_on) == ("posted", 8_700, DAY)
    assert receipt.reading.result == extraction_of().reading


def test_no_reader_can_set_an_entrys_id_time_shop_or_user(queued, shop, owner, outsider):
    forged = {"id": 999, "pk": 999, "created_at": "2001-01-01T00:00Z", "created_by_id": outsider.pk}
    forged["shop_id"] = outsider.memberships.get().shop_id
    extraction = extraction_of()
    with pytest.raises(ValidationError):
        ReceiptV3.model_validate(extraction.document.model_dump() | forged)
    # Nor a reader that goes round the schema.
    document = extraction.document.model_copy(update=forged)
    result = extraction.reading.model_copy(update={"receipt": document})
    before = timezone.now()
    reading.record(queue.claim(queued().pk), extraction.model_copy(update={"document": document, "reading": result}))
    entry = Receipt.objects.get().entry
    assert (entry.shop, entry.created_by) == (shop, owner)
    assert entry.pk != 999 and entry.created_at >= before


def test_the_database_refuses_a_second_entry_for_a_receipt(read):
    first, second = read(), read(purchased_on=DAY - relativedelta(days=1))
    with pytest.raises(IntegrityError):
        Posting.objects.create(receipt=first, entry=second.entry)


def test_a_total_that_is_not_printed_posts_as_the_item_sum_and_says_so(read, browser):
    entry = read(total_krw=None, total_status="not_printed").entry
    assert entry.total_krw == 8_700
    assert "sum of the items was booked" in browser.get(entry.get_absolute_url()).text


def test_a_coupon_is_a_line_of_the_entry(read):
    coupon = {"kind": "discount", "label": "쿠폰", "amount_krw": -5_000}
    entry = read(total_krw=7_000, items=[item("피자", 12_000)], adjustments=[coupon]).entry
    assert (entry.total_krw, entry.values.itemised_krw) == (7_000, 7_000)


def test_just_after_midnight_in_korea_is_the_new_month(queued, browser, shop, monkeypatch):
    held, march = queue.claim(queued().pk), date(2026, 3, 1)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 2, 28, 15, 35, tzinfo=UTC))
    reading.record(held, extraction_of(purchased_on=march, purchased_time="00:30", today=march))
    assert browser.get(f"/shops/{shop.pk}/ledger/").context["months"] == [march]
    assert list(browser.get(f"/shops/{shop.pk}/ledger/?month=2026-02").context["page"]) == []


def test_eighteen_months_is_the_limit_for_a_date(read):
    limit = timezone.localdate() - relativedelta(months=18)
    assert read(purchased_on=limit).status == "posted"
    assert codes(read(purchased_on=limit - relativedelta(days=1))) == ["date_old"]


def test_one_tap_approves_only_the_old_dates_that_were_shown_and_have_no_other_doubt(read, browser, shop, upload):
    plain, mismatched = read(purchased_on=OLD_DAY), read(purchased_on=OLD_DAY, total_krw=8_600)
    assert browser.get(f"/shops/{shop.pk}/receipts/").context["old_dates"] == {upload.pk: [plain]}
    read(purchased_on=OLD_DAY - relativedelta(days=9))
    browser.post(f"/shops/{shop.pk}/uploads/{upload.pk}/approve-old-dates/", {"receipt": [plain.pk, mismatched.pk]})
    assert list(Receipt.objects.filter(status="posted")) == [plain]


def test_approving_old_dates_does_not_post_two_photos_of_one_receipt(read, upload, owner):
    first, second = (read(purchased_on=OLD_DAY, approval_number="30417725") for _ in range(2))
    assert len(posting.approve_old_dates(upload, receipt_ids=[first.pk, second.pk], user=owner)) == 1
    second.refresh_from_db()
    assert (second.status, codes(second)) == ("confirm", ["likely_duplicate", "date_old"])


@pytest.mark.parametrize(
    ("seller", "expected"),
    [
        ({"business_number": "1234567891"}, ["own_shop"]),
        ({"merchant": "한결 식당"}, ["own_shop"]),
        ({"merchant": "한결식당", "business_number": "9998100558"}, []),
    ],
)
def test_the_shop_itself_as_the_seller_is_asked_about(read, seller, expected):
    assert codes(read(**seller)) == expected


NOON = {"purchased_time": "12:30"}
APPROVED = NOON | {"approval_number": "30417725"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        (NOON, NOON | {"merchant": None}),
        (APPROVED, APPROVED),
        (APPROVED, {"purchased_time": "12:31"}),
        (APPROVED, APPROVED | {"approval_number": "30417726"}),
        (APPROVED, APPROVED | {"purchased_on": DAY - relativedelta(days=10)}),
        (APPROVED, APPROVED | {"total_krw": 8_705}),
    ],
)
def test_a_second_photo_of_a_receipt_is_asked_about(read, first, second):
    read(**first)
    assert codes(read(**second)) == ["likely_duplicate"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (APPROVED, APPROVED | {"approval_number": "30419981"}),
        (APPROVED, {"purchased_time": "15:10", "approval_number": "30417726"}),
        ({"approval_number": "30417725"}, {"approval_number": "30417726"}),
        (NOON, {"purchased_time": "18:00"}),
        ({}, {"merchant": "구름다리 커피"}),
        (APPROVED, APPROVED | {"kind": "refund"}),
    ],
)
def test_two_real_purchases_of_one_amount_both_post(read, first, second):
    assert [read(**first).status, read(**second).status] == ["posted", "posted"]


def test_a_void_entry_is_no_ones_duplicate(read, owner):
    lifecycle.void_entry(read().entry, user=owner)
    assert read().status == "posted"


def test_refunds_may_not_add_up_to_more_than_their_purchase(read):
    def refund(amount, number):
        fields = {"kind": "refund", "original_approval_number": "30417725", "approval_number": number}
        return read(total_krw=amount, items=[item("어묵탕", amount)], **fields)

    read(**APPROVED)
    assert refund(4_200, "11110000").entry.total_krw == -4_200
    assert codes(refund(4_501, "22220000")) == ["refund_above_purchase"]
    assert refund(4_500, "33330000").status == "posted"
