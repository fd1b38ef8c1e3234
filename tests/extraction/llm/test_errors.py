"""What the tool loop does with each vendor's own errors, through the real SDKs."""

import pytest

from extraction.llm.client import Client
from extraction.llm.loop import Loop
from extraction.llm.run import Reason, Run
from extraction.llm.settings import VENDORS, read_settings
from extraction.llm.tools import Result, Tool
from tests.extraction.llm.test_loop import Nothing
from tests.extraction.tool_vendors import Says
from tests.extraction.vendor_errors import OUT_OF_QUOTA, RATE_LIMITED, anthropic_error, gemini_quota, openai_error

ONE_REPLY_TOKENS = 120


@pytest.fixture
def talk(server):
    def talk(vendor, *replies):
        server.will_say(*replies)
        client = Client(read_settings(vendor, server.environment(vendor)))
        tools = [Tool("look", "Looks.", Nothing, lambda asked: Result.ok({}))]
        return Loop(client, "Be brief.", tools).advance(Run.start("안녕"))

    return talk


def failed_response(code, message="No."):
    response = {"status": "failed", "error": {"code": code, "message": message}, "usage": {"input_tokens": 100}}
    return {"type": "response.failed", "response": response}


@pytest.mark.parametrize(("vendor", "reply"), OUT_OF_QUOTA)
def test_an_empty_account_is_named_and_not_asked_again(talk, server, vendor, reply):
    assert "out_of_quota" in talk(vendor, reply, "네.").summary
    assert len(server.requests) == 1


@pytest.mark.parametrize(("vendor", "reply", "seconds"), RATE_LIMITED)
def test_a_wait_in_the_body_is_kept(talk, waits, vendor, reply, seconds):
    assert talk(vendor, reply, "네.").answer == "네."
    assert waits == [seconds]


@pytest.mark.parametrize(
    ("vendor", "event", "seconds"),
    [
        ("anthropic", anthropic_error("overloaded_error"), [1, 2]),
        ("openai", {"type": "error", "code": "server_error", "message": "No."}, [1, 2]),
        ("openai", {"type": "error", **openai_error("server_is_overloaded")}, [1, 2]),
        ("openai", failed_response("rate_limit_exceeded", "Please try again in 750ms."), [0.75, 0.75]),
        ("openai-compatible", {"error": {"code": 503, "message": "No."}}, [1, 2]),
        ("openai-compatible", {"error": "the runner stopped"}, [1, 2]),
        ("gemini", gemini_quota("Minute", "3s"), [3, 3]),
        ("gemini", {"error": {"message": "No."}}, [1, 2]),
    ],
)
def test_an_error_in_a_stream_is_waited_out_and_costs_nothing(talk, waits, vendor, event, seconds):
    run = talk(vendor, Says("잠깐", error=event), Says("잠깐", error=event), "네.")
    assert run.answer == "네."
    assert waits == seconds
    assert run.tokens == ONE_REPLY_TOKENS


@pytest.mark.parametrize(
    ("vendor", "event", "cause"),
    [
        ("openai", {"type": "error", **openai_error("insufficient_quota")}, "out_of_quota"),
        ("openai", failed_response("invalid_prompt"), "rejected"),
        ("anthropic", anthropic_error("authentication_error"), "bad_key"),
        ("openai-compatible", {"error": {"code": 400, "message": "Too long."}}, "rejected"),
        ("gemini", gemini_quota("Day"), "out_of_quota"),
    ],
)
def test_a_lasting_error_in_a_stream_is_not_waited_for(talk, waits, vendor, event, cause):
    run = talk(vendor, Says(error=event))
    assert run.reason is Reason.UNAVAILABLE
    assert cause in run.summary
    assert waits == []
    assert run.tokens == 0


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_stream_that_just_stops_is_waited_out_and_costs_nothing(talk, waits, vendor):
    assert talk(vendor, Says("잠깐", breaks=True), "네.").tokens == ONE_REPLY_TOKENS
    assert waits == [1]
