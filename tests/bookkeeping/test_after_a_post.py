"""A page that answers a form stays at the form's address. Whatever is done there next must lead to a page."""

import pytest
from django.test import Client
from django.urls import reverse

from bookkeeping.shops import profile
from tests.bookkeeping.factories import url

INVITATION = {"email": "lee@example.com", "role": "employee", "form_key": "one"}


@pytest.fixture(params=["invite", "password_link", "remove_vehicle", "remove_card", "restore_entry", "api_tokens"])
def address(request, shop, member, post):
    """Of each form that can be answered with a page."""
    rows = {
        "password_link": lambda: member("employee").memberships.get(),
        "remove_vehicle": lambda: profile.add_vehicle(shop, name="트럭", kind="truck"),
        "remove_card": lambda: profile.add_card(shop, name="가게 카드", last4="1234", is_registered=True),
        "restore_entry": post,
    }
    name = request.param
    return url(name, rows[name]()) if name in rows else reverse(name, args=[shop.pk])


def test_switching_the_language_leads_to_a_page(browser, address):
    page = browser.post(reverse("set_language"), {"language": "ko"}, headers={"Referer": address}, follow=True)
    assert page.redirect_chain[0] == (address, 302)
    assert page.status_code == 200


def test_a_refusal_is_shown_on_a_page(browser, shop, address):
    leave = url("remove_member", shop.memberships.get(role="owner"))
    assert "needs at least one owner" in browser.post(leave, headers={"Referer": address}, follow=True).text


def test_opening_a_forms_address_changes_nothing(browser, shop):
    truck = profile.add_vehicle(shop, name="트럭", kind="truck")
    browser.get(url("remove_vehicle", truck))
    assert shop.vehicles.get() == truck


def test_a_browser_that_opens_any_forms_address_gets_the_page_above(browser, post):
    entry = post()
    assert browser.get(url("void_entry", entry), headers={"Accept": "text/html"})["Location"] == url("entry", entry)
    assert browser.get(url("void_entry", entry)).status_code == 405


@pytest.mark.django_db(transaction=True)
def test_reloading_keeps_the_invitation_that_was_sent(browser, shop):
    address = reverse("invite", args=[shop.pk])
    link = browser.post(address, INVITATION).context["link"]
    assert "took effect only once" in browser.post(address, INVITATION, headers={"Referer": address}, follow=True).text
    assert Client().get(link).status_code == 200


def test_reloading_keeps_the_password_link_that_was_sent(browser, member):
    address = url("password_link", member("employee").memberships.get())
    link = browser.post(address, {"form_key": "one"}).context["link"]
    browser.post(address, {"form_key": "one"})
    assert Client().get(link)["Location"].endswith("-set-password/")
