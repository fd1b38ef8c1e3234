import pytest
from django.urls import reverse

from bookkeeping.shops import profile
from tests.bookkeeping.bank.conftest import bank, import_lines  # noqa: F401
from tests.bookkeeping.reconciliation.conftest import api, edit, program_of, send  # noqa: F401
from tests.bookkeeping.statements.conftest import imported  # noqa: F401


@pytest.fixture(autouse=True)
def restaurant(shop):
    profile.update_profile(shop, trade="restaurant", has_employees=True)
    shop.refresh_from_db()


@pytest.fixture
def booked(imported, api):  # noqa: F811
    """Imports a list and books it in bulk."""

    def import_and_book(*rows, layout="shinhan"):
        imported(layout, *rows)
        return api.book().json()

    return import_and_book


@pytest.fixture
def page(browser, shop):
    return lambda: browser.get(reverse("seller_review", args=[shop.pk]))


@pytest.fixture
def asked(page):
    return lambda: page().context["questions"]


@pytest.fixture
def tap(browser, shop):
    """Sends a question's form as its page has it, and returns the page that follows."""

    def answer(question, account):
        form = {"purchases": question.tokens, "account": account}
        if question.is_about_seller:
            form["for_seller"] = "yes"
        return browser.post(reverse("answer_account", args=[shop.pk]), form, follow=True)

    return answer
