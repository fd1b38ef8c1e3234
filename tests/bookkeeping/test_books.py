"""Accounts, refunds, sales, rules, search, closing and the home page, as an owner uses them."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import filtering, periods, rules, services
from bookkeeping.ledger.models import DaySum, Entry, Part
from bookkeeping.ledger.values import Line
from bookkeeping.reports.overview import overview_of
from bookkeeping.shops import profile
from bookkeeping.statements.sales import set_month
from tests.bookkeeping.factories import DAY, item, shown_form, url, values_of

SELLER = "9998100558"


@pytest.fixture
def at(shop):
    return lambda name: reverse(name, args=[shop.pk])


@pytest.fixture
def found(browser, at):
    return lambda **query: list(browser.get(at("ledger"), query).context["page"])


def edit(browser, entry, **changes):
    return browser.post(url("edit_entry", entry), shown_form(browser.get(url("edit_entry", entry))) | changes)


def booked(entry):
    return sorted(Part.objects.filter(entry=entry).values_list("account", "total_krw", "vat_krw"))


def test_the_profile_sets_default_accounts(browser, at, shop, post):
    assert [post(category=each, merchant="누리온").account for each in ("supplies", "meal")] == ["supplies", "welfare"]
    browser.post(at("shop_profile"), {"form": "trade", "trade-trade": "restaurant", "trade-has_employees": "False"})
    shop.refresh_from_db()
    assert [post(category=each, merchant="누리온").account for each in ("supplies", "meal")] == ["goods", "private"]
    assert [post(category="transport", merchant=each).account for each in ("구름 주유소", "개인택시")] == [
        "vehicle",
        "travel",
    ]


def test_the_taxpayer_type_has_dates_and_holds_in_a_closed_period(browser, at, shop, owner):
    for kind, since in (("simplified", "2024.1.1"), ("general", "25.7.1")):
        browser.post(at("shop_profile"), {"form": "taxpayer", "taxpayer-taxpayer": kind, "taxpayer-starts_on": since})
    periods.close(shop, date(2025, 1, 1), date(2025, 6, 30), user=owner)
    with pytest.raises(RefusedError):
        profile.set_taxpayer(shop, taxpayer="exempt", starts_on=date(2025, 3, 1))
    assert profile.taxpayer_spans(shop, date(2025, 1, 1), date(2025, 12, 31)) == [
        (date(2025, 1, 1), date(2025, 6, 30), "simplified"),
        (date(2025, 7, 1), date(2025, 12, 31), "general"),
    ]


def test_an_item_is_split_off_as_private(browser, read, at):
    entry = read(vat_krw=791).entry
    edit(browser, entry, **{"lines-1-account": "private"})
    assert booked(entry) == [("private", 4_200, 382), ("welfare", 4_500, 409)]
    page = browser.get(at("ledger"), {"flow": "expense"}).context
    assert (page["totals"].total_krw, page["groups"][0][2][0].share_krw) == (4_500, 4_500)


def test_an_asset_typed_twice_is_asked_about_and_is_no_expense(browser, at):
    form = shown_form(browser.get(at("new_entry") + "?asset")) | {"total_krw": "2,200,000원", "vat_krw": "200000"}
    assert [browser.post(at("new_entry"), form | more).status_code for more in ({}, {}, {"insists": "on"})] == [
        302,
        200,
        302,
    ]
    assert list(Entry.objects.values_list("kind", flat=True)) == ["asset", "asset"]
    assert browser.get(at("ledger")).context["totals"].total_krw == 0


def test_a_days_sales_are_one_entry_a_channel_and_can_be_corrected(browser, at):
    day = {"day": DAY.isoformat(), "card": "330,000", "other": "-11,000", "cash_receipt": ""}
    assert [browser.post(at("day_sales"), day).status_code for _ in range(2)] == [302, 200]
    card = Entry.objects.get(channel="card")
    edit(browser, card, total_krw="440,000")
    assert booked(card) == [("sales", 440_000, 40_000)]
    totals = browser.get(at("ledger")).context["totals"]
    assert (totals.sales_krw, totals.total_krw) == (429_000, 0)


def test_a_days_sales_are_refused_where_the_month_has_a_total(browser, at, shop, owner):
    set_month(shop, DAY.replace(day=1), {"baemin": 900_000}, user=owner)
    assert "counted twice" in browser.post(at("day_sales"), {"day": DAY, "baemin": "30,000", "insists": "on"}).text
    assert Entry.objects.count() == 1


def test_a_refund_finds_its_purchase_and_follows_it(post, shop, owner):
    purchase = post(total_krw=22_000, vat_krw=2_000, account="repairs", approval_number="777")
    refund = post(kind="refund", total_krw=11_000, original_approval_number="777", evidence="plain")
    assert (refund.refund_of_id, refund.evidence, booked(refund)) == (
        purchase.pk,
        "card_slip",
        [("repairs", -11_000, -1_000)],
    )
    rules.change_account(shop, [purchase.pk], "private", user=owner)
    assert booked(refund) == [("private", -11_000, -1_000)]


def test_a_whole_refund_undoes_a_split(post):
    post(lines=[Line(name="가", amount_krw=5_500), Line(name="나", amount_krw=5_500, account="private")])
    assert booked(post(kind="refund", total_krw=11_000)) == [("private", -5_500, -500), ("supplies", -5_500, -500)]


def test_a_returned_item_leaves_the_account_that_it_was_split_to(post):
    private = Line(name="캔 맥주", amount_krw=5_500, account="private")
    post(lines=[Line(name="가", amount_krw=5_500), private], approval_number="777")
    refund = post(kind="refund", total_krw=5_500, approval_number="777", lines=[Line(name="캔맥주", amount_krw=5_500)])
    assert booked(refund) == [("private", -5_500, -500)]


def test_a_typed_total_that_lacks_its_vat_is_refused(browser, at):
    form = shown_form(browser.get(at("new_entry"))) | {"total_krw": "100,000", "vat_krw": "10,000"}
    assert "an eleventh" in browser.post(at("new_entry"), form).text and not Entry.objects.exists()


def test_a_refund_of_one_of_two_like_purchases_is_left_to_the_owner(browser, post):
    first, _ = post(account="rent"), post()
    refund = post(kind="refund")
    assert refund.refund_of_id is None and len(browser.get(url("entry", refund)).context["candidates"]) == 2
    browser.post(url("link_refund", refund), {"purchase": first.pk})
    assert booked(first.refunds.get()) == [("rent", -11_000, -1_000)]


def test_a_typed_refund_cannot_exceed_what_is_left(browser, post):
    address = url("new_refund", post())
    form = shown_form(browser.get(address))
    assert browser.post(address, form | {"total_krw": "5,500"}).status_code == 302
    assert "Only 5,500 won" in browser.post(address, form | {"total_krw": "5,501"}).text
    assert booked(Entry.objects.get(kind="refund")) == [("supplies", -5_500, -500)]


@pytest.mark.parametrize(("number", "read_next"), [(SELLER, "탈토키 분식"), (None, "달토끼분식")])
def test_a_correction_makes_the_next_receipt_right(browser, read, at, number, read_next):
    edit(browser, read(business_number=number).entry, merchant="달토끼 본점", account="entertainment")
    entry = read(business_number=number, merchant=read_next, purchased_on=DAY - timedelta(days=1)).entry
    assert (entry.merchant, entry.account) == ("달토끼 본점", "entertainment")
    assert "달토끼 본점" in browser.get(at("rules")).text


def test_a_confirmation_teaches_too(browser, read, shop):
    receipt = read(total_krw=8_600, business_number=SELLER)
    browser.post(
        url("confirm", receipt),
        shown_form(browser.get(url("confirm", receipt))) | {"account": "goods", "total_krw": 8_700},
    )
    assert list(shop.seller_rules.values_list("business_number", "name", "account")) == [(SELLER, "", "goods")]


@pytest.mark.parametrize("change", [{"account": "rent", "remember": ""}, {"account": "private"}, {"memo": "메모"}])
def test_a_one_off_correction_teaches_nothing(browser, post, shop, change):
    assert edit(browser, post(), **change).status_code == 302
    assert not shop.seller_rules.exists()


def test_a_rule_is_edited_and_spares_a_namesake(browser, post, shop):
    edit(browser, post(business_number=SELLER), account="rent")
    browser.post(
        url("edit_rule", shop.seller_rules.get()),
        {"business_number": SELLER, "read_name": "새벽상회", "account": "fees"},
    )
    assert [post(business_number=each).account for each in (SELLER, "", "1234567891")] == ["fees", "fees", "supplies"]


def test_one_answer_about_food_covers_a_sellers_past_and_future(post, shop, owner):
    exempt = {"total_krw": 9_000, "tax_free_krw": 9_000, "business_number": SELLER}
    post(**exempt)
    rules.answer_food(shop, business_number=SELLER, merchant="새벽상회", sells_food=True, user=owner)
    post(**exempt)
    assert list(Part.objects.values_list("is_food", flat=True)) == [True, True]


def test_search_covers_seller_items_memo_and_printed_text(browser, read, post, found, outsider):
    photographed, typed = read(items=[item("참치김밥", 8_700)]).entry, post(memo="Wi-Fi 공유기")
    services.post_entries(outsider.memberships.get().shop, [values_of(memo="공유기")], user=outsider)
    for words in ("토끼", "김밥", "밥", "팔천 달토끼", "8,700"):
        assert found(q=words) == [photographed]
    assert found(q="WIFI") == found(q="공유기") == [typed]
    assert found(q='" OR *') == found(q="%") == found(q="김밥 공유기") == []
    edit(browser, photographed, merchant="해님 식당")
    assert (found(q="토끼"), found(q="해님 팔천")) == ([], [photographed])


def test_filters_narrow_the_list_and_a_bad_one_is_named(browser, at, post, found):
    old = post(purchased_on=DAY - timedelta(days=70), evidence="plain", card_last4="1234")
    rent = post(account="rent")
    assert found(account="rent") == found(start=f"{DAY:%y.%m.%d}") == [rent]
    assert found(evidence=["plain", "tax_invoice"]) == found(card="1234") == [old]
    assert "Enter a real date" in browser.get(at("ledger"), {"start": "soon"}).text


@pytest.mark.parametrize("many", [0, 10_000])
def test_an_accounts_entries_are_paged_alike_however_many(browser, at, shop, owner, monkeypatch, many):
    monkeypatch.setattr(filtering, "_MANY", many)
    made = services.post_entries(shop, [values_of(account=each) for each in ["rent", "fees"] * 52], user=owner)
    page = browser.get(at("ledger"), {"account": "rent", "page": 2}).context["page"]
    assert (page.paginator.count, list(page)) == (52, [made[2], made[0]])


def test_accounts_change_in_bulk_by_tick_or_by_search(browser, at, post, shop, outsider):
    first, _, _, _ = post(memo="가스"), post(memo="가스"), post(), post(kind="sale", memo="가스")
    [foreign] = services.post_entries(outsider.memberships.get().shop, [values_of()], user=outsider)
    browser.post(at("change_account"), {"entries": [first.pk, foreign.pk], "account": "private"})
    assert Entry.objects.get(account="private") == first
    browser.post(at("change_account") + "?q=가스", {"everything": "on", "account": "utilities", "remember": "on"})
    assert list(shop.entries.order_by("pk").values_list("account", flat=True)) == [
        "utilities",
        "utilities",
        "supplies",
        "sales",
    ]
    assert shop.seller_rules.get().account == "utilities"


def test_a_closed_period_refuses_every_change_until_it_is_reopened(browser, at, post, shop, owner):
    inside, outside = post(), post(purchased_on=DAY + timedelta(days=1))
    browser.post(at("periods"), {"start": DAY - timedelta(days=30), "end": DAY})
    for attempt in (
        post,
        lambda: services.set_void(inside, void=True, user=owner),
        lambda: services.cover_entries([inside], by=outside, user=owner),
        lambda: rules.change_account(shop, [outside.pk, inside.pk], "rent", user=owner),
        lambda: services.amend_entries(shop, {inside.pk: {"purchased_on": outside.purchased_on}}, user=owner),
        lambda: services.amend_entries(shop, {outside.pk: {"purchased_on": DAY}}, user=owner),
    ):
        with pytest.raises(periods.ClosedPeriodError):
            attempt()
    assert list(Entry.objects.values_list("revision", flat=True)) == [1, 1]
    reopen = url("reopen_period", shop.closed_periods.get())
    assert "Say why" in browser.post(reopen, follow=True).text
    assert "수정신고" in browser.post(reopen, {"reason": "수정신고"}, follow=True).text
    assert shop.closed_periods.get().reopened_by == owner and post()


def test_an_invoice_and_what_it_covers_never_count_together(post, owner):
    note, invoice = post(total_krw=5_000), post(total_krw=6_000)
    services.cover_entries([note], by=invoice, user=owner)
    with pytest.raises(RefusedError):
        services.set_void(note, void=False, user=owner)
    for void, counted in ((True, 5_000), (False, 6_000)):
        services.set_void(invoice, void=void, user=owner)
        assert Part.objects.get().total_krw == counted


def test_day_sums_equal_the_parts_after_moves_voids_and_refunds(post, shop, owner):
    moved, voided, _ = post(), post(total_krw=500), post(total_krw=700, business_number="9999100017")
    post(kind="refund", total_krw=3_300, vat_krw=300)
    services.amend_entries(shop, {moved.pk: {"purchased_on": DAY - timedelta(days=40)}}, user=owner)
    services.set_void(voided, void=True, user=owner)
    columns = ("day", "business_number", "total_krw", "vat_krw", "other_krw")
    assert sorted(DaySum.objects.values_list(*columns)) == sorted(Part.objects.values_list(*columns))


def test_the_home_page_sets_this_month_against_the_same_days_of_the_last(post, shop):
    for day, total in ((date(2025, 3, 5), 7_000), (date(2025, 2, 10), 5_000), (date(2025, 2, 11), 90_000)):
        post(purchased_on=day, total_krw=total)
    post(purchased_on=date(2025, 3, 5), total_krw=1_000, account="private")
    overview = overview_of(shop, date(2025, 3, 10))
    assert (overview.spending_change_krw, overview.last_month.totals.total_krw) == (2_000, 95_000)
    assert (overview.last_month.bars, overview.this_month.bars) == ([("spending", 100)], [("spending", 7)])
