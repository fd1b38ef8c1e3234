"""The chat page. A turn that is being answered asks for itself again, and so streams through the database."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from bookkeeping.assistant import conversation, display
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
    newest = conversation.thread(shop, request.user).select_related("shop", "handoff").reverse()[:_TURNS_SHOWN]
    context = {
        "turns": [display.shown(turn) for turn in list(newest)[::-1]],
        "has_model": reader is not None,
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
