from datetime import date, timedelta
from functools import partial

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods as closing
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.reports.exports import book, programs
from bookkeeping.reports.exports.rows import Books
from bookkeeping.shops import history, profile, services
from bookkeeping.shops.models import Shop, User
from bookkeeping.shops.timeline import Span
from bookkeeping.tax import periods, schedules, selectors
from tests.bookkeeping.factories import PASSWORD, values_of
from tests.bookkeeping.tax.books import cells, sheet_of

NEW_YEAR = date(2026, 1, 1)
MARCH = date(2026, 3, 10)
END_OF_JUNE = date(2026, 6, 30)
JULY = date(2026, 7, 1)
AUGUST = date(2026, 8, 10)


def verdict(entry):
    entry.refresh_from_db()
    return selectors.verdicts_of(entry)[0]["verdict"]


def first_half(shop):
    """All that is shown or exported for January to June."""
    shop = Shop.objects.get(pk=shop.pk)
    books = Books(shop, NEW_YEAR, END_OF_JUNE)
    sheet = sheet_of(shop, MARCH)
    return {
        "return": sheet.result,
        "totals": sheet.totals,
        "schedules": schedules.schedules(shop, sheet.period),
        "book": cells(book.simple_book(books)),
        "csv": b"".join(book.ledger_csv(books)),
        "cards": cells(programs.semusarang(books)),
    }


@pytest.fixture
def fuel(restaurant, post):
    return partial(post, account="vehicle")


@pytest.fixture
def close_first_half(shop, owner):
    return partial(closing.close, shop, NEW_YEAR, END_OF_JUNE, user=owner)


@pytest.fixture
def filed(restaurant, post, close_first_half):
    """A closed half-year whose figures depend on every part of the profile."""
    profile.add_vehicle(restaurant, name="승용차", kind="passenger")
    profile.add_card(restaurant, name="가게 카드", last4="1111", is_registered=True)
    post(purchased_on=MARCH, kind="sale", channel="card", total_krw=11_000_000)
    post(purchased_on=MARCH, account="vehicle")
    post(purchased_on=MARCH, account="welfare", card_last4="1111", total_krw=22_000, vat_krw=2_000)
    post(purchased_on=MARCH, account="goods", card_last4="2222", total_krw=33_000, vat_krw=3_000)
    post(purchased_on=MARCH, account="goods", evidence="exempt_invoice", total_krw=109_000, exempt_is_food=True)
    close_first_half()
    return restaurant


@pytest.fixture
def page(shop):
    return reverse("shop_profile", args=[shop.pk])


CHANGES = {
    "trade": partial(profile.update_profile, trade="retail", has_employees=True),
    "employees": partial(profile.update_profile, trade="restaurant", has_employees=False),
    "new truck": partial(profile.add_vehicle, name="트럭", kind="truck"),
    "vehicle's kind": partial(profile.add_vehicle, name="승용차", kind="van"),
    "new card": partial(profile.add_card, name="새 카드", last4="2222", is_registered=True),
    "registration": partial(profile.add_card, name="가게 카드", last4="1111", is_registered=False),
}


@pytest.mark.parametrize("starts_on", [None, JULY])
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_leaves_a_closed_half_year_as_it_was(filed, change, starts_on):
    before = first_half(filed)
    CHANGES[change](filed, starts_on=starts_on)
    assert first_half(filed) == before


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_dated_in_a_closed_half_year_is_refused(filed, change):
    before = first_half(filed)
    with pytest.raises(RefusedError, match="closed days from 2026-01-01 to 2026-06-30"):
        CHANGES[change](filed, starts_on=END_OF_JUNE)
    assert first_half(filed) == before


@pytest.mark.parametrize("change", CHANGES)
def test_after_reopening_a_change_reaches_the_half_year(filed, owner, change):
    before = first_half(filed)
    closing.reopen(filed.closed_periods.get(), user=owner, reason="수정신고")
    CHANGES[change](filed)
    assert first_half(filed) != before


