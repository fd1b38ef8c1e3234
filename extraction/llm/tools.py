"""A tool, a model's request to use it, and what the model is told in return."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from extraction.llm.replies import validate_object

MAX_RESULT_CHARS = 6_000


class ToolCall(BaseModel):
    """Only a request. ``arguments`` is the model's raw text where that was not a JSON object."""

    model_config = ConfigDict(frozen=True)

    id: str
    name: str
    arguments: dict[str, Any] | str


class Result(BaseModel):
    model_config = ConfigDict(frozen=True)

    status: Literal["ok", "error", "needs_info"]
    data: dict[str, Any] | None = None
    error: str | None = None
    hint: str | None = None  # what to try next

    @classmethod
    def ok(cls, data: Mapping[str, Any], hint: str | None = None) -> Self:
        return cls(status="ok", data=dict(data), hint=hint)

    @classmethod
    def failed(cls, error: str, hint: str) -> Self:
        return cls(status="error", error=error[:1000], hint=hint)

    @classmethod
    def needs_info(cls, error: str, hint: str) -> Self:
        return cls(status="needs_info", error=error[:1000], hint=hint)

    def capped(self) -> "Result":
        """Plain JSON that fits: the longest list loses rows, and the hint says so."""
        result = Result.model_validate_json(self.model_dump_json())
        while len(result.model_dump_json()) > MAX_RESULT_CHARS:
            data = result.data or {}
            lists = [key for key, value in data.items() if isinstance(value, list) and value]
            if not lists:  # the status stays: a write must not look as if it had failed
                return Result(status=self.status, hint="The result was too large to send. Ask for less.")
            longest = max(lists, key=lambda key: len(json.dumps(data[key])))
            shorter = data | {longest: data[longest][: len(data[longest]) * 3 // 4], "truncated": True}
            hint = f"{self.hint or ''} Rows were left out, so do not count or add them. Ask for less."
            result = result.model_copy(update={"data": shorter, "hint": hint.strip()})
        return result


@dataclass(frozen=True)
class Tool:
    """``run`` gets the validated arguments, on a thread of its own. After a crash, a write may be run again.

    A write with ``before_approval`` waits for a person, unless that check refuses it with a result.
    A tool that ``hands_off`` ends the run once it succeeds.
    A ``deferred`` tool shows only its name and first sentence until the model loads it.
    """

    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], Result]
    effect: Literal["read", "write"] = "read"
    examples: tuple[dict[str, Any], ...] = ()
    before_approval: Callable[[Any], Result | None] | None = None
    hands_off: bool = False
    deferred: bool = False

    def __post_init__(self) -> None:
        if self.effect == "read" and (self.before_approval or self.hands_off):
            raise ValueError(f"{self.name} must be a write, to need approval or to hand off.")
        for example in self.examples:
            validate_object(example, self.arguments)


@dataclass(frozen=True)
class ToolChoice:
    """``required`` with one name forces that tool. Without names, every tool is allowed."""

    mode: Literal["auto", "none", "required"] = "auto"
    names: tuple[str, ...] = ()

    @property
    def forced(self) -> str | None:
        return self.names[0] if self.mode == "required" and len(self.names) == 1 else None

    def allows(self, name: str) -> bool:
        return self.mode != "none" and (not self.names or name in self.names)

    def unforced(self) -> "ToolChoice":
        return ToolChoice("auto", self.names) if self.mode == "required" else self
