from typing import Any, cast

from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from bookkeeping.assistant import conversation, rates
from bookkeeping.assistant.models import AuditedCall, Handoff
from bookkeeping.shops.admin import KeptAdmin
from bookkeeping.shops.models import User
from extraction.llm.run import Reason

_TURNS_SHOWN = 10
_CAUSES = {
    Reason.STEPS: _("Too many steps"),
    Reason.TIME: _("Out of time"),
    Reason.TOKENS: _("Out of tokens"),
    Reason.REQUESTED: _("Passed on by the assistant"),
    Reason.REFUSED: _("The model would not answer"),
    Reason.UNAVAILABLE: _("No usable reply"),
}


class TurnPartAdmin(KeptAdmin):
    @admin.display(description=_("Shop"))
    def shop(self, row: Handoff | AuditedCall) -> str:
        return str(row.turn.shop)

    @admin.display(description=_("Account"))
    def asker(self, row: Handoff | AuditedCall) -> str:
        return str(row.turn.user)


@admin.register(Handoff)
class HandoffAdmin(TurnPartAdmin):
    list_display = ["created_at", "shop", "question", "cause", "replied_at"]
    list_filter = [("replied_at", admin.EmptyFieldListFilter)]
    list_select_related = ["turn__shop"]
    ordering = [F("replied_at").desc(nulls_first=True), "pk"]
    readonly_fields = ["shop", "asker", "cause", "summary", "transcript"]
    fields = [*readonly_fields, "reply"]

    @admin.display(description=_("Question"))
    def question(self, handoff: Handoff) -> str:
        return handoff.turn.question[:80]

    @admin.display(description=_("Cause"), ordering="reason")
    def cause(self, handoff: Handoff) -> str:
        return str(_CAUSES[Reason(handoff.reason)])

    @admin.display(description=_("Transcript"))
    def transcript(self, handoff: Handoff) -> str:
        turn = handoff.turn
        newest = conversation.thread(turn.shop, turn.user).filter(pk__lte=turn.pk).reverse()[:_TURNS_SHOWN]
        return render_to_string("admin/assistant/transcript.html", {"turns": list(newest)[::-1]})

    def save_model(self, request: HttpRequest, obj: Handoff, form: Any, change: bool) -> None:
        conversation.reply(obj, obj.reply, staff=cast(User, request.user))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"weeks": rates.by_week})


@admin.register(AuditedCall)
class AuditedCallAdmin(TurnPartAdmin):
    list_display = ["created_at", "shop", "asker", "name", "status"]
    list_filter = ["status"]
    list_select_related = ["turn__shop", "turn__user"]
    search_fields = ["name", "turn__shop__name", "turn__user__email"]
    fields = ["name", "arguments", "status", "result"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
