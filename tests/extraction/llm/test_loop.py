import threading
from dataclasses import replace
from itertools import groupby

import pytest
from pydantic import BaseModel, create_model

from extraction.llm.definitions import define
from extraction.llm.loop import Loop
from extraction.llm.run import DECLINED, Budget, Reason, Run, State
from extraction.llm.schemas import SchemaError
from extraction.llm.tools import MAX_RESULT_CHARS, Result, Tool
from tests.extraction.scripted import Scripted


class Nothing(BaseModel):
    pass


def tool(name, run=lambda asked: Result.ok({}), **options):
    return Tool(name, "Does it.", Nothing, run, **options)


def logging(log, name, result=None, **options):
    return tool(name, lambda asked: log.append(name) or result or Result.ok({}), **options)


def asks(*names):
    return [(name, {}) for name in names]


def statuses(run):
    return [result.status for _call, result in run.outcomes]


def test_the_states_come_in_order():
    seen = []
    loop = Loop(Scripted(asks("look"), "Done."), "", [tool("look")], on_change=lambda run: seen.append(run.state))
    loop.advance(Run.start("Hi"))
    order = "generating calls_requested validating executing returning_results generating done"
    assert [state for state, _ in groupby(seen)] == order.split()


def test_reads_run_together_and_writes_one_by_one_after_them():
    log, both = [], threading.Barrier(2, timeout=20)
    read = tool("read", lambda asked: Result.ok({"place": both.wait(), "logged": log.append("read")}))
    tools = [read, logging(log, "first", effect="write"), logging(log, "second", effect="write")]
    run = Loop(Scripted(asks("first", "read", "second", "read"), "Done."), "", tools).advance(Run.start("Hi"))
    assert (log, statuses(run)) == (["read", "read", "first", "second"], ["ok"] * 4)


@pytest.mark.parametrize("failing", ["unknown", "raises", "unsure", "refuses"])
def test_no_write_runs_after_a_failed_call(failing):
    log = []
    tools = [
        logging(log, "write", effect="write"),
        tool("raises", lambda asked: {}["secret"]),
        tool("unsure", lambda asked: Result.needs_info("Which?", "Ask.")),
        tool("refuses", lambda asked: Result.failed("No.", "Stop."), effect="write"),
    ]
    run = Loop(Scripted(asks(failing, "write"), "Sorry."), "", tools).advance(Run.start("Hi"))
    assert (log, run.outcomes[1][1].error[:7]) == ([], "Skipped")
    assert "secret" not in run.model_dump_json()


def test_each_write_has_its_own_decision():
    log = []
    tools = [logging(log, name, effect="write", before_approval=lambda asked: None) for name in ("one", "two")]
    loop = Loop(Scripted(asks("one", "two"), "Done."), "", tools)
    run = loop.advance(Run.start("Hi"))
    for approve in (True, False):
        assert loop.advance(run).state is State.WAITING_FOR_APPROVAL
        run.decide(approve=approve)
    assert (loop.advance(run).state, log, run.outcomes[1][1]) == (State.DONE, ["one"], DECLINED)
    with pytest.raises(ValueError, match="Nothing is waiting"):
        run.decide(approve=True)


def test_a_run_resumes_from_any_stored_state_with_one_result_a_call():
    stored, tools = [], [tool("look"), tool("write", effect="write")]
    loop = Loop(Scripted(lambda results: "Done." if results else asks("look", "write")), "", tools)
    replace(loop, on_change=lambda run: stored.append(run.model_dump_json())).advance(Run.start("Hi"))
    for each in stored:
        before = Run.model_validate_json(each).history
        run = loop.advance(Run.model_validate_json(each))
        assert (run.answer, statuses(run), run.history[: len(before)]) == ("Done.", ["ok", "ok"], before)


def test_no_request_is_sent_that_would_pass_the_token_budget():
    model = Scripted(asks("look"), tokens=25_000)
    run = Loop(model, "", [tool("look")]).advance(Run.start("How much?"))
    assert (run.reason, run.tokens, statuses(run)) == (Reason.TOKENS, 50_000, ["ok", "ok"])
    assert "How much?" in run.summary
    assert "look (ok)" in run.summary


def test_calls_of_a_reply_that_passed_the_token_budget_do_not_run():
    run = Loop(Scripted(asks("look"), tokens=70_000), "", [tool("look")]).advance(Run.start("Hi"))
    assert (run.reason, statuses(run)) == (Reason.TOKENS, ["error"])


def test_the_deadline_cuts_a_hanging_tool_and_keeps_the_other_results():
    release, log = threading.Event(), []
    tools = [tool("hang", lambda asked: release.wait()), tool("look"), logging(log, "write", effect="write")]
    run = Loop(Scripted(asks("hang", "look", "write")), "", tools, Budget(seconds=1)).advance(Run.start("Hi"))
    release.set()
    assert (run.reason, statuses(run), log) == (Reason.TIME, ["error", "ok", "error"], [])


def test_a_large_result_loses_rows_and_says_so():
    capped = Result.ok({"total": 7, "rows": ["가" * 100] * 500}).capped()
    assert len(capped.model_dump_json()) <= MAX_RESULT_CHARS
    assert (capped.data["total"], capped.data["truncated"], len(capped.data["rows"]) > 20) == (7, True, True)
    assert Result.ok({"text": "가" * 9_000}).capped().data is None


NULLABLE = create_model("Nullable", **{f"field{number}": (int | None, None) for number in range(9)})


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        ([tool(f"tool{number}") for number in range(21)], "21 tools"),
        ([replace(tool(name), arguments=NULLABLE) for name in "ab"], "18 union"),
        ([tool("same"), tool("same")], "unique"),
        ([tool("장부")], "letters"),
    ],
)
def test_limits_are_checked_before_anything_is_sent(tools, cause):
    model = Scripted("Hello.")
    with pytest.raises(SchemaError, match=cause):
        Loop(model, "", tools).advance(Run.start("Hi"))
    assert model.requests == []


def test_another_vendor_has_other_limits():
    assert len(define([replace(tool(f"tool{n}"), arguments=NULLABLE) for n in range(21)], "openai")) == 21
