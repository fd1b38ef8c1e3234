"""A conversation with tools, in a form that can be stored and sent to any vendor."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from extraction.llm.definitions import Definition
from extraction.llm.replies import ReplySyntaxError, parse_object
from extraction.llm.settings import ModelSettings
from extraction.llm.tools import Result, ToolCall, ToolChoice
from extraction.llm.types import Stop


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

    def origin(self, settings: ModelSettings) -> str:
        """Signatures are tied to the model and, at Anthropic, to the system prompt and the tools."""
        digest = hashlib.sha256(json.dumps([self.system, self.tools]).encode()).hexdigest()
        return f"{settings.vendor}/{settings.model}/{digest[:12]}"


def parse_arguments(text: str) -> dict[str, Any] | str:
    try:
        return parse_object(text.strip() or "{}")
    except ReplySyntaxError:
        return text


def argument_object(call: ToolCall) -> dict[str, Any]:
    """Servers refuse a history whose arguments are not an object."""
    return call.arguments if isinstance(call.arguments, dict) else {}
