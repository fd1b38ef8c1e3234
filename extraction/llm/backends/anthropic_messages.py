"""Anthropic's Messages API."""

from base64 import b64encode

import anthropic
from anthropic.types import ImageBlockParam, MessageParam, OutputConfigParam

from extraction.llm.errors import from_status
from extraction.llm.settings import ModelSettings
from extraction.llm.types import Completion, JsonRequest, Message, Stop

STOPS = {
    "end_turn": Stop.COMPLETE,
    "max_tokens": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.CUT_OFF,
    "refusal": Stop.REFUSAL,  # covers filtering too
}


def open_client(settings: ModelSettings) -> anthropic.Anthropic:
    return anthropic.Anthropic(
        api_key=settings.api_key, base_url=settings.base_url, timeout=settings.timeout_seconds, max_retries=0
    )


def complete(settings: ModelSettings, request: JsonRequest) -> Completion:
    strict: OutputConfigParam = {"format": {"type": "json_schema", "schema": request.schema}}
    try:
        with open_client(settings) as client:
            response = client.messages.create(
                model=settings.model,
                system=request.system,
                messages=[_message(message) for message in request.messages],
                output_config=strict if settings.output == "strict" else anthropic.omit,
                max_tokens=request.max_tokens,
            )
    except anthropic.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    usage = response.usage
    inputs = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return Completion(
        STOPS.get(str(response.stop_reason), Stop.BROKEN),
        "".join(block.text for block in response.content if block.type == "text"),
        str(response.stop_reason),
        sum(int(count or 0) for count in inputs),
        int(usage.output_tokens or 0),
    )


def _message(message: Message) -> MessageParam:
    if message.role == "assistant":
        return {"role": "assistant", "content": message.text}
    images: list[ImageBlockParam] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": "image/jpeg", "data": b64encode(jpeg).decode("ascii")},
        }
        for jpeg in message.jpegs
    ]
    return {"role": "user", "content": [*images, {"type": "text", "text": message.text}]}
