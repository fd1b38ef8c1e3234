import pytest
from django.urls import reverse
from django.utils import timezone

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reconciliation import doubts, entries
from bookkeeping.routine import costs, services
from bookkeeping.routine.checklist import Checklist
from tests.bookkeeping import factories
from tests.bookkeeping.bank.lists import LANDLORD, charge, debit, invoice, moved, on
from tests.bookkeeping.reconciliation.books import by_account
from tests.bookkeeping.routine.conftest import MARCH
from tests.bookkeeping.statements.purchases import states, totals

RENT = 1_650_000


@pytest.fixture
def rent(declare):
    return declare()


@pytest.fixture
def arrive(shop, imported, bank, queued, read, record):
    def photograph(day):
        receipt = queued()
        shop.receipts.update(due_at=timezone.now())
        read(
            receipt,
            merchant="별빛빌딩",
            total_krw=RENT,
            purchased_on=day,
            items=[factories.item("임대료", RENT)],
            today=day,
        )

    return {
        "invoice": lambda day: imported("hometax_invoice", invoice(day, "(주)별빛빌딩", RENT, LANDLORD)),
        "card": lambda day: imported("shinhan", charge(day, "별빛빌딩", RENT)),
        "transfer": lambda day: bank(moved(day, "별빛빌딩임대", RENT)),
        "transfer to a person": lambda day: bank(moved(day, "최건물", RENT)),
        "debit card": lambda day: bank(debit(day, "별빛빌딩", RENT)),
        "photo": photograph,
        "typed": lambda day: record(merchant="별빛빌딩", total_krw=RENT, purchased_on=day, evidence="plain"),
    }


WAYS = ["invoice", "card", "transfer", "transfer to a person", "debit card", "photo", "typed"]


def test_nothing_is_posted_until_the_tap(shop, rent, item_of, enter):
    assert item_of(rent).status == "missing"
    assert not shop.entries.exists()
    assert enter(rent).purchased_on == on(3, 15)
    assert by_account(shop) == {"rent": RENT}
    assert item_of(rent).status == "done"
    assert item_of(rent, on(4, 1)).status == "missing"


@pytest.mark.parametrize(("day", "booked"), [(on(3, 2), True), (on(3, 27), False)])
@pytest.mark.parametrize("way", WAYS)
def test_a_cost_that_came_in_any_way_cannot_be_entered(rent, arrive, book_all, item_of, enter, way, day, booked):
    arrive[way](day)
    if booked:
        book_all()
    assert item_of(rent).is_settled
    with pytest.raises(RefusedError, match="already"):
        enter(rent)


@pytest.mark.parametrize("day", [on(3, 3), on(3, 15), on(3, 27)])
@pytest.mark.parametrize("way", ["invoice", "transfer", "transfer to a person", "debit card"])
def test_an_invoice_or_a_bank_row_after_the_tap_is_no_second_expense(shop, rent, arrive, book_all, enter, way, day):
    enter(rent)
    arrive[way](day)
    book_all()
    assert totals(shop) == [RENT]
    assert states(shop)[0] in ("explained", "linked", "same", "invoice")


@pytest.mark.parametrize("is_same", [True, False])
@pytest.mark.parametrize("way", ["photo", "typed"])
def test_what_comes_days_later_is_asked_about_on_the_checklist(shop, owner, rent, arrive, enter, item_of, way, is_same):
    enter(rent)
    arrive[way](on(3, 31))
    item = item_of(rent)
    assert item.status == "twice"
    services.answer_twice(shop, MARCH, rent.key, about=item.second_record.token, is_same=is_same, user=owner)
    assert totals(shop) == ([RENT] if is_same else [RENT, RENT])
    assert item_of(rent).status == "done"
    with pytest.raises(RefusedError, match="meanwhile"):
        services.answer_twice(shop, MARCH, rent.key, about=item.second_record.token, is_same=True, user=owner)


