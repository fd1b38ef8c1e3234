"""What the entry routes take and give. The ledger's rules, as a program meets them, are in test_entry_rules."""

import unicodedata
from datetime import time, timedelta

import pytest
from django.utils import timezone

from bookkeeping.api.models import EntryKey
from bookkeeping.shops.models import Role
from tests.bookkeeping.api.refusals import invalid_fields, refusal
from tests.bookkeeping.factories import DAY


def test_three_keys_post_an_entry(api):
    answer = api.enter()
    assert answer.status_code == 201
    assert answer.json() == api.read(f"entries/{answer.json()['id']}").json()
    assert api.summary()["expenses_krw"] == 11_000


@pytest.mark.parametrize("kind", ["refund", "sale_refund"])
def test_money_that_comes_back_is_negative(api, kind):
    entry = api.enter(kind=kind, total_krw=-11_000, vat_krw=-1_000).json()
    assert (entry["total_krw"], entry["vat_krw"]) == (-11_000, -1_000)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"total_krw": -11_000}, "total_krw"),
        ({"kind": "refund"}, "total_krw"),
        ({"kind": "refund", "total_krw": -11_000, "vat_krw": 1_000}, "vat_krw"),
        ({"total_krw": 11_000.5}, "total_krw"),
        ({"total_krw": True}, "total_krw"),
        ({"total_krw": 10**12 + 1}, "total_krw"),
        ({"kind": None}, "kind"),
        ({"totl_krw": 1}, "totl_krw"),
        ({"business_number": "2148700019"}, "business_number"),
        ({"card_last4": "12*4"}, "card_last4"),
        ({"merchant": "가" * 201}, "merchant"),
        ({"purchased_time": "25:00"}, "purchased_time"),
        ({"lines": [{"name": "두부"}]}, "lines.0.amount_krw"),
        ({"lines": [{"amount_krw": 1}] * 501}, "lines"),
        ({"channel": "card"}, "channel"),
        ({"is_month_total": True}, "is_month_total"),
    ],
)
def test_a_bad_value_is_named(api, body, field):
    assert invalid_fields(api.enter(**body)) == [field]


def test_text_is_cleaned(api):
    name = unicodedata.normalize("NFD", " 새벽\n상회\0")
    entry = api.enter(merchant=name, business_number="214-87-00013", lines=[{"name": name, "amount_krw": 1}]).json()
    assert entry["merchant"] == entry["lines"][0]["name"] == "새벽 상회"
    assert entry["business_number"] == "2148700013"


@pytest.mark.parametrize(("channel", "evidence"), [("card", "card_slip"), ("cash_receipt",) * 2, ("baemin", "plain")])
def test_a_sale_gets_its_channels_evidence(api, channel, evidence):
    assert api.enter(kind="sale", channel=channel).json()["evidence"] == evidence


def test_an_entry_sent_back_unchanged_gets_no_revision(api, post):
    stored = post(purchased_time=time(9, 30, 15), card_last4="12*4", lines=[{"name": "두부", "amount_krw": 11_000}])
    entry = api.read(f"entries/{stored.pk}").json()
    assert api.change(stored.pk, **entry).json() == entry


def test_an_entry_can_be_changed_and_sent_back_whole(api, post):
    entry = api.read(f"entries/{post().pk}").json()
    changed = api.change(entry["id"], **entry | {"total_krw": 22_000, "id": 99, "basis": "printed"}).json()
    assert (changed["total_krw"], changed["vat_krw"]) == (22_000, 2_000)
    assert (changed["id"], changed["basis"]) == (entry["id"], "person")


def test_an_entry_that_was_read_can_be_posted_for_another_day(api, post):
    entry = api.read(f"entries/{post().pk}").json()
    assert api.enter(**entry | {"purchased_on": DAY - timedelta(days=20)}).status_code == 201


