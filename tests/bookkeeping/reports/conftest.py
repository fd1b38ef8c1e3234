from datetime import date

import pytest
from django.utils import timezone

from bookkeeping.shops import profile

TODAY = date(2026, 8, 20)


@pytest.fixture(autouse=True)
def set_today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr(timezone, "localdate", lambda *_args: day)

    set_to(TODAY)
    return set_to


@pytest.fixture
def restaurant_as(shop):
    def set_up(taxpayer):
        profile.update_profile(shop, trade="restaurant", has_employees=True)
        profile.set_taxpayer(shop, taxpayer=taxpayer, starts_on=date(2020, 1, 1))
        return shop

    return set_up


@pytest.fixture
def restaurant(restaurant_as):
    return restaurant_as("general")


@pytest.fixture
def sell(post):
    def sell_on(day, total_krw, **changes):
        usual = {"kind": "sale", "channel": "other", "evidence": "plain", "merchant": ""}
        return post(purchased_on=day, total_krw=total_krw, **usual | changes)

    return sell_on


@pytest.fixture
def buy(post):
    """By card, with VAT of an eleventh."""

    def buy_on(day, total_krw, account, **changes):
        return post(purchased_on=day, total_krw=total_krw, account=account, **{"vat_krw": total_krw // 11} | changes)

    return buy_on
