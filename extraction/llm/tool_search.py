"""The tool with which a model loads the tools that were kept out of its context.

Its description lists each deferred tool with the first sentence of its own description, and the model picks by name.
A keyword search would miss whenever the user's language is not that of the descriptions.
"""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import create_model

from extraction.llm.tools import Result, Tool, ToolCall

FIND_TOOLS = "find_tools"


def with_search(tools: Sequence[Tool]) -> list[Tool]:
    """The tools, and one that finds the deferred among them, if there are any."""
    deferred = [tool for tool in tools if tool.deferred]
    if not deferred:
        return list(tools)
    index = [f"{tool.name}: {tool.description.partition('. ')[0]}" for tool in deferred]
    description = "\n".join(["Loads more tools by name, so that you can call them in your next reply.", *index])
    name: Any = Literal[tuple(tool.name for tool in deferred)]
    arguments = create_model("Wanted", names=(list[name], ...))
    return [*tools, Tool(FIND_TOOLS, description, arguments, _load)]


def _load(asked: Any) -> Result:
    if not asked.names:
        return Result.failed("No tool was named.", "Give the names of the tools to load.")
    return Result.ok({"loaded": list(dict.fromkeys(asked.names))})


def loaded_by(call: ToolCall, result: Result) -> list[str]:
    """The names that a call loaded: none, unless it is a search that succeeded."""
    return list((result.data or {}).get("loaded", ())) if call.name == FIND_TOOLS else []
