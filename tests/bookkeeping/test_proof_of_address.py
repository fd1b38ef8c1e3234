"""An owner invites kim@example.com and sets the password themselves. That account must not get Kim's shop."""

import re
from importlib import import_module

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping import cli, commands
from bookkeeping.office import onboarding
from bookkeeping.office.client_list import Listed
from bookkeeping.shops import invitations, members, password_links
from bookkeeping.shops.models import Invitation, Shop, User
from tests.bookkeeping.factories import PASSWORD, as_file
from tests.statement_files import as_text

KIM = "kim@example.com"
NEW_PASSWORD = "only-kim-knows-7"


@pytest.fixture
def staff(db):
    return User.objects.create_superuser("staff@example.com", PASSWORD)


@pytest.fixture
def impostor(shop, owner):
    """The owner's browser, signed in as Kim."""
    client = Client()
    token = invitations.invite(shop, email=KIM, role="employee", by=owner)
    client.post(reverse("join", args=[token]), {"password": PASSWORD})
    return client


@pytest.fixture
def list_for(staff, browser_of):
    def upload(email, *names):
        rows = [["상호", "대표 이메일"], *([name, email] for name in names or ["김씨네"])]
        return browser_of(staff).post(reverse("add_shops"), {"file": as_file(as_text(rows), "거래처.csv")})

    return upload


def shops_of(email):
    return set(Shop.objects.filter(memberships__user__email=email).values_list("name", flat=True))


def use(link, password=NEW_PASSWORD):
    """Whether the link set the password."""
    client = Client()
    opened = client.get(link)
    if opened.status_code != 302:
        return False
    return client.post(opened["Location"], {"password1": password, "password2": password}).status_code == 302


def staff_link(client, email):
    return client.post(reverse("client_password_link"), {"email": email}).context["link"]


def with_permission(codename):
    user = User.objects.create_user("clerk@example.com", PASSWORD, is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename=codename))
    return user


def test_the_offices_list_gives_an_unproved_account_nothing(impostor, list_for):
    list_for(KIM)
    assert impostor.get(reverse("inbox", args=[Shop.objects.get(name="김씨네").pk])).status_code == 404


def test_nor_as_the_bookkeeper(impostor, staff):
    onboarding.add_shops([Listed("김씨네", "", "", KIM, "", "")], by=staff)
    assert shops_of(KIM) == {"한결식당"}


def test_a_proved_account_gets_its_shop_at_once(outsider, list_for):
    assert list_for(outsider.email).context["invitations"] == []
    assert "김씨네" in shops_of(outsider.email)


def test_a_shop_that_waits_for_its_owner_is_not_added_twice(impostor, list_for):
    onboarding.add_shops([Listed("김씨네", "", KIM, "", "", "")], by=User.objects.get(is_staff=True))
    assert list_for(KIM).context["added"].known == ["김씨네"]


def test_one_link_and_a_new_password_take_up_all_the_shops_and_sign_others_out(impostor, list_for, browser_of):
    [(account, link)] = list_for(KIM, "김씨네", "김씨네 2호점").context["invitations"]
    kim = browser_of(account)
    assert "other than the present one" in kim.post(link, {"new_password": PASSWORD}).text
    assert kim.post(link).status_code == 200
    assert shops_of(KIM) == {"한결식당"}

    assert "김씨네 2호점" in kim.post(link, {"new_password": NEW_PASSWORD}, follow=True).text
    assert shops_of(KIM) == {"한결식당", "김씨네", "김씨네 2호점"}
    assert impostor.get(reverse("shops")).status_code == 302
    assert list_for(KIM, "김씨네 3호점").context["invitations"] == []


def test_that_link_alone_does_not_hand_over_the_account(impostor, list_for):
    [(account, link)] = list_for(KIM).context["invitations"]
    Client().post(link, {"new_password": NEW_PASSWORD, "password": NEW_PASSWORD})
    account.refresh_from_db()
    assert account.check_password(PASSWORD)


def test_a_link_from_staff_lets_the_real_person_in_after_the_invitation_expired(impostor, list_for, staff, browser_of):
    list_for(KIM)
    Invitation.objects.update(expires_at=timezone.now())
    assert use(staff_link(browser_of(staff), KIM))
    assert "김씨네" in shops_of(KIM)
    assert impostor.get(reverse("shops")).status_code == 302


