"""Tools over Chat Completions."""

import json
import secrets
from collections import defaultdict
from typing import Any

import openai

from extraction.llm.backends.chat_completions import STOPS
from extraction.llm.backends.openai_responses import open_client
from extraction.llm.errors import from_body, from_status
from extraction.llm.history import Answers, ChatRequest, Item, Reply, Said, argument_object, parse_arguments
from extraction.llm.settings import ModelSettings
from extraction.llm.streaming import Stream
from extraction.llm.tools import ToolCall
from extraction.llm.types import Stop

# Servers name their reasoning differently, and some refuse a history without it.
_JOINED = ("content", "refusal", "reasoning", "reasoning_content", "reasoning_details")


def stream(settings: ModelSettings, request: ChatRequest) -> Stream:
    message: dict[str, Any] = {"role": "assistant", "content": ""}
    calls: dict[int, dict[str, Any]] = defaultdict(lambda: {"name": "", "arguments": ""})
    finish, usage = None, None
    try:
        with open_client(settings) as client:
            for chunk in client.chat.completions.create(stream=True, **_options(settings, request)):
                usage = chunk.usage or usage
                for choice in chunk.choices or ():
                    finish, delta = choice.finish_reason or finish, choice.delta.to_dict(mode="json")
                    _add(delta, message, calls)
                    if delta.get("content"):
                        yield delta["content"]
    except openai.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    except openai.APIError as error:
        if error.body is None:  # the connection failed
            raise
        raise from_body(error.body) from None
    made = [
        ToolCall(
            id=each.get("id") or f"call_{secrets.token_hex(8)}",
            name=each["name"],
            arguments=parse_arguments(each["arguments"]),
        )
        for each in calls.values()
    ]
    if made:
        message["tool_calls"] = [_wire_call(call, each) for call, each in zip(made, calls.values(), strict=True)]
    stop = Stop.COMPLETE if finish == "tool_calls" else STOPS.get(finish or "", Stop.BROKEN)
    yield Reply(
        stop=Stop.REFUSAL if message.get("refusal") else stop,
        text=message["content"],
        calls=tuple(made),
        native=(message,),
        input_tokens=int(usage.prompt_tokens or 0) if usage else 0,
        output_tokens=int(usage.completion_tokens or 0) if usage else 0,
    )


def _add(delta: dict[str, Any], message: dict[str, Any], calls: dict[int, dict[str, Any]]) -> None:
    for key in _JOINED:
        if delta.get(key):
            message[key] = message[key] + delta[key] if key in message else delta[key]
    for piece in delta.get("tool_calls") or ():
        call, function = calls[piece.get("index", len(calls))], piece.get("function") or {}
        call["name"] = function.get("name") or call["name"]
        call["arguments"] += function.get("arguments") or ""
        call |= {key: piece[key] for key in ("id", "extra_content") if piece.get(key)}


def _options(settings: ModelSettings, request: ChatRequest) -> dict[str, Any]:
    origin, choice = request.origin(settings), request.choice
    history = [each for item in request.history for each in _messages(item, origin)]
    options: dict[str, Any] = {
        "model": settings.model,
        "messages": [{"role": "system", "content": request.system}, *history],
        "max_tokens": request.max_tokens,
        "temperature": 0,
        "stream_options": {"include_usage": True},
    }
    strict = {"strict": True} if settings.output == "strict" else {}
    # Local servers do not know allowed_tools, so a subset is sent as a shorter list.
    if tools := [each for each in request.shown if not choice.names or each.name in choice.names]:
        options["tools"] = [
            {"type": "function", "function": {"name": name, "description": description, "parameters": schema, **strict}}
            for name, description, schema in tools
        ]
        forced = choice.forced and {"type": "function", "function": {"name": choice.forced}}
        options |= {"tool_choice": forced or choice.mode, "parallel_tool_calls": request.parallel}
    return options


def _wire_call(call: ToolCall, received: dict[str, Any]) -> dict[str, Any]:
    function = {"name": call.name, "arguments": json.dumps(argument_object(call), ensure_ascii=False)}
    signature = {"extra_content": received["extra_content"]} if "extra_content" in received else {}
    return {"id": call.id, "type": "function", "function": function, **signature}


def _messages(item: Item, origin: str) -> list[dict[str, Any]]:
    if isinstance(item, Said):
        return [{"role": "user", "content": item.text}]
    if isinstance(item, Answers):
        return [
            {"role": "tool", "tool_call_id": call.id, "content": result.model_dump_json()}
            for call, result in item.results
        ]
    if item.origin == origin:
        return list(item.native)
    calls = {"tool_calls": [_wire_call(call, {}) for call in item.calls]} if item.calls else {}
    return [{"role": "assistant", "content": item.text, **calls}]
