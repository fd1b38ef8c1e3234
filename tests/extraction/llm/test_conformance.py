"""One suite for all four wire formats, through the real SDKs."""

from dataclasses import replace

import pytest
from pydantic import BaseModel, Field

from extraction.llm.client import Client
from extraction.llm.history import Answers
from extraction.llm.loop import Loop
from extraction.llm.run import Budget, Reason, Run, State
from extraction.llm.settings import VENDORS, read_settings
from extraction.llm.tools import Result, Tool, ToolChoice
from tests.extraction.tool_vendors import Says, calls, choice_of, tools_of
from tests.extraction.vendors import Reply

pytestmark = pytest.mark.parametrize("vendor", VENDORS)
TEA, RICE = ("price", {"item": "차"}), ("price", {"item": "쌀"})


class Named(BaseModel):
    item: str = Field(max_length=20)
    count: int | None = Field(None, ge=1)


@pytest.fixture
def ran():
    return []


@pytest.fixture
def loop_at(server, ran):
    def record(asked):
        ran.append(asked.item)
        return Result.ok({"item": asked.item})

    tools = [
        Tool("price", "Looks up a price.", Named, record, examples=({"item": "차"},)),
        Tool("stock", "Counts the stock.", Named, record),
        Tool("order", "Orders it.", Named, record, effect="write", before_approval=lambda asked: None),
    ]
    return lambda vendor: Loop(Client(read_settings(vendor, server.environment(vendor))), "Be brief.", tools)


@pytest.fixture
def loop(loop_at, vendor):
    return loop_at(vendor)


def test_parallel_calls_are_answered_in_order_and_the_answer_streams(loop, server):
    server.will_say(Says("볼게요.", (TEA, RICE)), "둘 다 있어요.")
    shown = []
    run = replace(loop, on_text=shown.append).advance(Run.start("얼마야?"))
    assert (run.state, run.answer, run.steps, run.tokens) == (State.DONE, "둘 다 있어요.", 2, 240)
    assert server.results == [{"status": "ok", "data": {"item": x}, "error": None, "hint": None} for x in "차쌀"]
    assert shown[-3:] == ["", "둘 다 ", "둘 다 있어요."]
    assert '"strict": true' in server.sent() or "VALIDATED" in server.sent()


def test_signatures_survive_a_restart_and_a_later_question(loop_at, vendor, server, ran):
    server.will_say(calls(TEA, ("order", {"item": "쌀"})), "주문했어요.", "천만에요.")
    stored = loop_at(vendor).advance(Run.start("주문해 줘")).model_dump_json()
    run = Run.model_validate_json(stored)
    assert (run.state, run.waiting_call.name, ran) == (State.WAITING_FOR_APPROVAL, "order", ["차"])
    run.decide(approve=True)
    loop_at(vendor).advance(run)
    later = loop_at(vendor).advance(Run.start("고마워"), run.history)
    assert (later.answer, ran, server.refusals) == ("천만에요.", ["차", "쌀"], [])


def test_a_history_that_was_handed_off_can_go_on_here_or_at_any_other_vendor(loop, loop_at, server):
    server.will_say(Says("볼게요.", (TEA, RICE)), "네.")
    run = replace(loop, budget=Budget(steps=1)).advance(Run.start("얼마야?"))
    assert run.reason is Reason.STEPS
    assert loop.advance(Run.start("계속"), run.history).answer == "네."
    server.signed_calls.clear()
    assert [loop_at(other).advance(Run.start("계속"), run.history).answer for other in VENDORS] == ["네."] * 4


@pytest.mark.parametrize(("damage", "fault"), [("drop", "missing"), ("swap", "wrong order"), ("edit", "signature")])
def test_the_server_refuses_a_damaged_history(loop, server, damage, fault):
    loop = replace(loop, model=Client(replace(loop.model.settings, output="instructions")))  # with no plainer way left
    server.will_say(calls(TEA, RICE), "네.")
    said, reply, answers, last = loop.advance(Run.start("얼마야?")).history
    damaged = {
        "drop": [said, reply, Answers(results=answers.results[:1]), last],
        "swap": [said, reply, Answers(results=answers.results[::-1]), last],
        "edit": [said.model_copy(update={"text": "다른 말"}), reply, answers, last],
    }[damage]
    assert loop.advance(Run.start("또"), damaged).reason is Reason.UNAVAILABLE
    assert fault in " ".join(server.refusals)


