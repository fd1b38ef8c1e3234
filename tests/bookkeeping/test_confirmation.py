import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import queue
from bookkeeping.receipts.models import Receipt
from extraction.findings import finding
from tests.bookkeeping.factories import DAY, ILLEGIBLE, as_file, item, picture, shown_form, url


@pytest.fixture
def save(browser):
    def post(receipt, **changes):
        return browser.post(url("confirm", receipt), shown_form(browser.get(url("confirm", receipt))) | changes)

    return post


def test_the_screen_says_what_disagrees_and_marks_it_on_the_photo(browser, read):
    box = [{"page": 0, "corners": [(0.1, 0.2), (0.9, 0.2), (0.9, 0.3), (0.1, 0.3)]}]
    receipt = read(total_krw=8_600, reading={"boxes": {"total_krw": box, "items.1": box, "merchant": box}})
    response = browser.get(url("receipt", receipt))
    assert "Items ₩8,700, total ₩8,600: they differ by ₩100." in response.text
    assert [choice.value for choice in response.context["questions"][0].choices] == [8_600, 8_700]
    assert {mark.field for mark in response.context["pages"][0].marks if mark.in_doubt} == {"total_krw", "lines.1"}


@pytest.mark.parametrize("total", [8_600, 8_700])
def test_either_figure_posts_and_the_next_receipt_opens(read, save, owner, total):
    receipt, following = read(total_krw=8_600), read(**ILLEGIBLE)
    assert save(receipt, total_krw=f"{total:,}원")["Location"] == following.get_absolute_url()
    entry = Entry.objects.get()
    assert (entry.total_krw, entry.basis, entry.revisions.get().made_by) == (total, "person", owner)


def test_a_mistyped_total_is_asked_about_once(browser, read, save):
    receipt = read(total_krw=8_600)
    again = save(receipt, total_krw="86,000")
    assert "they differ by ₩77,300" in again.text and not Entry.objects.exists()
    browser.post(url("confirm", receipt), shown_form(again))
    assert Entry.objects.get().total_krw == 86_000


def test_lines_can_be_edited_added_and_removed(read, save):
    removed = {"lines-1-name": "", "lines-1-amount_krw": ""}
    added = {"lines-TOTAL_FORMS": 3, "lines-2-name": "할인", "lines-2-amount_krw": "-1,000"}
    save(read(total_krw=8_600), **{"lines-0-amount_krw": "９６００"}, **removed, **added)
    assert [(line["name"], line["amount_krw"]) for line in Entry.objects.get().lines] == [
        ("참치김밥", 9_600),
        ("할인", -1_000),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"total_krw": ""}, "required"),
        ({"total_krw": "8.600"}, "whole won"),
        ({"total_krw": "9" * 30}, "limit"),
        ({"purchased_on": "2999-01-01"}, "future"),
        ({"business_number": "123-45-67890"}, "business number"),
        ({"lines-0-amount_krw": ""}, "amount, or remove"),
        ({"lines-TOTAL_FORMS": "x"}, "ManagementForm"),
    ],
)
def test_bad_input_is_named_and_the_rest_of_the_typing_is_kept(read, save, change, message):
    response = save(read(total_krw=8_600), memo="점심 회식", **change)
    assert message in response.text and "점심 회식" in response.text
    assert not Entry.objects.exists()


def test_a_negative_total_is_a_refund(read, save):
    save(read(**ILLEGIBLE), total_krw="-8,700", vat_krw="-791")
    assert Entry.objects.values_list("kind", "total_krw", "vat_krw").get() == ("refund", -8_700, -791)


def test_a_foreign_amount_must_be_typed_in_won(read, save):
    assert save(read(reading={"doubts": [finding("foreign_currency")]})).context["form"].has_error("total_krw")


def test_a_likely_duplicate_posts_only_with_a_tick(read, save):
    first, second = read(), read()
    save(second)
    assert Entry.objects.count() == 1
    save(second, answered=f"likely_duplicate:{first.entry.pk}")
    assert Entry.objects.count() == 2


def test_a_twin_that_was_posted_while_the_form_was_open_is_noticed(browser, read, save):
    first, second = read(total_krw=8_600), read(total_krw=8_600)
    opened = shown_form(browser.get(url("receipt", second)))
    save(first)
    assert "already in the ledger" in browser.post(url("confirm", second), opened).text
    assert Entry.objects.count() == 1


@pytest.mark.races
@pytest.mark.django_db(transaction=True)
def test_two_people_confirming_at_once_make_one_entry(browser, browser_of, member, read, monkeypatch):
    from bookkeeping.receipts import posting

    receipt, together, confirm = read(total_krw=8_600), threading.Barrier(2, timeout=60), posting.confirm
    data = shown_form(browser.get(url("receipt", receipt)))
    monkeypatch.setattr(posting, "confirm", lambda *args, **kwargs: (together.wait(), confirm(*args, **kwargs))[1])

    def press(client, total):
        try:
            return client.post(url("confirm", receipt), data | {"total_krw": total}, follow=True).text
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(press, [browser, browser_of(member("owner"))], [8_600, 8_700]))
    assert Entry.objects.count() == 1
    assert sorted("already been dealt with" in page for page in pages) == [False, True]


def test_the_retake_screen_says_why_and_takes_a_new_photo(browser, read):
    old = read(**ILLEGIBLE)
    assert "blurred, covered or out of frame" in browser.get(url("receipt", old)).text
    browser.post(url("replace_photo", old), {"file": as_file(picture(99))})
    assert list(Receipt.objects.order_by("pk").values_list("status", "closed_as")) == [
        ("retake", "replaced"),
        ("queued", ""),
    ]


@pytest.mark.parametrize("data", [picture(7), b"not a photo"], ids=["same", "bad"])
def test_a_useless_new_photo_leaves_the_receipt_waiting(browser, read, queued, data):
    browser.post(url("replace_photo", read(queued(picture(7)), **ILLEGIBLE)), {"file": as_file(data)})
    assert Receipt.objects.get().is_waiting


def test_a_failed_receipt_can_be_typed_in(queued, save):
    receipt = queued()
    queue.fail(Receipt.objects.all(), "damaged")
    save(receipt, total_krw="₩12,000", purchased_on=f"{DAY:%y}.{DAY.month}.{DAY.day}")
    assert Entry.objects.values_list("total_krw", "purchased_on").get() == (12_000, DAY)


def test_a_receipt_that_was_set_aside_can_be_brought_back(browser, read):
    receipt = read(total_krw=8_600)
    browser.post(url("discard", receipt))
    assert "Bring it back" in browser.get(url("receipt", receipt)).text
    browser.post(url("reopen", receipt))
    assert Receipt.objects.get().is_waiting


def test_text_from_a_receipt_stays_text(browser, read, queued, shop):
    markup = '"><script>alert(1)</script>'
    waiting = read(queued(name=markup), total_krw=8_600, merchant=markup, items=[item(markup, 8_700)])
    posted = read(merchant=markup, items=[item(markup, 8_700)])
    lists = [f"/shops/{shop.pk}/{page}/" for page in ("receipts", "ledger")]
    for path in (*lists, url("receipt", waiting), url("entry", posted.entry), url("edit_entry", posted.entry)):
        page = browser.get(path).text
        assert "&lt;script&gt;alert" in page and "<script>alert" not in page
