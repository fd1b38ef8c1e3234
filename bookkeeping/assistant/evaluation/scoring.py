"""Judges one reply. No tool is run."""

from collections.abc import Mapping
from typing import Any

from bookkeeping.assistant.evaluation.cases import Case
from extraction.llm import execution
from extraction.llm.history import Reply
from extraction.llm.tools import Result, Tool
from extraction.llm.types import Stop

MEASURES = {
    "tool": "right tool",
    "format": "arguments in the right format",
    "values": "arguments with the right values",
    "dates": "  of those that need a date",
    "no_tool": "no tool when none is needed",
}
_DATES = {"start", "end", "day", "year"}


def judge(case: Case, reply: Reply, tools: Mapping[str, Tool]) -> dict[str, bool]:
    """The measures that apply. Format and values are judged only where the tool is right."""
    is_complete = reply.stop is Stop.COMPLETE
    if case.tool is None:
        return {"no_tool": is_complete and not reply.calls}
    if not is_complete or {call.name for call in reply.calls} != {case.tool}:
        return {"tool": False}
    checked = execution.check(reply.calls[0], tools)
    if isinstance(checked, Result):
        return {"tool": True, "format": False}
    given = checked.model_dump(mode="json")
    right = {name: _fits(given[name], wanted) for name, wanted in case.expected.items()}
    marks = {"tool": True, "format": True}
    if right:
        marks["values"] = all(right.values())
    if _DATES & right.keys():
        marks["dates"] = all(right[name] for name in _DATES & right.keys())
    return marks


def _fits(given: Any, wanted: Any) -> bool:
    match wanted:
        case {"has": text}:
            return text in (given or "")
        case {"between": [low, high]}:
            return bool(wanted.get("or_null") if given is None else low <= given <= high)
        case list():
            return set(given) == set(wanted)
    return bool(given == wanted)
