"""Deferred tools, and doing without what a vendor refuses, in all four formats."""

from dataclasses import replace

import pytest

from extraction.llm.client import Client
from extraction.llm.loop import Loop
from extraction.llm.run import Reason, Run
from extraction.llm.settings import VENDORS, read_settings
from extraction.llm.tool_search import FIND_TOOLS
from extraction.llm.tools import ToolChoice
from tests.extraction.llm.test_loop import statuses, tool
from tests.extraction.tool_vendors import calls, defers, is_strict, visible_tools
from tests.extraction.vendor_errors import TOO_LARGE
from tests.extraction.vendors import Reply

every_vendor = pytest.mark.parametrize("vendor", VENDORS)
DEFERRING = ("openai", "anthropic")
LOAD, ORDER = calls((FIND_TOOLS, {"names": ["order"]})), calls(("order", {}))
TOOLS = [
    tool("price"),
    tool("stock", deferred=True),
    tool("order", deferred=True, effect="write", before_approval=lambda asked: None),
]


@pytest.fixture
def loop_at(server):
    return lambda vendor: Loop(Client(read_settings(vendor, server.environment(vendor))), "Be brief.", TOOLS)


@pytest.fixture
def order(server, loop_at):
    """Loads a tool and calls it. Another process goes on after the approval."""

    def order(vendor):
        server.will_say(LOAD, ORDER, "주문했어요.")
        run = Run.model_validate_json(loop_at(vendor).advance(Run.start("주문해 줘")).model_dump_json())
        run.decide(approve=True)
        return loop_at(vendor).advance(run)

    return order


@every_vendor
def test_a_deferred_tool_reaches_the_model_only_once_it_is_loaded(order, loop_at, server, vendor):
    run = order(vendor)
    loop_at(vendor).advance(Run.start("고마워"), run.history)
    assert statuses(run) == ["ok", "ok"]
    assert server.refusals == []
    first, *later = (visible_tools(vendor, body) for body in server.requests)
    assert first == {"price", FIND_TOOLS}
    assert later == [{"price", FIND_TOOLS, "order"}] * 3
    assert [defers(body) for body in server.requests] == [vendor in DEFERRING] * 4
    assert "stock: Does it" in server.sent(0)


@pytest.mark.parametrize("vendor", DEFERRING)
def test_a_model_without_deferred_loading_gets_the_ordinary_search(order, server, vendor):
    server.rejects_deferral = True
    server.signed_calls = Forgetful() if vendor == "anthropic" else {}  # its signatures go when the list grows
    assert order(vendor).answer == "주문했어요."
    assert len(server.refusals) == 1
    assert visible_tools(vendor, server.requests[1]) == {"price", FIND_TOOLS}
    assert "order" in visible_tools(vendor, server.requests[-1])
    assert is_strict(server.requests[-1])


class Forgetful(dict):
    def __contains__(self, key):
        return False


@every_vendor
def test_a_history_with_a_search_goes_on_at_any_other_vendor(order, loop_at, server, vendor):
    run = order(vendor)
    server.signed_calls.clear()
    for other in VENDORS:
        assert loop_at(other).advance(Run.start("또"), run.history).answer == "주문했어요."
        assert "order" in visible_tools(other, server.requests[-1])
    assert server.refusals == []


@every_vendor
def test_a_history_from_before_the_tool_was_deferred_goes_on(loop_at, server, vendor):
    server.will_say(calls(("stock", {})), "있어요.")
    old = replace(loop_at(vendor), tools=[replace(each, deferred=False) for each in TOOLS]).advance(Run.start("있어?"))
    server.signed_calls.clear()
    assert loop_at(vendor).advance(Run.start("또"), old.history).answer == "있어요."
    assert visible_tools(vendor, server.requests[-1]) == {"price", FIND_TOOLS, "stock"}
    assert server.refusals == []


@every_vendor
def test_a_search_for_no_such_tool_loads_nothing(loop_at, server, vendor):
    server.will_say(calls((FIND_TOOLS, {"names": ["weather"]}), (FIND_TOOLS, {"names": []})), "없어요.")
    assert statuses(loop_at(vendor).advance(Run.start("날씨"))) == ["error", "error"]
    assert visible_tools(vendor, server.requests[-1]) == {"price", FIND_TOOLS}
    assert server.refusals == []


def test_a_tool_that_is_forced_is_not_deferred(loop_at, server):
    server.will_say("네.")
    replace(loop_at("openai"), choice=ToolChoice("required", ("stock",))).advance(Run.start("있어?"))
    assert "stock" in visible_tools("openai", server.requests[0])


@pytest.mark.parametrize(("vendor", "words"), [*TOO_LARGE.items(), ("gemini", "Request contains an invalid argument.")])
def test_strict_tools_that_are_refused_go_without_for_the_rest_of_the_conversation(order, server, vendor, words):
    server.strict_refusal = words
    run = order(vendor)
    assert run.answer == "주문했어요."
    assert run.steps == 3
    assert [is_strict(body) for body in server.requests] == [True, False, False, False]
    assert defers(server.requests[-1]) == (vendor in DEFERRING)


@pytest.mark.parametrize(("status", "requests"), [(400, 3), (404, 1)])
def test_each_feature_is_given_up_once_and_only_where_that_may_help(loop_at, server, status, requests):
    server.will_say(Reply("No.", status=status))
    assert loop_at("anthropic").advance(Run.start("안녕")).reason is Reason.UNAVAILABLE
    assert len(server.requests) == requests