def test_the_staff_page_changes_only_open_days(filed, browser_of):
    before = first_half(filed)
    staff = browser_of(User.objects.create_superuser("staff@example.com", PASSWORD))
    form = {"name": filed.name, "business_number": filed.business_number, "trade": "retail", "has_employees": "false"}
    form |= {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    staff.post(reverse("admin:shops_shop_change", args=[filed.pk]), form)
    filed.refresh_from_db()
    assert filed.trade == "retail"
    assert first_half(filed) == before


def test_deleting_keeps_a_vehicle_and_a_card_for_closed_days(filed, fuel):
    before = first_half(filed)
    profile.remove(filed.vehicles.get())
    profile.remove(filed.cards.get())
    assert first_half(filed) == before
    assert verdict(fuel(purchased_on=AUGUST)) == "which_vehicle"


def test_a_vehicle_that_no_closed_day_had_is_deleted(filed):
    profile.remove(profile.add_vehicle(filed, name="트럭", kind="truck"))
    assert not filed.vehicles.filter(name="트럭").exists()


def test_a_vehicle_that_entries_name_cannot_be_deleted(restaurant, fuel):
    truck = profile.add_vehicle(restaurant, name="트럭", kind="truck")
    fuel(vehicle_id=truck.pk)
    with pytest.raises(RefusedError, match="last day"):
        profile.remove(truck)


def test_a_last_day_inside_a_closed_period_is_refused(filed):
    with pytest.raises(RefusedError, match="closed days"):
        profile.give_up(filed.vehicles.get(), ends_on=MARCH)


def test_a_last_day_before_the_first_is_refused(restaurant):
    truck = profile.add_vehicle(restaurant, name="트럭", kind="truck", starts_on=JULY)
    with pytest.raises(RefusedError, match="before the first"):
        profile.give_up(truck, ends_on=MARCH)


def test_a_change_cannot_begin_in_the_future(restaurant):
    with pytest.raises(RefusedError, match="not come yet"):
        CHANGES["trade"](restaurant, starts_on=timezone.localdate() + timedelta(days=1))


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        (END_OF_JUNE, "passenger_car"),
        (JULY, "which_vehicle"),
        (AUGUST, "which_vehicle"),
        (AUGUST + timedelta(days=1), "deductible"),
    ],
)
def test_fuel_follows_the_vehicles_of_its_day(restaurant, fuel, browser, day, expected):
    car = profile.add_vehicle(restaurant, name="승용차", kind="passenger")
    profile.add_vehicle(restaurant, name="트럭", kind="truck", starts_on=JULY)
    browser.post(reverse("remove_vehicle", args=[restaurant.pk, car.pk]), {f"vehicle{car.pk}-ends_on": AUGUST})
    assert verdict(fuel(purchased_on=day)) == expected


def test_naming_a_vehicle_before_the_shop_had_it_needs_review(restaurant, fuel):
    truck = profile.add_vehicle(restaurant, name="트럭", kind="truck", starts_on=JULY)
    assert verdict(fuel(purchased_on=MARCH, vehicle_id=truck.pk)) == "which_vehicle"


def test_a_card_is_a_business_card_from_its_registration(restaurant, post):
    profile.add_card(restaurant, name="가게 카드", last4="1111", is_registered=True, starts_on=AUGUST)
    post(purchased_on=JULY, account="goods", card_last4="1111")
    post(purchased_on=AUGUST, account="goods", card_last4="1111", total_krw=22_000, vat_krw=2_000)
    found = {each.key: each.total for each in schedules.schedules(restaurant, periods.period_on(restaurant, JULY))}
    assert found["other_cards"]["vat"] == 1_000
    assert found["business_cards"]["vat"] == 2_000


@pytest.mark.parametrize(
    ("category", "day", "account"),
    [
        ("meal", END_OF_JUNE, "welfare"),
        ("meal", JULY, "private"),
        ("supplies", END_OF_JUNE, "goods"),
        ("supplies", JULY, "supplies"),
    ],
)
def test_default_accounts_follow_the_profile_of_the_day(restaurant, post, category, day, account):
    profile.update_profile(restaurant, trade="services", has_employees=False, starts_on=JULY)
    assert post(category=category, purchased_on=day, merchant="누리온").account == account


def test_defaults_read_the_rules_the_profile_and_a_sellers_history_once(restaurant, django_assert_num_queries):
    with django_assert_num_queries(3):
        defaults = Defaults(restaurant)
        for day in (MARCH, JULY, AUGUST):
            defaults.fill(values_of(category="meal", purchased_on=day))


def test_closed_days_keep_having_no_answer(shop, close_first_half):
    close_first_half()
    profile.update_profile(shop, trade="retail", has_employees=True)
    assert history.of_business(shop).on(MARCH) == history.Business("", None)


def test_a_change_without_a_day_reaches_open_days_before_a_closed_period(shop, close_first_half):
    close_first_half()
    profile.update_profile(shop, trade="retail", has_employees=True)
    assert history.of_business(shop).on(NEW_YEAR - timedelta(days=1)).trade == "retail"


def test_renaming_an_old_copy_of_the_shop_keeps_the_profile(restaurant):
    old_copy = Shop.objects.get(pk=restaurant.pk)
    CHANGES["trade"](restaurant)
    services.update_shop(old_copy, name="새 이름", business_number="")
    assert Shop.objects.get(pk=restaurant.pk).trade == "retail"


