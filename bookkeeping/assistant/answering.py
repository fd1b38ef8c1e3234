"""A worker's job: advance one turn until it ends or waits, storing each step."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db import transaction

from bookkeeping.assistant import audit, conversation, queue
from bookkeeping.assistant.models import Handoff, Status, Turn
from bookkeeping.assistant.prompt import SYSTEM
from bookkeeping.assistant.tools.catalogue import tools_for
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.outages import is_outage
from bookkeeping.llm import services as llm
from extraction.llm.client import Client
from extraction.llm.loop import Loop
from extraction.llm.run import Budget, Reason, Run, State

logger = logging.getLogger(__name__)

BUDGET = Budget(steps=Budget.steps + 1)  # one more, to load a deferred tool
_MOST_INTERRUPTIONS = 2
_DRAFT_SECONDS = 0.2
_ENDS = {State.DONE: Status.DONE, State.WAITING_FOR_APPROVAL: Status.WAITING, State.HANDED_OFF: Status.HANDED_OFF}


class OvertakenError(Exception):
    """Another worker has the turn now."""


def answer(turn_id: int) -> None:
    if turn := queue.claim(turn_id):
        with suppress(OvertakenError), queue.lease_kept(turn):
            _advance(_Keeper(turn), turn.run)


def _advance(keeper: "_Keeper", run: Run) -> None:
    turn = keeper.turn
    if turn.interruptions > _MOST_INTERRUPTIONS:
        return keeper.give_up(run, "The worker was interrupted several times.")
    try:
        reader = conversation.require_model(turn.shop, turn.user)
        tokens = min(BUDGET.tokens, run.tokens + llm.tokens_left(turn.shop))
        budget = replace(BUDGET, seconds=reader.settings.timeout_seconds, tokens=tokens)
        model, tools = Client(reader.settings), tools_for(turn.pk)
        loop = Loop(model, SYSTEM, tools, budget, on_text=keeper.show, on_change=keeper.store)
        loop.advance(run, conversation.history_before(turn))
    except RefusedError as refusal:
        run.return_results()
        keeper.store(run, refusal=str(refusal))
    except Exception as error:
        if isinstance(error, OvertakenError) or is_outage(error):
            raise  # the sweeper brings it back
        logger.exception("Turn %s failed.", turn.pk)
        keeper.give_up(run, f"The server failed: {type(error).__name__}.")


@dataclass
class _Keeper:
    turn: Turn
    shown_at: float = 0

    def show(self, text: str) -> None:
        if not text or time.monotonic() > self.shown_at + _DRAFT_SECONDS:
            self.shown_at = time.monotonic() if text else 0
            queue.held(self.turn).update(draft=text)

    def store(self, run: Run, refusal: str = "") -> None:
        turn, status = self.turn, Status.STOPPED if refusal else _ENDS.get(run.state, Status.RUNNING)
        with transaction.atomic():
            fields = {"stored_run": run.model_dump_json(), "tokens": run.tokens, "status": status, "refusal": refusal}
            if not queue.held(turn).update(**fields):
                raise OvertakenError
            audit.record(turn, run)
            if run.tokens > turn.tokens:
                llm.count_tokens(turn.shop, run.tokens - turn.tokens)
            if status == Status.HANDED_OFF:
                Handoff.objects.create(turn=turn, reason=str(run.reason), summary=run.summary.replace("\0", ""))
        turn.tokens = run.tokens

    def give_up(self, run: Run, why: str) -> None:
        run.hand_off(Reason.UNAVAILABLE, why)
        self.store(run)
