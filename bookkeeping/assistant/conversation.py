"""What people do in a thread: ask and decide."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.assistant import audit, handoffs, queue
from bookkeeping.assistant.models import Handoff, Hold, Status, Turn
from bookkeeping.assistant.prompt import dated
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.llm import services as llm
from bookkeeping.shops.access import rights_in
from bookkeeping.shops.models import Shop, User
from extraction.llm.history import Item, Reply
from extraction.llm.run import Run
from extraction.model_reader.config import ModelReader
from extraction.model_reader.privacy import mask

MAX_QUESTION_CHARS = 1000
_LONGEST_CONTEXT_TOKENS = 12_000  # each step sends it all again, and four steps must fit the budget
_LONGEST_PAUSE = timedelta(hours=6)


def thread(shop: Shop, user: User) -> QuerySet[Turn]:
    return Turn.objects.filter(shop=shop, user=user).order_by("pk")


def require_model(shop: Shop, user: User) -> ModelReader:
    reader = llm.current_reader()
    if reader is None or not llm.allows_assistant(shop, reader) or "read_books" not in rights_in(shop, user):
        raise RefusedError(_("The assistant is not switched on for you in this shop."))
    if llm.tokens_left(shop) <= 0:
        raise RefusedError(_("This month's allowance for the language model is used up."))
    return reader


@transaction.atomic
def ask(shop: Shop, question: str, *, user: User) -> Turn:
    """A change that still waits for approval is declined by it."""
    question = clean_text(question)
    if not 0 < len(question) <= MAX_QUESTION_CHARS:
        raise RefusedError(_("Write a question of up to %(limit)s characters.") % {"limit": f"{MAX_QUESTION_CHARS:,}"})
    require_model(lock_shop(shop.pk), user)
    last = thread(shop, user).last()
    if last and last.is_busy:
        raise RefusedError(_("The last question is still being answered."))
    if last and last.status == Status.WAITING:
        _settle(last, approve=False, then=Status.STOPPED)
    run = Run.start(dated(mask(question), timezone.localdate()))
    continues = (last.continues or last) if last and _can_be_continued(last) else None
    turn = shop.turns.create(user=user, question=question, stored_run=run.model_dump_json(), continues=continues)
    queue.wake_on_commit(turn.pk)
    return turn


@transaction.atomic
def decide(turn: Turn, *, token: str, approve: bool) -> None:
    """``token`` names what the person saw, so that a second click cannot approve the next change."""
    turn = lock_shop(turn.shop_id).turns.get(pk=turn.pk)
    if (hold := waiting_hold(turn)) and hold.token == token:
        _settle(turn, approve=approve, then=Status.QUEUED)
        queue.wake_on_commit(turn.pk)


def waiting_hold(turn: Turn) -> Hold | None:
    return turn.shown_holds.filter(is_approved=None).last() if turn.status == Status.WAITING else None


def history_before(turn: Turn) -> list[Item]:
    if turn.continues_id is None:
        return []
    earlier = thread(turn.shop, turn.user).filter(pk__gte=turn.continues_id, pk__lt=turn.pk)
    return [item for each in earlier for item in each.run.history]


def reply(handoff: Handoff, text: str, *, staff: User) -> None:
    """The released name of ``handoffs.reply``."""
    handoffs.reply(handoff, text, staff=staff)


def _settle(turn: Turn, *, approve: bool, then: Status) -> None:
    if hold := waiting_hold(turn):
        hold.is_approved = approve
        hold.save(update_fields=["is_approved"])
    turn.run.decide(approve=approve)
    if then == Status.STOPPED:
        turn.run.return_results()
    audit.record(turn, turn.run)
    turn.stored_run, turn.status = turn.run.model_dump_json(), then
    turn.queued_at, turn.sent_at = timezone.now(), None
    turn.save()


def _can_be_continued(last: Turn) -> bool:
    """History is never cut or rewritten, so a long or stale one is left behind whole."""
    sizes = [item.input_tokens + item.output_tokens for item in last.run.history if isinstance(item, Reply)]
    is_recent = last.created_at > timezone.now() - _LONGEST_PAUSE
    return is_recent and last.status != Status.HANDED_OFF and bool(sizes) and max(sizes) < _LONGEST_CONTEXT_TOKENS
