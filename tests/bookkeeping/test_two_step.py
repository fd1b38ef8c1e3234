import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from django.urls import reverse

from bookkeeping.shops import accounts
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import PASSWORD


@pytest.fixture
def staff(db):
    return User.objects.create_superuser("staff@example.com", PASSWORD)


def signed_in(user):
    client = Client()
    client.post(reverse("account_login"), {"login": user.email, "password": PASSWORD})
    return client


def code(secret):
    return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30))}


def set_up(client):
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    secret = client.get(reverse("mfa_activate_totp")).context["form"].secret
    assert "안전한 곳에" in client.post(reverse("mfa_activate_totp"), code(secret), follow=True).text
    return secret


def test_once_it_is_set_up_the_password_is_not_enough(staff):
    secret, client = set_up(signed_in(staff)), signed_in(staff)
    client.post(reverse("mfa_authenticate"), {"code": "0000000"})
    assert client.get("/admin/").status_code == 302
    client.post(reverse("mfa_authenticate"), code(secret))
    assert client.get("/admin/").status_code == 200


def test_a_password_link_does_not_skip_it(staff):
    set_up(signed_in(staff))
    staff.refresh_from_db()
    client = Client()
    form = client.get(accounts.password_path(staff))["Location"]
    assert client.post(form, {"password1": PASSWORD * 2, "password2": PASSWORD * 2})["Location"] == reverse(
        "mfa_authenticate"
    )
    assert client.get("/admin/").status_code == 302


def test_it_can_be_required_of_staff_alone(settings, staff, browser):
    settings.STAFF_NEED_TOTP = True
    client = signed_in(staff)
    assert client.get("/admin/")["Location"] == reverse("mfa_activate_totp")
    assert browser.get(reverse("shops")).status_code == 200
    set_up(client)
    assert client.get("/admin/").status_code == 200


def test_staff_can_turn_it_off_for_someone_who_lost_their_phone(staff, owner, browser_of):
    set_up(signed_in(owner))
    assert signed_in(owner).get(reverse("shops")).status_code == 302
    browser_of(staff).post("/admin/shops/user/", {"action": "turn_off_two_step", "_selected_action": owner.pk})
    assert signed_in(owner).get(reverse("shops")).status_code == 200


def test_its_pages_are_in_our_korean(staff):
    client = signed_in(staff)
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    assert "설정 키" in client.get(reverse("mfa_activate_totp")).text
    set_up(client)
    used = client.get(reverse("mfa_view_recovery_codes")).context["unused_codes"][0]
    signed_in(staff).post(reverse("mfa_authenticate"), {"code": used})
    assert "복구 코드 10개 중 9개가 남았어요" in client.get(reverse("mfa_index")).text
