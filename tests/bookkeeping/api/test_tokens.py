from argparse import Namespace

import pytest
from django.urls import reverse

from bookkeeping import commands
from bookkeeping.api import cli
from bookkeeping.api.models import Token
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import services
from tests.bookkeeping.api.conftest import Program
from tests.bookkeeping.factories import picture


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked(browser, shop):
    page = reverse("api_tokens", args=[shop.pk])
    secret = browser.post(page, {"name": "스캐너", "role": "employee"}).context["secret"]
    assert secret not in browser.get(page).text + str(Token.objects.values().get())
    assert Program(secret).upload(picture()).status_code == 202
    browser.post(reverse("revoke_token", args=[shop.pk, Token.objects.get().pk]))
    assert Program(secret).upload(picture()).status_code == 401


@pytest.mark.parametrize(("role", "statuses"), [("employee", (202, 403)), ("accountant", (403, 200))])
def test_a_token_has_only_its_roles_rights(program_of, owner, shop, role, statuses):
    api = program_of(owner, role)
    assert (api.upload(picture()).status_code, api.read("entries").status_code) == statuses


def test_a_token_never_outranks_or_outlives_its_member(program_of, member):
    user = member("bookkeeper")
    with pytest.raises(RefusedError):
        program_of(user, "owner")
    api = program_of(user)
    services.change_role(user.memberships.get(), role="employee")
    assert api.read("entries").status_code == 403
    services.remove_member(user.memberships.get())
    assert api.read("receipts").status_code == 401


@pytest.mark.parametrize("role", ["bookkeeper", "accountant"])
def test_a_member_who_is_no_owner_has_a_link_to_their_tokens(browser_of, member, shop, role):
    page = browser_of(member(role)).get(reverse("ledger", args=[shop.pk]))
    assert reverse("api_tokens", args=[shop.pk]) in page.text


def test_a_session_is_no_token(browser):
    assert browser.get("/api/v1/entries").status_code == 401


def test_past_the_limit_the_answer_says_when_to_return(api, settings, monkeypatch):
    settings.API_CALLS_PER_MINUTE = settings.API_CALLS_PER_MINUTE | {"requests": 2}
    monkeypatch.setattr("bookkeeping.api.access.time.time", lambda: 600_045)
    answers = [api.read("entries") for _ in range(3)]
    assert ([each.status_code for each in answers], answers[-1]["Retry-After"]) == ([200, 200, 429], "15")
    assert api.upload(picture()).status_code == 202


def test_the_command_needs_a_shop_only_for_a_member_of_several(shop, owner, capsys, monkeypatch):
    monkeypatch.setattr(commands, "migrate", lambda: None)
    args = Namespace(email="OWNER@example.com", shop=None, role=None, name="x")
    assert cli.run(args) == 0
    assert Program(capsys.readouterr().out.splitlines()[-1]).read("entries").status_code == 200
    args.shop = services.create_shop(name="2호점", owner=owner).pk
    assert (cli.run(Namespace(**vars(args) | {"shop": None})), cli.run(args)) == (1, 0)
    assert "--shop ID" in capsys.readouterr().err
