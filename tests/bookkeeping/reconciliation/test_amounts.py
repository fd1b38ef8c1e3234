import random
from datetime import date

import pytest

from bookkeeping.ledger import services, tax_figures
from bookkeeping.ledger.invariants import BrokenRuleError
from bookkeeping.ledger.models import Entry, Part
from bookkeeping.ledger.values import Line
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import codes, item, shown_form, url, values_of
from tests.bookkeeping.reconciliation.books import asked, by_account, figures, keys
from tests.bookkeeping.statements.purchases import HOMETAX

SLIP = {"total_krw": 330_000, "supply_krw": 300_000, "vat_krw": 30_000}
MIXED = {"total_krw": 51_000, "supply_krw": 10_000, "vat_krw": 1_000, "tax_free_krw": 40_000}
TAXED = {"total_krw": 8_800, "supply_krw": 8_000, "vat_krw": 800}


@pytest.mark.parametrize(("total", "supply", "vat"), [(33_000, 30_000, 3_000), (3_300_000, 3_000_000, 300_000)])
def test_a_new_total_brings_its_vat_along(post, edit, total, supply, vat):
    entry = post(**SLIP)
    edit(entry, total_krw=total)
    assert figures(entry) == (total, supply, vat)


def test_a_new_total_of_an_exempt_purchase_is_all_exempt(post, edit):
    entry = post(total_krw=9_000, tax_free_krw=9_000)
    edit(entry, total_krw=90_000)
    assert entry.parts.get().exempt_krw == 90_000


def test_the_vat_of_a_partly_exempt_purchase_is_proposed_before_it_changes(post, edit):
    entry = post(**MIXED)
    question = edit(entry, total_krw=62_000)
    assert asked(question) == ["vat_refitted"]
    edit(entry, total_krw=62_000, answered=keys(question))
    assert figures(entry) == (62_000, 20_000, 2_000)


