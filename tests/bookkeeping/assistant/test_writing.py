from datetime import timedelta

import pytest
from django.utils import timezone

from bookkeeping.assistant import conversation, holds, queue
from bookkeeping.assistant.models import Hold, Turn
from bookkeeping.ledger import periods, services
from bookkeeping.shops.models import Membership, User
from tests.bookkeeping.factories import DAY


@pytest.fixture
def entry(chat, post):
    return post(account="travel", merchant="바른주유소")


@pytest.fixture
def waiting(chat, entry):
    return chat.propose("ledger_preview_change", entry_id=entry.pk, account="차량유지비")


def account_of(entry):
    entry.refresh_from_db()
    return entry.account


def last_result(turn):
    return turn.run.outcomes[-1][1]


def test_a_change_waits_and_is_made_once_approved(chat, entry, waiting, owner):
    assert (waiting.status, account_of(entry), entry.revision) == ("waiting", "travel", 1)
    turn = chat.decide(waiting)
    assert (turn.status, last_result(turn).status, account_of(entry)) == ("done", "ok", "vehicle")
    assert entry.revisions.last().made_by == owner
    assert list(turn.calls.order_by("pk").values_list("status", flat=True)) == ["ok", "ok"]


def test_declining_is_the_tools_result(chat, entry, waiting):
    assert "declined" in last_result(chat.decide(waiting, approve=False)).error
    assert account_of(entry) == "travel"
    assert chat.result("ledger_apply_hold", hold_id=Hold.objects.get().token).status == "needs_info"


def test_a_new_question_declines_what_waits(chat, entry, waiting):
    chat.ask("네.")
    assert "declined" in chat.model.results[-1].error
    conversation.decide(waiting, token=Hold.objects.get().token, approve=True)
    assert (chat.work(waiting).status, account_of(entry)) == ("stopped", "travel")


def test_a_second_click_does_not_approve_the_next_change(chat, post, shop):
    previews = [("ledger_preview_void", {"entry_id": post().pk}) for _ in range(2)]

    def apply_both(results):
        return [("ledger_apply_hold", {"hold_id": each.data["hold_id"]}) for each in results]

    turn = chat.ask(previews, apply_both, "끝.")
    token = conversation.waiting_hold(turn).token
    for _ in range(2):
        conversation.decide(turn, token=token, approve=True)
        turn = chat.work(turn)
    assert (turn.status, shop.entries.live().count()) == ("waiting", 1)


def test_a_crash_after_the_write_makes_it_once(chat, shop):
    turn = chat.propose("ledger_preview_add", kind="purchase", day=str(DAY), total_krw=35_000)
    token = conversation.waiting_hold(turn).token
    conversation.decide(turn, token=token, approve=True)
    holds.apply(queue.claim(turn.pk), token)
    Turn.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    queue.sweep()
    assert last_result(chat.work(turn)).data["entry_id"] == shop.entries.get().pk


@pytest.mark.parametrize(
    ("meanwhile", "status"),
    [
        (lambda entry: Hold.objects.update(expires_at=timezone.now()), "needs_info"),
        (lambda entry: services.amend_entries(entry.shop, {entry.pk: {"memo": "메모"}}, user=None), "needs_info"),
        (lambda entry: periods.close(entry.shop, DAY, DAY, user=entry.created_by), "error"),
        (lambda entry: Membership.objects.update(role="accountant"), "error"),
        (lambda entry: User.objects.update(is_active=False), "error"),
    ],
    ids=["expired", "edited", "closed", "demoted", "deactivated"],
)
def test_all_is_checked_again_after_approval(chat, entry, waiting, meanwhile, status):
    meanwhile(entry)
    assert (last_result(chat.decide(waiting)).status, account_of(entry)) == (status, "travel")


@pytest.mark.parametrize("hold_id", ["", "hold_0000000000000000"])
def test_a_write_without_a_hold_needs_info(chat, hold_id):
    assert chat.result("ledger_apply_hold", hold_id=hold_id).status == "needs_info"


def test_a_hold_is_only_its_askers(chat, entry, member):
    token = chat.result("ledger_preview_void", entry_id=entry.pk).data["hold_id"]
    chat.user = member("bookkeeper")
    assert chat.result("ledger_apply_hold", hold_id=token).status == "needs_info"


def test_a_likely_repeat_is_shown_and_one_that_appears_later_outdates_the_hold(chat, post, shop):
    sale = {"kind": "sale", "day": str(DAY), "total_krw": 70_000, "channel": "baemin"}
    turn = chat.propose("ledger_preview_add", **sale)
    typed = post(kind="sale", total_krw=70_000, channel="baemin")
    assert (last_result(chat.decide(turn)).status, shop.entries.count()) == ("needs_info", 1)
    turn = chat.propose("ledger_preview_add", **sale)
    assert conversation.waiting_hold(turn).alike == [typed.pk]
    assert (last_result(chat.decide(turn)).status, shop.entries.count()) == ("ok", 2)


def test_a_new_total_needs_its_vat(chat, entry):
    assert chat.result("ledger_preview_change", entry_id=entry.pk, total_krw=55_000).status == "needs_info"
    chat.decide(chat.propose("ledger_preview_change", entry_id=entry.pk, total_krw=55_000, vat_krw=5_000))
    assert entry.parts.values_list("total_krw", "supply_krw", "vat_krw").get() == (55_000, 50_000, 5_000)


def test_voiding_closes_the_receipt_only_once_approved(chat, read):
    receipt = read()
    turn = chat.propose("ledger_preview_void", entry_id=receipt.entry.pk)
    assert chat.shop.receipts.get().closed_as == ""
    chat.decide(turn)
    assert (chat.shop.receipts.get().closed_as, chat.shop.entries.live().count()) == ("voided", 0)
