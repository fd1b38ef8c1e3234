"""Tools over OpenAI's Responses API."""

import json
from typing import Any

import openai

from extraction.llm.backends.openai_responses import completion_of, open_client
from extraction.llm.definitions import Definition
from extraction.llm.errors import from_body, from_status
from extraction.llm.history import Answers, ChatRequest, Item, Reply, Said, argument_object, parse_arguments
from extraction.llm.settings import ModelSettings
from extraction.llm.streaming import Stream
from extraction.llm.tool_search import FIND_TOOLS, loaded_by
from extraction.llm.tools import Result, ToolCall, ToolChoice

_CALLS = ("function_call", "tool_search_call")
_ENDS = ("response.completed", "response.incomplete", "response.failed")


def stream(settings: ModelSettings, request: ChatRequest) -> Stream:
    options: dict[str, Any] = {"input": [each for item in request.history for each in _input(item, settings, request)]}
    if request.tools:
        options["tools"] = _tools(settings, request)
        options |= {"tool_choice": _choice(request.choice), "parallel_tool_calls": request.parallel}
    items = []
    try:
        with open_client(settings) as client:
            for event in client.responses.create(
                model=settings.model,
                instructions=request.system,
                max_output_tokens=request.max_tokens,
                store=False,
                stream=True,
                **options,
            ):
                if event.type == "response.output_text.delta":
                    yield event.delta
                elif event.type == "response.output_item.done":
                    items.append(event.item)
                elif event.type == "error":
                    raise from_body(event.to_dict())
                elif event.type in _ENDS:
                    end = completion_of(event.response.model_copy(update={"output": items}))
                    yield Reply(
                        stop=end.stop,
                        text=end.text,
                        calls=tuple(_call(item) for item in items if item.type in _CALLS),
                        native=tuple(_replayable(item) for item in items),
                        input_tokens=end.input_tokens,
                        output_tokens=end.output_tokens,
                    )
    except openai.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    except openai.APIError as error:
        if error.body is None:  # the connection failed
            raise
        raise from_body(error.body) from None


def _call(item: Any) -> ToolCall:
    if item.type == "function_call":
        return ToolCall(id=item.call_id, name=item.name, arguments=parse_arguments(item.arguments))
    arguments = item.arguments if isinstance(item.arguments, dict) else parse_arguments(str(item.arguments))
    return ToolCall(id=item.call_id, name=FIND_TOOLS, arguments=arguments)


def _replayable(item: Any) -> dict[str, Any]:
    """An input item has no ``created_by``."""
    return {key: value for key, value in item.to_dict(mode="json").items() if key != "created_by"}


def _tools(settings: ModelSettings, request: ChatRequest) -> list[dict[str, Any]]:
    """The search is run here, not at OpenAI, so a deferred tool is sent only in the search's output."""
    if not request.vendor_defers:
        return [_function(settings, each) for each in request.shown]
    return [_search(each) if each.name == FIND_TOOLS else _function(settings, each) for each in request.tools]


def _function(settings: ModelSettings, tool: Definition) -> dict[str, Any]:
    name, description, schema = tool
    strict = settings.output == "strict"
    return {"type": "function", "name": name, "description": description, "parameters": schema, "strict": strict}


def _search(tool: Definition) -> dict[str, Any]:
    return {"type": "tool_search", "execution": "client", "description": tool.description, "parameters": tool.schema}


def _choice(choice: ToolChoice) -> str | dict[str, Any]:
    if choice.forced:
        return {"type": "function", "name": choice.forced}
    if choice.names and choice.mode != "none":
        tools = [{"type": "function", "name": name} for name in choice.names]
        return {"type": "allowed_tools", "mode": choice.mode, "tools": tools}
    return choice.mode


def _output(call: ToolCall, result: Result, settings: ModelSettings, request: ChatRequest) -> dict[str, Any]:
    if not (request.vendor_defers and call.name == FIND_TOOLS):
        return {"type": "function_call_output", "call_id": call.id, "output": result.model_dump_json()}
    loaded = [each for each in request.deferred if each.name in loaded_by(call, result)]
    tools = [_function(settings, each) | {"defer_loading": True} for each in loaded]
    return {
        "type": "tool_search_output",
        "execution": "client",
        "call_id": call.id,
        "status": "completed",
        "tools": tools,
    }


def _input(item: Item, settings: ModelSettings, request: ChatRequest) -> list[dict[str, Any]]:
    if isinstance(item, Said):
        return [{"role": "user", "content": item.text}]
    if isinstance(item, Answers):
        return [_output(call, result, settings, request) for call, result in item.results]
    if item.origin == request.origin(settings):
        return list(item.native)
    return ([{"role": "assistant", "content": item.text}] if item.text else []) + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": json.dumps(argument_object(call))}
        for call in item.calls
    ]
