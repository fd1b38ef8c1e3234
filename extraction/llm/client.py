"""Call the configured vendor. Each SDK is imported only when it is used, and never retries by itself."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from importlib import import_module

import httpx2

from extraction.llm import fallbacks
from extraction.llm.errors import Fault, VendorError
from extraction.llm.history import ChatRequest, Reply
from extraction.llm.settings import ModelSettings, Vendor
from extraction.llm.streaming import Stream, read_stream
from extraction.llm.types import Completion, Feature, JsonRequest, Stop

_MODULES: dict[Vendor, str] = {
    "openai": "openai_responses",
    "anthropic": "anthropic_messages",
    "gemini": "gemini",
    "openai-compatible": "chat_completions",
}
_MAX_REPLY_CHARS = 200_000


class Client:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._backend = import_module(f"extraction.llm.backends.{_MODULES[settings.vendor]}")
        self._tool_backend = import_module(f"{self._backend.__name__}_tools")
        self._refused: set[Feature] = set()

    def complete(self, request: JsonRequest) -> Completion:
        """Raises VendorError when no reply comes. The key is in neither result."""
        try:
            completion = self._within_deadline(request)
        except VendorError as error:
            raise self._storable_error(error) from None
        empty = completion.stop is Stop.COMPLETE and not 0 < len(completion.text.strip()) <= _MAX_REPLY_CHARS
        return replace(
            completion,
            stop=Stop.BROKEN if empty else completion.stop,
            text=self._storable(completion.text)[:_MAX_REPLY_CHARS],
            vendor_reason=self._storable(completion.vendor_reason)[:200],
        )

    def converse(
        self, request: ChatRequest, *, seconds: float, on_text: Callable[[str], None] = lambda text: None
    ) -> Reply:
        """One streamed reply, which may ask for tools. Raises VendorError when none comes within ``seconds``."""
        deadline = time.monotonic() + seconds
        refused = self._refused | fallbacks.refused_earlier(self.settings, request)
        while True:
            settings, sent = fallbacks.without(refused, self.settings, request)
            stream = self._stream(settings, sent)
            try:
                reply = read_stream(stream, deadline - time.monotonic(), lambda text: on_text(self._storable(text)))
                break
            except VendorError as error:
                feature = fallbacks.suspect(error, settings, sent)
                if feature is None:
                    raise self._storable_error(error) from None
                refused.add(feature)
        self._refused = refused
        is_usable = (reply.text.strip() or reply.calls) and len({call.id for call in reply.calls}) == len(reply.calls)
        stop = Stop.BROKEN if reply.stop is Stop.COMPLETE and not is_usable else reply.stop
        changes = {
            "stop": stop,
            "text": self._storable(reply.text),
            "origin": sent.origin(settings),
            "refused": tuple(sorted(refused)),
        }
        return reply.model_copy(update=changes)

    def _stream(self, settings: ModelSettings, request: ChatRequest) -> Stream:
        """It ends without a reply where that is not the vendor's format, or could not be stored."""
        try:
            for event in self._tool_backend.stream(settings, request):
                if isinstance(event, Reply) and len(event.model_dump_json()) > 10 * _MAX_REPLY_CHARS:
                    return
                yield event
        except VendorError:
            raise
        except Exception as error:
            if fault := _fault_of(error):
                raise fault from None

    def _storable_error(self, error: VendorError) -> VendorError:
        return VendorError(error.fault, self._storable(error.detail)[:400], error.retry_after, error.status)

    def _storable(self, text: str) -> str:
        """Databases refuse NUL and lone surrogates, and a server may echo the key."""
        key = self.settings.api_key
        text = text.replace(key, "[key]") if len(key) >= 8 else text
        return text.replace("\0", "").encode("utf-8", "replace").decode("utf-8")

    def _within_deadline(self, request: JsonRequest) -> Completion:
        """The SDKs time each read, so a server that sends a byte now and then could hold a worker for ever."""
        outcome: Future[Completion] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._backend.complete(self.settings, request))
            except VendorError as error:
                outcome.set_exception(error)
            except Exception as error:
                _explain(error, outcome)

        threading.Thread(target=call, daemon=True).start()
        try:
            return outcome.result(self.settings.timeout_seconds)
        except TimeoutError:
            raise VendorError(Fault.TIMEOUT) from None


def _explain(error: Exception, outcome: Future[Completion]) -> None:
    if fault := _fault_of(error):
        outcome.set_exception(fault)
    else:
        outcome.set_result(Completion(Stop.BROKEN, vendor_reason=type(error.__cause__ or error).__name__))


def _fault_of(error: Exception) -> VendorError | None:
    """None if the reply stopped halfway, or is not the vendor's format: the SDKs do not check its shape."""
    # OpenAI's and Anthropic's SDKs wrap the transport's error; Gemini's lets it through.
    transport = error if isinstance(error, httpx2.TransportError) else error.__cause__
    if isinstance(transport, httpx2.TimeoutException):
        return VendorError(Fault.TIMEOUT)
    if isinstance(transport, httpx2.TransportError) and "complete message body" not in str(transport):
        return VendorError(Fault.UNREACHABLE, type(transport).__name__)
    return None
