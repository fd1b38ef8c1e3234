"""The staff review queue. It calls the owner's services, and logs each look and each action."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, cast

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.receipts import lifecycle, model_rates, questions, selectors, splitting, wording
from bookkeeping.receipts.confirmation import Confirmation
from bookkeeping.receipts.editing import Editing
from bookkeeping.receipts.models import Closed, ModelCall, Receipt, ReceiptQuerySet
from bookkeeping.receipts.overtaken import overtaken
from bookkeeping.receipts.views.files import picture_response
from bookkeeping.shops import staff_log
from bookkeeping.shops.admin import KeptAdmin
from bookkeeping.shops.models import User
from extraction.ocr.types import OcrPage


class _Action(NamedTuple):
    service: Callable[[Receipt], object]
    log_line: str


_ACTIONS = {
    "read_again": _Action(lifecycle.read_again, gettext_noop("Asked for a new reading.")),
    "keep_whole": _Action(splitting.keep_whole, gettext_noop("Marked as one receipt.")),
    "set_aside": _Action(partial(lifecycle.close, reason=Closed.DISCARDED), gettext_noop("Set the receipt aside.")),
    "bring_back": _Action(lifecycle.undo_setting_aside, gettext_noop("Brought the receipt back.")),
}
_VIEWED_PHOTO = gettext_noop("Viewed the photo.")
_APPROVED = gettext_noop("Approved as entry %(rows)s.")
_CORRECTED = gettext_noop("Corrected entry %(rows)s.")


class WaitingFilter(admin.SimpleListFilter):
    title = _("Queue")
    parameter_name = "queue"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("waiting", _("Waiting for a person"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return cast(ReceiptQuerySet, queryset).waiting() if self.value() else queryset


class FindingFilter(admin.SimpleListFilter):
    title = _("Finding")
    parameter_name = "finding"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(code, code) for code in sorted(wording.FINDINGS)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        code = self.value()
        return cast(ReceiptQuerySet, queryset).with_finding(code) if code else queryset


@admin.register(ModelCall)
class ModelCallAdmin(KeptAdmin):
    list_display = ["created_at", "receipt", "model", "schema_version", "stage", "tokens", "seconds"]
    list_filter = ["stage", "model", "receipt__shop"]
    list_select_related = ["receipt"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        rates = {"title": _("Model calls"), "weeks": model_rates.recent_weeks(), "stages": model_rates.FAILING_STAGES}
        return super().changelist_view(request, rates)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """Raw replies are shown on the receipt's page, where each look is logged."""
        call: ModelCall | None = self.get_object(request, object_id)
        if call is None:
            raise Http404
        return redirect("admin:receipts_receipt_change", call.receipt_id)