def test_the_first_taxpayer_type_leaves_closed_days_without_one(shop, close_first_half):
    close_first_half()
    profile.set_taxpayer(shop, taxpayer="general", starts_on=JULY)
    assert profile.taxpayer_on(shop, MARCH) == ""
    assert profile.taxpayer_on(shop, JULY) == "general"


@pytest.mark.parametrize("starts_on", [date(2025, 1, 1), NEW_YEAR, MARCH])
def test_the_first_taxpayer_type_cannot_reach_closed_days(shop, close_first_half, starts_on):
    close_first_half()
    with pytest.raises(RefusedError):
        profile.set_taxpayer(shop, taxpayer="general", starts_on=starts_on)


def test_a_closed_vat_period_cannot_be_lengthened(shop, close_first_half):
    profile.set_taxpayer(shop, taxpayer="simplified", starts_on=NEW_YEAR)
    general = profile.set_taxpayer(shop, taxpayer="general", starts_on=JULY)
    close_first_half()
    with pytest.raises(RefusedError):
        profile.remove(general)


def test_a_mistaken_type_after_a_closed_half_year_can_be_deleted(filed):
    profile.remove(profile.set_taxpayer(filed, taxpayer="simplified", starts_on=JULY))
    assert profile.taxpayer_on(filed, JULY) == "general"


def test_a_simplified_year_takes_each_trades_ratio(restaurant, post):
    profile.set_taxpayer(restaurant, taxpayer="simplified", starts_on=NEW_YEAR)
    profile.update_profile(restaurant, trade="lodging", has_employees=True, starts_on=JULY)
    post(kind="sale", purchased_on=END_OF_JUNE, total_krw=40_000_000)
    post(kind="sale", purchased_on=JULY, total_krw=30_000_000)
    assert sheet_of(restaurant).result.sales_tax_krw == 600_000 + 750_000


@pytest.mark.parametrize(("later_trade", "later_credit"), [("bakery", 60_000), ("retail", 0)])
def test_food_takes_the_deemed_rate_of_its_days_trade(restaurant, post, later_trade, later_credit):
    profile.update_profile(restaurant, trade=later_trade, has_employees=True, starts_on=AUGUST)
    for day, food_krw in ((JULY, 1_090_000), (AUGUST, 1_060_000)):
        post(kind="sale", purchased_on=day, total_krw=11_000_000)
        post(purchased_on=day, total_krw=food_krw, account="goods", evidence="exempt_invoice", exempt_is_food=True)
    assert sheet_of(restaurant).result.deemed.credit_krw == 90_000 + later_credit


@pytest.mark.parametrize("name", ["trade", "taxpayer", "vehicle", "card"])
def test_the_forms_offer_an_open_day(filed, browser, page, name):
    offered = browser.get(page).context["forms"][name]["starts_on"].value()
    assert END_OF_JUNE < offered <= timezone.localdate()


def test_a_refused_profile_form_keeps_what_was_typed(filed, browser, page):
    form = {"form": "vehicle", "vehicle-name": "새 트럭", "vehicle-kind": "truck", "vehicle-starts_on": "26.3.1"}
    shown = browser.post(page, form).text
    assert "This would change the closed days" in shown
    assert 'value="새 트럭"' in shown


@pytest.mark.parametrize("route", ["shop", "vat"])
def test_the_queries_do_not_grow_with_the_profile(filed, browser, route):
    def count():
        with CaptureQueriesContext(connection) as queries:
            browser.get(reverse(route, args=[filed.pk]))
        return len(queries)

    count()  # fills the caches
    before = count()
    for month, trade in ((8, "bakery"), (9, "lodging"), (10, "restaurant")):
        day = date(2026, month, 1)
        profile.update_profile(filed, trade=trade, has_employees=month == 9, starts_on=day)
        profile.add_vehicle(filed, name=f"트럭 {month}", kind="truck", starts_on=day)
    assert count() == before


@pytest.mark.django_db(transaction=True)
def test_a_profile_stored_without_days_holds_on_every_day():
    undated = [("shops", "0003_bookkeeper")]
    MigrationExecutor(connection).migrate(undated)
    try:
        old_apps = MigrationExecutor(connection).loader.project_state(undated).apps
        old = old_apps.get_model("shops.Shop").objects.create(name="옛 가게", trade="bakery", has_employees=False)
        old.vehicles.create(name="트럭", kind="truck")
        old.cards.create(name="가게 카드", last4="1111", is_registered=True)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    shop = Shop.objects.get(pk=old.pk)
    always = partial(Span, date.min, date.max)
    assert history.of_business(shop).spans == [always(history.Business("bakery", False))]
    assert history.of_vehicle(shop.vehicles.get()).spans == [always("truck")]
    assert history.of_card(shop.cards.get()).spans == [always(True)]
