import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from bookkeeping.ledger import periods
from bookkeeping.office import queue
from bookkeeping.receipts.models import Receipt, Upload
from bookkeeping.shops import services
from bookkeeping.shops.models import Membership, Shop
from tests.bookkeeping.bank.lists import on
from tests.bookkeeping.factories import ILLEGIBLE, shown_form
from tests.bookkeeping.office import waiting_work as work
from tests.bookkeeping.statements.purchases import states, totals

ONE_OF_EACH = [work.add_receipt, work.add_row_question, work.add_counterparty, work.add_seller]
PASSED_OVER = "dealt with meanwhile"


def start(client):
    return client.get(reverse("office_queue"), follow=True)


def bar(page):
    return page.wsgi_request.queue_bar


def where(page):
    return f"{page.wsgi_request.shop.name} {bar(page)['position']}/{bar(page)['total']}"


def step_url(page, name):
    return next(address for address in bar(page)["detours"].values() if address.endswith(f"step={name}"))


def hidden(page, name):
    return re.search(rf'name="{name}"\s+value="([^"]*)"', page.text)[1]


def answer(client, page, *, otherwise=False):
    """Gives the first answer of the page's question, or another one."""
    if "form" in page.context:
        name, form = "confirm", shown_form(page) | {"total_krw": 8_700 if otherwise else 9_700}
    elif 'data-question="counterparty"' in page.text:
        name, form = "answer_counterparty", {"likely": "wages" if otherwise else "rent"}
    elif "account-question" in page.text:
        name = "answer_account"
        form = {
            "purchases": hidden(page, "purchases"),
            "for_seller": "yes",
            "account": "fees" if otherwise else "goods",
        }
    else:
        name, form = "answer_row", {"about": hidden(page, "about"), "answer": "no" if otherwise else "yes"}
    return client.post(step_url(page, name), form, follow=True)


def discard(client, page):
    return client.post(bar(page)["discard_url"], {"rows": hidden(page, "rows")}, follow=True)


def undo(client, page):
    return client.post(html.unescape(re.search(r'action="([^"]*/queue/undo/[^"]*)"', page.text)[1]), follow=True)


def books(shop):
    entries = list(shop.entries.order_by("pk").values_list("total_krw", "account", "is_void"))
    return entries, states(shop), list(shop.receipts.values_list("status", "closed_as"))


@pytest.fixture
def next_shop(owner):
    return services.create_shop(name="힘찬국수", owner=owner)


def test_every_kind_is_worked_and_then_the_next_client(browser, shop, next_shop, owner):
    for add in ONE_OF_EACH:
        add(shop, owner)
    work.add_receipt(next_shop, owner)
    page, seen = start(browser), []
    for _ in range(5):
        seen.append(where(page))
        assert f"<b>{page.wsgi_request.shop.name}</b>" in page.text
        page = answer(browser, page)
    assert seen == ["한결식당 1/4", "한결식당 2/4", "한결식당 3/4", "한결식당 4/4", "힘찬국수 1/1"]
    assert "Nothing waits any more" in page.text
    assert (totals(shop), totals(next_shop)) == ([9_700, 21_000, 33_000, 1_100_000, 1_100_000], [9_700])


def test_what_is_skipped_stays_and_is_counted_at_the_end(browser, shop, owner):
    work.add_receipt(shop, owner)
    work.add_counterparty(shop, owner)
    page = browser.get(bar(start(browser))["skip_url"], follow=True)
    assert where(page) == "한결식당 2/2"
    assert "skipped or new: 1" in answer(browser, page).text
    assert where(start(browser)) == "한결식당 1/1"


@pytest.mark.parametrize("add", [*ONE_OF_EACH, work.add_invoice_question])
def test_a_discard_is_undone_from_the_next_clients_page(add, browser, shop, next_shop, owner):
    add(shop, owner)
    work.add_receipt(next_shop, owner)
    before = books(shop)
    [item] = queue.items_of(shop)
    page = discard(browser, start(browser))
    assert where(page) == "힘찬국수 1/1"
    assert item not in queue.items_of(shop)
    assert where(undo(browser, page)) == "한결식당 1/1"
    assert books(shop) == before


