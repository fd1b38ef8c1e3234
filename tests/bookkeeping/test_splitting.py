import io

import pytest
from django.urls import reverse
from PIL import Image

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import ClosedPeriod, Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import posting
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation import entries
from extraction.findings import finding
from tests.bookkeeping.factories import DAY, ILLEGIBLE, as_file, codes, item, picture, shown_form, url
from tests.bookkeeping.statements.conftest import imported  # noqa: F401

TWO = {"parts": [[{"page": 0, "bottom": 0.4}], [{"page": 0, "top": 0.4}]]}


def child_sizes(receipt):
    return [Image.open(io.BytesIO(child.read_bytes())).size for child in receipt.children.order_by("pk")]


def test_one_tap_makes_a_receipt_of_each_part_and_keeps_the_original(browser, read, queued):
    receipt = read(queued(picture()), reading=TWO)
    assert "Split into 2 as shown" in browser.get(url("receipt", receipt)).text
    for _ in range(2):
        browser.post(url("split", receipt), {"how": "proposed"})
    receipt.refresh_from_db()
    assert child_sizes(receipt) == [(60, 36), (60, 54)]
    assert {child.status for child in receipt.children.all()} == {"queued"}
    assert (receipt.closed_as, receipt.read_bytes()) == ("split", picture())


@pytest.mark.parametrize(("how", "sizes"), [("columns", [(18, 90), (42, 90)]), ("rows", [(60, 27), (60, 63)])])
def test_a_split_by_hand(browser, read, how, sizes):
    receipt = read(total_krw=8_600)
    browser.post(url("split", receipt), {"how": how, "at": 30})
    assert child_sizes(receipt) == sizes


def test_a_long_file_is_split_by_page_and_no_page_is_dropped(browser, read, queued):
    more = [Image.new("RGB", (60, 90), colour) for colour in ("red", "blue")]
    receipt = read(queued(picture(kind="TIFF", save_all=True, append_images=more)), total_krw=8_600)
    browser.post(url("split", receipt), {"how": "columns", "at": 50})
    assert not receipt.children.exists()
    browser.post(url("split", receipt), {"how": "pages", "starts": [2]})
    assert [child.pages for child in receipt.children.order_by("pk")] == [2, 1]


def test_it_is_booked_whole_only_after_saying_that_it_is_one(browser, read, owner):
    receipt = read(reading=TWO)
    with pytest.raises(RefusedError):
        posting.confirm(receipt, EntryValues(total_krw=8_700, purchased_on=DAY), user=owner)
    form = browser.post(url("keep_whole", receipt), follow=True)
    assert not Entry.objects.exists()
    browser.post(url("confirm", receipt), shown_form(form))
    assert Entry.objects.get().total_krw == 8_700


def test_a_split_can_be_undone_until_a_part_is_posted(browser, read):
    receipt = read(reading=TWO)

    def split_and_undo(total):
        browser.post(url("split", receipt), {"how": "proposed"})
        for child in Receipt.objects.in_progress():
            read(child, total_krw=total)
        browser.post(url("reopen", receipt))
        receipt.refresh_from_db()

    split_and_undo(total=8_600)
    assert list(Receipt.objects.waiting()) == [receipt]
    split_and_undo(total=8_700)
    assert receipt.closed_as == "split"


def box(y):
    return [{"page": 0, "corners": [(0.1, y), (0.9, y), (0.9, y + 0.05), (0.1, y + 0.05)]}]


READ_AT_THE_TOP = {"boxes": {"purchased_on": box(0.1), "total_krw": box(0.3)}}
READ_FROM_BOTH = {"boxes": {"purchased_on": box(0.7), "total_krw": box(0.3)}}
OTHER_PURCHASE = {"total_krw": 3_300, "merchant": "구름다리 커피", "items": [item("커피", 3_300)]}


def booked():
    return sorted(Entry.objects.live().values_list("total_krw", flat=True))


def split_in_two(browser, receipt):
    browser.post(url("split", receipt), {"how": "rows", "at": 50})
    receipt.refresh_from_db()
    return receipt.children.order_by("pk")


def test_a_posted_file_can_be_split_from_its_entrys_page(browser, read):
    receipt = read(reading=READ_AT_THE_TOP)
    assert url("split", receipt) in browser.get(receipt.entry.get_absolute_url()).text
    assert "from this file is in the ledger" in browser.get(url("split", receipt)).text


def test_the_entry_of_a_posted_file_stays_with_the_part_that_it_was_read_from(browser, read, owner):
    receipt = read(reading=READ_AT_THE_TOP)
    entry = entries.edit(receipt.entry, receipt.entry.values.but(memo="직원 간식"), user=owner, seen_revision=1)
    top, bottom = split_in_two(browser, receipt)
    read(bottom, **OTHER_PURCHASE)
    assert booked() == [3_300, 8_700]
    assert (top.entry, top.entry.memo) == (entry, "직원 간식")
    assert (receipt.closed_as, receipt.entry) == ("split", None)
    assert not Receipt.objects.in_progress().exists()
    assert browser.get(url("receipt", top), follow=True).status_code == 200


def test_an_entry_that_was_read_from_both_parts_is_booked_afresh(browser, read):
    receipt = read(reading=READ_FROM_BOTH)
    top, bottom = split_in_two(browser, receipt)
    assert booked() == []
    read(top)
    read(bottom, **OTHER_PURCHASE)
    assert booked() == [3_300, 8_700]


