"""Tools over Anthropic's Messages API."""

import json
from typing import Any

import anthropic

from extraction.llm.backends.anthropic_messages import STOPS, open_client
from extraction.llm.definitions import Definition
from extraction.llm.errors import from_body, from_status
from extraction.llm.history import Answers, ChatRequest, Item, Reply, Said, argument_object
from extraction.llm.settings import ModelSettings
from extraction.llm.streaming import Stream
from extraction.llm.tool_search import loaded_by
from extraction.llm.tools import Result, ToolCall
from extraction.llm.types import Stop

_INPUTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def stream(settings: ModelSettings, request: ChatRequest) -> Stream:
    """From raw events: the SDK's helper would complete half-sent arguments by guessing."""
    blocks: dict[int, dict[str, Any]] = {}
    usage: dict[str, Any] = {}
    reason = ""
    try:
        with open_client(settings) as client:
            for event in client.messages.create(stream=True, **_options(settings, request)):
                if event.type == "message_start":
                    usage |= event.message.usage.to_dict(exclude_none=True)
                elif event.type == "content_block_start":
                    blocks[event.index] = event.content_block.to_dict(mode="json")
                elif event.type == "content_block_delta":
                    block, delta = blocks[event.index], event.delta.to_dict()
                    for key in delta.keys() & {"text", "thinking", "signature", "partial_json"}:
                        block[key] = (block.get(key) or "") + delta[key]
                    if "text" in delta:
                        yield delta["text"]
                elif event.type == "message_delta":
                    reason, usage = event.delta.stop_reason, usage | event.usage.to_dict(exclude_none=True)
                elif event.type == "message_stop":
                    yield _reply(list(blocks.values()), reason, usage)
    except anthropic.APIStatusError as error:
        if error.status_code == 200:  # an error event in the stream
            raise from_body(error.body) from None
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None


def _reply(blocks: list[dict[str, Any]], reason: str, usage: dict[str, Any]) -> Reply:
    stop = Stop.COMPLETE if reason == "tool_use" else STOPS.get(reason, Stop.BROKEN)
    uses = [block for block in blocks if block["type"] == "tool_use" and stop is Stop.COMPLETE]
    for block in uses:
        if sent := block.pop("partial_json", ""):
            block["input"] = json.loads(sent)
    return Reply(
        stop=stop,
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        calls=tuple(ToolCall(id=block["id"], name=block["name"], arguments=block["input"]) for block in uses),
        native=tuple(block for block in blocks if block.get("text") != ""),  # an empty one would be refused
        input_tokens=sum(usage.get(name, 0) for name in _INPUTS),
        output_tokens=usage.get("output_tokens", 0),
    )


def _options(settings: ModelSettings, request: ChatRequest) -> dict[str, Any]:
    messages: list[dict[str, Any]] = []
    origin = request.origin(settings)
    for item in request.history:
        role = "assistant" if isinstance(item, Reply) else "user"
        if not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": []})
        messages[-1]["content"] += _blocks(item, origin, request)
    options = {"model": settings.model, "system": request.system, "max_tokens": request.max_tokens}
    if not request.tools:
        return options | {"messages": messages}
    # There is no allowed subset, and a shorter list would void the signatures: the loop refuses the others.
    choice = request.choice
    wire: dict[str, Any] = {"type": "any" if choice.mode == "required" else choice.mode}
    if choice.forced:
        wire = {"type": "tool", "name": choice.forced}
    if not request.parallel and choice.mode != "none":
        wire["disable_parallel_tool_use"] = True
    return options | {"messages": messages, "tools": _tools(settings, request), "tool_choice": wire}


def _tools(settings: ModelSettings, request: ChatRequest) -> list[dict[str, Any]]:
    if request.vendor_defers:
        shown = [_tool(settings, each) for each in request.tools]
        return shown + [_tool(settings, each) | {"defer_loading": True} for each in request.deferred]
    return [_tool(settings, each) for each in request.shown]


def _tool(settings: ModelSettings, tool: Definition) -> dict[str, Any]:
    strict = {"strict": True} if settings.output == "strict" else {}
    return {"name": tool.name, "description": tool.description, "input_schema": tool.schema, **strict}


def _content(call: ToolCall, result: Result, request: ChatRequest) -> str | list[dict[str, str]]:
    """Anthropic turns each reference into the tool's definition, and refuses any text beside them."""
    if request.vendor_defers and (names := loaded_by(call, result)):
        return [{"type": "tool_reference", "tool_name": name} for name in names]
    return result.model_dump_json()


def _blocks(item: Item, origin: str, request: ChatRequest) -> list[dict[str, Any]]:
    if isinstance(item, Said):
        return [{"type": "text", "text": item.text}]
    if isinstance(item, Answers):
        return [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": _content(call, result, request),
                "is_error": result.status == "error",
            }
            for call, result in item.results
        ]
    if item.origin == origin:
        return list(item.native)
    return ([{"type": "text", "text": item.text}] if item.text.strip() else []) + [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": argument_object(call)} for call in item.calls
    ]
