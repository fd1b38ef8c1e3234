import pytest
from django.utils import timezone

from bookkeeping import cli, commands
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, User


@pytest.fixture
def add_shop(db, monkeypatch):
    monkeypatch.setattr(commands, "migrate", lambda: None)  # the tests' database is migrated
    monkeypatch.setattr(cli, "load_env_file", lambda: None)
    return lambda *flags: cli.main(["add-shop", "달빛 분식", "--owner", "new@example.com", *flags])


def test_the_trade_is_set(add_shop):
    add_shop("--trade", "bakery")
    assert Shop.objects.get().trade == "bakery"


def test_the_taxpayer_type_also_covers_earlier_years(add_shop):
    add_shop("--taxpayer", "simplified")
    long_ago = timezone.localdate().replace(year=2020, day=1)
    assert profile.taxpayer_on(Shop.objects.get(), long_ago) == "simplified"


@pytest.mark.parametrize(
    ("flags", "expected"), [(["--employees", "yes"], True), (["--employees", "no"], False), ([], None)]
)
def test_employees_are_yes_no_or_not_said(add_shop, flags, expected):
    add_shop(*flags)
    assert Shop.objects.get().has_employees is expected


def test_a_business_number_may_have_hyphens(add_shop):
    add_shop("--business-number", "123-45-67891")
    assert Shop.objects.get().business_number == "1234567891"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--trade", "cafe"], "one of: restaurant, bakery"),
        (["--business-number", "1234567890"], "not a valid business"),
    ],
)
def test_a_wrong_value_is_explained_and_makes_nothing(add_shop, capsys, flags, message):
    assert add_shop(*flags) == 1
    assert message in capsys.readouterr().err
    assert not Shop.objects.exists()
    assert not User.objects.exists()
