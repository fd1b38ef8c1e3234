"""Walks every route, so that a new one is covered without being listed."""

import io
import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from bookkeeping.ledger import periods
from bookkeeping.shops import profile, services
from bookkeeping.statements import importing
from extraction.llm.run import Run
from tests.bookkeeping.factories import DAY, OLD_DAY, url


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield each.name, route


EVERY_ROUTE = list(routes(get_resolver().url_patterns))
ROUTES = {name: route for name, route in EVERY_ROUTE if "<int:shop_id>" in route}
OTHER_PATHS = {
    re.sub(r"\(\?P<\w+>[^)]*\)|<[\w:]+>", "1", route).translate(dict.fromkeys(b"^$"))
    for _name, route in EVERY_ROUTE
    if "<int:shop_id>" not in route
}
PUBLIC = {"/healthz", "/manifest.webmanifest", "/service-worker.js", "/api/v1/docs", "/api/v1/openapi.json"}
READING = {"shop", "inbox", "receipt", "receipt_image", "receipt_thumbnail", "receipt_original"}
READING |= {"api_tokens", "revoke_token"}
READING |= {"phone_settings", "phone_code_state"}
BOOKS = {"overview", "ledger", "entry", "periods", "statements", "statement", "bank", "counterparty"}
BOOKS |= {"vat", "vat_entries", "vat_forms", "vat_rates", "unqualified", "exports", "export_file"}
BOOKS |= {"profit", "profit_entries"}
BOOKS |= {"income_tax", "income_tax_forms", "income_tax_assets"}
BOOKS |= {"assistant", "turn", "reply_read"}
BOOKS |= {"checklist", "checklist_glance", "wages"}
OWNERS_ALONE = {"shop_settings", "invite", "withdraw_invitation", "change_role", "remove_member", "password_link"}
OWNERS_ALONE |= {"shop_data", "export_shop", "delete_shop", "model_settings"}
OWNERS_ALONE |= {"remove_sender"}


@pytest.fixture
def address(shop, owner, read, upload):
    receipt = read(evidence="tax_invoice")
    statement = io.BytesIO("이용일자,이용가맹점,이용금액\n2026-01-05,가게,1000".encode())
    row = {"source": "invoice", "layout": "x", "in_hometax": True, "amount_krw": 1_000, "evidence": "tax_invoice"}
    services.invite(shop, email="new@example.com", role="employee")
    ids = {
        "shop_id": shop.pk,
        "receipt_id": receipt.pk,
        "entry_id": receipt.entry.pk,
        "upload_id": upload.pk,
        "member_id": shop.memberships.get().pk,
        "invitation_id": shop.invitations.get().pk,
        "status_id": profile.set_taxpayer(shop, taxpayer="general", starts_on=OLD_DAY).pk,
        "vehicle_id": profile.add_vehicle(shop, name="트럭", kind="truck").pk,
        "card_id": profile.add_card(shop, name="가게 카드", last4="1234", is_registered=True).pk,
        "rule_id": shop.seller_rules.create(read_name="가게").pk,
        "period_id": periods.close(shop, OLD_DAY, OLD_DAY, user=owner).pk,
        "statement_id": importing.receive(shop, "카드.csv", statement, user=owner).pk,
        "row_id": shop.statement_rows.create(key="k", day=DAY, **row).pk,
        "bank_row_id": shop.statement_rows.create(key="b", day=DAY, **row | {"source": "bank"}).pk,
        "cost_id": shop.recurring_costs.create(total_krw=1_000, day=1, first_month=DAY).pk,
        "wage_id": shop.wages.create(entry=receipt.entry, worker="employee", given_for_krw=0).pk,
        "sender_id": shop.senders.create(address="kim@example.com").pk,
        "arrival_id": shop.arrivals.create(channel="mail", key="k").pk,
        "token_id": shop.memberships.get().tokens.create(role="owner").pk,
        "turn_id": shop.turns.create(user=owner, stored_run=Run.start("?").model_dump_json()).pk,
        "request_id": shop.evidence_requests.create(made_by=owner, expires_at=upload.created_at).pk,
        "page": 0,
    }
    return lambda route, **other: re.sub(r"<int:(\w+)>", lambda match: str((ids | other)[match[1]]), route)


def statuses(client, path):
    return {client.get(path).status_code, client.post(path).status_code} - {405}


def test_the_owner_reaches_every_route(browser, address):
    assert len(ROUTES) > 25
    assert [
        name for name, route in ROUTES.items() if browser.get(address(route)).status_code not in (200, 302, 405)
    ] == []


def test_another_shops_pages_are_404(browser_of, outsider, address):
    client = browser_of(outsider)
    assert [name for name, route in ROUTES.items() if statuses(client, address(route)) != {404}] == []


def test_another_shops_rows_are_404_under_ones_own_shop(browser_of, outsider, address):
    client, own = browser_of(outsider), outsider.memberships.get().shop_id
    with_a_row = {name: address(route, shop_id=own) for name, route in ROUTES.items() if route.count("<int:") > 1}
    assert len(with_a_row) > 15
    assert [name for name, path in with_a_row.items() if statuses(client, path) != {404}] == []


def test_a_visitor_is_sent_to_sign_in(address):
    assert all(Client().get(address(route))["Location"].startswith("/accounts/login/") for route in ROUTES.values())


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        ("accountant", READING | BOOKS),
        ("employee", READING | {"upload", "replace_photo", "join_photos", "take_apart"}),
        ("bookkeeper", ROUTES.keys() - OWNERS_ALONE),
    ],
)
def test_a_role_is_forbidden_all_else(browser_of, address, member, role, allowed):
    client = browser_of(member(role))
    assert {name for name, route in ROUTES.items() if statuses(client, address(route)) != {403}} == allowed


@pytest.mark.parametrize("who", ["visitor", "outsider", "owner", "bookkeeper", "accountant", "employee"])
def test_outside_a_shop_nobody_reaches_the_staff_pages_or_the_api_by_a_session(
    who, browser_of, address, member, outsider, shop
):
    client = Client() if who == "visitor" else browser_of(outsider if who == "outsider" else member(who))
    answers = {path: client.get(path) for path in sorted(OTHER_PATHS)}
    assert len(answers) > 70
    opened = {path: answer for path, answer in answers.items() if answer.status_code == 200}
    own_pages = set() if who == "visitor" else {"/shops/", "/office/"}
    assert {path for path in opened if not path.startswith("/accounts/")} == PUBLIC | own_pages
    if who in ("visitor", "outsider"):
        assert [path for path, page in opened.items() if not page.streaming and shop.name in page.text] == []
    posted = {path: client.post(path) for path in sorted(OTHER_PATHS) if not path.startswith("/accounts/")}
    assert {path for path, answer in posted.items() if answer.status_code == 200} <= PUBLIC | own_pages


def test_an_employee_sees_only_their_own_receipts(browser_of, member, read, shop):
    receipt, client = read(), browser_of(member("employee"))
    assert client.get(url("receipt_image", receipt, 0)).status_code == 404
    assert "달토끼" not in client.get(f"/shops/{shop.pk}/receipts/").text


def test_the_staff_pages_are_closed_to_an_owner(browser, read):
    receipt = read()
    for path in ("", f"{receipt.pk}/change/", f"{receipt.pk}/pages/0.jpg"):
        assert browser.get(f"/admin/receipts/receipt/{path}", follow=True).status_code == 403