def test_a_mailed_link_proves_the_address(impostor, list_for, settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "http://testserver"
    list_for(KIM)
    Client().post(reverse("account_reset_password"), {"email": KIM})
    assert use(re.search(r"http\S+", mailoutbox[0].body)[0])
    assert "김씨네" in shops_of(KIM)


def test_neither_an_owners_link_nor_changing_the_password_nor_another_invitation_proves_it(impostor, owner, list_for):
    list_for(KIM)
    change = {"oldpassword": PASSWORD, "password1": PASSWORD * 2, "password2": PASSWORD * 2}
    assert impostor.post(reverse("account_change_password"), change).status_code == 302
    second = Shop.objects.create(name="2호점")
    second.memberships.create(user=owner, role="owner")
    impostor.post(reverse("join", args=[invitations.invite(second, email=KIM, role="owner", by=owner)]))
    assert use(password_links.path_from_owner(User.objects.get(email=KIM), by=owner))
    assert shops_of(KIM) == {"한결식당", "2호점"}


def test_an_owners_link_cannot_be_passed_off_as_anothers(member, owner, staff):
    link = password_links.path_from_owner(member("employee"), by=owner)
    for origin in ("s_", f"s{staff.pk}_", "o_", ""):
        assert not use(link.replace(f"-o{owner.pk}_", f"-{origin}"))
    assert use(link)


def test_an_owners_link_undoes_the_proof(member, owner, list_for):
    user = member("employee")
    use(password_links.path_from_owner(user, by=owner))
    list_for(user.email)
    assert shops_of(user.email) == {"한결식당"}


def test_an_owners_link_ends_when_the_account_gets_another_shop(member, owner, list_for):
    user = member("employee")
    link = password_links.path_from_owner(user, by=owner)
    list_for(user.email)
    assert not use(link)


def test_add_shop_gives_the_shop_through_the_link_that_it_prints(impostor, monkeypatch, capsys):
    monkeypatch.setattr(commands, "migrate", lambda: None)
    monkeypatch.setattr(cli, "load_env_file", lambda: None)
    cli.main(["add-shop", "김씨네", "--owner", KIM])
    assert shops_of(KIM) == {"한결식당"}
    assert use(capsys.readouterr().out.split()[-1])
    assert "김씨네" in shops_of(KIM)


def test_the_admin_invites_an_unproved_account_and_does_not_add_it(impostor, staff, browser_of):
    other, kim = Shop.objects.create(name="김씨네"), User.objects.get(email=KIM)
    form = {"name": other.name, "memberships-TOTAL_FORMS": 1, "memberships-INITIAL_FORMS": 0}
    form |= {"memberships-0-user": kim.pk, "memberships-0-role": "owner"}
    page = browser_of(staff).post(reverse("admin:shops_shop_change", args=[other.pk]), form, follow=True)
    assert shops_of(KIM) == {"한결식당"}
    browser_of(kim).post(re.search(r"/join/[\w-]+/", page.text)[0], {"new_password": NEW_PASSWORD})
    assert "김씨네" in shops_of(KIM)


def test_the_admin_does_not_make_an_unproved_account_staff(impostor, staff, browser_of):
    address = reverse("admin:shops_user_change", args=[User.objects.get(email=KIM).pk])
    page = browser_of(staff).post(address, {"email": KIM, "is_active": "on", "is_staff": "on"}, follow=True)
    assert "Nobody has proved" in page.text
    assert not User.objects.get(email=KIM).is_staff


def test_a_changed_address_is_unproved(outsider, staff, browser_of, list_for):
    browser_of(staff).post(reverse("admin:shops_user_change", args=[outsider.pk]), {"email": KIM, "is_active": "on"})
    list_for(KIM)
    assert shops_of(KIM) == {"건너편 국수"}


def test_a_released_account_keeps_its_shops_and_its_link_but_is_unproved(shop, owner, staff, list_for):
    key = default_token_generator.make_token(owner)
    link = reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(owner), "key": key})
    import_module("bookkeeping.shops.migrations.0005_proof_of_address").mark_unproved(apps, None)
    list_for(owner.email)
    assert use(link)
    assert shops_of(owner.email) == {"한결식당"}
    assert shops_of(staff.email) == {"김씨네"}


def test_a_link_from_staff_is_logged_and_ends_with_their_standing(owner, staff, browser_of):
    link = staff_link(browser_of(staff), owner.email.upper())
    assert LogEntry.objects.get(user=staff).object_repr == owner.email
    User.objects.filter(pk=staff.pk).update(is_staff=False)
    assert not use(link)


def test_only_a_superuser_makes_a_link_for_staff(owner, staff, browser_of):
    clerk = browser_of(with_permission("change_user"))
    assert staff_link(clerk, staff.email) is None
    assert use(staff_link(clerk, owner.email))


def test_staff_who_only_add_shops_make_links_only_for_accounts_with_no_password(owner, browser_of):
    clerk = browser_of(with_permission("add_shop"))
    assert staff_link(clerk, owner.email) is None
    assert use(staff_link(clerk, User.objects.create_user(KIM).email))


def test_an_unknown_address_is_named_on_the_staffs_page(staff, browser_of):
    assert "No account has" in browser_of(staff).post(reverse("client_password_link"), {"email": KIM}).text


