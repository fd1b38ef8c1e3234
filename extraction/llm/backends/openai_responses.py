"""OpenAI's Responses API."""

from base64 import b64encode

import openai
from openai.types.responses import EasyInputMessageParam, Response, ResponseInputContentParam, ResponseTextConfigParam

from extraction.llm.errors import from_body, from_status
from extraction.llm.settings import ModelSettings
from extraction.llm.types import Completion, JsonRequest, Message, Stop

_INCOMPLETE = {"max_output_tokens": Stop.CUT_OFF, "content_filter": Stop.FILTERED}


def open_client(settings: ModelSettings) -> openai.OpenAI:
    # The SDK insists on a key, though a local server may want none.
    key = settings.api_key or "none"
    return openai.OpenAI(api_key=key, base_url=settings.base_url, timeout=settings.timeout_seconds, max_retries=0)


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode('ascii')}"


def complete(settings: ModelSettings, request: JsonRequest) -> Completion:
    formats: dict[str, ResponseTextConfigParam] = {
        "strict": {
            "format": {"type": "json_schema", "name": request.schema_name, "schema": request.schema, "strict": True}
        },
        "json": {"format": {"type": "json_object"}},
    }
    try:
        with open_client(settings) as client:
            response = client.responses.create(
                model=settings.model,
                instructions=request.system,
                input=[_message(message) for message in request.messages],
                text=formats.get(settings.output, openai.omit),
                max_output_tokens=request.max_tokens,
                store=False,
            )
    except openai.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    return completion_of(response)


def _message(message: Message) -> EasyInputMessageParam:
    if not message.jpegs:
        return {"role": message.role, "content": message.text}
    parts: list[ResponseInputContentParam] = [
        {"type": "input_image", "image_url": data_url(jpeg), "detail": "high"} for jpeg in message.jpegs
    ]
    return {"role": message.role, "content": [*parts, {"type": "input_text", "text": message.text}]}


def completion_of(response: Response) -> Completion:
    """Raises VendorError for a response that failed."""
    if response.error:
        raise from_body(response.error.to_dict())
    messages = [item for item in response.output or () if item.type == "message" and item.phase != "commentary"]
    parts = [part for message in messages for part in message.content]
    refusal = "".join(part.refusal for part in parts if part.type == "refusal")
    reason = str((response.incomplete_details and response.incomplete_details.reason) or response.status)
    stop = Stop.COMPLETE if reason == "completed" else _INCOMPLETE.get(reason, Stop.BROKEN)
    usage = response.usage
    return Completion(
        Stop.REFUSAL if any(part.type == "refusal" for part in parts) else stop,
        refusal or "".join(part.text for part in parts if part.type == "output_text"),
        reason,
        int(usage.input_tokens or 0) if usage else 0,
        int(usage.output_tokens or 0) if usage else 0,
    )
