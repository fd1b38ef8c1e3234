from datetime import timedelta

import pytest
from django.db import IntegrityError

from bookkeeping.ledger.models import Entry
from tests.bookkeeping.factories import DAY, item, picture, shown_form, url


@pytest.fixture
def ledger(browser, shop):
    return lambda query="": browser.get(f"/shops/{shop.pk}/ledger/{query}").context


def test_a_refund_lowers_spending_and_vat(read, ledger):
    read(vat_krw=791)
    read(kind="refund", total_krw=4_200, vat_krw=382, items=[item("어묵탕", 4_200)])
    totals = ledger()["totals"]
    assert (totals.total_krw, totals.vat_krw, totals.by_account) == (4_500, 409, {"welfare": 4_500})


def test_the_ledger_opens_on_the_months_just_posted(read, ledger):
    days = [DAY - timedelta(days=100), DAY - timedelta(days=200)]
    for day in days:
        read(purchased_on=day)
    assert ledger()["months"] == [day.replace(day=1) for day in days]
    assert [totals.total_krw for _, totals, _ in ledger()["groups"]] == [8_700, 8_700]
    assert ledger(f"?month={days[1]:%Y-%m}")["totals"].total_krw == 8_700


@pytest.mark.parametrize("query", ["", "?month=soon&page=x", "?month=9999-12"])
def test_an_empty_ledger_opens(ledger, query):
    assert ledger(query)["page"].paginator.count == 0


def test_the_queries_do_not_grow_with_the_rows(read, browser, shop, django_assert_max_num_queries):
    for number in range(25):
        read(approval_number=str(1111 * number))
    for page in ("ledger", "receipts"):
        with django_assert_max_num_queries(18):
            assert browser.get(f"/shops/{shop.pk}/{page}/").status_code == 200


def test_a_correction_is_a_revision_with_who_and_why(browser, read, owner):
    entry = read().entry
    form = shown_form(browser.get(url("edit_entry", entry)))
    page = browser.post(url("edit_entry", entry), form | {"category": "other", "reason": "분류 착오"}, follow=True).text
    assert "<del>Meals</del> → Other" in page and "분류 착오" in page
    revisions = Entry.objects.get(pk=entry.pk).revisions.order_by("number")
    assert [(each.made_by, each.values["category"]) for each in revisions] == [(None, "meal"), (owner, "other")]


def test_saving_without_a_change_adds_no_revision(browser, read):
    entry = read(kind="refund", vat_krw=791, purchased_time="09:05", business_number="9998100558").entry
    assert browser.post(url("edit_entry", entry), shown_form(browser.get(url("edit_entry", entry)))).status_code == 302
    assert entry.revisions.count() == 1


def test_a_stale_form_does_not_undo_someone_elses_correction(browser, read):
    entry = read().entry
    form = shown_form(browser.get(url("edit_entry", entry)))
    browser.post(url("edit_entry", entry), form | {"memo": "first"})
    assert "Someone else" in browser.post(url("edit_entry", entry), form | {"memo": "second"}).text
    assert Entry.objects.get().memo == "first"


def test_a_void_entry_leaves_the_totals_and_can_be_restored(browser, read, ledger):
    entry = read().entry
    browser.post(url("void_entry", entry), {"reason": "개인 지출"})
    assert ledger()["totals"].total_krw == 0
    browser.post(url("restore_entry", entry))
    assert ledger()["totals"].total_krw == 8_700
    assert [each.action for each in entry.revisions.order_by("number")] == ["posted", "voided", "restored"]


def test_an_entry_is_not_restored_beside_its_second_upload(browser, read, queued):
    entry = read(queued(picture())).entry
    browser.post(url("void_entry", entry))
    read(queued(picture()))
    assert "uploaded again" in browser.post(url("restore_entry", entry), follow=True).text
    assert Entry.objects.live().count() == 1


def test_the_database_refuses_a_positive_refund(read):
    read()
    with pytest.raises(IntegrityError):
        Entry.objects.update(kind="refund")
