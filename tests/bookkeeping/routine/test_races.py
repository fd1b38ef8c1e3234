import pytest

from bookkeeping.common.errors import RefusedError
from tests.bookkeeping.bank.lists import on
from tests.bookkeeping.statements.purchases import totals
from tests.bookkeeping.test_races import overlap

pytestmark = [pytest.mark.races, pytest.mark.django_db(transaction=True)]


def test_two_people_at_once_enter_a_months_cost_once(shop, declare, enter):
    rent = declare()
    _, second = overlap(lambda: enter(rent), lambda: enter(rent, purchased_on=on(3, 28)))
    assert isinstance(second, RefusedError)
    assert totals(shop) == [1_650_000]