def test_refitted_figures_always_fit():
    dice = random.Random(3)
    for _ in range(2_000):
        supply, exempt, deposit = (dice.choice([0, dice.randrange(1, 9_000) * 10]) for _ in range(3))
        total = supply + supply // 10 + exempt + deposit
        before = values_of(total_krw=total, supply_krw=supply, vat_krw=supply // 10, tax_free_krw=exempt or None)
        after = tax_figures.refitted(before, before.but(total_krw=dice.randrange(300_000)))
        assert tax_figures.fit(after), (before, after)


@pytest.mark.parametrize(
    "change", [{"vat_krw": 10_000}, {"tax_free_krw": 11_000}, {"supply_krw": 100_000}, {"supply_krw": 1_000}]
)
def test_no_caller_can_store_figures_that_do_not_fit(post, shop, owner, change):
    entry = post()
    with pytest.raises(BrokenRuleError):
        services.amend_entries(shop, {entry.pk: change}, user=owner)
    with pytest.raises(BrokenRuleError):
        post(**change)


@pytest.mark.parametrize("who", ["owner", "staff"])
@pytest.mark.parametrize(("items", "supply", "vat"), [(7_700, 7_000, 700), (9_900, 9_000, 900)])
def test_choosing_the_items_sum_settles_all_three_figures(read, send, browser_of, who, items, supply, vat):
    receipt = read(**TAXED, items=[item("김밥", items)])
    if who == "owner":
        send(url("confirm", receipt), total_krw=items)
    else:
        staff = browser_of(User.objects.create_superuser("staff@example.com"))
        page = f"/admin/receipts/receipt/{receipt.pk}/change/"
        staff.post(page, shown_form(staff.get(page)) | {"total_krw": items})
    assert figures(Entry.objects.get()) == (items, supply, vat)


def test_choosing_what_was_paid_needs_no_second_answer(read, send):
    receipt = read(**TAXED, items=[item("김밥", 8_800)], tenders=[{"method": "card", "amount_krw": 7_700}])
    send(url("confirm", receipt), total_krw=7_700)
    entry = Entry.objects.get()
    assert figures(entry) == (7_700, 7_000, 700)
    assert entry.values.itemised_krw == 7_700


def test_keeping_the_total_against_the_tax_lines_refits_them(read, send):
    receipt = read(**TAXED | {"total_krw": 9_900}, items=[item("김밥", 9_900)])
    assert codes(receipt) == ["vat_mismatch"]
    send(url("confirm", receipt))
    assert figures(Entry.objects.get()) == (9_900, 9_000, 900)


def test_a_typed_total_is_not_called_the_printed_one(read, send):
    again = send(url("confirm", read(total_krw=8_600)), total_krw=86_000)
    assert [choice.label for choice in again.context["questions"][0].choices] == [
        "The total that you gave",
        "Sum of the items",
    ]


def test_saving_without_answering_the_question_posts_nothing(read, send):
    receipt = read(reading={"support": []}, items=[])
    assert asked(send(url("confirm", receipt), answered=[])) == ["total_unsupported"]
    assert not Entry.objects.exists()


def test_the_page_sends_no_answer_by_itself(read, browser):
    page = browser.get(url("confirm", read(total_krw=8_600))).text
    answers = [tag for tag in page.split("<input") if 'name="answered"' in tag.partition(">")[0]]
    assert len(answers) == 1
    assert 'type="checkbox"' in answers[0]
    assert "checked" not in answers[0].partition(">")[0]


def test_a_reading_that_the_ledger_would_refuse_waits_for_a_person(read):
    receipt = read(vat_krw=791, tax_free_krw=8_700)
    assert codes(receipt) == ["broken_rule"]
    assert receipt.is_waiting


def test_a_tax_invoice_with_no_vat_is_offered_the_tenth(type_in):
    invoice = {"total_krw": "1,650,000", "evidence": "tax_invoice"}
    question = type_in(**invoice).context["questions"][0]
    assert [choice.value for choice in question.choices] == [150_000, 0]
    type_in(**invoice, vat_krw=150_000)
    assert Part.objects.get().vat_krw == 150_000


def test_items_above_the_total_are_asked_about_and_get_a_visible_discount(type_in):
    typed = {"total_krw": 10_000, "lines-TOTAL_FORMS": 1, "lines-0-name": "쌀", "lines-0-amount_krw": 12_000}
    question = type_in(**typed)
    assert asked(question) == ["items_above_total"]
    type_in(**typed, answered=keys(question))
    assert [line.amount_krw for line in Entry.objects.get().values.lines] == [12_000, -2_000]


def test_no_caller_can_store_items_above_the_total(post):
    with pytest.raises(BrokenRuleError, match="above the total"):
        post(lines=[Line(name="쌀", amount_krw=11_011)])


def test_the_year_1026_is_refused(type_in, post, edit):
    assert "cannot be right" in type_in(total_krw=1_000, purchased_on="1026-03-05").text
    assert "cannot be right" in edit(post(), purchased_on="1026-03-05").text


def test_the_year_2016_is_asked_about_once(type_in, edit):
    question = type_in(total_krw=1_000, purchased_on="2016-03-05")
    assert asked(question) == ["date_old"]
    type_in(total_krw=1_000, purchased_on="2016-03-05", answered=keys(question))
    entry = Entry.objects.get(purchased_on=date(2016, 3, 5))
    assert edit(entry, memo="오래된 것").status_code == 302
    assert asked(edit(entry, purchased_on="2015-03-05")) == ["date_old"]


def test_a_rows_vat_that_does_not_fit_is_not_booked(imported, book_all):
    imported("hometax_card", HOMETAX | {"vat": 7_909})
    assert figures(book_all()[0]) == (8_700, None, None)


def test_unticking_the_split_undoes_it(post, edit, shop):
    entry = post(account="goods", lines=[Line(name="맥주", amount_krw=5_500, account="private")])
    edit(entry, was_split="1", split="on", memo="그대로")
    assert by_account(shop) == {"goods": 5_500, "private": 5_500}
    edit(entry, was_split="1")
    assert by_account(shop) == {"goods": 11_000}


def test_a_seller_can_be_remembered_as_private(post, edit, shop):
    edit(post(), account="private", always_private="on")
    assert shop.seller_rules.get().account == "private"
