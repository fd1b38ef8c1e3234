"""One question, one tap: amounts that disagree, missing and old dates, and setting a receipt aside."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils.formats import date_format

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import lifecycle
from bookkeeping.receipts.models import Closed
from extraction.pipeline import today_in_korea
from tests.bookkeeping.factories import DAY, OLD_DAY, item, shown_form, url


def slip(total, *, items, paid, taxed):
    return {
        "total_krw": total,
        "items": [item("못", 1_100), item("망치", items - 1_100)],
        "tenders": [{"method": "card", "amount_krw": paid}],
        "supply_krw": taxed - taxed // 11,
        "vat_krw": taxed // 11,
    }


DISAGREEING = {
    "total above items": (slip(66_000, items=44_000, paid=66_000, taxed=66_000), [66_000, 44_000]),
    "total below items": (slip(9_900, items=12_100, paid=9_900, taxed=9_900), [9_900, 12_100]),
    "paid differs": (slip(33_000, items=33_000, paid=38_000, taxed=33_000), [33_000, 38_000]),
    "all against the total": (slip(18_800, items=13_200, paid=13_200, taxed=13_200), [18_800, 13_200]),
    "three amounts": (slip(18_800, items=13_200, paid=16_500, taxed=13_200), [18_800, 13_200, 16_500]),
}


@pytest.mark.parametrize(
    ("paper", "amounts", "chosen"),
    [pytest.param(*case, chosen, id=f"{name}: {chosen}") for name, case in DISAGREEING.items() for chosen in case[1]],
)
def test_amounts_that_disagree_are_one_question_and_the_tax_follows_the_answer(browser, read, paper, amounts, chosen):
    receipt = read(**paper)
    page = browser.get(url("confirm", receipt))
    [question] = page.context["questions"]
    assert [choice.value for choice in question.choices] == amounts
    browser.post(url("confirm", receipt), shown_form(page) | {"total_krw": chosen})
    entry = Entry.objects.get()
    assert (entry.total_krw, entry.supply_krw + entry.vat_krw) == (chosen, chosen)
    assert entry.vat_krw == pytest.approx(chosen / 11, abs=1)


def test_mending_the_items_leaves_the_payments_question(browser, read):
    receipt = read(**slip(18_700, items=13_200, paid=16_500, taxed=18_700))
    mended = shown_form(browser.get(url("confirm", receipt))) | {"lines-1-amount_krw": 17_600, "answered": []}
    again = browser.post(url("confirm", receipt), mended)
    assert [question.finding.code for question in again.context["questions"]] == ["tenders_mismatch"]


@pytest.mark.parametrize("day", [None, DAY + timedelta(days=30)], ids=["missing", "future"])
def test_today_and_yesterday_are_offered(browser, read, day):
    [question] = browser.get(url("confirm", read(purchased_on=day))).context["questions"]
    today = today_in_korea()
    assert [choice.value for choice in question.choices] == [str(today), str(today - timedelta(days=1))]


@pytest.mark.parametrize("spelling", ["%m%d", "%m.%d"])
def test_a_missing_date_is_typed_without_its_year(browser, read, spelling):
    receipt = read(purchased_on=None)
    form = shown_form(browser.get(url("confirm", receipt))) | {"answered": []}
    browser.post(url("confirm", receipt), form | {"purchased_on": f"{DAY:{spelling}}"})
    assert Entry.objects.get().purchased_on == DAY


def test_an_old_date_leads_to_approving_all_of_its_upload(browser, read):
    first = read(purchased_on=OLD_DAY)
    assert "old dates of this upload" not in browser.get(url("receipt", first)).text
    read(purchased_on=OLD_DAY - timedelta(days=1))
    read(purchased_on=OLD_DAY - timedelta(days=2), total_krw=9_900)
    assert "Check all 2 old dates of this upload" in browser.get(url("receipt", first)).text


def test_discarding_offers_an_undo(browser, read):
    receipt = read(total_krw=8_600)
    following = browser.post(url("discard", receipt), follow=True)
    assert f'action="{url("undo_discard", receipt)}"' in following.text
    assert browser.post(url("undo_discard", receipt))["Location"] == receipt.get_absolute_url()
    receipt.refresh_from_db()
    assert receipt.is_waiting


def test_a_stale_undo_does_not_take_back_a_split(browser, read):
    receipt = lifecycle.close(read(total_krw=8_600), Closed.SPLIT)
    browser.post(url("undo_discard", receipt))
    receipt.refresh_from_db()
    assert receipt.closed_as == Closed.SPLIT


def test_the_archive_shows_the_amount_and_the_date(browser, shop, read):
    lifecycle.close(read(total_krw=8_600), Closed.DISCARDED)
    archive = browser.get(reverse("inbox", args=[shop.pk]), {"show": "closed"}).text
    assert "₩8,600" in archive
    assert date_format(DAY) in archive