@pytest.mark.parametrize("add", ONE_OF_EACH)
def test_what_a_colleague_answered_is_passed_over(add, browser, browser_of, member, shop, owner):
    add(shop, owner)
    colleague = browser_of(member("bookkeeper"))
    page = start(browser)
    answer(colleague, start(colleague))
    answered = books(shop)
    assert PASSED_OVER in answer(browser, page, otherwise=True).text
    assert PASSED_OVER in discard(browser, page).text
    assert PASSED_OVER in browser.get(page.wsgi_request.get_full_path(), follow=True).text
    assert books(shop) == answered


def test_a_discard_never_takes_rows_that_the_page_did_not_count(browser, shop, owner):
    work.add_counterparty(shop, owner)
    page = start(browser)
    one_of_two = {"rows": hidden(page, "rows").split()[0]}
    assert "has changed" in browser.post(bar(page)["discard_url"], one_of_two, follow=True).text
    assert states(shop) == ["counterparty"] * 2


def test_a_refused_answer_stays_on_its_item(browser, shop, owner):
    work.add_counterparty(shop, owner)
    page = browser.post(step_url(start(browser), "answer_counterparty"), {"meaning": ""}, follow=True)
    assert where(page) == "한결식당 1/1"
    assert "Choose what the money was for" in page.text


def test_an_unreadable_receipt_is_typed_in_within_the_queue(browser, shop, owner):
    work.add_receipt(shop, owner, items=[], **ILLEGIBLE)
    work.add_counterparty(shop, owner)
    form_page = browser.get(step_url(start(browser), "confirm"))
    with_errors = browser.post(step_url(form_page, "confirm"), shown_form(form_page))
    assert where(with_errors) == "한결식당 1/2"
    assert where(answer(browser, with_errors)) == "한결식당 2/2"
    assert totals(shop) == [9_700]


def test_only_shops_whose_books_one_may_edit(browser_of, member, outsider, shop, owner):
    work.add_receipt(shop, owner)
    for user in (member("accountant"), member("employee"), outsider):
        assert "Nothing waits in the shops" in start(browser_of(user)).text


@pytest.mark.parametrize("add", ONE_OF_EACH)
def test_an_address_reaches_no_item_of_another_shop(add, browser, browser_of, outsider, shop, owner):
    add(shop, owner)
    page, before = start(browser), books(shop)
    own_id = outsider.memberships.get().shop_id
    address = bar(page)["discard_url"].replace(f"/shops/{shop.pk}/", f"/shops/{own_id}/")
    assert PASSED_OVER in browser_of(outsider).post(address, {"rows": hidden(page, "rows")}, follow=True).text
    assert books(shop) == before


@pytest.mark.parametrize("query", ["", "kind=x&id=1", "kind=row&id=-1", f"kind=row&id={'9' * 30}&passed=x"])
def test_an_address_that_names_no_item_starts_the_queue(query, browser, shop):
    assert browser.get(f"{reverse('queue_item', args=[shop.pk])}?{query}")["Location"] == reverse("office_queue")


def test_a_seller_of_a_closed_period_does_not_wait(shop, owner):
    work.add_seller(shop, owner)
    assert list(queue.clients_with_work(owner)) == [shop]
    periods.close(shop, on(5, 1), on(5, 31), user=owner)
    assert (list(queue.clients_with_work(owner)), queue.items_of(shop)) == ([], [])


def test_a_thousand_clients_take_no_more_queries_than_two(browser, shop, next_shop, owner):
    work.add_row_question(shop, owner)
    work.add_row_question(next_shop, owner)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = browser.get(bar(start(browser))["skip_url"], follow=True)
        assert where(page) == "힘찬국수 1/1"
        return len(captured), bar(page)["clients_to_come"]

    with_two, _ = queries()
    idle = Shop.objects.bulk_create(Shop(name=f"가게 {number}") for number in range(500))
    busy = Shop.objects.bulk_create(Shop(name=f"힘찬국수 {number}") for number in range(500))
    Membership.objects.bulk_create(Membership(shop=each, user=owner, role="bookkeeper") for each in idle + busy)
    uploads = Upload.objects.bulk_create(Upload(shop=each, user=owner) for each in busy)
    Receipt.objects.bulk_create(
        Receipt(shop=upload.shop, upload=upload, uploaded_by=owner, status="failed", pages=1) for upload in uploads
    )
    assert queries() == (with_two, 500)
