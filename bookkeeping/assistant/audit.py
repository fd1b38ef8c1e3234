"""A row for every call, from the moment that the model asks for it."""

import json

from bookkeeping.assistant.models import AuditedCall, Turn
from extraction.llm.history import Answers, Reply
from extraction.llm.run import Run


def record(turn: Turn, run: Run) -> None:
    known = {(step, at): status for step, at, status in turn.calls.values_list("step", "position", "status")}
    for step, (item, following) in enumerate(zip(run.history, [*run.history[1:], None], strict=True)):
        if not isinstance(item, Reply):
            continue
        results = run.results
        if isinstance(following, Answers):
            results = {at: result for at, (_call, result) in enumerate(following.results)}
        for at, call in enumerate(item.calls):
            result = results.get(at)
            outcome = {"status": result.status, "result": result.model_dump_json()} if result else {}
            if (step, at) not in known:
                asked = json.dumps(call.arguments, ensure_ascii=False)
                name = call.name.replace("\0", "")[:200]
                AuditedCall.objects.create(turn=turn, step=step, position=at, name=name, arguments=asked, **outcome)
            elif outcome and not known[step, at]:
                turn.calls.filter(step=step, position=at).update(**outcome)
