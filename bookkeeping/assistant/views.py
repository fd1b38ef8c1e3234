"""The chat page. A turn that is being answered asks for itself again, and so streams through the database."""

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from bookkeeping.assistant import conversation, display, handoffs
from bookkeeping.assistant.models import Turn
from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.llm import services as llm
from bookkeeping.shops.access import ShopRequest, shop_view

_TURNS_SHOWN = 30


@shop_view("read_books")
@never_cache
def chat(request: ShopRequest) -> HttpResponse:
    shop, reader, refusal = request.shop, llm.current_reader(), ""
    if request.method == "POST":
        try:
            conversation.ask(shop, request.POST.get("question", ""), user=request.user)
        except RefusedError as error:
            refusal = str(error)
        else:
            return redirect("assistant", shop.pk)
    context = {
        "turns": [display.shown(turn) for turn in _turns_to_show(request)],
        "is_allowed": reader and llm.allows_assistant(shop, reader),
        "refusal": refusal,
        "typed": request.POST.get("question", ""),
        "most_chars": conversation.MAX_QUESTION_CHARS,
    }
    return render(request, "assistant/chat.html", context)


@shop_view("read_books")
@require_GET
@never_cache
def turn_part(request: ShopRequest, turn_id: int) -> HttpResponse:
    turn = get_object_or_404(conversation.thread(request.shop, request.user), pk=turn_id)
    return render(request, "assistant/turn.html", {"shown": display.shown(turn)})


@shop_view("edit_books")
@require_POST
def decide(request: ShopRequest, turn_id: int) -> HttpResponse:
    turn = get_object_or_404(conversation.thread(request.shop, request.user), pk=turn_id)
    conversation.decide(turn, token=request.POST.get("hold", ""), approve=request.POST.get("decision") == "approve")
    return redirect("assistant", request.shop.pk)


@shop_view("read_books")
@require_POST
def reply_read(request: ShopRequest, turn_id: int) -> HttpResponse:
    """The chat sends this when a staff reply comes into view, and gets the link with its badge anew."""
    handoff = get_object_or_404(handoffs.asked_by(request.user), turn__shop=request.shop, turn=turn_id)
    for seen_version in typed.ids([request.POST.get("seen_version", "")]):
        handoffs.mark_read(handoff, seen_version=seen_version)
    return render(request, "assistant/link.html")


def _turns_to_show(request: ShopRequest) -> QuerySet[Turn]:
    """The newest, and older ones that a badge counts."""
    thread = conversation.thread(request.shop, request.user)
    newest = thread.reverse().values("pk")[:_TURNS_SHOWN]
    counted = handoffs.asked_by(request.user).filter(handoffs.UNANSWERED | handoffs.UNREAD)
    return thread.filter(Q(pk__in=newest) | Q(handoff__in=counted)).select_related("shop", "handoff")
