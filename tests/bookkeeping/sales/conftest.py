import pytest

from tests.bookkeeping.sales.lists import Lists


@pytest.fixture
def lists(shop, owner):
    return Lists(shop, owner)
