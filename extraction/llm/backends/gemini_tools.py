"""Tools over Gemini's generate_content."""

import json
import secrets

from google.genai import errors, types

from extraction.llm.backends.gemini import completion_of, open_client
from extraction.llm.errors import from_body, from_status
from extraction.llm.history import Answers, ChatRequest, Item, Reply, Said, argument_object
from extraction.llm.settings import ModelSettings
from extraction.llm.streaming import Stream
from extraction.llm.tools import ToolCall

_LOCAL_ID = "local_"  # for a call that came without one; it is not sent back
_FOREIGN = b"skip_thought_signature_validator"


def stream(settings: ModelSettings, request: ChatRequest) -> Stream:
    origin = request.origin(settings)
    contents: list[types.ContentUnionDict] = [_content(item, origin) for item in request.history]
    parts: list[types.Part] = []
    last = types.GenerateContentResponse()
    try:
        with open_client(settings) as client:
            for chunk in client.models.generate_content_stream(
                model=settings.model, contents=contents, config=_config(settings, request)
            ):
                content = chunk.candidates[0].content if chunk.candidates else None
                new = (content and content.parts) or []
                parts += new
                fields = ("candidates", "prompt_feedback", "usage_metadata")
                last = last.model_copy(update={name: value for name in fields if (value := getattr(chunk, name))})
                yield from (part.text for part in new if part.text and not part.thought)
    except errors.APIError as error:
        if not isinstance(error.code, int):  # an error in the stream need not have one
            raise from_body(error.details) from None
        raise from_status(error.code, getattr(error.response, "headers", {}), str(error.details)) from None
    end = completion_of(last)
    yield Reply(
        stop=end.stop,
        text="".join(part.text or "" for part in parts if not part.thought),
        calls=tuple(
            ToolCall(id=call.id or _LOCAL_ID + secrets.token_hex(8), name=call.name or "", arguments=call.args or {})
            for part in parts
            if (call := part.function_call)
        ),
        native=tuple(part.model_dump(mode="json", exclude_none=True) for part in parts),
        input_tokens=end.input_tokens,
        output_tokens=end.output_tokens,
    )


def _config(settings: ModelSettings, request: ChatRequest) -> types.GenerateContentConfig:
    """Nothing turns parallel calls off: the loop skips all but the first."""
    config = types.GenerateContentConfig(
        system_instruction=request.system,
        max_output_tokens=request.max_tokens,
        automatic_continuation=False,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    if request.tools:
        free = "VALIDATED" if settings.output == "strict" else "AUTO"
        mode = {"auto": free, "none": "NONE", "required": "ANY"}[request.choice.mode]
        names = list(request.choice.names) if mode in ("ANY", "VALIDATED") else []
        declarations = [
            types.FunctionDeclaration(name=name, description=description, parameters_json_schema=schema)
            for name, description, schema in request.shown
        ]
        config.tools = [types.Tool(function_declarations=declarations)]
        config.tool_config = types.ToolConfig(
            function_calling_config=types.FunctionCallingConfig(
                mode=types.FunctionCallingConfigMode(mode), allowed_function_names=names or None
            )
        )
    return config


def _wire_id(call: ToolCall) -> str | None:
    return None if call.id.startswith(_LOCAL_ID) else call.id


def _content(item: Item, origin: str) -> types.Content:
    if isinstance(item, Said):
        return types.Content(role="user", parts=[types.Part(text=item.text)])
    if isinstance(item, Answers):
        responses = [
            types.FunctionResponse(
                id=_wire_id(call),
                name=call.name,
                response={"error" if result.status == "error" else "output": result.model_dump(mode="json")},
            )
            for call, result in item.results
        ]
        return types.Content(role="user", parts=[types.Part(function_response=each) for each in responses])
    if item.origin == origin:
        return types.Content.model_validate_json(json.dumps({"role": "model", "parts": item.native}))
    parts = [types.Part(text=item.text)] if item.text else []
    for call in item.calls:
        function = types.FunctionCall(id=_wire_id(call), name=call.name, args=argument_object(call))
        parts.append(types.Part(function_call=function, thought_signature=_FOREIGN))
    return types.Content(role="model", parts=parts)
