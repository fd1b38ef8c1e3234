import io

import pytest

from bookkeeping.statements import booking, importing
from tests.statement_files import as_text, table


@pytest.fixture
def imported(shop, owner):
    def import_rows(layout, *rows):
        file = io.BytesIO(as_text(table(layout, *rows)))
        return importing.accept(importing.receive(shop, f"{layout}.csv", file, user=owner), user=owner)

    return import_rows


@pytest.fixture
def book_all(shop, owner):
    return lambda: booking.book(shop, list(shop.statement_rows.values_list("pk", flat=True)), user=owner)
