"""Imports and undos in batches: here a batch is two rows."""

import io
from datetime import timedelta

import pytest
from django.utils import timezone

from bookkeeping.celery import STATEMENT_QUEUE
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.reports.summary import count_open_questions
from bookkeeping.statements import batching, importing, models, outlines, parsing, queue, steps, working
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import Job
from tests.bookkeeping.factories import DAY, url
from tests.bookkeeping.statements.purchases import CARD, HOMETAX, totals
from tests.statement_files import as_text, table

DAYS = [DAY - timedelta(days=ago) for ago in range(5, -1, -1)]
PURCHASES = [
    {"day": day.isoformat(), "seller": f"{serial}번 상점", "amount": 1_000 * serial, "approval": f"3000000{serial}"}
    for serial, day in enumerate(DAYS, 1)
]
CARD_LIST = as_text(table("shinhan", *reversed(PURCHASES)))
SALES_HEADER = ["판매한 날", "받은 돈"]
SALES_LIST = as_text([SALES_HEADER, *([day.isoformat(), 10_000] for day in DAYS)])


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "BATCH_ROWS", 2)


@pytest.fixture
def all_files_are_large(monkeypatch):
    for module in (models, queue, importing):
        monkeypatch.setattr(module, "LARGE_FILE_BYTES", 0)


@pytest.fixture
def started(shop, owner):
    signature = parsing.signature(SALES_HEADER)
    mapping = {"signature": signature, "source": "sales", "channel": "other", "columns": {"date": 0, "amount": 1}}
    shop.saved_mappings.create(signature=signature, mapping=mapping)

    def start(data=CARD_LIST, shop=shop):
        return importing.start(importing.receive(shop, "내역.csv", io.BytesIO(data), user=owner), Answers(), user=owner)

    return start


def work_until(is_enough):
    working.do_all_due(stopping=is_enough)


def status(statement):
    statement.refresh_from_db()
    return statement.status


def end_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_file_of_one_batch_needs_no_worker(started):
    assert started(as_text(table("shinhan", CARD))).status == "imported"


