"""Two writers at once. ``python run.py races`` runs these on PostgreSQL, where row locks matter."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import by_hand, periods
from bookkeeping.reconciliation import rows
from bookkeeping.review import answers
from bookkeeping.sales import services as sales
from bookkeeping.shops import members, users
from bookkeeping.statements import booking, importing
from tests.bookkeeping.factories import DAY, shown_form, url, values_of
from tests.bookkeeping.statements.purchases import CARD, MONTH_END
from tests.statement_files import as_text, table

pytestmark = [pytest.mark.races, pytest.mark.django_db(transaction=True)]

PATIENCE_SECONDS = 60


class Rival:
    """An action in a thread of its own, which can tell when it has to wait for another connection."""

    def __init__(self, action):
        self.action = action
        self.backend_pid = None
        self.has_begun = threading.Event()
        self.has_ended = threading.Event()
        self.key_lookups = 0

    def run(self):
        if connection.vendor == "postgresql":
            connection.ensure_connection()
            self.backend_pid = connection.connection.info.backend_pid
        try:
            return outcome_of(self.action, self.watch)
        finally:
            self.has_ended.set()

    def watch(self, execute, sql, *arguments):
        if sql.startswith("BEGIN"):
            self.has_begun.set()
        if sql.startswith("SELECT") and "form_keys_formkey" in sql:
            self.key_lookups += 1
        return execute(sql, *arguments)

    def is_waiting(self):
        if self.key_lookups > 1:  # for the outcome of a form with its key
            return True
        if connection.vendor == "sqlite":  # whose transactions begin by taking the one write lock
            return self.has_begun.is_set()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_blocking_pids(%s)", [self.backend_pid])
            return bool(cursor.fetchone()[0])

    def wait_until_ended_or_blocked(self):
        for _ in range(PATIENCE_SECONDS * 100):
            if self.has_ended.wait(0.01) or self.is_waiting():
                return
        raise TimeoutError


def outcome_of(action, wrapper):
    try:
        with connection.execute_wrapper(wrapper):
            return action()
    except RefusedError as refusal:
        return refusal
    finally:
        connection.close()


def overlap(first, second, write='INSERT INTO "ledger_'):
    """Stops ``first`` between its checks and its first ``write``, and runs ``second`` as far as it gets.

    With a lock, ``second`` has to wait and then sees what ``first`` wrote. Without one, it finishes unseen, and
    ``first`` goes on with checks that are no longer true. Returns the result or the refusal of each.
    """
    has_checked = threading.Event()
    may_write = threading.Event()

    def stop_before_writing(execute, sql, *arguments):
        if sql.startswith(write):
            has_checked.set()
            assert may_write.wait(PATIENCE_SECONDS)
        return execute(sql, *arguments)

    rival = Rival(second)
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(outcome_of, first, stop_before_writing)]
        try:
            assert has_checked.wait(PATIENCE_SECONDS), running[0].result()
            running.append(pool.submit(rival.run))
            rival.wait_until_ended_or_blocked()
        finally:
            may_write.set()
        return [each.result() for each in running]


def test_two_refunds_cannot_together_exceed_their_purchase(shop, owner, post):
    purchase = post()

    def refund(total_krw):
        values = values_of(kind="refund", total_krw=total_krw, refund_of_id=purchase.pk)
        return lambda: by_hand.post_typed(shop, values, user=owner)

    _, second = overlap(refund(7_000), refund(6_000))
    assert isinstance(second, RefusedError)
    assert shop.entries.get(kind="refund").total_krw == -7_000


@pytest.mark.parametrize("month_comes_first", [True, False])
def test_a_months_total_and_a_days_sale_do_not_both_count(shop, owner, month_comes_first):
    def month():
        sales.set_month(shop, MONTH_END.replace(day=1), {"card": 9_000_000}, user=owner)

    def day():
        sales.post_day_sales(shop, MONTH_END - timedelta(days=5), {"card": 330_000}, user=owner)

    _, second = overlap(month, day) if month_comes_first else overlap(day, month)
    assert isinstance(second, RefusedError)
    assert shop.entries.count() == 1


def test_two_people_confirming_two_photos_of_one_purchase_make_one_entry(browser, browser_of, member, read, shop):
    def confirming(client, receipt):
        form = shown_form(client.get(url("receipt", receipt)))
        return lambda: client.post(url("confirm", receipt), form)

    photos = [read(total_krw=8_600, approval_number="30012345") for _ in range(2)]
    overlap(confirming(browser, photos[0]), confirming(browser_of(member("owner")), photos[1]))
    assert shop.entries.count() == 1


def test_two_people_confirming_one_receipt_make_one_entry(browser, browser_of, member, read, shop):
    receipt = read(total_krw=8_600)
    form = shown_form(browser.get(url("receipt", receipt)))
    colleague = browser_of(member("owner"))
    overlap(
        lambda: browser.post(url("confirm", receipt), form),
        lambda: colleague.post(url("confirm", receipt), form | {"total_krw": 8_700}),
    )
    assert shop.entries.get().total_krw == 8_600


def test_rows_booked_twice_make_one_entry_each(shop, owner):
    file = io.BytesIO(as_text(table("shinhan", CARD)))
    importing.accept(importing.receive(shop, "card.csv", file, user=owner), user=owner)
    row_ids = list(shop.statement_rows.values_list("pk", flat=True))

    def book():
        return booking.book(shop, row_ids, user=owner)

    overlap(book, book)
    assert shop.entries.count() == 1


def test_the_second_answer_about_a_seller_changes_nothing(shop, owner):
    file = io.BytesIO(as_text(table("shinhan", CARD | {"seller": "누리온"})))
    importing.accept(importing.receive(shop, "card.csv", file, user=owner), user=owner)
    row_id = shop.statement_rows.get().pk
    rows.book(shop, [row_id], user=owner)

    def say(account):
        return lambda: answers.answer_seller(shop, [f"r{row_id}"], account, user=owner)

    _, second = overlap(say("repairs"), say("goods"))
    assert isinstance(second, RefusedError)
    assert shop.entries.get().account == shop.seller_rules.get().account == "repairs"


def test_nothing_is_posted_into_a_period_that_is_being_closed(shop, owner, post):
    _, posting = overlap(lambda: periods.close(shop, DAY, DAY, user=owner), post)
    assert isinstance(posting, periods.ClosedPeriodError)
    assert not shop.entries.exists()


def test_one_form_sent_twice_at_once_takes_effect_once(browser_of, shop, owner):
    form = {"day": DAY.isoformat(), "card": "330,000", "insists": "on", "form_key": "one"}

    def tap(client):
        return lambda: client.post(reverse("day_sales", args=[shop.pk]), form)

    first, second = overlap(tap(browser_of(owner)), tap(browser_of(owner)))
    assert shop.entries.count() == 1
    assert second.url == first.url


def test_of_two_claims_that_both_found_no_key_one_runs(browser_of, shop, owner):
    form = {"day": DAY.isoformat(), "card": "330,000", "insists": "on", "form_key": "one"}
    both_have_looked = threading.Barrier(2, timeout=PATIENCE_SECONDS)

    def tap(client):
        has_looked = threading.Event()

        def wait_after_looking(execute, sql, *arguments):
            result = execute(sql, *arguments)
            if "form_keys_formkey" in sql and not has_looked.is_set():
                has_looked.set()
                both_have_looked.wait()
            return result

        return outcome_of(lambda: client.post(reverse("day_sales", args=[shop.pk]), form), wait_after_looking)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(tap, [browser_of(owner), browser_of(owner)])
    assert shop.entries.count() == 1
    assert second.url == first.url


def deactivate(member):
    member.user.is_active = False
    users.update_account(member.user)


WAYS_OUT = {
    "remove": members.remove_member,
    "demote": lambda member: members.change_role(member, role="employee"),
    "deactivate": deactivate,
}


@pytest.mark.parametrize(
    ("first_way", "second_way"),
    [("remove", "remove"), ("demote", "demote"), ("deactivate", "remove"), ("demote", "deactivate")],
)
def test_two_owners_who_put_each_other_out_leave_one(shop, member, first_way, second_way):
    member("owner")
    one, other = shop.memberships.order_by("pk")
    _, second = overlap(
        lambda: WAYS_OUT[first_way](one),
        lambda: WAYS_OUT[second_way](other),
        write=('DELETE FROM "shops_membership"', 'UPDATE "shops_membership"', 'UPDATE "shops_user"'),
    )
    assert isinstance(second, RefusedError)
    assert shop.memberships.get(role="owner", user__is_active=True) == other
