from datetime import timedelta

import pytest

from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.services import post_entry
from bookkeeping.shops.models import Role
from tests.bookkeeping.api.refusals import invalid_fields
from tests.bookkeeping.factories import DAY, values_of

NOTHING = {"sales_krw": 0, "expenses_krw": 0, "assets_krw": 0, "private_krw": 0, "open_questions": 0}
DAY_BEFORE = DAY - timedelta(days=1)


def test_each_flow_has_its_total_with_vat(api, post):
    post()
    post(kind="sale", total_krw=90_000)
    post(kind="asset", total_krw=2_200_000)
    post(account="private", total_krw=7_000)
    totals = {"sales_krw": 90_000, "expenses_krw": 11_000, "assets_krw": 2_200_000, "private_krw": 7_000}
    assert api.summary() == NOTHING | totals


@pytest.mark.parametrize(
    ("days", "expenses_krw"),
    [({"start": DAY}, 11_000), ({"end": DAY_BEFORE}, 500), ({"start": "", "end": ""}, 11_500)],
)
def test_either_day_may_be_left_out(api, post, days, expenses_krw):
    post()
    post(total_krw=500, purchased_on=DAY_BEFORE)
    assert api.summary(**days)["expenses_krw"] == expenses_krw


def test_days_in_the_wrong_order_are_refused(api):
    assert invalid_fields(api.read("summary", start=DAY, end=DAY_BEFORE)) == ["end"]


def test_samples_are_in_no_figure(api, shop, owner, read):
    post_entry(shop, values_of(), user=owner, basis=Basis.PERSON, is_sample=True)
    shop.receipts.filter(pk=read(total_krw=8_600).pk).update(is_sample=True)
    assert api.summary() == NOTHING


def test_a_waiting_receipt_is_a_question_whatever_the_days(api, read):
    read(total_krw=8_600)
    assert api.summary(end=DAY_BEFORE) == NOTHING | {"open_questions": 1}


def test_an_entry_with_an_old_violation_is_a_question(api, shop, post):
    shop.entries.filter(pk=post().pk).update(purchased_on="1026-03-02", may_break_rules=True)
    assert api.summary()["open_questions"] == 1


def test_another_shops_books_are_in_no_figure(program_of, outsider, post, read):
    post()
    read(total_krw=8_600)
    assert program_of(outsider).summary() == NOTHING


@pytest.mark.parametrize(("role", "status"), [(Role.ACCOUNTANT, 200), (Role.EMPLOYEE, 403)])
def test_the_summary_is_for_those_who_read_the_books(program_of, member, role, status):
    assert program_of(member(role)).read("summary").status_code == status