def test_a_longer_file_wakes_the_worker_for_statements(started, sent, shop, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        statement = started()
    assert sent.call_args.kwargs["queue"] == STATEMENT_QUEUE
    assert not shop.statement_rows.exists()
    working.do_all_due()
    assert status(statement) == "imported"
    assert statement.new_count == 6


def test_a_lost_message_is_sent_again_but_not_on_every_sweep(started, sent):
    started()
    queue.sweep()
    queue.sweep()
    assert sent.call_count == 1


def test_the_oldest_rows_go_first_and_the_page_shows_how_many(started, shop, browser):
    statement = started()
    work_until(shop.statement_rows.exists)
    assert list(shop.statement_rows.order_by("pk").values_list("day", flat=True)) == DAYS[:2]
    assert '<progress value="2" max="6">' in browser.get(statement.get_absolute_url()).text
    working.do_all_due()
    assert browser.get(statement.get_absolute_url(), headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_day_is_one_batch(started, shop):
    started(as_text([SALES_HEADER, *[[DAY.isoformat(), 1_000]] * 5]))
    working.do_all_due()
    assert totals(shop) == [5_000]
    assert shop.entries.count() == 1


def test_an_import_that_broke_off_goes_on_when_its_lease_ends(started, shop, monkeypatch):
    statement = started(SALES_LIST)
    add_rows = steps.add_rows

    def break_off_in_the_second(*arguments, **options):
        add_rows(*arguments, **options)
        if shop.statement_rows.count() > 2:
            raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(steps, "add_rows", break_off_in_the_second)
        working.do_all_due()
    assert totals(shop) == [10_000] * 2
    end_leases()
    working.do_all_due()
    assert status(statement) == "imported"
    assert totals(shop) == [10_000] * 6
    assert statement.row_count == 6


def test_an_import_that_keeps_breaking_off_leaves_nothing(started, shop):
    statement = started(SALES_LIST)
    work_until(shop.statement_rows.exists)
    Job.objects.update(tries=working.MAX_TRIES)
    working.do_all_due()
    assert status(statement) == "preview"
    assert "broke off" in statement.refusal
    assert totals(shop) == []


def test_a_worker_whose_job_was_taken_over_writes_no_more(started, shop):
    started()

    def take_over_after_the_first_batch():
        if shop.statement_rows.exists():
            Job.objects.update(attempt=99)
        return False

    work_until(take_over_after_the_first_batch)
    assert shop.statement_rows.count() == 2


def test_a_file_that_reads_differently_on_resuming_is_taken_back(started, shop):
    statement = started(SALES_LIST)
    work_until(shop.statement_rows.exists)
    saved = shop.saved_mappings.get()
    shop.saved_mappings.update(mapping=saved.mapping | {"channel": "yogiyo"})
    working.do_all_due()
    assert status(statement) == "preview"
    assert totals(shop) == []


def test_a_refusal_in_a_late_batch_takes_back_the_earlier_ones(started, shop, owner, browser):
    periods.close(shop, DAYS[4], DAYS[4], user=owner)
    statement = started(SALES_LIST)
    working.do_all_due()
    assert status(statement) == "preview"
    assert totals(shop) == []
    assert not shop.statement_rows.exists()
    assert "are closed" in browser.get(statement.get_absolute_url()).text


def test_a_period_closed_over_half_an_import_leaves_it_partly_in_and_says_so(started, shop, owner, browser):
    statement = started(SALES_LIST)
    work_until(shop.statement_rows.exists)
    period = periods.close(shop, DAYS[0], DAYS[-1], user=owner)
    working.do_all_due()
    assert status(statement) == "partial"
    assert count_open_questions(shop) == 1
    assert "Some of this file" in browser.get(statement.get_absolute_url()).text

    periods.reopen(period, user=owner, reason="to finish")
    started(SALES_LIST)
    working.do_all_due()
    assert totals(shop) == [10_000] * 6


def test_one_shops_overlapping_files_run_in_turn_and_add_each_row_once(started, shop):
    first = started()
    second = started(as_text(table("shinhan", PURCHASES[-1], CARD)))
    assert second.status == "importing"
    working.do_all_due()
    assert [status(first), status(second)] == ["imported", "imported"]
    assert [first.new_count, second.new_count] == [6, 1]


def test_a_long_import_keeps_no_other_shops_short_one_waiting(started, outsider, monkeypatch):
    short_list = as_text(table("shinhan", *PURCHASES[:3]))
    monkeypatch.setattr(queue, "LARGE_FILE_BYTES", len(short_list))
    long = started()
    short = started(short_list, outsider.memberships.get().shop)
    work_until(lambda: status(short) == "imported")
    assert status(long) == "importing"


def test_rows_that_an_undo_takes_in_the_middle_are_brought_again(started, shop, owner, imported):
    earlier = imported("shinhan", PURCHASES[0], PURCHASES[-1])
    started()
    work_until(lambda: shop.statement_rows.count() > 2)
    importing.undo(earlier, user=owner)
    working.do_all_due()
    assert shop.statement_rows.count() == 6


def test_a_purchase_booked_in_the_middle_gets_its_later_cancellation(started, shop, book_all):
    started(as_text(table("shinhan", PURCHASES[0] | {"day": DAY.isoformat(), "amount": -1_000}, *PURCHASES)))
    work_until(shop.statement_rows.exists)
    book_all()
    working.do_all_due()
    book_all()
    assert shop.entries.get(total_krw=-1_000).refund_of.total_krw == 1_000
    assert sum(totals(shop)) == 20_000


def test_batches_match_as_one_transaction_does(started, shop, owner, post, imported):
    post(total_krw=2_000, merchant="2번 상점", purchased_on=DAYS[1])
    post(total_krw=3_000, merchant="한길에너지", purchased_on=DAYS[2])
    imported("hometax_card", HOMETAX)
    cancellation = PURCHASES[0] | {"day": DAY.isoformat(), "amount": -1_000}
    data = as_text(table("shinhan", CARD, cancellation, *PURCHASES, PURCHASES[1] | {"approval": "39999999"}))

    def standing():
        return sorted(shop.statement_rows.values_list("key", "state", "question", "entry", "asked_entry"))

    at_once = importing.accept(importing.receive(shop, "내역.csv", io.BytesIO(data), user=owner), user=owner)
    expected = standing()
    importing.undo(at_once, user=owner)
    started(data)
    working.do_all_due()
    assert standing() == expected
    assert {state for _key, state, *_rest in expected} == {"open", "asked", "linked", "twin"}


def test_an_undo_runs_in_batches_newest_first(started, shop, browser, book_all):
    statement = started()
    working.do_all_due()
    book_all()
    browser.post(url("undo_statement", statement))
    work_until(lambda: len(totals(shop)) < 6)
    assert totals(shop) == [1_000, 2_000, 3_000, 4_000]
    working.do_all_due()
    assert status(statement) == "undone"
    assert totals(shop) == []


def test_an_undo_that_a_closed_period_refuses_takes_nothing(started, shop, owner, book_all):
    statement = started()
    working.do_all_due()
    book_all()
    periods.close(shop, DAYS[0], DAYS[0], user=owner)
    statement.refresh_from_db()
    with pytest.raises(RefusedError, match="closed"):
        importing.start_undo(statement, user=owner)
    assert status(statement) == "imported"
    assert statement.rows.count() == 6


@pytest.mark.parametrize(("closed", "expected"), [(DAYS[0], "partial"), (DAYS[-1], "imported")])
def test_a_queued_undo_that_is_refused_says_how_it_stands(started, shop, owner, book_all, closed, expected):
    statement = started()
    working.do_all_due()
    book_all()
    statement.refresh_from_db()
    importing.start_undo(statement, user=owner)
    periods.close(shop, closed, closed, user=owner)
    working.do_all_due()
    assert status(statement) == expected
    assert "closed" in statement.refusal


@pytest.mark.usefixtures("all_files_are_large")
def test_a_large_file_is_read_once_for_its_preview_and_by_the_worker(shop, owner, browser, monkeypatch):
    statement = importing.receive(shop, "내역.csv", io.BytesIO(CARD_LIST), user=owner)
    assert "waiting for its turn" in browser.get(statement.get_absolute_url()).text
    working.do_all_due()
    monkeypatch.delattr(outlines, "read")
    assert "6번 상점" in browser.get(statement.get_absolute_url()).text
    assert "이용카드" in browser.get(url("statement_columns", statement)).text


@pytest.mark.usefixtures("all_files_are_large")
def test_a_large_files_preview_is_made_again_after_another_import(shop, owner, imported):
    statement = importing.receive(shop, "내역.csv", io.BytesIO(CARD_LIST), user=owner)

    def new_count():
        statement.refresh_from_db()
        importing.outline_of(statement)
        working.do_all_due()
        statement.refresh_from_db()
        return importing.outline_of(statement).new_count

    assert new_count() == 6
    imported("shinhan", PURCHASES[0])
    assert new_count() == 5
