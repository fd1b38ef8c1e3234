"""Where one request to the loop stands. It is plain data, so that it can be stored and resumed."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from pydantic import BaseModel

from extraction.llm.history import Answers, Item, Reply, Said
from extraction.llm.tools import Result, ToolCall

DECLINED = Result.failed("The user declined, and nothing was changed.", "Do not try again unless the user asks.")


class State(StrEnum):
    GENERATING = "generating"
    CALLS_REQUESTED = "calls_requested"
    VALIDATING = "validating"
    EXECUTING = "executing"
    RETURNING_RESULTS = "returning_results"
    DONE = "done"
    WAITING_FOR_APPROVAL = "waiting_for_approval"
    HANDED_OFF = "handed_off"


class Reason(StrEnum):
    """For handing off."""

    STEPS = "steps"
    TIME = "time"
    TOKENS = "tokens"
    REQUESTED = "requested"
    REFUSED = "refused"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Budget:
    steps: int = 6  # requests to the model, repeated ones included
    seconds: float = 30
    tokens: int = 60_000  # in and out, cached ones included


class Run(BaseModel):
    state: State = State.GENERATING
    history: tuple[Item, ...]  # only ever added to
    steps: int = 0
    seconds: float = 0
    tokens: int = 0
    failures: int = 0  # requests in a row that gave no usable reply
    # By a call's place in the newest reply:
    results: dict[int, Result] = {}
    approved: list[int] = []
    waiting_on: int | None = None
    reason: Reason | None = None
    summary: str = ""

    @classmethod
    def start(cls, text: str) -> Self:
        return cls(history=(Said(text=text),))

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        """Those whose results have not gone into the history yet."""
        last = self.history[-1]
        return last.calls if isinstance(last, Reply) else ()

    @property
    def waiting_call(self) -> ToolCall | None:
        return None if self.waiting_on is None else self.calls[self.waiting_on]

    @property
    def answer(self) -> str:
        last = self.history[-1]
        return last.text if isinstance(last, Reply) and not last.calls else ""

    @property
    def outcomes(self) -> list[tuple[ToolCall, Result]]:
        """Every call that has its result so far."""
        returned = [pair for item in self.history if isinstance(item, Answers) for pair in item.results]
        return returned + [(self.calls[at], result) for at, result in sorted(self.results.items())]

    def decide(self, *, approve: bool) -> None:
        """The person's decision. The time budget starts again, so that an approved write is not cut short."""
        if self.state is not State.WAITING_FOR_APPROVAL or self.waiting_on is None:
            raise ValueError("Nothing is waiting for approval.")
        if approve:
            self.approved.append(self.waiting_on)
        else:
            self.results[self.waiting_on] = DECLINED
        self.state, self.waiting_on, self.seconds = State.EXECUTING, None, 0

    def return_results(self, why_skipped: str = "The conversation moved on.") -> None:
        """Every call gets one, or no vendor would take the history again."""
        if self.calls:
            skipped = Result.failed(f"Skipped. {why_skipped}", "Call it again only if it is still needed.")
            results = tuple((call, self.results.get(at, skipped)) for at, call in enumerate(self.calls))
            self.history += (Answers(results=results),)
        self.results, self.approved, self.waiting_on = {}, [], None

    def hand_off(self, reason: Reason, detail: str) -> None:
        """The summary is made without the model, which may be what failed."""
        self.return_results(detail)
        asked = next(item.text for item in self.history if isinstance(item, Said))
        tried = ", ".join(f"{call.name[:64]} ({result.status})" for call, result in self.outcomes) or "nothing"
        self.state, self.reason = State.HANDED_OFF, reason
        self.summary = f"{detail}\nAsked: {asked[:500]}\nTried: {tried[:1000]}"
