"""What a request with tools can do without, when the vendor refuses it.

Only a refusal tells that a model cannot be forced, that the strict schemas are too large together, or that it has no
deferred loading. The request is then sent again without the feature that the refusal names. If it names none, as in
Gemini's "Request contains an invalid argument", the features go one by one. Each is dropped once at most.
"""

from collections.abc import Collection
from dataclasses import replace

from extraction.llm.errors import VendorError
from extraction.llm.history import ChatRequest, Reply
from extraction.llm.settings import ModelSettings
from extraction.llm.tool_search import FIND_TOOLS
from extraction.llm.types import Feature

_VENDORS_THAT_DEFER = ("openai", "anthropic")
_WORDS_OF_REFUSAL = {
    Feature.FORCING: ("tool_choice",),
    Feature.STRICT: ("strict", "grammar", "schema"),
    Feature.DEFERRAL: ("defer_loading", "tool_search", "tool_reference", "namespace"),
}


def refused_earlier(settings: ModelSettings, request: ChatRequest) -> set[Feature]:
    """A conversation goes on in the way that worked, which keeps its signatures valid."""
    replies = [item for item in request.history if isinstance(item, Reply)]
    is_same_model = replies and replies[-1].origin.startswith(f"{settings.vendor}/{settings.model}/")
    return set(replies[-1].refused) if is_same_model else set()


def without(
    refused: Collection[Feature], settings: ModelSettings, request: ChatRequest
) -> tuple[ModelSettings, ChatRequest]:
    """What to send: with every feature that the vendor has, but for those refused."""
    if Feature.FORCING in refused:
        request = replace(request, choice=request.choice.unforced())
    if Feature.STRICT in refused:
        settings = replace(settings, output="instructions")
    if request.deferred and settings.vendor in _VENDORS_THAT_DEFER and Feature.DEFERRAL not in refused:
        deferring = replace(request, vendor_defers=True)
        if not _has_foreign_loading(settings, deferring):
            request = deferring
    return settings, request


def suspect(error: VendorError, settings: ModelSettings, request: ChatRequest) -> Feature | None:
    """The feature to drop after this request was refused; None if nothing would help."""
    if not error.is_bad_request or not request.tools:
        return None
    is_used = {
        Feature.FORCING: request.choice.mode == "required",
        Feature.STRICT: settings.output == "strict",
        Feature.DEFERRAL: request.vendor_defers,
    }
    used = [feature for feature in Feature if is_used[feature]]
    named = [feature for feature in used if any(word in error.detail.lower() for word in _WORDS_OF_REFUSAL[feature])]
    return next(iter(named or used), None)


def _has_foreign_loading(settings: ModelSettings, request: ChatRequest) -> bool:
    """Whether a tool was loaded or used in another way. OpenAI refuses such a call: it lacks OpenAI's namespace."""
    origin = request.origin(settings)
    names = {FIND_TOOLS, *(each.name for each in request.deferred)}
    foreign = [item for item in request.history if isinstance(item, Reply) and item.origin != origin]
    return any(call.name in names for reply in foreign for call in reply.calls)
