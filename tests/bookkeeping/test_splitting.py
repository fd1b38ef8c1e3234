import io

import pytest
from PIL import Image

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts import posting
from bookkeeping.receipts.models import Receipt
from tests.bookkeeping.factories import DAY, picture, shown_form, url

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
