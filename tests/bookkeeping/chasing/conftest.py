import itertools

import pytest
from django.test import Client

from bookkeeping.chasing import links, services
from bookkeeping.reconciliation import entries
from tests.bookkeeping.bank.conftest import bank, import_lines, say  # noqa: F401
from tests.bookkeeping.bank.lists import charge, moved
from tests.bookkeeping.factories import DAY, as_file, picture, values_of
from tests.bookkeeping.review.owner import book_and_answer
from tests.bookkeeping.statements.conftest import imported  # noqa: F401


@pytest.fixture
def keeper(member):
    return member("bookkeeper")


@pytest.fixture
def typed(shop, owner):
    """A purchase of 8,700 with no evidence, which the usual receipt of these tests shows."""
    values = values_of(total_krw=8_700, merchant="달토끼 분식", evidence="plain")
    return entries.record(shop, values, user=owner)


@pytest.fixture
def charged(shop, owner, imported):  # noqa: F811
    """The same purchase as a card company's row."""
    imported("shinhan", charge(DAY, "달토끼 분식", 8_700))
    book_and_answer(shop, list(shop.statement_rows.values_list("pk", flat=True)), owner)
    return shop.entries.get(evidence="card_slip")


@pytest.fixture
def transferred(shop, bank, say):  # noqa: F811
    """The same purchase as a transfer to the seller's own name."""
    bank(moved(DAY, "박순자", 8_700))
    say("박순자", "supplies")
    return shop.entries.get(is_from_bank=True)


@pytest.fixture
def ask(shop, keeper):
    return lambda *purchases: services.ask(shop, [each.pk for each in purchases], user=keeper)


@pytest.fixture
def send():
    """As a visitor with no cookie. ``photos`` is how many new pictures, or their bytes."""
    numbers = itertools.count(100)

    def post(asked, entry=None, photos=1, note=""):
        purchase = asked.purchases.get(entry=entry) if entry else asked.purchases.get()
        files = [picture(next(numbers)) for _ in range(photos)] if isinstance(photos, int) else photos
        data = {"purchase": purchase.pk, "note": note, "file": [as_file(each) for each in files]}
        return Client(enforce_csrf_checks=True).post(links.path_of(asked), data)

    return post
