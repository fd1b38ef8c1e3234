"""Invented Korean requests, each model-labelled with the call that should come next."""

from datetime import date
from importlib.resources import files
from typing import Any

from pydantic import BaseModel

from bookkeeping.assistant.prompt import dated
from extraction.llm.history import Answers, Item, Reply, Said
from extraction.llm.tools import Result, ToolCall

TODAY = date(2026, 3, 18)  # the labels' relative dates count from it


class EarlierCall(BaseModel):
    tool: str
    arguments: dict[str, Any]
    data: dict[str, Any]


class Case(BaseModel):
    """An expected argument is a value, ``{"has": text}``, or ``{"between": [low, high]}`` with maybe ``or_null``."""

    request: str
    tool: str | None
    expected: dict[str, Any]
    after: EarlierCall | None = None

    @property
    def history(self) -> tuple[Item, ...]:
        said = Said(text=dated(self.request, TODAY))
        if self.after is None:
            return (said,)
        call = ToolCall(id="call00001", name=self.after.tool, arguments=self.after.arguments)
        return said, Reply(calls=(call,)), Answers(results=((call, Result.ok(self.after.data)),))


def load() -> list[Case]:
    lines = (files(__package__) / "requests.jsonl").read_text(encoding="utf-8").splitlines()
    return [Case.model_validate_json(line) for line in lines]
