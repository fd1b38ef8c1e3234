from typing import TYPE_CHECKING, Any, cast

from django import forms
from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from bookkeeping.assistant import conversation, handoffs, rates
from bookkeeping.assistant.models import AuditedCall, Handoff
from bookkeeping.shops.admin import KeptAdmin
from bookkeeping.shops.models import User
from extraction.llm.run import Reason

if TYPE_CHECKING:
    ModelForm = forms.ModelForm[Handoff]
else:
    ModelForm = forms.ModelForm

_TURNS_SHOWN = 10
_CAUSES = {
    Reason.STEPS: _("Too many steps"),
    Reason.TIME: _("Out of time"),
    Reason.TOKENS: _("Out of tokens"),
    Reason.REQUESTED: _("Passed on by the assistant"),
    Reason.REFUSED: _("The model would not answer"),
    Reason.UNAVAILABLE: _("No usable reply"),
}


class ReplyForm(ModelForm):
    seen_version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["seen_version"] = self.instance.reply_version

    def clean(self) -> None:
        """The admin's transaction keeps the lock until the reply is saved."""
        super().clean()
        try:
            handoffs.lock_as_seen(self.instance, self.cleaned_data.get("seen_version") or 0)
        except handoffs.OtherReplyError as refusal:
            self.add_error(None, str(refusal))
            # The error quotes the other reply, so saving once more replaces it knowingly.
            self.data = {"reply": self.data.get("reply"), "seen_version": refusal.current.reply_version}


class TurnPartAdmin(KeptAdmin):
    @admin.display(description=_("Shop"))
    def shop(self, row: Handoff | AuditedCall) -> str:
        return str(row.turn.shop)

    @admin.display(description=_("Account"))
    def asker(self, row: Handoff | AuditedCall) -> str:
        return str(row.turn.user)


@admin.register(Handoff)
class HandoffAdmin(TurnPartAdmin):
    list_display = ["created_at", "shop", "question", "cause", "progress", "replied_at"]
    list_filter = [("replied_at", admin.EmptyFieldListFilter), "turn__shop"]
    list_select_related = ["turn__shop"]
    ordering = [F("replied_at").desc(nulls_first=True), "pk"]
    readonly_fields = ["shop", "asker", "cause", "summary", "transcript", "progress"]
    fields = [*readonly_fields, "reply", "seen_version"]
    form = ReplyForm

    def get_fields(self, request: HttpRequest, obj: Handoff | None = None) -> Any:
        return self.fields if self.has_change_permission(request, obj) else [*self.readonly_fields, "reply"]

    @admin.display(description=_("Status"))
    def progress(self, handoff: Handoff) -> str:
        if handoff.replied_at is None:
            return str(_("Waiting for a reply"))
        return str(_("Replied, not read yet") if handoff.is_reply_unread else _("Replied"))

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
        handoffs.reply(obj, obj.reply, staff=cast(User, request.user))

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
