import pytest
from django.urls import reverse

from bookkeeping.reconciliation import entries, rows
from tests.bookkeeping.api.conftest import api, program_of  # noqa: F401
from tests.bookkeeping.factories import shown_form, url, values_of
from tests.bookkeeping.statements.conftest import book_all, imported  # noqa: F401


@pytest.fixture
def record(shop, owner):
    """An entry that a person types: see values_of."""
    return lambda answered=(), covers=None, **changes: entries.record(
        shop, values_of(**changes), user=owner, answered=answered, covers=covers
    )


@pytest.fixture
def send(browser):
    """Opens a page with the entry form, and sends it with these changes."""
    return lambda address, **changes: browser.post(address, shown_form(browser.get(address)) | changes)


@pytest.fixture
def edit(send):
    return lambda entry, **changes: send(url("edit_entry", entry), **changes)


@pytest.fixture
def type_in(send, shop):
    return lambda **changes: send(reverse("new_entry", args=[shop.pk]), **changes)


@pytest.fixture
def answer(shop):
    """The oldest question about a row."""

    def reply(yes):
        row = shop.statement_rows.filter(state="asked").earliest("pk")
        rows.answer(shop, row.pk, about=rows.asked_about(row), yes=yes)

    return reply
