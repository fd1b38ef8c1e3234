"""The tool loop: a state machine in which the model asks and the server decides. See docs/tool-loop.md."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from pydantic import BaseModel

from extraction.llm import execution
from extraction.llm.definitions import define_apart
from extraction.llm.errors import VendorError
from extraction.llm.history import ChatRequest, Item, Reply
from extraction.llm.run import Budget, Reason, Run, State
from extraction.llm.settings import ModelSettings
from extraction.llm.tool_search import with_search
from extraction.llm.tools import Result, Tool, ToolChoice
from extraction.llm.types import Stop

MAX_CALLS_A_REPLY = 8
_MAX_FAILURES = 3
_FIRST_WAIT_SECONDS = 1.0  # where the vendor names no wait; it doubles with each failure
_SHORTEST_REPLY_TOKENS = 64
_BYTES_A_TOKEN = 3  # about one Hangul syllable; English and JSON take more, so the estimate errs high


class Model(Protocol):
    @property
    def settings(self) -> ModelSettings: ...

    def converse(self, request: ChatRequest, *, seconds: float, on_text: Callable[[str], None]) -> Reply: ...


@dataclass(frozen=True)
class Loop:
    """``on_text`` gets the reply so far, for display; ``on_change`` gets the run whenever it is worth storing."""

    model: Model
    system: str
    tools: Sequence[Tool]
    budget: Budget = field(default_factory=Budget)
    choice: ToolChoice = field(default_factory=ToolChoice)  # it forces only the first reply
    parallel: bool = True
    on_text: Callable[[str], None] = lambda text: None
    on_change: Callable[[Run], None] = lambda run: None

    def advance(self, run: Run, earlier: Sequence[Item] = ()) -> Run:
        """Until it is done, waits for approval or is handed off. ``earlier`` is the history of the runs before."""
        machine = _Machine(self, run, tuple(earlier))
        steps: dict[State, Callable[[], None]] = {
            State.GENERATING: machine.generate,
            State.CALLS_REQUESTED: machine.admit,
            State.VALIDATING: machine.validate,
            State.EXECUTING: machine.execute,
            State.RETURNING_RESULTS: machine.return_results,
        }
        while step := steps.get(run.state):
            step()
            machine.store()
        return run


class _Machine:
    def __init__(self, loop: Loop, run: Run, earlier: tuple[Item, ...]) -> None:
        self.loop, self.run, self.earlier, self.budget = loop, run, earlier, loop.budget
        is_free_choice = not loop.choice.names  # a vendor must be shown any tool that a choice names
        self.tools = with_search(
            loop.tools if is_free_choice else [replace(each, deferred=False) for each in loop.tools]
        )
        self.definitions, self.deferred = define_apart(self.tools, loop.model.settings.vendor)
        if unknown := set(loop.choice.names) - {tool.name for tool in loop.tools}:
            raise ValueError(f"The choice names unknown tools: {', '.join(sorted(unknown))}.")
        self.began = time.monotonic() - run.seconds
        self.deadline = self.began + self.budget.seconds

    def store(self) -> None:
        self.run.seconds = time.monotonic() - self.began
        self.loop.on_change(self.run)

    def generate(self) -> None:
        run, needed = self.run, self._input_tokens()
        room = self.budget.tokens - run.tokens - needed
        if self._is_late():
            return self._hand_off_late()
        if run.steps >= self.budget.steps:
            return run.hand_off(Reason.STEPS, f"The budget of {self.budget.steps} steps is used up.")
        if room < _SHORTEST_REPLY_TOKENS:
            return self._hand_off_spent()
        cap = min(room, self.loop.model.settings.max_tokens)
        choice = self._choice(replies=self._replies())
        request = ChatRequest(
            self.loop.system,
            self.earlier + run.history,
            self.definitions,
            choice,
            self.loop.parallel,
            cap,
            self.deferred,
        )
        run.steps += 1
        self.store()  # a crash must not give the step back
        try:
            reply = self.loop.model.converse(request, seconds=self._seconds_left(), on_text=self.loop.on_text)
        except VendorError as error:
            return self._retry(error.fault, may_pass=error.fault.may_pass, wait=error.retry_after or self._backoff())
        if reply.stop is Stop.BROKEN:  # the vendor's failure, so only what it reports is counted
            run.tokens += reply.input_tokens + reply.output_tokens
            return self._retry(reply.stop, wait=self._backoff())
        run.tokens += (reply.input_tokens or needed) + reply.output_tokens  # some servers report none
        if reply.stop in (Stop.REFUSAL, Stop.FILTERED):
            return run.hand_off(Reason.REFUSED, f"The model gave no answer: {reply.stop}.")
        if reply.stop is not Stop.COMPLETE:
            return self._retry(reply.stop)
        run.history, run.failures = (*run.history, reply), 0
        run.state = State.CALLS_REQUESTED if reply.calls else State.DONE

    def admit(self) -> None:
        if self.run.tokens > self.budget.tokens:
            return self._hand_off_spent()
        limit = MAX_CALLS_A_REPLY if self.loop.parallel else 1
        skipped = Result.failed(f"Skipped: a reply may make {limit} calls.", "Call it again in your next reply.")
        self.run.results = dict.fromkeys(range(limit, len(self.run.calls)), skipped)
        self.run.state = State.VALIDATING

    def validate(self) -> None:
        self._runnable()
        self.run.state = State.EXECUTING

    def execute(self) -> None:
        run, runnable = self.run, self._runnable()
        if self._is_late():
            return self._hand_off_late()
        reads = {
            at: execution.start(tool.name, tool.run, arguments)
            for at, tool, arguments in runnable
            if tool.effect == "read"
        }
        run.results |= {at: execution.finish(outcome, self.deadline) for at, outcome in reads.items()}
        for at, tool, arguments in runnable:
            if tool.effect == "write":
                self.store()
                self._write(at, tool, arguments)
                if run.state is not State.EXECUTING:
                    return
        run.state = State.RETURNING_RESULTS

    def return_results(self) -> None:
        self.run.return_results()
        self.loop.on_text("")
        self.run.state = State.GENERATING

    def _write(self, at: int, tool: Tool, arguments: BaseModel) -> None:
        run = self.run
        if self._is_late():
            return self._hand_off_late()
        if any(result.status != "ok" for result in run.results.values()):
            hint = "Read the other results, then call it again if it is still right."
            run.results[at] = Result.failed("Skipped, because another call of this reply did not succeed.", hint)
        elif tool.before_approval and at not in run.approved:
            if refusal := execution.finish(execution.start(tool.name, tool.before_approval, arguments), self.deadline):
                run.results[at] = refusal
            else:
                run.state, run.waiting_on = State.WAITING_FOR_APPROVAL, at
        else:
            result = run.results[at] = execution.finish(execution.start(tool.name, tool.run, arguments), self.deadline)
            if tool.hands_off and result.status == "ok":
                run.hand_off(Reason.REQUESTED, str((result.data or {}).get("summary") or "The model handed off."))

    def _runnable(self) -> list[tuple[int, Tool, BaseModel]]:
        """The valid calls that have no result yet. The invalid ones get theirs."""
        choice = self._choice(replies=self._replies() - 1)
        allowed, runnable = {tool.name: tool for tool in self.tools if choice.allows(tool.name)}, []
        for at, call in enumerate(self.run.calls):
            if at not in self.run.results:
                checked = execution.check(call, allowed)
                if isinstance(checked, Result):
                    self.run.results[at] = checked
                else:
                    runnable.append((at, allowed[call.name], checked))
        return runnable

    def _retry(self, cause: str, *, may_pass: bool = True, wait: float = 0) -> None:
        self.run.failures += 1
        self.loop.on_text("")
        if self._is_late():
            self._hand_off_late()
        elif not may_pass or self.run.failures >= _MAX_FAILURES or wait >= self._seconds_left():
            self.run.hand_off(Reason.UNAVAILABLE, f"The model gave no usable reply: {cause}.")
        else:
            time.sleep(wait)

    def _backoff(self) -> float:
        return _FIRST_WAIT_SECONDS * 2.0**self.run.failures

    def _choice(self, *, replies: int) -> ToolChoice:
        choice = self.loop.choice
        if not replies:
            return choice
        return ToolChoice() if choice.forced else choice.unforced()

    def _replies(self) -> int:
        return sum(isinstance(item, Reply) for item in self.run.history)

    def _input_tokens(self) -> int:
        """An estimate for the next request: the vendor's last count, and what was added since."""
        added = 0
        for item in reversed(self.earlier + self.run.history):
            if isinstance(item, Reply) and item.input_tokens:
                return item.input_tokens + item.output_tokens + added // _BYTES_A_TOKEN
            added += len(item.model_dump_json(exclude={"native"}).encode())
        fixed = json.dumps([self.loop.system, self.definitions], ensure_ascii=False)
        return (added + len(fixed.encode())) // _BYTES_A_TOKEN

    def _seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def _is_late(self) -> bool:
        return self._seconds_left() <= 0

    def _hand_off_late(self) -> None:
        self.run.hand_off(Reason.TIME, f"The budget of {self.budget.seconds:g} seconds is used up.")

    def _hand_off_spent(self) -> None:
        self.run.hand_off(Reason.TOKENS, f"The budget of {self.budget.tokens:,} tokens is used up.")
