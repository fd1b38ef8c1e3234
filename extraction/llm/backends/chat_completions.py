"""Chat Completions, as Ollama, vLLM and llama.cpp serve it."""

import openai
from openai.types.chat import ChatCompletionContentPartParam, ChatCompletionMessageParam
from openai.types.chat.completion_create_params import ResponseFormat

from extraction.llm.backends.openai_responses import data_url, open_client
from extraction.llm.errors import from_body, from_status
from extraction.llm.settings import ModelSettings
from extraction.llm.types import Completion, JsonRequest, Message, Stop

STOPS = {"stop": Stop.COMPLETE, "length": Stop.CUT_OFF, "content_filter": Stop.FILTERED}


def complete(settings: ModelSettings, request: JsonRequest) -> Completion:
    formats: dict[str, ResponseFormat] = {
        "strict": {
            "type": "json_schema",
            "json_schema": {"name": request.schema_name, "schema": request.schema, "strict": True},
        },
        "json": {"type": "json_object"},
    }
    try:
        with open_client(settings) as client:
            response = client.chat.completions.create(
                model=settings.model,
                messages=[{"role": "system", "content": request.system}, *map(_message, request.messages)],
                response_format=formats.get(settings.output, openai.omit),
                max_tokens=request.max_tokens,  # local servers know this name better than its successor
                temperature=0,
            )
    except openai.APIStatusError as error:
        raise from_status(error.status_code, error.response.headers, str(error.body)) from None
    if failure := getattr(response, "error", None):  # a gateway that had sent 200 before the model failed
        raise from_body(failure)
    choice, usage = response.choices[0], response.usage
    return Completion(
        Stop.REFUSAL if choice.message.refusal else STOPS.get(choice.finish_reason, Stop.BROKEN),
        str(choice.message.refusal or choice.message.content or ""),
        str(choice.finish_reason),
        int(usage.prompt_tokens or 0) if usage else 0,
        int(usage.completion_tokens or 0) if usage else 0,
    )


def _message(message: Message) -> ChatCompletionMessageParam:
    if message.role == "assistant":
        return {"role": "assistant", "content": message.text}
    images: list[ChatCompletionContentPartParam] = [
        {"type": "image_url", "image_url": {"url": data_url(jpeg)}} for jpeg in message.jpegs
    ]
    return {"role": "user", "content": [*images, {"type": "text", "text": message.text}] if images else message.text}
