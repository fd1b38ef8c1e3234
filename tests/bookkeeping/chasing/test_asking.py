import html
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from bookkeeping.chasing import lacking, links, services
from bookkeeping.common.errors import RefusedError
from bookkeeping.office import clients
from bookkeeping.shops.models import Membership, Shop
from bookkeeping.statements.selectors import waiting
from tests.bookkeeping.bank.lists import charge, moved
from tests.bookkeeping.factories import DAY, OLD_DAY, url


def test_only_purchases_that_lack_a_paper_are_listed(post, read, transferred, shop):
    by_hand = post(total_krw=50_000, evidence="plain")
    by_card = post()
    large_plain = read(total_krw=90_000, items=[], merchant="큰손철물", evidence="plain", reading={"support": ["tax"]})
    assert read(merchant="온길마트", purchased_on=DAY - timedelta(days=20), evidence="plain").entry
    post(total_krw=60_000, evidence="tax_invoice")
    post(total_krw=61_000, evidence="cash_receipt")
    post(total_krw=62_000, evidence="transfer", account="wages")
    post(total_krw=63_000, evidence="transfer", account="private")
    post(total_krw=64_000, evidence="plain", kind="sale")
    post(total_krw=65_000, evidence="plain", purchased_on=OLD_DAY)
    today = timezone.localdate()
    assert set(lacking.without_qualified_evidence(today)) == {transferred, by_hand, large_plain.entry}
    assert list(lacking.card_without_photo(today)) == [by_card]


def test_last_year_is_listed_until_its_income_tax_is_due():
    assert lacking.first_day(date(2027, 6, 30)) == date(2026, 1, 1)
    assert lacking.first_day(date(2027, 7, 1)) == date(2027, 1, 1)


def test_ticking_gives_a_korean_message_that_can_be_had_again(browser_of, keeper, shop, typed):
    browser = browser_of(keeper)
    list_url = reverse("lacking_evidence", args=[shop.pk])
    assert list_url in browser.get(reverse("unqualified", args=[shop.pk])).text
    assert list(browser.get(list_url).context["page"]) == [typed]
    page = browser.post(reverse("ask_for_evidence", args=[shop.pk]), {"entries": [typed.pk]}, follow=True)
    asked = shop.evidence_requests.get()
    message = page.context["kakao_message"]
    assert "한결식당 사장님" in message
    assert "달토끼 분식 8,700원" in message
    assert f"\nhttp://testserver{links.path_of(asked)}\n" in message
    assert url("evidence_request", asked) in browser.get(list_url).text
    assert message in html.unescape(browser.get(url("evidence_request", asked)).text)


def test_what_cannot_be_asked_is_refused(shop, keeper, outsider, member, post, typed):
    invoice = post(evidence="tax_invoice")
    elsewhere = outsider.memberships.get().shop
    for where, entry_ids, user, cause in [
        (shop, [], keeper, "Tick the purchases"),
        (shop, [typed.pk, invoice.pk], keeper, "meanwhile"),
        (shop, list(range(services.MAX_PURCHASES + 1)), keeper, "up to 40"),
        (shop, [typed.pk], member("accountant"), "Only an owner"),
        (elsewhere, [typed.pk], outsider, "meanwhile"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            services.ask(where, entry_ids, user=user)


@pytest.mark.parametrize(
    ("address", "is_local"),
    [
        ("http://localhost:8000", True),
        ("http://127.0.0.1:8000", True),
        ("http://192.168.0.7:8000", True),
        ("http://[::1]:8000", True),
        ("http://counter.local", True),
        ("https://books.example.com", False),
    ],
)
def test_a_local_address_is_warned_of(browser, settings, ask, typed, address, is_local):
    settings.PUBLIC_URL = address
    assert ("local address" in browser.get(url("evidence_request", ask(typed))).text) == is_local


def test_the_table_shows_what_lacks_and_what_was_answered(browser_of, keeper, post, typed, ask, send):
    by_card = post()
    ask(typed)
    asked = ask(typed, by_card)
    send(asked, typed, note="현금으로 샀어요")
    page = browser_of(keeper).get(reverse("clients"))
    [client] = page.context["clients"]
    assert (client.unevidenced, client.cards_without_photo) == (1, 1)
    assert client.uploaded_at == client.shop.receipts.get().created_at
    assert client.last_request == clients.LastRequest(asked.pk, asked.made_at, asked=2, answered=1)
    assert "Answered 1/2" in page.text


def test_the_table_counts_rows_as_the_shops_own_page_does(keeper, shop, bank, imported):
    bank(moved(DAY, "박순자", 80_000), moved(DAY, "박순자", 65_000))
    imported("shinhan", charge(DAY, "온길마트", 23_700))
    rows = waiting(shop)
    assert clients.client(clients.shops_of(keeper).get(), DAY).rows == rows.questions + rows.unbooked == 2


@pytest.mark.parametrize(
    ("column", "is_first"),
    [("shop", False), ("receipts", True), ("rows", True), ("evidence", True), ("upload", False), ("asked", True)],
)
def test_the_table_sorts_both_ways(browser_of, keeper, shop, typed, ask, read, imported, column, is_first):
    Shop.objects.create(name="가람 국수").memberships.create(user=keeper, role="bookkeeper")
    ask(typed)
    read(total_krw=1)
    imported("shinhan", charge(DAY, "온길마트", 23_700))
    browser = browser_of(keeper)

    def first(**query):
        return browser.get(reverse("clients"), query).context["clients"][0].shop

    assert (first(sort=column) == shop) == is_first
    assert (first(sort=column, reverse=1) == shop) != is_first


def test_a_thousand_clients_take_no_more_queries_than_one_page_of_them(browser_of, keeper):
    browser = browser_of(keeper)

    def queries_after_adding(count):
        shops = Shop.objects.bulk_create(Shop(name=f"가게 {number}") for number in range(count))
        Membership.objects.bulk_create(Membership(shop=each, user=keeper, role="bookkeeper") for each in shops)
        with CaptureQueriesContext(connection) as queries:
            assert len(browser.get(reverse("clients"), {"sort": "evidence"}).context["clients"]) == 25
        return len(queries)

    assert queries_after_adding(25) == queries_after_adding(975)