def test_a_former_member_is_told_why_to_sign_in_and_comes_back(client, shop, owner, member):
    user = member("employee")
    members.remove_member(user.memberships.get())
    link = reverse("join", args=[invitations.invite(shop, email=user.email, role="accountant", by=owner)])
    page = client.get(link).text
    assert "계정이 이미 있어요" in page
    sign_in = re.search(r'href="(/accounts/login/[^"]+)"', page)[1]
    assert client.post(sign_in, {"login": user.email, "password": PASSWORD})["Location"] == link
    client.post(link)
    assert user.memberships.get().role == "accountant"


def change_address(client, user, email, **more):
    address = reverse("admin:shops_user_change", args=[user.pk])
    return client.post(address, {"email": email, "is_active": "on", **more}, follow=True)


def withdrawal_form(shop, new_owner=None):
    form = {"name": shop.name, "memberships-TOTAL_FORMS": 1 if new_owner else 0, "memberships-INITIAL_FORMS": 0}
    if new_owner:
        form |= {"memberships-0-user": new_owner.pk, "memberships-0-role": "owner"}
    form |= {"invitations-TOTAL_FORMS": 1, "invitations-INITIAL_FORMS": 1}
    return form | {"invitations-0-id": shop.invitations.get().pk, "invitations-0-DELETE": "on"}


def withdraw_in_the_admin(client, shop, new_owner=None):
    form = withdrawal_form(shop, new_owner)
    return client.post(reverse("admin:shops_shop_change", args=[shop.pk]), form, follow=True)


def test_staff_see_and_take_back_a_shop_listed_under_the_wrong_address(impostor, list_for, staff, browser_of, outsider):
    [waiting] = list_for(KIM).context["added"].shops
    admin = browser_of(staff)
    assert KIM in admin.get(reverse("admin:shops_shop_change", args=[waiting.pk])).text
    withdraw_in_the_admin(admin, waiting, new_owner=outsider)
    assert use(staff_link(admin, KIM))
    assert waiting.memberships.get(role="owner").user == outsider


def test_the_only_owner_that_a_shop_waits_for_is_not_withdrawn(impostor, list_for, staff, browser_of):
    [waiting] = list_for(KIM).context["added"].shops
    assert "needs at least one owner" in withdraw_in_the_admin(browser_of(staff), waiting).text
    assert waiting.invitations.exists()


def test_an_owner_is_not_told_that_a_waiting_invitation_is_over(impostor, outsider, staff, browser_of):
    other = outsider.memberships.get().shop
    invitations.admit(other, User.objects.get(email=KIM), role="owner", by=staff)
    Invitation.objects.update(expires_at=timezone.now())
    page = browser_of(outsider).get(reverse("shop_settings", args=[other.pk])).text
    assert "The link has expired" not in page
    assert "Joins once the address is proved" in page


def test_the_same_list_names_who_still_waits_and_renews_only_an_expired_link(impostor, list_for, browser_of):
    [(account, first)] = list_for(KIM).context["invitations"]
    assert KIM in list_for(KIM).text
    assert browser_of(account).get(first).status_code == 200

    Invitation.objects.update(expires_at=timezone.now())
    [(account, second)] = list_for(KIM).context["invitations"]
    browser_of(account).post(second, {"new_password": NEW_PASSWORD})
    assert "김씨네" in shops_of(KIM)


def test_shops_wait_on_for_an_address_that_staff_take_from_its_account(impostor, list_for, staff, browser_of):
    [(account, link)] = list_for(KIM, "김씨네", "김씨네 2호점").context["invitations"]
    page = change_address(browser_of(staff), account, "lee@example.com")
    Client().post(link, {"password": NEW_PASSWORD})
    assert shops_of(KIM) == {"김씨네", "김씨네 2호점"}
    assert shops_of("lee@example.com") == {"한결식당"}
    assert "김씨네, 김씨네 2호점" in page.text


def test_an_account_does_not_get_a_new_address_and_become_staff_in_one_save(outsider, staff, browser_of):
    assert "Nobody has proved" in change_address(browser_of(staff), outsider, KIM, is_staff="on").text
    assert not User.objects.get(pk=outsider.pk).is_staff


def test_a_staff_account_can_change_its_address(staff, browser_of):
    clerk = with_permission("add_shop")
    for email in (KIM, "lee@example.com"):
        change_address(browser_of(staff), clerk, email, is_staff="on")
        assert User.objects.get(email=email).is_staff


def test_the_offices_list_makes_no_shop_for_an_owner_who_may_not_sign_in(list_for):
    User.objects.create_user(KIM, PASSWORD, is_active=False)
    page = list_for(KIM.upper())
    assert not Shop.objects.exists()
    assert f"{KIM} may not sign in" in page.text


def test_withdrawing_in_the_admin_after_the_person_joined_is_no_success(impostor, list_for, staff, browser_of):
    [waiting] = list_for(KIM).context["added"].shops
    admin, form = browser_of(staff), withdrawal_form(waiting)
    use(staff_link(admin, KIM))
    page = admin.post(reverse("admin:shops_shop_change", args=[waiting.pk]), form, follow=True)
    assert "Nothing was saved" in page.text