@pytest.mark.parametrize("day", [on(3, 15), on(3, 17), on(3, 27)])
def test_a_card_row_after_the_tap_is_one_purchase_or_a_question(shop, rent, arrive, book_all, enter, day):
    enter(rent)
    arrive["card"](day)
    book_all()
    assert totals(shop) == [RENT]
    assert states(shop)[0] in ("linked", "same")


@pytest.mark.parametrize("is_same", [True, False])
def test_a_later_card_row_under_another_name_is_asked_about(shop, rent, imported, book_all, answer, enter, is_same):
    entry = enter(rent)
    imported("shinhan", charge(on(3, 24), "임대료 자동납부", RENT))
    answer(is_same)
    book_all()
    entry.refresh_from_db()
    assert totals(shop) == ([RENT] if is_same else [RENT, RENT])
    assert entry.evidence == ("card_slip" if is_same else "plain")


def test_a_photo_or_a_typed_copy_days_after_the_tap_is_asked_about(shop, rent, arrive, enter):
    enter(rent)
    arrive["photo"](on(3, 24))
    with pytest.raises(doubts.UnansweredError):
        arrive["typed"](on(3, 24))
    assert totals(shop) == [RENT]


def test_the_landlords_own_name_is_asked_about_once(shop, rent, bank, answer, enter):
    enter(rent)
    enter(rent, on(4, 1))
    bank(moved(on(3, 20), "최건물", RENT), moved(on(4, 21), "최건물", RENT))
    answer(True)
    assert states(shop) == ["explained", "explained"]


def test_last_months_transfer_is_not_this_months_rent(shop, rent, bank, say, enter):
    bank(moved(on(2, 15), "별빛빌딩", RENT))
    say("별빛빌딩", "rent")
    enter(rent)
    assert totals(shop) == [RENT, RENT]


def test_an_invoice_that_covers_the_entry_keeps_the_item_done(shop, owner, rent, enter, record, item_of):
    entered = enter(rent)
    given = {"merchant": "별빛빌딩", "total_krw": RENT, "vat_krw": 150_000, "evidence": "tax_invoice"}
    with pytest.raises(doubts.UnansweredError) as asked:
        record(purchased_on=on(3, 31), **given)
    paper = record(purchased_on=on(3, 31), answered=asked.value.answers, **given)
    assert totals(shop) == [RENT]
    assert item_of(rent).record.entry_id == paper.pk
    entries.void(paper, user=owner)
    assert item_of(rent).record.entry_id == entered.pk


def test_two_people_with_the_same_page_enter_it_once(shop, rent, browser, browser_of, member):
    address = reverse("enter_cost", args=[shop.pk], query={"month": f"{MARCH:%Y-%m}", "item": rent.key})
    browser.post(address, {"total_krw": RENT, "purchased_on": "3.15"})
    second = browser_of(member("bookkeeper")).post(address, {"total_krw": 5, "purchased_on": "3.28"}, follow=True)
    assert "Nothing was added" in second.text
    assert totals(shop) == [RENT]


def test_a_voided_entry_is_restored_and_not_made_again(shop, owner, rent, enter, item_of):
    entry = enter(rent)
    entries.void(entry, user=owner)
    assert item_of(rent).status == "voided"
    services.set_skipped(shop, MARCH, rent.key, skipped=True)
    with pytest.raises(RefusedError):
        enter(rent, purchased_on=on(3, 20))
    entries.restore(entry, user=owner)
    assert item_of(rent).status == "done"
    assert totals(shop) == [RENT]


def test_an_edited_entry_or_cost_leaves_the_month_done(shop, owner, rent, enter, item_of):
    entry = enter(rent)
    entries.edit(entry, entry.values.but(merchant="최건물", total_krw=9), user=owner, seen_revision=1)
    costs.save(shop, cost_id=rent.pk, merchant="새 건물", account="rent", total_krw=1_760_000, day=1)
    assert item_of(rent).status == "done"


@pytest.mark.parametrize(("month", "last_day"), [(3, 31), (4, 30)])
def test_the_31st_is_a_months_last_day(declare, enter, month, last_day):
    assert enter(declare(day=31), on(month, 1)).purchased_on == on(month, last_day)


