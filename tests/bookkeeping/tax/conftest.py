from datetime import date

import pytest

from bookkeeping.shops import profile


@pytest.fixture
def restaurant(shop):
    profile.update_profile(shop, trade="restaurant", has_employees=True)
    profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2020, 1, 1))
    return shop
