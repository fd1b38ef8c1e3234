from datetime import timedelta
from itertools import permutations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from bookkeeping.ledger import periods
from bookkeeping.reconciliation import entries, matcher, rows
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.statements import importing, selectors
from tests.bookkeeping.factories import DAY, codes, url
from tests.bookkeeping.reconciliation.books import asked, keys
from tests.bookkeeping.review.owner import book_and_answer
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, ROW, states, totals, vat

TIMED = ROW | {"seller": "바로페이먼츠", "approval": "77001122", "승인시각": "12:30:10"}
TYPED = {"total_krw": 8_700, "merchant": "달토끼 분식"}
YESTERDAY = DAY - timedelta(days=1)


def test_a_second_photo_is_noticed_when_the_row_lost_its_zeros(shop, imported, book_all, read):
    imported("shinhan", CARD | {"approval": "345678"})
    book_all()
    assert read(approval_number="00345678").status == "posted"
    assert codes(read(approval_number="00345678")) == ["likely_duplicate"]
    assert totals(shop) == [8_700]


def test_a_row_of_the_photos_minute_and_total_is_asked_about(shop, imported, read):
    read(approval_number="30012345", purchased_time="12:30")
    imported("samsung", TIMED)
    assert states(shop) == ["same"]


def test_a_photo_of_the_rows_minute_and_total_is_asked_about(imported, book_all, read):
    imported("samsung", TIMED)
    book_all()
    assert codes(read(approval_number="30012345", purchased_time="12:30")) == ["likely_duplicate"]


def test_a_row_is_asked_about_when_the_photos_month_was_misread(shop, imported, read):
    read(approval_number="30012345", purchased_on=DAY - timedelta(days=150))
    imported("shinhan", CARD)
    assert states(shop) == ["same"]


def test_a_photo_of_a_copy_that_was_typed_a_day_off_is_asked_about(read, record):
    record(**TYPED, purchased_on=YESTERDAY)
    assert codes(read()) == ["likely_duplicate"]


def test_a_copy_typed_a_day_off_its_photo_is_asked_about(read, record):
    read()
    with pytest.raises(UnansweredError):
        record(**TYPED, purchased_on=YESTERDAY)


def test_an_edit_that_makes_an_entry_anothers_double_is_asked_about(record, read, edit):
    read()
    typed = record(**TYPED | {"total_krw": 7_800})
    assert asked(edit(typed, total_krw=8_700)) == ["likely_duplicate"]


def test_an_edit_does_not_ask_again_what_was_answered(record, read, edit):
    typed = record(**TYPED, answered=[f"likely_duplicate:{read().entry.pk}"])
    assert edit(typed, merchant="달토끼").status_code == 302


def test_restoring_asks_if_the_purchase_has_come_again(record, read, owner, browser, shop):
    typed = entries.void(record(**TYPED), user=owner)
    record(**TYPED)
    question = browser.post(url("restore_entry", typed))
    assert asked(question) == ["likely_duplicate"]
    assert totals(shop) == [8_700]
    browser.post(url("restore_entry", typed), {"answered": keys(question)})
    assert totals(shop) == [8_700, 8_700]


@pytest.mark.parametrize("decision", ["left out", "voided", "voided with its photo"])
def test_a_dismissed_row_does_not_return_with_hometaxs_list(decision, shop, owner, imported, book_all, read):
    card_list = imported("shinhan", CARD)
    if decision == "left out":
        rows.set_aside(shop, [shop.statement_rows.get().pk])
    else:
        entries.void(book_all()[0] if decision == "voided" else read().entry, user=owner)
    imported("hometax_card", HOMETAX)
    assert selectors.waiting(shop) == selectors.Waiting(0, 0, 0)
    importing.undo(card_list, user=owner)
    book_all()
    assert totals(shop) == []


def test_a_row_is_asked_about_when_its_typed_copy_was_voided(shop, owner, record, imported, book_all, answer):
    entries.void(record(**TYPED), user=owner)
    imported("shinhan", CARD)
    assert states(shop) == ["dismissed"]
    answer(yes=False)
    book_all()
    assert totals(shop) == [8_700]


def test_a_photo_of_a_left_out_row_is_asked_about(shop, imported, read):
    imported("shinhan", CARD)
    rows.set_aside(shop, [shop.statement_rows.get().pk])
    assert codes(read()) == ["dismissed"]


def test_voiding_a_second_copy_leaves_its_rows_to_the_first(shop, owner, record, read, imported):
    photographed = read().entry
    imported("hometax_card", HOMETAX)
    record(**TYPED, answered=[f"likely_duplicate:{photographed.pk}"])
    entries.void(photographed, user=owner)
    assert vat(shop) == 791


def test_no_is_remembered_once_the_other_row_is_booked(shop, imported, book_all, answer):
    imported("lotte", ROW)
    imported("kb_tax", ROW)
    answer(yes=False)
    book_and_answer(shop, [shop.statement_rows.earliest("pk").pk], shop.memberships.get().user)
    assert states(shop) == ["linked", "open"]


