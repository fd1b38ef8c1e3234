"""The base of the staff pages: whatever one shows of a shop or a person, the staff's log says who saw it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from bookkeeping.shops import staff_log

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin


class LoggedAdmin(ModelAdmin):
    logs_looks = True

    def log_look(self, request: HttpRequest, row: Model, page: HttpResponse) -> HttpResponse:
        return self._once_rendered(page, lambda: self.log_change(request, row, staff_log.VIEWED))

    def render_change_form(
        self,
        request: HttpRequest,
        context: dict[str, Any],
        add: bool = False,
        change: bool = False,
        form_url: str = "",
        obj: Any = None,
    ) -> HttpResponse:
        page = super().render_change_form(request, context, add, change, form_url, obj)
        return self.log_look(request, obj, page) if change else page

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        page = super().changelist_view(request, extra_context)
        listing = (getattr(page, "context_data", None) or {}).get("cl")
        if listing is None:  # an action's redirect, or a page of its own
            return page
        user_id = cast(int, request.user.pk)
        return self._once_rendered(page, lambda: staff_log.record_list(user_id, self.model, listing.result_list))

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        page = super().history_view(request, object_id, extra_context)
        for entry in (getattr(page, "context_data", None) or {}).get("action_list", ()):
            entry.change_message = staff_log.wording(entry)  # for Django's template; never saved
        return page

    def _once_rendered(self, page: HttpResponse, log: Callable[[], object]) -> HttpResponse:
        """Not in the view: a write there would make the key of a refused form count as used."""

        def after_rendering(_page: HttpResponse) -> None:
            log()

        if self.logs_looks:
            cast(TemplateResponse, page).add_post_render_callback(after_rendering)
        return page
