"""Tools over OpenAI's Responses API."""

import json
from typing import Any

import openai

from extraction.llm.backends.openai_responses import completion_of, open_client
from extraction.llm.errors import from_body, from_status
from extraction.llm.history import Answers, ChatRequest, Item, Reply, Said, argument_object, parse_arguments
from extraction.llm.settings import ModelSettings
from extraction.llm.streaming import Stream
from extraction.llm.tools import ToolCall, ToolChoice

_ENDS = ("response.completed", "response.incomplete", "response.failed")


def stream(settings: ModelSettings, request: ChatRequest) -> Stream:
    origin, strict = request.origin(settings), settings.output == "strict"
    options: dict[str, Any] = {"input": [each for item in request.history for each in _input(item, origin)]}
    if request.tools:
        options["tools"] = [
            {"type": "function", "name": name, "description": description, "parameters": schema, "strict": strict}
            for name, description, schema in request.tools
        ]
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
                        calls=tuple(
                            ToolCall(id=item.call_id, name=item.name, arguments=parse_arguments(item.arguments))
                            for item in items
                            if item.type == "function_call"
                        ),
                        native=tuple(item.to_dict(mode="json") for item in items),
                        input_tokens=end.input_tokens,
                        output_tokens=end.output_tokens,
                    )
    except openai.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    except openai.APIError as error:
        if error.body is None:  # the connection failed
            raise
        raise from_body(error.body) from None


def _choice(choice: ToolChoice) -> str | dict[str, Any]:
    if choice.forced:
        return {"type": "function", "name": choice.forced}
    if choice.names and choice.mode != "none":
        tools = [{"type": "function", "name": name} for name in choice.names]
        return {"type": "allowed_tools", "mode": choice.mode, "tools": tools}
    return choice.mode


def _input(item: Item, origin: str) -> list[dict[str, Any]]:
    if isinstance(item, Said):
        return [{"role": "user", "content": item.text}]
    if isinstance(item, Answers):
        return [
            {"type": "function_call_output", "call_id": call.id, "output": result.model_dump_json()}
            for call, result in item.results
        ]
    if item.origin == origin:
        return list(item.native)
    return ([{"role": "assistant", "content": item.text}] if item.text else []) + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": json.dumps(argument_object(call))}
        for call in item.calls
    ]