def test_an_entry_typed_as_the_sum_of_both_is_booked_afresh(browser, read, owner):
    receipt = read(reading=READ_AT_THE_TOP, purchased_on=None, items=None)
    posting.confirm(receipt, EntryValues(total_krw=12_000, purchased_on=DAY), user=owner)
    top, bottom = split_in_two(browser, receipt)
    read(top)
    read(bottom, **OTHER_PURCHASE)
    assert booked() == [3_300, 8_700]


def test_an_entry_that_the_file_was_only_kept_with_is_left_alone(browser, read, post, owner):
    entry = post(total_krw=50_000)
    receipt = read(**ILLEGIBLE)
    posting.attach(receipt, entry.pk, user=owner)
    assert [child.status for child in split_in_two(browser, receipt)] == ["queued", "queued"]
    assert booked() == [50_000]


@pytest.mark.parametrize("reading", [READ_AT_THE_TOP, READ_FROM_BOTH])
def test_a_posted_file_is_split_only_once(browser, read, reading):
    receipt = read(reading=reading)
    split_in_two(browser, receipt)
    browser.post(url("split", receipt), {"how": "columns", "at": 30})
    assert receipt.children.count() == 2


def test_a_split_changes_no_closed_period(browser, read, shop):
    receipt = read(reading=READ_FROM_BOTH)
    ClosedPeriod.objects.create(shop=shop, starts_on=DAY, ends_on=DAY, closed_by=receipt.uploaded_by)
    assert not split_in_two(browser, receipt).exists()
    assert (booked(), receipt.status, receipt.closed_as) == ([8_700], "posted", "")


def test_a_voided_file_is_not_split(browser, read, owner):
    receipt = read(reading=READ_AT_THE_TOP)
    entries.void(receipt.entry, user=owner)
    assert not split_in_two(browser, receipt).exists()


def test_the_split_of_a_posted_file_is_undone_only_once_its_entry_is_void(browser, read, owner):
    receipt = read(reading=READ_AT_THE_TOP)
    top, bottom = split_in_two(browser, receipt)
    read(bottom, **ILLEGIBLE)
    browser.post(url("reopen", receipt))
    assert list(Receipt.objects.waiting()) == [bottom]
    entries.void(top.entry, user=owner)
    browser.post(url("reopen", receipt))
    assert (list(Receipt.objects.waiting()), booked()) == ([receipt], [])


def test_an_unread_page_is_named_and_can_be_waved_through(browser, read):
    receipt = read(reading=TWO | {"doubts": [finding("page_unread", pages="2")]})
    assert "Page 2 is too blurred" in browser.get(url("receipt", receipt)).text
    browser.post(url("keep_whole", receipt))
    receipt.refresh_from_db()
    assert (receipt.is_waiting, receipt.findings) == (True, [])


def test_a_posted_receipt_that_was_joined_from_photos_is_not_split(browser, read):
    receipt = read(reading=READ_AT_THE_TOP)
    Receipt.objects.filter(pk=receipt.pk).update(is_joined=True)
    assert not split_in_two(browser, receipt).exists()
    assert url("split", receipt) not in browser.get(receipt.entry.get_absolute_url()).text


def test_an_entry_with_a_card_row_outlasts_the_split_and_takes_its_part(browser, read, imported):  # noqa: F811
    receipt = read(reading=READ_FROM_BOTH)
    entry = receipt.entry
    imported("lotte", {"day": str(DAY), "seller": "달토끼 분식", "amount": 8_700})
    top, bottom = split_in_two(browser, receipt)
    assert booked() == [8_700]
    assert read(top).entry == entry
    read(bottom, **OTHER_PURCHASE)
    assert booked() == [3_300, 8_700]


@pytest.mark.parametrize("source", ["another photo", "typing"])
def test_an_entry_from_elsewhere_outlasts_the_split_and_its_part_is_asked_about(browser, read, post, owner, source):
    entry = post(total_krw=8_700, merchant="달토끼 분식") if source == "typing" else read().entry
    receipt = read(reading=READ_FROM_BOTH)
    posting.attach(receipt, entry.pk, user=owner)
    top, _bottom = split_in_two(browser, receipt)
    assert codes(read(top)) == ["likely_duplicate"]
    assert list(Entry.objects.live()) == [entry]


def test_a_parts_entry_is_not_restored_once_the_whole_file_is_back(browser, read, owner):
    receipt = read(reading=READ_AT_THE_TOP)
    top, bottom = split_in_two(browser, receipt)
    read(bottom, **ILLEGIBLE)
    entries.void(top.entry, user=owner)
    browser.post(url("reopen", receipt))
    posting.confirm(receipt, EntryValues(total_krw=12_000, purchased_on=DAY), user=owner)
    browser.post(url("restore_entry", top.entry))
    assert booked() == [12_000]


def test_a_new_photo_of_the_unread_page_does_not_drop_the_other_receipt(browser, read, shop):
    receipt = read(reading=TWO | {"doubts": [finding("page_unread", pages="2")]})
    assert "data-replaces" not in browser.get(url("receipt", receipt)).text
    browser.post(reverse("upload", args=[shop.pk]), {"file": as_file(picture(101)), "replaces": receipt.pk})
    assert list(shop.receipts.waiting()) == [receipt]
    assert shop.receipts.in_progress().count() == 1