def test_an_entrys_values_do_not_depend_on_the_order_of_its_evidence(shop, owner, read, imported, book_all):
    seen = []
    for week, order in enumerate(permutations(["photo", "card", "hometax"])):
        day, number = DAY - timedelta(weeks=week + 1), f"3001{week}00{week}"
        settled = {"day": (day + timedelta(days=2)).isoformat(), "approval": number, "seller": "바로페이먼츠"}
        for name in order:
            if name == "photo":
                read(purchased_on=day, approval_number=number)
            elif name == "card":
                imported("shinhan", CARD | settled)
            else:
                imported("hometax_cash", HOMETAX | {"day": day.isoformat(), "approval": number})
            book_all()
        seen.append(shop.entries.get(purchased_on=day).values.but(purchased_on=DAY, approval_number=""))
    assert seen == [seen[0]] * 6


def test_a_photo_keeps_the_name_and_account_that_the_owner_gave(imported, book_all, read, edit):
    imported("shinhan", CARD)
    (entry,) = book_all()
    edit(entry, merchant="길 건너 분식집", account="entertainment", remember="")
    joined = read(approval_number="30012345", merchant="탈토키 분식").entry
    assert joined == entry
    assert joined.merchant == "길 건너 분식집"
    assert joined.account == "entertainment"


@pytest.mark.parametrize("order", list(permutations(["hometax", "other"])), ids="-".join)
@pytest.mark.parametrize("other", ["card", "photo"])
def test_undoing_hometaxs_list_takes_its_vat_back(order, other, shop, owner, read, imported, book_all):
    for name in order:
        if name == "hometax":
            hometax = imported("hometax_card", HOMETAX)
        else:
            imported("shinhan", CARD) if other == "card" else read()
        book_all()
    importing.undo(hometax, user=owner)
    assert totals(shop) == [8_700]
    assert vat(shop) == 0
    assert shop.entries.get().hometax_vat == ""


def test_a_list_that_came_while_a_period_was_closed_counts_once_it_is_reopened(shop, owner, read, imported):
    read()
    period = periods.close(shop, DAY, DAY, user=owner)
    imported("hometax_card", HOMETAX)
    assert vat(shop) == 0
    entries.reopen(period, user=owner, reason="수정신고")
    assert vat(shop) == 791


def test_a_closed_entry_cannot_lose_a_lists_vat(shop, owner, read, imported):
    read()
    statement = imported("hometax_card", HOMETAX)
    periods.close(shop, DAY, DAY, user=owner)
    with pytest.raises(periods.ClosedPeriodError):
        importing.undo(statement, user=owner)


def test_a_closed_entry_offers_nothing_that_would_be_refused(shop, owner, read, record, imported, browser):
    entry = read().entry
    imported("hometax_card", HOMETAX)
    void = entries.void(record(), user=owner)
    periods.close(shop, DAY, DAY, user=owner)
    assert "Not this purchase" not in browser.get(url("entry", entry)).text
    assert ">Restore<" not in browser.get(url("entry", void)).text


def test_a_typed_entry_takes_its_row_at_once_and_no_page_writes(shop, imported, record, browser):
    imported("shinhan", CARD)
    record(**TYPED)
    assert states(shop) == ["linked"]
    with CaptureQueriesContext(connection) as queries:
        browser.get(reverse("statements", args=[shop.pk]))
    assert [each["sql"] for each in queries if not each["sql"].startswith("SELECT")] == []


def test_a_change_rematches_only_the_rows_that_it_can_affect(shop, imported, record, monkeypatch):
    imported("shinhan", CARD, CARD | {"seller": "바른 주유소", "amount": 55_000, "approval": "1"})
    matched, match = [], matcher.match
    monkeypatch.setattr(matcher, "match", lambda waiting, known: (matched.extend(waiting), match(waiting, known)))
    record(**TYPED)
    assert [purchase.key.total_krw for purchase in matched] == [8_700]


def test_a_photo_that_was_kept_with_the_wrong_entry_can_be_posted_on_its_own(
    shop, imported, book_all, read, browser, send
):
    imported("shinhan", CARD)
    (entry,) = book_all()
    before = entry.values
    receipt = read()
    browser.post(url("separate_photo", receipt))
    assert shop.entries.get().values == before
    question = send(url("confirm", receipt))
    assert asked(question) == ["likely_duplicate"]
    send(url("confirm", receipt), answered=keys(question))
    assert totals(shop) == [8_700, 8_700]


def test_an_entrys_only_photo_cannot_be_separated(read, browser):
    receipt = read()
    assert "rests on this photo alone" in browser.post(url("separate_photo", receipt), follow=True).text


def test_a_bill_that_two_issuers_paid_counts_once_when_one_charge_was_booked_first(
    shop, imported, book_all, read, send, answer
):
    imported("shinhan", CARD | {"amount": 5_000})
    (charge,) = book_all()
    receipt = read()
    assert codes(receipt) == ["paid_in_part"]
    send(url("confirm", receipt), covers=[charge.pk])
    imported("lotte", ROW | {"amount": 3_700})
    answer(yes=True)
    book_all()
    assert totals(shop) == [8_700]


def test_a_row_taken_for_part_of_a_mistyped_total_gives_its_vat_once_that_is_corrected(
    shop, record, imported, answer, edit
):
    typed = record(**TYPED | {"total_krw": 87_000})
    imported("hometax_card", HOMETAX)
    answer(yes=True)
    edit(typed, total_krw=8_700)
    assert vat(shop) == 791