@pytest.mark.parametrize("flaw", ["breaks", "cut_off"])
def test_nothing_of_an_unfinished_stream_runs_and_it_is_requested_again(loop, server, ran, flaw):
    server.will_say(Says("잠깐", (TEA,), **{flaw: True}), calls(RICE), "네.")
    run = loop.advance(Run.start("얼마야?"))
    assert (run.answer, ran, server.requests[0]) == ("네.", ["쌀"], server.requests[1])


def test_unknown_tools_and_bad_arguments_get_an_error_with_a_hint(loop, server, ran, vendor):
    bad = [("weather", {}), ("price", {"item": "차", "count": 0}), ("price", {"item": "차", "shop": 2})]
    bad += [("price", '{"item": ')] if "openai" in vendor else []
    server.will_say(calls(*bad), "미안해요.")
    assert loop.advance(Run.start("얼마야?")).state is State.DONE
    assert [(each["status"], "price" in each["hint"]) for each in server.results] == [("error", True)] * len(bad)
    assert ran == []


def test_each_choice_is_translated(loop, server, vendor):
    server.will_say("네.")
    one, two = ("price",), ("price", "stock")
    sent = []
    for choice in (("auto",), ("none",), ("required",), ("required", one), ("auto", two)):
        replace(loop, choice=ToolChoice(*choice)).advance(Run.start("안녕"))
        sent.append(choice_of(vendor, server.requests[-1]))
    subset = {"type": "allowed_tools", "mode": "auto", "tools": [{"type": "function", "name": name} for name in two]}
    expected = {
        "openai": ["auto", "none", "required", {"type": "function", "name": "price"}, subset],
        "openai-compatible": ["auto", "none", "required", {"type": "function", "function": {"name": "price"}}, "auto"],
        "anthropic": [
            *({"type": name} for name in ("auto", "none", "any")),
            {"type": "tool", "name": "price"},
            {"type": "auto"},
        ],
        "gemini": [
            *({"mode": mode} for mode in ("VALIDATED", "NONE", "ANY")),
            {"mode": "ANY", "allowedFunctionNames": ["price"]},
            {"mode": "VALIDATED", "allowedFunctionNames": list(two)},
        ],
    }
    assert sent == expected[vendor]
    assert len(tools_of(vendor, server.requests[-1])) == (2 if vendor == "openai-compatible" else 3)


def test_the_subset_and_the_parallel_switch_hold_even_if_the_model_ignores_them(loop, server, ran, vendor):
    server.will_say(calls(("stock", {"item": "콩"})), calls(TEA, RICE), "네.")
    replace(loop, choice=ToolChoice("auto", ("price",)), parallel=False).advance(Run.start("얼마야?"))
    assert ([each["status"] for each in server.results], ran) == (["error", "ok", "error"], ["차"])
    switch = {"anthropic": '"disable_parallel_tool_use": true', "gemini": "VALIDATED"}
    assert switch.get(vendor, '"parallel_tool_calls": false') in server.sent()


def test_a_rejected_forced_choice_falls_back_to_auto_once(loop, server):
    server.rejects_forcing = True
    server.will_say(calls(TEA), "네.")
    forced = replace(loop, choice=ToolChoice("required", ("price",)))
    assert [forced.advance(Run.start("얼마야?")).answer for _ in range(2)] == ["네.", "네."]
    assert len(server.refusals) == 1


def test_the_deadline_cuts_a_hanging_stream(loop, server):
    server.will_say(Says("느려요", pause=60))
    assert replace(loop, budget=Budget(seconds=0.3)).advance(Run.start("안녕")).reason is Reason.TIME


@pytest.mark.parametrize(("status", "state"), [(429, State.DONE), (503, State.DONE), (401, State.HANDED_OFF)])
def test_only_a_passing_fault_is_retried(loop, server, status, state):
    server.will_say(Reply("no", status=status, headers={"Retry-After": "0.01"}), "네.")
    assert loop.advance(Run.start("안녕")).state is state
