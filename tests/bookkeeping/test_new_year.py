"""In January, "this year" and a date with no year can mean either of two years."""

from datetime import date, datetime

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertInHTML

from bookkeeping.routine import wages
from bookkeeping.shops import profile
from tests.bookkeeping.factories import shown_form, url


@pytest.fixture(autouse=True)
def today_is(monkeypatch):
    def set_day(day):
        now = datetime(day.year, day.month, day.day, 0, 10, tzinfo=timezone.get_default_timezone())
        monkeypatch.setattr(timezone, "now", lambda: now)

    set_day(date(2027, 1, 10))
    return set_day


@pytest.mark.parametrize(
    ("typed", "booked"),
    [
        ("1220", [date(2026, 12, 20)]),
        ("0110", [date(2027, 1, 10)]),
        ("0210", [date(2026, 2, 10)]),
        ("26.1.11", [date(2026, 1, 11)]),
        ("0111", []),
        ("1.25", []),
    ],
)
def test_a_day_that_is_soon_to_come_is_not_booked_a_year_back(browser, shop, typed, booked):
    page = browser.post(reverse("day_sales", args=[shop.pk]), {"day": typed, "card": "500,000"}, follow=True)
    assert [entry.purchased_on for entry in shop.entries.all()] == booked
    assert ("Type the year too" in page.text) == (not booked)


@pytest.mark.parametrize(
    ("stored", "typed", "corrected"),
    [
        (date(2026, 1, 5), "0106", None),
        (date(2025, 12, 20), "1221", None),
        (date(2026, 1, 5), "27.1.6", date(2027, 1, 6)),
        (date(2026, 1, 12), "0111", date(2026, 1, 11)),
        (date(2027, 1, 2), "1231", date(2026, 12, 31)),
    ],
)
def test_a_correction_moves_an_entry_by_a_year_only_if_that_is_typed(browser, post, stored, typed, corrected):
    entry = post(purchased_on=stored)
    form = shown_form(browser.get(url("edit_entry", entry)))
    page = browser.post(url("edit_entry", entry), form | {"purchased_on": typed}, follow=True)
    entry.refresh_from_db()
    assert entry.purchased_on == (corrected or stored)
    assert ("Type the year too" in page.text) == (corrected is None)


def test_a_corrected_wage_stays_in_its_year(browser, shop, owner):
    wage = wages.record(shop, wages.Pay("주방 직원", 1_600_000, date(2026, 1, 5)), user=owner)
    form = {"worker": "employee", "merchant": "주방 직원", "total_krw": 1_600_000, "seen_revision": wage.entry.revision}
    page = browser.post(url("edit_wage", wage), form | {"purchased_on": "0106"}, follow=True)
    assert shop.entries.get().purchased_on == date(2026, 1, 5)
    assert "Type the year too, such as 26.1.6" in page.text


@pytest.mark.parametrize(
    ("days", "is_warned"),
    [(["01/05", "03/03"], True), (["12/20", "12/30"], True), (["12/28", "01/03"], False)],
)
def test_last_years_messages_are_not_quietly_taken_for_this_years(browser, shop, days, is_warned):
    text = "\n".join(f"[Web발신]\n신한카드(1234)승인 홍*동 13,500원(일시불){day} 12:30 달토끼분식" for day in days)
    browser.post(reverse("upload_statement", args=[shop.pk]), {"text": text})
    answer = url("statement_year", shop.statements.get())

    page = browser.post(answer, {"year": 2027}, follow=True)
    assert ("Read as 2027, this list has days that have not come yet" in page.text) == is_warned
    assert page.context["year_form"]["year"].value() == (2026 if is_warned else 2027)

    assert "have not come yet" not in browser.post(answer, {"year": 2026}, follow=True).text


def test_the_worksheet_names_the_years_that_it_asks_about(browser, shop):
    profile.set_up(shop, trade="restaurant", taxpayer="general", has_employees=False)
    page = browser.get(reverse("vat", args=[shop.pk]))
    assert page.context["period"].start == date(2026, 7, 1)
    assert "Card-sales credit already used in 2026" in page.text
    assert "Sales of 2025, before VAT" in page.text


@pytest.mark.parametrize(
    ("today", "bought_on", "year"),
    [
        (date(2027, 1, 1), date(2026, 12, 22), 2026),
        (date(2027, 5, 20), date(2026, 12, 22), 2026),
        (date(2027, 7, 1), date(2026, 12, 22), 2027),
        (date(2027, 1, 10), date(2027, 1, 5), 2027),
    ],
    ids=str,
)
def test_pages_for_the_return_open_on_the_year_that_is_to_be_filed(
    browser, shop, post, today_is, today, bought_on, year
):
    post(purchased_on=bought_on)
    today_is(today)
    browser.force_login(shop.memberships.get().user)  # months have passed
    assert browser.get(reverse("unqualified", args=[shop.pk])).context["year"] == year
    assertInHTML(f"<option selected>{year}년</option>", browser.get(reverse("exports", args=[shop.pk])).text)
