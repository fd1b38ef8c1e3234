"""What a slow local model with a short context needs: a small first request, time, and doctor's advice."""

import time
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from bookkeeping import doctor
from bookkeeping.assistant import conversation, queue
from bookkeeping.assistant.evaluation import trial
from bookkeeping.assistant.models import Turn
from extraction.llm.settings import VENDORS
from tests.bookkeeping.assistant.conftest import apply_newest_hold
from tests.extraction.tool_vendors import ToolVendors, calls
from tests.extraction.vendor_errors import OUT_OF_QUOTA, TOO_LARGE
from tests.extraction.vendors import Reply
from tools import prompt_tokens

TOTALS = calls(("ledger_get_totals", {"start": "2026-02-01", "end": "2026-02-28"}))
BYTES_A_TOKEN = 2.7  # the first request's own ratio under the tokenizer of tools.prompt_tokens, rounded down


def test_the_first_request_stays_small():
    request = trial.first_request("openai-compatible")
    size = len(prompt_tokens.rendered(request, request.shown).encode())
    assert size / BYTES_A_TOKEN + prompt_tokens.TEMPLATE_TOKENS < prompt_tokens.TARGET_TOKENS


def test_a_search_still_refuses_an_account_that_does_not_exist(chat):
    assert "차량유지비" in chat.result("ledger_search_entries", accounts=["기름값"]).error


def test_a_change_fits_the_steps_with_a_tool_to_load_and_two_mistakes(chat, post):
    entry = post(account="travel")
    turn = chat.ask(
        [("ledger_search_entries", {"start": "어제"})],
        [("ledger_search_entries", {})],
        [("find_tools", {"names": ["ledger_preview_change"]})],
        [("ledger_preview_change", {"entry_id": entry.pk, "account": "기름값"})],
        [("ledger_preview_change", {"entry_id": entry.pk, "account": "차량유지비"})],
        apply_newest_hold,
        "바꿨어요.",
    )
    assert chat.decide(turn).run.answer == "바꿨어요."


def test_a_turn_lasts_as_long_as_the_timeout(chat, monkeypatch, shop, owner):
    monkeypatch.setenv("JANGBU_MODEL_TIMEOUT", "300")
    chat.model.converse = Mock(wraps=chat.model.converse)
    chat.work(conversation.ask(shop, "안녕", user=owner))
    assert 200 < chat.model.converse.call_args.kwargs["seconds"] <= 300


def test_a_slow_turn_keeps_its_lease(chat, monkeypatch, shop, owner):
    monkeypatch.setattr(queue, "_RENEWAL", timedelta(milliseconds=50))

    def slowly(results):
        Turn.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
        for _ in range(400):
            if Turn.objects.filter(lease_until__gt=timezone.now()).exists():
                break
            time.sleep(0.05)
        queue.sweep()
        return "네."

    turn = chat.ask(slowly)
    assert turn.status == "done"
    assert turn.interruptions == 0


@pytest.fixture
def server():
    with ToolVendors() as server:
        yield server


@pytest.fixture
def examine(server, monkeypatch):
    def examine(vendor, reply):
        for name, value in server.environment(vendor).items():
            monkeypatch.setenv(name, value)
        server.will_say(reply)
        return doctor.CHECKS["Assistant"]()

    return examine


@pytest.mark.parametrize("vendor", VENDORS)
def test_doctor_tries_a_tool_call(examine, server, vendor):
    found = examine(vendor, TOTALS)
    assert "called ledger_get_totals" in found
    assert ("OLLAMA_CONTEXT_LENGTH" in found) == (vendor == "openai-compatible")
    assert server.refusals == []


def test_doctor_says_when_it_went_without_strict(examine, server):
    server.strict_refusal = TOO_LARGE["anthropic"]
    assert "Strict schemas were refused" in examine("anthropic", TOTALS)


@pytest.mark.parametrize(
    "reply",
    [
        Reply('"auto" tool choice requires --enable-auto-tool-choice', status=400),
        Reply("test-model does not support tools", status=400),
        Reply("tools param requires --jinja flag", status=500),
        '<tool_call>{"name": "ledger_get_totals"}</tool_call>',
        calls(("get_costs", {})),
    ],
    ids=["vLLM", "Ollama", "llama.cpp", "a call as text", "an unknown tool"],
)
def test_doctor_names_the_local_servers_settings(examine, reply):
    with pytest.raises(doctor.UnwellError, match=r"--tool-call-parser.*ollama show.*OLLAMA_CONTEXT_LENGTH"):
        examine("openai-compatible", reply)


def test_doctor_tells_an_empty_account_from_a_model_without_tools(examine):
    with pytest.raises(doctor.UnwellError, match="Add credit"):
        examine(*OUT_OF_QUOTA[0])
