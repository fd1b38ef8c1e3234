"""Gemini's generate_content, which, unlike its newer API, tells a filter from a cut-off."""

from google import genai
from google.genai import errors, types

from extraction.llm.errors import from_status
from extraction.llm.settings import ModelSettings
from extraction.llm.types import Completion, JsonRequest, Message, Stop

_FILTERS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "IMAGE_SAFETY", "ESCALATION", "SPII")
_STOPS = {"STOP": Stop.COMPLETE, "MAX_TOKENS": Stop.CUT_OFF, "CONTINUATION": Stop.CUT_OFF} | dict.fromkeys(
    _FILTERS, Stop.FILTERED
)


def open_client(settings: ModelSettings) -> genai.Client:
    options = types.HttpOptions(base_url=settings.base_url, timeout=settings.timeout_seconds * 1000)
    return genai.Client(api_key=settings.api_key, vertexai=False, http_options=options)


def complete(settings: ModelSettings, request: JsonRequest) -> Completion:
    config = types.GenerateContentConfig(
        system_instruction=request.system,
        response_mime_type=None if settings.output == "instructions" else "application/json",
        response_json_schema=request.schema if settings.output == "strict" else None,
        max_output_tokens=request.max_tokens,
        automatic_continuation=False,  # or the SDK sends further billed requests by itself
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    contents: list[types.ContentUnionDict] = [_message(message) for message in request.messages]
    try:
        with open_client(settings) as client:
            response = client.models.generate_content(model=settings.model, contents=contents, config=config)
    except errors.APIError as error:
        raise from_status(error.code, error.response.headers, str(error.details)) from None
    return completion_of(response)


def _message(message: Message) -> types.Content:
    images = [types.Part.from_bytes(data=jpeg, mime_type="image/jpeg") for jpeg in message.jpegs]
    return types.Content(
        role="user" if message.role == "user" else "model", parts=[*images, types.Part(text=message.text)]
    )


def completion_of(response: types.GenerateContentResponse) -> Completion:
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    tokens = usage.prompt_token_count or 0, (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    if not response.candidates:
        blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        return Completion(Stop.FILTERED if blocked else Stop.BROKEN, "", blocked.value if blocked else "", *tokens)
    candidate = response.candidates[0]
    reason = candidate.finish_reason.value if candidate.finish_reason else ""
    parts = (candidate.content and candidate.content.parts) or ()
    text = "".join(part.text or "" for part in parts if not part.thought)
    return Completion(_STOPS.get(reason, Stop.BROKEN), text, reason, *tokens)
