"""What ends with an owner's role, and that the last owner stays."""

import pytest
from django.test import Client
from django.urls import reverse

from bookkeeping.api import tokens
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import invitations, members, password_links, users
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import PASSWORD


def deactivate(member):
    member.user.is_active = False
    users.update_account(member.user)


@pytest.fixture(params=["removed", "demoted", "deactivated"])
def put_out(request):
    return {
        "removed": members.remove_member,
        "demoted": lambda member: members.change_role(member, role="employee"),
        "deactivated": deactivate,
    }[request.param]


@pytest.fixture
def partner(member):
    return member("owner")


@pytest.fixture
def staff(db, browser_of):
    return browser_of(User.objects.create_superuser("staff@example.com"))


def test_an_owners_invitations_end_with_the_role_and_anothers_do_not(shop, owner, partner, browser_of, put_out):
    invited = browser_of(partner).post(reverse("invite", args=[shop.pk]), {"email": "a@example.com", "role": "owner"})
    others = invitations.invite(shop, email="b@example.com", role="owner", by=owner)
    put_out(partner.memberships.get())
    assert Client().post(invited.context["link"], {"password": PASSWORD}).status_code == 404
    assert list(shop.invitations.all()) == [invitations.find_invitation(others)]


def test_an_invitation_with_no_known_maker_ends_when_any_owner_goes(shop, partner, member):
    token = invitations.invite(shop, email="a@example.com", role="owner")
    members.remove_member(member("employee").memberships.get())
    assert invitations.find_invitation(token)
    members.remove_member(partner.memberships.get())
    assert invitations.find_invitation(token) is None


def test_an_invitation_that_slips_in_as_its_maker_is_removed_does_not_work(shop, partner, outsider):
    members.change_role(partner.memberships.get(), role="employee")
    outsider.memberships.get().shop.memberships.create(user=partner, role="owner")
    assert (
        invitations.find_invitation(invitations.invite(shop, email="a@example.com", role="owner", by=partner)) is None
    )


def test_an_invitation_that_was_opened_before_it_ended_is_refused(shop, partner):
    opened = invitations.find_invitation(invitations.invite(shop, email="a@example.com", role="owner", by=partner))
    members.remove_member(partner.memberships.get())
    with pytest.raises(RefusedError):
        invitations.accept_invitation(opened, password=PASSWORD)


def test_an_owners_password_links_end_with_the_role(client, owner, partner, put_out):
    form = client.get(password_links.path_from_owner(owner, by=partner))["Location"]
    put_out(partner.memberships.get())
    client.post(form, {"password1": "taken-over-1", "password2": "taken-over-1"})
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)


def test_an_owners_tokens_end_with_the_role(client, partner, put_out):
    headers = {"Authorization": f"Bearer {tokens.create(partner.memberships.get(), name='POS')}"}
    assert client.get("/api/v1/entries", headers=headers).status_code == 200
    put_out(partner.memberships.get())
    assert client.get("/api/v1/entries", headers=headers).status_code in (401, 403)


def test_a_pending_invitation_shows_its_role_and_maker(browser, shop, partner):
    invitations.invite(shop, email="a@example.com", role="accountant", by=partner)
    row = browser.get(reverse("shop_settings", args=[shop.pk])).text.split("a@example.com")[1].split("</form>")[0]
    assert "Accountant" in row
    assert f"Invited by {partner.email}" in row


def test_an_owner_who_cannot_sign_in_does_not_count(owner, partner, put_out):
    deactivate(partner.memberships.get())
    with pytest.raises(RefusedError):
        put_out(owner.memberships.get())


def save_members(staff, shop, *rows):
    stored = [row for row in rows if "id" in row]
    form = {"name": "새 이름", "memberships-TOTAL_FORMS": len(rows), "memberships-INITIAL_FORMS": len(stored)}
    form |= {f"memberships-{at}-{name}": value for at, row in enumerate(rows) for name, value in row.items()}
    return staff.post(reverse("admin:shops_shop_change", args=[shop.pk]), form, follow=True)


def row_of(user, **changes):
    member = user.memberships.get()
    return {"id": member.pk, "user": user.pk, "role": member.role} | changes


@pytest.mark.parametrize("change", [{"DELETE": "on"}, {"role": "employee"}])
def test_the_admin_keeps_the_last_owner_and_saves_nothing(staff, shop, owner, partner, change):
    page = save_members(staff, shop, row_of(owner, **change), row_of(partner, **change))
    assert "needs at least one owner" in page.text
    assert shop.memberships.filter(role="owner").count() == 2
    shop.refresh_from_db()
    assert shop.name == "한결식당"


def test_the_admin_hands_a_shop_over_in_one_save(staff, shop, owner, member, outsider):
    employee = member("employee")
    save_members(staff, shop, row_of(owner, role="accountant"), row_of(employee, role="owner"))
    assert shop.memberships.get(role="owner").user == employee
    save_members(staff, shop, row_of(employee, DELETE="on"), {"user": outsider.pk, "role": "owner"})
    assert shop.memberships.get(role="owner").user == outsider


def test_the_admin_does_not_move_a_membership_and_its_tokens_to_another_account(staff, shop, owner, outsider):
    save_members(staff, shop, row_of(owner) | {"user": outsider.pk})
    assert shop.memberships.get().user == owner


def test_the_admin_neither_deactivates_nor_deletes_the_last_owner(staff, shop, owner):
    page = staff.post(reverse("admin:shops_user_change", args=[owner.pk]), {"email": owner.email}, follow=True)
    assert "한결식당 needs at least one owner" in page.text
    staff.post(reverse("admin:shops_user_delete", args=[owner.pk]), {"post": "yes"})
    in_bulk = {"action": "delete_selected", "_selected_action": owner.pk, "post": "yes"}
    staff.post(reverse("admin:shops_user_changelist"), in_bulk)
    assert shop.memberships.get(user__is_active=True).user == owner


def test_the_admin_deactivates_an_owner_who_is_not_the_last(staff, partner):
    staff.post(reverse("admin:shops_user_change", args=[partner.pk]), {"email": partner.email})
    partner.refresh_from_db()
    assert not partner.is_active
