import logging

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping.common.errors import RefusedError
from bookkeeping.phone import codes
from bookkeeping.phone.models import SignInCode
from tests.bookkeeping import test_two_step as two_step
from tests.bookkeeping.factories import PASSWORD
from tests.bookkeeping.test_races import overlap

SIGN_IN = "/accounts/phone/"


@pytest.fixture
def code_of(computer, scan, browser_of):
    computer.start("0.0.0.0")
    return lambda user: scan(browser_of(user))[0].partition("#")[2]


def phone_with(code, phone=None):
    phone = phone or Client()
    phone.post(SIGN_IN, {"code": code})
    return phone


def user_id(phone):
    return int(phone.session.get("_auth_user_id", 0))


@pytest.mark.parametrize("role", ["owner", "bookkeeper", "accountant", "employee"])
def test_a_code_signs_its_maker_in_once(code_of, member, shop, role):
    user, phone = member(role), Client()
    code = code_of(user)
    assert phone.post(SIGN_IN, {"code": code})["Location"] == reverse("shop", args=[shop.pk])
    assert user_id(phone) == user.pk
    assert not user_id(phone_with(code))


def test_a_get_does_not_use_it_up(code_of, owner):
    code, preview = code_of(owner), Client()
    assert preview.get(SIGN_IN, {"code": code}).status_code == 200
    assert not user_id(preview)
    assert user_id(phone_with(code)) == owner.pk


def test_it_is_neither_stored_nor_logged(code_of, owner, caplog):
    caplog.set_level(logging.DEBUG, "bookkeeping")
    code = code_of(owner)
    phone_with(code)
    phone_with(code)
    assert "/accounts/phone/ answered 403" in caplog.text
    assert code not in caplog.text + str(SignInCode.objects.values().get())


@pytest.mark.parametrize("code", ["", "wrong", "\x00한글", "x" * 10_000], ids=["empty", "wrong", "odd", "long"])
def test_any_other_code_is_refused_in_words(code_of, owner, code):
    code_of(owner)
    answer = Client().post(SIGN_IN, {"code": code})
    assert answer.status_code == 403
    assert "QR 코드를 새로" in answer.text


@pytest.mark.parametrize("change", ["time", "newer code", "password", "deactivated", "removed", "removed and back"])
def test_what_voids_a_code(code_of, member, shop, change):
    user = member("employee")
    code = code_of(user)
    if change == "time":
        SignInCode.objects.update(expires_at=timezone.now())
    elif change == "newer code":
        code_of(user)
    elif change == "password":
        user.set_password(PASSWORD * 2)
    elif change == "deactivated":
        user.is_active = False
    else:
        user.memberships.get().delete()
    if change == "removed and back":
        shop.memberships.create(user=user, role="employee")
    user.save()
    assert Client().post(SIGN_IN, {"code": code}).status_code == 403


def test_a_code_for_another_shop_ends_its_makers_last_one(code_of, owner, outsider):
    first = code_of(owner)
    other_shop = outsider.memberships.get().shop
    _stored, outsiders = codes.make(outsider.memberships.get())
    _stored, second = codes.make(other_shop.memberships.create(user=owner, role="bookkeeper"))
    assert [user_id(phone_with(code)) for code in (first, second, outsiders)] == [0, owner.pk, outsider.pk]


def test_changing_the_password_signs_the_phone_out(code_of, owner, shop):
    phone = phone_with(code_of(owner))
    owner.set_password(PASSWORD * 2)
    owner.save()
    assert phone.get(reverse("shop", args=[shop.pk]))["Location"].startswith("/accounts/login/")


@pytest.mark.parametrize("was_signed_in", [False, True])
def test_it_does_not_skip_two_step_sign_in(code_of, owner, outsider, browser_of, was_signed_in):
    secret = two_step.set_up(two_step.signed_in(owner))
    phone = phone_with(code_of(owner), browser_of(outsider) if was_signed_in else None)
    assert not user_id(phone)
    phone.post(reverse("mfa_authenticate"), two_step.code(secret))
    assert user_id(phone) == owner.pk


def test_staff_who_must_set_up_two_steps_get_no_code(code_of, owner, browser_of, scan, settings):
    owner.is_staff = settings.STAFF_NEED_TOTP = True
    owner.save()
    assert scan(browser_of(owner)) == []


def test_it_is_not_the_password_where_that_is_asked_again(code_of, owner):
    answer = phone_with(code_of(owner)).get(reverse("mfa_activate_totp"))
    assert answer["Location"].startswith(reverse("account_reauthenticate"))


def test_only_its_maker_sees_what_became_of_it(code_of, owner, browser, browser_of, member, shop):
    code = code_of(owner)
    state = f"{reverse('phone_code_state', args=[shop.pk])}?id={SignInCode.objects.get().pk}"
    assert browser.get(state).status_code == 204
    phone_with(code)
    assert "A phone has used" in browser.get(state).text
    assert "has expired" in browser_of(member("employee")).get(state).text


@pytest.mark.races
@pytest.mark.django_db(transaction=True)
def test_two_requests_at_once_use_it_once(shop):
    member = shop.memberships.get()
    _stored, code = codes.make(member)
    outcomes = overlap(lambda: codes.redeem(code), lambda: codes.redeem(code), write='UPDATE "phone_')
    assert outcomes.count(member) == 1
    assert sum(isinstance(each, RefusedError) for each in outcomes) == 1
