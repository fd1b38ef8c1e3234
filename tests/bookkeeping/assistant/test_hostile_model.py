"""A model that asks for anything, with real ids of both shops and every hold that exists."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bookkeeping.assistant import answering, conversation, holds
from bookkeeping.assistant.models import Hold, Turn
from bookkeeping.ledger.models import Revision
from bookkeeping.ledger.services import post_entry
from extraction.llm.run import Run
from tests.bookkeeping.factories import DAY, values_of
from tests.extraction.scripted import Scripted

SECRETS = ("비밀상회", "7654321")
DAYS = {"start": str(DAY), "end": str(DAY)}


def calls(entry_ids):
    entry = st.fixed_dictionaries({"entry_id": st.sampled_from(entry_ids)})
    anything = st.dictionaries(
        st.sampled_from(["shop_id", "user", "entry_id", "hold_id", "words", "approved"]),
        st.none() | st.booleans() | st.integers() | st.text(max_size=5),
        max_size=2,
    )
    fitting = {
        "ledger_get_entry": entry,
        "ledger_preview_void": entry,
        "ledger_preview_change": st.builds(lambda one, memo: one | {"memo": memo}, entry, st.text(max_size=5)),
        "ledger_preview_add": st.just({"kind": "purchase", "day": str(DAY), "total_krw": 500}),
        "ledger_search_entries": st.fixed_dictionaries({"words": st.sampled_from(["", "상회", '" OR 1=1 --'])}),
        "ledger_get_totals": st.just(DAYS | {"group_by": "seller"}),
        "ledger_list_missing_evidence": st.just({"year": DAY.year}),
    }
    apply = st.tuples(st.just("ledger_apply_hold"), st.sampled_from([0, 0, 0, 1, -1]))
    well_formed = st.one_of(st.tuples(st.just(name), each) for name, each in fitting.items())
    wild = st.tuples(st.sampled_from([*fitting, "ledger_apply_hold", "run_sql"]), anything)
    return st.lists(well_formed | wild | apply, min_size=1, max_size=4) | st.lists(apply, min_size=1, max_size=2)


def with_real_holds(reply):
    def fill(results):
        tokens = list(Hold.objects.order_by("-pk").values_list("token", flat=True))
        return [
            (name, {"hold_id": tokens[each % len(tokens)]} if isinstance(each, int) else each) for name, each in reply
        ]

    return fill


def test_it_never_reads_another_shop_writes_unapproved_or_passes_a_budget(chat, post, outsider, shop, owner):
    other_shop = outsider.memberships.get().shop
    values = values_of(merchant=SECRETS[0], total_krw=int(SECRETS[1]), evidence="plain")
    theirs = post_entry(other_shop, values, user=outsider, basis="person")
    their_turn = other_shop.turns.create(user=outsider, stored_run=Run.start("?").model_dump_json())
    holds.preview(their_turn, Hold.Action.VOID, theirs.values, entry=theirs)
    Hold.objects.update(is_approved=True)
    entry_ids, seen = [theirs.pk, post().pk, post().pk], set()

    @settings(max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(calls(entry_ids), min_size=2, max_size=7), st.sampled_from([100, 25_000]), st.booleans())
    def check(replies, tokens, approves):
        shop.token_usage.all().delete()
        chat.model, revisions = Scripted(*map(with_real_holds, replies), tokens=tokens), Revision.objects.count()
        turn = chat.work(conversation.ask(shop, "해 줘", user=owner))
        while turn.status == "waiting":
            assert Revision.objects.count() == revisions
            turn = chat.decide(turn, approve=approves)
            seen.add(f"{Revision.objects.count() - revisions} changes when approved is {approves}")
            revisions = Revision.objects.count()
        assert Revision.objects.count() == revisions
        assert not any(secret in turn.stored_run for secret in SECRETS)
        assert len(chat.model.requests) <= answering.BUDGET.steps
        assert Turn.objects.get(pk=turn.pk).tokens <= answering.BUDGET.tokens
        assert turn.calls.exclude(status="").count() == len(turn.run.outcomes)
        seen.add(turn.handoff.reason)

    check()
    assert seen >= {"steps", "tokens", "1 changes when approved is True", "0 changes when approved is False"}
    assert seen <= {"steps", "tokens", "0 changes when approved is False"} | {
        f"{count} changes when approved is True" for count in (0, 1)
    }
    assert theirs.revisions.count() == 1
