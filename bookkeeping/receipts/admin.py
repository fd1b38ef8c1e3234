"""The staff review queue. It calls the owner's services, and logs each look and each action."""

import json
from typing import Any, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.receipts import lifecycle, model_rates, questions, selectors, splitting, wording
from bookkeeping.receipts.confirmation import Confirmation
from bookkeeping.receipts.editing import Editing
from bookkeeping.receipts.models import ModelCall, Receipt, ReceiptQuerySet
from bookkeeping.receipts.views.files import picture_response
from bookkeeping.shops.admin import KeptAdmin
from bookkeeping.shops.models import User
from extraction.ocr.types import OcrPage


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
    actions = ["read_again"]

    @admin.display(description=_("Findings"))
    def finding_codes(self, receipt: Receipt) -> str:
        return ", ".join(each.code for each in receipt.findings)

    @admin.action(description=_("Read again"), permissions=["change"])
    def read_again(self, request: HttpRequest, queryset: QuerySet[Receipt]) -> None:
        for receipt in queryset:
            self._act(request, receipt, "read_again")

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
        return picture_response(self._receipt(request, str(receipt_id)), page)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        receipt = self._receipt(request, object_id)
        data = request.POST or None
        if data is None:
            self.log_change(request, receipt, "Viewed.")
        elif not self.has_change_permission(request, receipt):
            raise PermissionDenied
        elif data.get("action") in ("read_again", "keep_whole"):
            self._act(request, receipt, str(data["action"]))
            return redirect(request.path)

        if receipt.entry:
            editing = Editing(receipt.entry, data)
            saved = self._correct(request, receipt, editing)
            context = editing.context()
        else:
            confirmation = Confirmation(receipt, data)
            saved = self._approve(request, confirmation)
            context = confirmation.context()
        if saved:
            messages.success(request, _("Saved."))
            return redirect(request.path)
        return TemplateResponse(request, "admin/receipts/review.html", self._evidence(request, receipt) | context)

    def _receipt(self, request: HttpRequest, object_id: str) -> Receipt:
        if not self.has_view_permission(request):
            raise PermissionDenied
        receipt: Receipt | None = self.get_object(request, object_id)
        if receipt is None:
            raise Http404
        return receipt

    def _act(self, request: HttpRequest, receipt: Receipt, action: str) -> None:
        service, logged = {
            "read_again": (lifecycle.read_again, "Asked for a new reading."),
            "keep_whole": (splitting.keep_whole, "Marked as one receipt."),
        }[action]
        try:
            with transaction.atomic():
                service(receipt)
                self.log_change(request, receipt, logged)
        except RefusedError as refusal:
            messages.error(request, f"{receipt}: {refusal}")

    @transaction.atomic
    def _approve(self, request: HttpRequest, confirmation: Confirmation) -> bool:
        if entry := confirmation.save(cast(User, request.user)):
            self.log_change(request, confirmation.receipt, f"Approved as entry {entry}.")
        return entry is not None

    @transaction.atomic
    def _correct(self, request: HttpRequest, receipt: Receipt, editing: Editing) -> bool:
        if is_saved := editing.save(cast(User, request.user), may_teach=False):
            self.log_change(request, receipt, f"Corrected entry {editing.entry}.")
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
