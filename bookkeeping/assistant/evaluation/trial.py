"""Asks a model what the assistant would ask it, with no shop's data and without running the shop's tools."""

from collections.abc import Callable
from dataclasses import replace

from bookkeeping.assistant.evaluation.cases import TODAY
from bookkeeping.assistant.prompt import SYSTEM, dated
from bookkeeping.assistant.tools.catalogue import tools_for
from extraction.llm import execution
from extraction.llm.definitions import define_apart
from extraction.llm.history import Answers, ChatRequest, Reply, Said
from extraction.llm.settings import Vendor
from extraction.llm.tool_search import FIND_TOOLS, with_search
from extraction.llm.tools import Result, Tool, ToolCall
from extraction.llm.types import Stop

QUESTION = "지난달 식자재비 얼마야?"


def tools() -> dict[str, Tool]:
    return {tool.name: tool for tool in with_search(tools_for(turn_id=0))}


def first_request(vendor: Vendor, *, describe_arguments: bool = True) -> ChatRequest:
    shown, deferred = define_apart(list(tools().values()), vendor, describe_arguments=describe_arguments)
    return ChatRequest(SYSTEM, (Said(text=dated(QUESTION, TODAY)),), shown, deferred=deferred)


def reply_after_loading(ask: Callable[[ChatRequest], Reply], request: ChatRequest) -> Reply:
    """A reply that only loads tools is answered, once, and the one after it is returned."""
    reply = ask(request)
    if reply.stop is not Stop.COMPLETE or {call.name for call in reply.calls} != {FIND_TOOLS}:
        return reply
    answers = Answers(results=tuple((call, _load(call)) for call in reply.calls))
    return ask(replace(request, history=(*request.history, reply, answers)))


def _load(call: ToolCall) -> Result:
    checked = execution.check(call, tools())
    return checked if isinstance(checked, Result) else tools()[FIND_TOOLS].run(checked)