def test_a_payment_that_slips_past_the_months_end_is_that_months(declare, bank, item_of):
    rent = declare(day=31)
    bank(moved(on(3, 3), "별빛빌딩", RENT))
    assert item_of(rent, on(2, 1)).status == "waiting"
    assert item_of(rent).status == "missing"


def test_a_cost_whose_day_has_not_come_is_dated_today(declare, enter, item_of):
    rent = declare(day=25)
    assert not item_of(rent, on(5, 1)).is_one_tap
    assert enter(rent, on(5, 1)).purchased_on == on(5, 20)


def test_a_closed_month_a_future_one_and_another_months_date_are_refused(shop, owner, rent, enter):
    periods.close(shop, MARCH, on(3, 31), user=owner)
    with pytest.raises(periods.ClosedPeriodError):
        enter(rent)
    with pytest.raises(RefusedError, match="twelve months"):
        enter(rent, on(6, 1))
    with pytest.raises(RefusedError, match="another month"):
        enter(rent, on(4, 1), purchased_on=on(5, 15))
    assert not shop.checklist_marks.exists()
    assert Checklist(shop, MARCH).to_do == []


def test_not_this_month_holds_for_one_month_and_can_be_taken_back(shop, rent, item_of):
    services.set_skipped(shop, MARCH, rent.key, skipped=True)
    assert item_of(rent).status == "skipped"
    assert item_of(rent, on(4, 1)).status == "missing"
    services.set_skipped(shop, MARCH, rent.key, skipped=False)
    assert item_of(rent).status == "missing"


def test_a_stopped_cost_stays_in_earlier_months_only(shop, rent, enter):
    enter(rent, on(2, 1))
    enter(rent)
    costs.stop(shop, rent.key, on(4, 1))
    assert [item.name for item in Checklist(shop, MARCH).costs] == ["별빛빌딩"]
    assert Checklist(shop, on(4, 1)).costs == []


def test_the_same_cost_is_declared_once(declare, rent):
    with pytest.raises(RefusedError, match="already"):
        declare(merchant="(주)별빛빌딩")


def test_one_sellers_two_costs_are_told_apart(declare, rent, record, item_of):
    service_charge = declare(total_krw=220_000)
    record(merchant="별빛빌딩", total_krw=220_000, purchased_on=on(3, 15), account="rent")
    assert item_of(service_charge).status == "done"
    assert item_of(rent).status == "missing"


def test_a_cost_is_made_from_an_entry(shop, browser, record):
    entry = record(merchant="맑은정수기", total_krw=33_000, purchased_on=on(5, 7), account="fees")
    address = reverse("new_recurring", args=[shop.pk], query={"entry": entry.pk})
    browser.post(address, {field.name: field.value() or "" for field in browser.get(address).context["form"]})
    (item,) = Checklist(shop, on(5, 1)).costs
    assert item.cost.day == 7
    assert item.status == "done"


def test_a_fixed_wage_is_entered_as_it_was_last_paid(shop, owner, pay, bank):
    pay(purchased_on=on(1, 25))
    pay(purchased_on=on(2, 25))
    (item,) = Checklist(shop, MARCH).costs
    assert item.is_one_tap
    entry = services.enter_wage(shop, MARCH, item.key, user=owner)
    assert entry.wage.withheld == (35_000, 3_500, 235_000)
    with pytest.raises(RefusedError, match="already"):
        services.enter_wage(shop, MARCH, item.key, user=owner)


@pytest.mark.parametrize(
    "row", [moved(on(3, 31), "최건물", RENT), moved(on(3, 15), "월세", 1_815_000), debit(on(3, 18), "월세", 1_815_000)]
)
def test_a_bank_row_that_was_booked_beside_the_tap_is_asked_about(shop, owner, rent, bank, say, enter, item_of, row):
    *_when_and_how, name, amount = row
    enter(rent)
    bank(row)
    say(name, "rent")
    item = item_of(rent)
    assert item.status == "twice"
    services.answer_twice(shop, MARCH, rent.key, about=item.second_record.token, is_same=True, user=owner)
    assert totals(shop) == [amount]
    assert item_of(rent).status == "done"