@admin.register(Receipt)
class ReceiptAdmin(KeptAdmin):
    list_display = ["__str__", "shop", "status", "finding_codes", "closed_as", "created_at"]
    list_filter = [WaitingFilter, "status", "shop", FindingFilter]
    list_select_related = ["shop"]
    search_fields = ["name", "shop__name"]
    ordering = ["-pk"]
    actions = ["read_again", "set_aside"]

    @admin.display(description=_("Findings"))
    def finding_codes(self, receipt: Receipt) -> str:
        return ", ".join(each.code for each in receipt.findings)

    @admin.action(description=_("Read again"), permissions=["change"])
    def read_again(self, request: HttpRequest, queryset: QuerySet[Receipt]) -> None:
        self._act(request, queryset, _ACTIONS["read_again"])

    @admin.action(description=_("Set aside without posting"), permissions=["change"])
    def set_aside(self, request: HttpRequest, queryset: QuerySet[Receipt]) -> None:
        self._act(request, queryset, _ACTIONS["set_aside"])

    def response_action(
        self, request: HttpRequest, queryset: QuerySet[Receipt], *args: Any, **kwargs: Any
    ) -> HttpResponse | None:
        """Django would silently skip a ticked receipt that has left the filtered list since it was shown."""
        is_listed = Q(pk__in=queryset.values("pk"))
        is_ticked = Q(pk__in=request.POST.getlist(ACTION_CHECKBOX_NAME))
        receipts = self.get_queryset(request).filter(is_listed | is_ticked)
        return super().response_action(request, receipts, *args, **kwargs)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return super().get_search_results(request, queryset, clean_text(search_term))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.image_view)
        return [path("<int:receipt_id>/pages/<int:page>.jpg", view, name="receipt_image"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", None) or {}
        if "cl" in context:
            counts = selectors.outcome_counts(context["cl"].queryset)
            total = sum(counts.values()) or 1
            context["rates"] = [(status, count, 100 * count / total) for status, count in counts.items()]
            context["title"] = _("Review queue")
        return response

    def image_view(self, request: HttpRequest, receipt_id: int, page: int) -> HttpResponse:
        receipt = self._receipt(request, str(receipt_id))
        picture = picture_response(receipt, page)
        self.log_change(request, receipt, _VIEWED_PHOTO)
        return picture

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        receipt = self._receipt(request, object_id)
        if not request.POST:
            return self._page(request, receipt, _blank_form(receipt))
        if not self.has_change_permission(request, receipt):
            raise PermissionDenied
        if action := _ACTIONS.get(request.POST.get("action", "")):
            self._act(request, [receipt], action)
            return redirect(request.path)
        return self._save(request, receipt)

    def _save(self, request: HttpRequest, receipt: Receipt) -> HttpResponse:
        if other_change := overtaken(receipt, request.POST):
            return self._page(request, receipt, _blank_form(receipt) | {"overtaken": other_change})
        sent: Editing | Confirmation
        if receipt.entry:
            sent = Editing(receipt.entry, request.POST)
            is_saved = self._correct(request, receipt, sent)
        else:
            sent = Confirmation(receipt, request.POST)
            is_saved = self._approve(request, sent)
        if is_saved:
            messages.success(request, _("Saved."))
            return redirect(request.path)

        receipt = self._receipt(request, str(receipt.pk))  # someone may have come between the check and the save
        if other_change := overtaken(receipt, request.POST):
            return self._page(request, receipt, _blank_form(receipt) | {"overtaken": other_change})
        return self._page(request, receipt, sent.context() | {"is_refused": True})

    def _page(self, request: HttpRequest, receipt: Receipt, context: dict[str, Any]) -> HttpResponse:
        page = TemplateResponse(request, "admin/receipts/review.html", self._evidence(request, receipt) | context)
        return self.log_look(request, receipt, page)

    def _receipt(self, request: HttpRequest, object_id: str) -> Receipt:
        if not self.has_view_permission(request):
            raise PermissionDenied
        receipt: Receipt | None = self.get_object(request, object_id)
        if receipt is None:
            raise Http404
        return receipt

    def _act(self, request: HttpRequest, receipts: Iterable[Receipt], action: _Action) -> None:
        done = []
        for receipt in receipts:
            try:
                with transaction.atomic():
                    action.service(receipt)
                    self.log_change(request, receipt, action.log_line)
            except RefusedError as refusal:
                messages.error(request, f"{receipt}: {refusal}")
            else:
                done.append(f"#{receipt.pk}")
        if done:
            messages.success(request, f"{', '.join(done)}: {_(action.log_line)}")

    @transaction.atomic
    def _approve(self, request: HttpRequest, confirmation: Confirmation) -> bool:
        if entry := confirmation.save(cast(User, request.user)):
            self.log_change(request, confirmation.receipt, staff_log.about(_APPROVED, entry.pk))
        return entry is not None

    @transaction.atomic
    def _correct(self, request: HttpRequest, receipt: Receipt, editing: Editing) -> bool:
        if is_saved := editing.save(cast(User, request.user), may_teach=False):
            self.log_change(request, receipt, staff_log.about(_CORRECTED, editing.entry.pk))
        return is_saved

    def _evidence(self, request: HttpRequest, receipt: Receipt) -> dict[str, Any]:
        reading = receipt.reading
        pages = questions.photo_pages(
            receipt,
            lambda page: reverse("admin:receipt_image", args=[receipt.pk, page]),
            questions.fields_in_doubt(receipt.doubts),
        )
        ocr_pages = [OcrPage.model_validate(page) for page in reading.ocr_pages] if reading else []
        return self.admin_site.each_context(request) | {
            "title": str(receipt),
            "opts": self.opts,
            "receipt": receipt,
            "pages": pages,
            "may_change": self.has_change_permission(request, receipt),
            "ocr_lines": [line for page in ocr_pages for line in page.lines],
            "document": json.dumps(reading.document, ensure_ascii=False, indent=2) if reading else "",
            "model_calls": receipt.model_calls.order_by("-pk"),
            "readings": receipt.readings.defer("ocr_pages", "details").order_by("-pk"),
        }


def _blank_form(receipt: Receipt) -> dict[str, Any]:
    return Editing(receipt.entry, None).context() if receipt.entry else Confirmation(receipt, None).context()
