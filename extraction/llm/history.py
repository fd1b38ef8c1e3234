"""A conversation with tools, in a form that can be stored and sent to any vendor."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from extraction.llm.definitions import Definition
from extraction.llm.replies import ReplySyntaxError, parse_object
from extraction.llm.settings import ModelSettings
from extraction.llm.tool_search import loaded_by
from extraction.llm.tools import Result, ToolCall, ToolChoice
from extraction.llm.types import Feature, Stop


class _Item(BaseModel):
    model_config = ConfigDict(frozen=True)


class Said(_Item):
    role: Literal["user"] = "user"
    text: str


class Reply(_Item):
    """``native`` is the reply as received, with its reasoning and signatures. It is valid only at its ``origin``."""

    role: Literal["model"] = "model"
    stop: Stop = Stop.COMPLETE
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    native: tuple[dict[str, Any], ...] = ()
    origin: str = ""
    refused: tuple[Feature, ...] = ()  # what the request had to do without
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0  # reasoning included


class Answers(_Item):
    """One result for each call of the reply before, in the order of the calls."""

    role: Literal["tool"] = "tool"
    results: tuple[tuple[ToolCall, Result], ...]


Item = Said | Reply | Answers


@dataclass(frozen=True)
class ChatRequest:
    system: str
    history: tuple[Item, ...]
    tools: tuple[Definition, ...]
    choice: ToolChoice = ToolChoice()  # noqa: RUF009
    parallel: bool = True
    max_tokens: int = 4096
    deferred: tuple[Definition, ...] = ()  # ``tools`` then has the search that loads them
    vendor_defers: bool = False  # in its own way; the client decides

    @property
    def shown(self) -> tuple[Definition, ...]:
        """The list for a vendor that does not defer: it grows by each tool that was loaded or called."""
        outcomes = [pair for item in self.history if isinstance(item, Answers) for pair in item.results]
        known = {name for call, result in outcomes for name in (call.name, *loaded_by(call, result))}
        return self.tools + tuple(each for each in self.deferred if each.name in known)

    def origin(self, settings: ModelSettings) -> str:
        """Signatures are tied to the model and, at Anthropic, to the system prompt and the tools just as sent."""
        signed: list[object] = [self.system, self.tools]
        if self.deferred:
            signed += [self.deferred, self.vendor_defers]
        if settings.vendor == "anthropic" and settings.output != "strict":
            signed.append(settings.output)
        if settings.vendor == "anthropic" and self.deferred and not self.vendor_defers:
            signed.append(self.shown)
        digest = hashlib.sha256(json.dumps(signed).encode()).hexdigest()
        return f"{settings.vendor}/{settings.model}/{digest[:12]}"


def parse_arguments(text: str) -> dict[str, Any] | str:
    try:
        return parse_object(text.strip() or "{}")
    except ReplySyntaxError:
        return text


def argument_object(call: ToolCall) -> dict[str, Any]:
    """Servers refuse a history whose arguments are not an object."""
    return call.arguments if isinstance(call.arguments, dict) else {}
