"""The questions of the first visit, and of adding a shop."""

from datetime import date
from unittest.mock import Mock

import pytest
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import first_visit, profile
from bookkeeping.shops.models import Shop, User

pytestmark = pytest.mark.django_db

ANSWERS = {
    "name": "달빛 분식",
    "trade": "restaurant",
    "taxpayer": "simplified",
    "has_employees": "False",
    "business_number": "123-45-67891",
}
ACCOUNT = {"email": "kim@example.com", "password": "bap-jip-2026"}
UNSURE = dict.fromkeys(("trade", "taxpayer", "has_employees"), "unsure")


@pytest.fixture
def set_up(client):
    return lambda data: client.post(reverse("setup", query={"key": first_visit.key()}), data)


def profile_of_new_shop():
    shop = Shop.objects.get(name=ANSWERS["name"])
    return shop.trade, profile.taxpayer_on(shop, date(2025, 3, 1)), shop.has_employees


def assert_shows_all_that_was_typed(page):
    assert '"restaurant" selected' in page.text
    ticked = [tag for tag in page.text.split("<input") if " checked" in tag.partition(">")[0]]
    assert [tag.split('value="')[1].partition('"')[0] for tag in ticked] == ["simplified", "False"]
    for typed in ("달빛 분식", *ACCOUNT.values()):
        assert f'value="{typed}"' in page.text
    assert "no-store" in page["Cache-Control"]
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (ANSWERS, ("restaurant", "simplified", False)),
        (ANSWERS | UNSURE, ("", "", None)),
        ({"name": ANSWERS["name"]}, ("", "", None)),
    ],
)
class TestTheAnswersBecomeTheProfile:
    def test_on_the_first_visit(self, set_up, answers, expected):
        set_up(answers | ACCOUNT)
        assert profile_of_new_shop() == expected

    def test_on_adding_a_shop(self, browser, answers, expected):
        browser.post(reverse("shops"), answers)
        assert profile_of_new_shop() == expected


def test_an_error_loses_nothing(set_up):
    page = set_up(ANSWERS | ACCOUNT | {"business_number": "123-45-67890"})
    assert_shows_all_that_was_typed(page)
    assert 'value="123-45-67890"' in page.text


def test_a_refusal_makes_nothing_and_loses_nothing(set_up, monkeypatch):
    monkeypatch.setattr(profile, "set_taxpayer", Mock(side_effect=RefusedError("Not now.")))
    page = set_up(ANSWERS | ACCOUNT)
    assert "Not now." in page.text
    assert_shows_all_that_was_typed(page)
    assert not Shop.objects.exists()


def test_switching_the_language_loses_nothing_and_saves_nothing(set_up, settings):
    page = set_up(ANSWERS | ACCOUNT | {"language": "ko"})
    assert "어떤 가게인가요?" in page.text
    assert page.cookies[settings.LANGUAGE_COOKIE_NAME].value == "ko"
    assert_shows_all_that_was_typed(page)