def test_a_change_keeps_what_the_api_does_not_show(api, post):
    entry = post(vat_override="not_deductible")
    api.change(entry.pk, memo="회식", reason="메모")
    entry.refresh_from_db()
    assert (entry.memo, entry.vat_override) == ("회식", "not_deductible")
    assert entry.revisions.get(number=2).reason == "메모"


def test_a_change_to_an_older_revision_is_refused(api, post):
    entry = post()
    assert api.change(entry.pk, memo="첫째", revision=1).status_code == 200
    assert refusal(api.change(entry.pk, memo="둘째", revision=1)) == (409, "refused")


@pytest.mark.parametrize("change", [{"kind": "refund"}, {"total_krw": -11_000}])
def test_the_kind_and_the_sign_cannot_change_alone(api, post, change):
    assert invalid_fields(api.change(post().pk, **change)) == ["total_krw"]


def test_the_kind_and_the_sign_change_together(api, post):
    assert api.change(post().pk, kind="refund", total_krw=-11_000).json()["vat_krw"] == -1_000


def test_a_purchase_becomes_an_asset_by_its_kind(api, post):
    assert api.change(post().pk, kind="asset").json()["kind"] == "asset"


def test_a_purchase_cannot_become_a_sale(api, post):
    assert refusal(api.change(post().pk, kind="sale")) == (409, "refused")


@pytest.mark.parametrize(
    "request_options",
    [
        {},
        {"data": "", "content_type": "application/json"},
        {"data": "{}", "content_type": "application/json"},
        {"data": "null", "content_type": "application/json"},
    ],
)
def test_voiding_and_restoring_need_no_body(api, post, request_options):
    address = f"/api/v1/entries/{post().pk}"
    assert api.post(f"{address}/void", **request_options).json()["is_void"] is True
    assert api.post(f"{address}/restore", **request_options).json()["is_void"] is False


def test_the_reason_for_voiding_is_kept(api, post):
    entry = post()
    api.void(entry.pk, reason="잘못 입력")
    assert entry.revisions.get(number=2).reason == "잘못 입력"


def test_a_key_posts_once(api):
    first, second = api.enter(key="a"), api.enter(key="a")
    assert (first.status_code, second.status_code) == (201, 200)
    assert second.json() == first.json()


def test_a_key_with_other_values_is_refused(api):
    api.enter(key="a")
    assert refusal(api.enter(key="a", total_krw=500)) == (409, "key_reused")


def test_a_refused_request_leaves_its_key_free(api):
    assert api.enter(key="a", vat_krw=10_000).status_code == 409
    assert api.enter(key="a", vat_krw=1_000).status_code == 201


def test_a_key_is_free_after_a_day(api):
    api.enter(key="a")
    EntryKey.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert api.enter(key="a", total_krw=500).status_code == 201


@pytest.mark.parametrize(
    ("role", "statuses"),
    [(Role.BOOKKEEPER, [201, 200, 200, 200]), (Role.ACCOUNTANT, [403] * 4), (Role.EMPLOYEE, [403] * 4)],
)
def test_only_those_who_keep_the_books_write(program_of, member, post, role, statuses):
    program, entry = program_of(member(role)), post()
    tried = [
        program.enter(total_krw=500),
        program.change(entry.pk, memo="메모"),
        program.void(entry.pk),
        program.restore(entry.pk),
    ]
    assert [each.status_code for each in tried] == statuses


def test_another_shops_entry_cannot_be_written(program_of, outsider, post):
    other, entry = program_of(outsider), post()
    tried = [other.change(entry.pk, memo="메모"), other.void(entry.pk), other.restore(entry.pk)]
    assert [each.status_code for each in tried] == [404] * 3


def test_another_shops_entry_cannot_be_refunded(program_of, outsider, post):
    answer = program_of(outsider).enter(kind="refund", total_krw=-500, refund_of_id=post().pk)
    assert invalid_fields(answer) == ["refund_of_id"]
