"""Which of a reply's calls may run, and running them within a deadline."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TypeVar

from pydantic import BaseModel

from extraction.llm.replies import ReplySchemaError, validate_object
from extraction.llm.tools import Result, Tool, ToolCall

logger = logging.getLogger(__name__)
Outcome = TypeVar("Outcome", bound=Result | None)


def check(call: ToolCall, allowed: Mapping[str, Tool]) -> BaseModel | Result:
    """The validated arguments, or the error that the call gets instead."""
    tool = allowed.get(call.name)
    if tool is None:
        hint = f"Use one of: {', '.join(allowed)}." if allowed else "Answer without a tool."
        return Result.failed(f"No tool named {call.name[:64]!r} is available.", hint)
    hint = f"Call {tool.name} again with one JSON object of: {', '.join(tool.arguments.model_fields) or 'no keys'}."
    if isinstance(call.arguments, str):
        return Result.failed("The arguments are not a JSON object.", hint)
    if extra := call.arguments.keys() - tool.arguments.model_fields.keys():
        return Result.failed(f"Unknown arguments: {', '.join(sorted(extra))}", hint)
    try:
        return validate_object(call.arguments, tool.arguments)
    except ReplySchemaError as error:
        return Result.failed(f"Bad arguments. {error}", hint)


def start(name: str, function: Callable[[BaseModel], Outcome], arguments: BaseModel) -> "Future[Outcome | Result]":
    """On a daemon thread, which a hanging call cannot keep the process alive with."""
    outcome: Future[Outcome | Result] = Future()

    def work() -> None:
        try:
            result = function(arguments)
            outcome.set_result(None if result is None else result.capped())  # type: ignore[arg-type]
        except Exception as error:  # its text may hold private data, so neither the log nor the model gets it
            logger.error("The tool %s failed: %s.", name, type(error).__name__)
            outcome.set_result(Result.failed("The tool failed on the server.", "Tell the user, or hand off."))

    threading.Thread(target=work, daemon=True).start()
    return outcome


def finish(outcome: "Future[Outcome]", deadline: float) -> Outcome | Result:
    try:
        return outcome.result(max(deadline - time.monotonic(), 0))
    except TimeoutError:
        return Result.failed("Time ran out. A write may still take effect.", "Check before trying again.")
