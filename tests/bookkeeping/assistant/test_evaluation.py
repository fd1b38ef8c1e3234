from argparse import Namespace
from unittest.mock import Mock

import pytest

from bookkeeping.assistant.evaluation import cases, cli, scoring, trial
from bookkeeping.assistant.tools.catalogue import tools_for
from extraction.llm.errors import SettingsError
from extraction.llm.history import Reply
from extraction.llm.tools import ToolCall
from tests.extraction.scripted import Scripted

TOOLS = {tool.name: tool for tool in tools_for(0)}
ARGS = Namespace(no_argument_descriptions=False, misses=False)


def calling(name, **arguments):
    return Reply(calls=[ToolCall(id="1", name=name, arguments=arguments)])


def test_every_label_can_be_met_and_every_tool_is_asked_for():
    requests = cases.load()
    assert len(requests) >= 60
    assert {case.tool for case in requests} == {None, *TOOLS}
    for case in filter(lambda case: case.tool, requests):
        given = {
            name: (wanted.get("has") or wanted["between"][0]) if isinstance(wanted, dict) else wanted
            for name, wanted in case.expected.items()
        }
        needed = {"ledger_preview_add": {"kind": "purchase"}, "staff_hand_off": {"summary": "문의"}}.get(case.tool, {})
        assert all(scoring.judge(case, calling(case.tool, **needed | given), TOOLS).values()), case.request


def test_tool_format_and_values_are_judged_apart():
    case = cases.Case(request="", tool="ledger_get_totals", expected={"start": "2026-02-01", "flow": "income"})

    def missed(reply):
        return [name for name, right in scoring.judge(case, reply, TOOLS).items() if not right]

    assert missed(calling("ledger_get_vat")) == missed(Reply(text="몰라요")) == ["tool"]
    assert missed(calling(case.tool, start="2월 1일", end="2026-02-28")) == ["format"]
    assert missed(calling(case.tool, start="2026-02-01", end="2026-02-28")) == ["values"]
    assert missed(calling(case.tool, start="2026-01-01", end="2026-02-28", flow="income")) == ["values", "dates"]


def test_the_command_needs_no_database_and_can_drop_the_descriptions(monkeypatch, capsys):
    with pytest.raises(SettingsError, match="JANGBU_READER"):
        cli.run(ARGS)
    model = Scripted("네.")
    monkeypatch.setattr(cli, "current_reader", lambda: Mock(settings=model.settings))
    monkeypatch.setattr(cli, "Client", lambda settings: model)
    assert cli.run(ARGS) == 0
    assert [" 0%" in line for line in capsys.readouterr().out.splitlines() if "%" in line] == [True, False]
    cli.run(Namespace(no_argument_descriptions=True, misses=True))
    described, bare = (str([each.schema for each in model.requests[at].tools]) for at in (1, -1))
    assert ("YYYY-MM-DD" in described, "YYYY-MM-DD" in bare) == (True, False)


def test_a_reply_that_loads_a_tool_is_judged_by_the_next():
    model = Scripted([("find_tools", {"names": ["ledger_get_vat"]})], [("ledger_get_vat", {})])
    reply = trial.reply_after_loading(lambda request: model.converse(request, seconds=1), trial.first_request("gemini"))
    assert [call.name for call in reply.calls] == ["ledger_get_vat"]
    assert model.requests[-1].shown[-1].name == "ledger_get_vat"
