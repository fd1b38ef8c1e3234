import io

import pytest

from bookkeeping.reconciliation.bank import answers
from bookkeeping.statements import importing
from tests.bookkeeping.bank.lists import bank_lines
from tests.bookkeeping.reconciliation.conftest import answer, record  # noqa: F401
from tests.bookkeeping.statements.conftest import book_all, imported  # noqa: F401
from tests.statement_files import as_text


@pytest.fixture
def import_lines(shop, owner):
    def accept(lines):
        statement = importing.receive(shop, "통장.csv", io.BytesIO(as_text(lines)), user=owner)
        return importing.accept(statement, user=owner)

    return accept


@pytest.fixture
def bank(import_lines):
    return lambda *rows, **account: import_lines(bank_lines(rows, **account))


@pytest.fixture
def say(shop, owner):
    """Of the counterparty that has a row under this name."""

    def say_of(name, meaning, is_deposit=False):
        key = shop.statement_rows.filter(merchant=name, source="bank").latest("pk").counterparty
        answers.say_of_counterparty(shop, key, meaning, is_deposit=is_deposit, user=owner)

    return say_of
