import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from bookkeeping.shops import first_visit
from bookkeeping.shops.models import Invitation, User
from tests.bookkeeping.factories import PASSWORD

pytestmark = pytest.mark.django_db

SETUP = {"name": "한결식당", "business_number": "123-45-67891", "email": "Kim@Example.com", "password": PASSWORD}
LOCAL = {"HTTP_HOST": "localhost"}
NOT_LOCAL = [
    LOCAL | {"REMOTE_ADDR": "192.0.2.7"},
    LOCAL | {"HTTP_X_FORWARDED_FOR": "192.0.2.7"},
    LOCAL | {"HTTP_FORWARDED": "for=192.0.2.7"},
    LOCAL | {"SERVER_PROTOCOL": "HTTP/1.0"},
    {"HTTP_HOST": "localhost:8443"},
    {"HTTP_HOST": "shop-laptop.local"},
]


def test_the_first_visit_makes_a_shop_and_a_staff_owner(client):
    assert client.get("/", **LOCAL)["Location"] == "/setup/"
    assert "한결식당" in client.post("/setup/", SETUP, follow=True, **LOCAL).text
    member = User.objects.get(is_staff=True).memberships.get()
    assert (member.role, member.shop.business_number) == ("owner", "1234567891")


@pytest.mark.parametrize("request_meta", NOT_LOCAL)
def test_set_up_from_elsewhere_needs_the_link(client, request_meta):
    assert client.post("/setup/?key=wrong", SETUP, **request_meta).status_code == 403
    assert not User.objects.exists()
    client.post(f"/setup/?key={first_visit.key()}", SETUP, **request_meta)
    assert User.objects.exists()


def test_set_up_needs_the_link_once_there_is_a_public_url(client, settings):
    settings.PUBLIC_URL = "https://books.example.com"
    assert client.get("/setup/", **LOCAL).status_code == 403


def test_a_rebound_name_gets_no_page(client):
    assert client.get("/setup/", HTTP_HOST="rebound.example").status_code == 400


def test_the_link_works_once(client):
    for email in ("first@example.com", "second@example.com"):
        Client().post(f"/setup/?key={first_visit.key()}", SETUP | {"email": email})
    assert User.objects.get().email == "first@example.com"


def test_letter_case_does_not_make_another_account(client):
    Client().post("/setup/", SETUP, **LOCAL)
    assert (
        "한결식당"
        in client.post("/accounts/login/", {"login": "kIM@example.com", "password": PASSWORD}, follow=True).text
    )


def test_guessing_passwords_is_limited(client, owner):
    for _ in range(5):
        client.post("/accounts/login/", {"login": owner.email, "password": "wrong"})
    client.post("/accounts/login/", {"login": owner.email, "password": PASSWORD})
    assert "_auth_user_id" not in client.session


def test_nobody_signs_up_or_changes_their_address(client, browser):
    client.post("/accounts/signup/", {"email": "x@example.com", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.count() == 1
    assert browser.get("/accounts/email/").status_code == 404


def invite(browser, shop, email):
    return browser.post(f"/shops/{shop.pk}/settings/invitations/", {"email": email, "role": "employee"}).context["link"]


def test_an_invitation_makes_a_member_once(client, browser, shop):
    link = invite(browser, shop, "Lee@example.com")
    client.post(link, {"password": PASSWORD})
    assert shop.memberships.get(user__email="lee@example.com").role == "employee"
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize("left", [timedelta(seconds=-1), timedelta(days=365)], ids=["over", "made by a fast clock"])
def test_an_invitation_expires(client, browser, shop, left):
    link = invite(browser, shop, "lee@example.com")
    Invitation.objects.update(expires_at=timezone.now() + left)
    assert "The link has expired" in browser.get(f"/shops/{shop.pk}/settings/").text
    assert client.post(link, {"password": PASSWORD}).status_code == 404


def test_an_invitation_does_not_hand_over_an_existing_account(client, browser, browser_of, shop, outsider):
    link = invite(browser, shop, outsider.email)
    assert "/accounts/login/" in client.post(link, {"password": "taken-over-1"})["Location"]
    assert browser.post(link, {"password": "taken-over-1"}).status_code == 403
    browser_of(outsider).post(link)
    assert outsider.memberships.count() == 2


def test_an_owner_makes_a_password_link_for_a_member(client, browser, shop, member):
    user = member("employee")
    link = browser.post(f"/shops/{shop.pk}/settings/members/{user.memberships.get().pk}/password-link/").context["link"]
    client.post(client.get(link)["Location"], {"password1": "a-new-one-7", "password2": "a-new-one-7"})
    user.refresh_from_db()
    assert user.check_password("a-new-one-7")


def test_no_password_link_for_someone_with_another_shop(browser, shop, outsider):
    member = shop.memberships.create(user=outsider, role="accountant")
    assert browser.post(f"/shops/{shop.pk}/settings/members/{member.pk}/password-link/").status_code == 403


@pytest.mark.parametrize("action", ["role", "remove"])
def test_a_shop_keeps_an_owner(browser, shop, action):
    browser.post(f"/shops/{shop.pk}/settings/members/{shop.memberships.get().pk}/{action}/", {"role": "employee"})
    assert shop.memberships.get().role == "owner"


def test_without_mail_the_reset_page_says_what_to_do(client):
    assert "jangbu reset-password" in client.get("/accounts/password/reset/").text


def test_a_mailed_link_uses_the_public_url(client, owner, settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://books.example.com"
    client.post("/accounts/password/reset/", {"email": owner.email}, HTTP_HOST="192.0.2.7")
    assert re.findall(r"https?://[^/]+", mailoutbox[0].body) == ["https://books.example.com"]


def test_korean_until_english_is_chosen(client):
    assert "<h1>로그인" in client.get("/accounts/login/", HTTP_ACCEPT_LANGUAGE="en").text
    client.post("/language/", {"language": "en"})
    assert "<h1>Sign in" in client.get("/accounts/login/").text
