from datetime import datetime, time

import pytest
from django.utils import timezone

from bookkeeping.routine import costs, services, wages
from bookkeeping.routine.checklist import Checklist
from tests.bookkeeping.bank.conftest import answer, bank, book_all, import_lines, imported, record, say  # noqa: F401
from tests.bookkeeping.bank.lists import on

MARCH = on(3, 1)


@pytest.fixture(autouse=True)
def today_is(monkeypatch):
    def set_day(day):
        now = datetime.combine(day, time(12), timezone.get_default_timezone())
        monkeypatch.setattr(timezone, "now", lambda: now)

    set_day(on(5, 20))
    return set_day


@pytest.fixture
def declare(shop):
    """A cost that has run since January: by default the rent."""

    def add(**changes):
        usual = {"merchant": "별빛빌딩", "account": "rent", "total_krw": 1_650_000, "day": 15}
        cost = costs.save(shop, **usual | changes)
        cost.first_month = on(1, 1)
        cost.save()
        return cost

    return add


@pytest.fixture
def item_of(shop):
    return lambda cost, month=MARCH: next(each for each in Checklist(shop, month).costs if each.key == cost.key)


@pytest.fixture
def enter(shop, owner):
    return lambda cost, month=MARCH, **more: services.enter(shop, month, cost.key, user=owner, **more)


@pytest.fixture
def pay(shop, owner):
    """By default 2,500,000 to an employee on 25 March, of which 2,226,500 is left."""

    def record_pay(answered=(), **changes):
        usual = {"merchant": "김도윤", "total_krw": 2_500_000, "purchased_on": on(3, 25)}
        if "worker" not in changes:
            usual |= {"income_tax_krw": 35_000, "insurance_krw": 235_000}
        return wages.record(shop, wages.Pay(**usual | changes), user=owner, answered=answered)

    return record_pay
