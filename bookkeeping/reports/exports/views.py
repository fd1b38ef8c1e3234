from collections.abc import Callable, Iterator
from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET

from bookkeeping.reports.exports import book, bundle, codes, invoice_totals, programs
from bookkeeping.reports.exports.rows import Books
from bookkeeping.shops.access import ShopRequest, require, shop_view
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax.selectors import year_in_hand, years


class Export(NamedTuple):
    name: str
    extension: str
    write: Callable[[Books], Iterator[bytes]]
    about: Any
    is_untested: bool = False


EXPORTS = {
    "book": Export(
        "간편장부",
        "xlsx",
        book.simple_book,
        gettext_lazy("The official columns. A whole year also has the income-tax forms and the assets."),
    ),
    "zip": Export("세무사 전달용", "zip", bundle.bundle, gettext_lazy("The books and every photo, linked by name.")),
    "csv": Export("전체 거래", "csv", book.ledger_csv, gettext_lazy("Every entry with its input VAT, for Excel.")),
    "invoice_totals": Export(
        "세금계산서 합계표", "xlsx", invoice_totals.workbook, gettext_lazy("Invoices by customer and by supplier.")
    ),
    "douzone_vat": Export(
        "더존 매입매출전표", "xlsx", programs.douzone_vat, gettext_lazy("Purchases that enter the VAT return."), True
    ),
    "douzone_general": Export(
        "더존 일반전표", "xlsx", programs.douzone_general, gettext_lazy("All other purchases."), True
    ),
    "semusarang": Export("세무사랑 카드 매입", "xlsx", programs.semusarang, gettext_lazy("Card purchases."), True),
}
MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
    "csv": "text/csv; charset=utf-8",
}


class CodesForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for account, label in codes.LABELS.items():
            self.fields[account] = forms.RegexField(r"^[0-9]+\Z", label=label, max_length=8, required=False, strip=True)


@shop_view("read_books")
def exports(request: ShopRequest) -> HttpResponse:
    form = CodesForm(request.POST or None, initial=codes.codes_of(request.shop))
    if request.method == "POST":
        require(request, "edit_books")
        if form.is_valid():
            codes.save_codes(request.shop, form.cleaned_data)
            messages.success(request, _("The account codes were saved."))
            return redirect("exports", request.shop.pk)
    context = {
        "exports": EXPORTS,
        "spans": _spans(request),
        "chosen_span": f"{year_in_hand(request.shop)}년",
        "form": form,
        "rows_waiting": waiting(request.shop),
        "has_taxpayer": request.shop.tax_statuses.exists(),
    }
    return render(request, "exports/exports.html", context)


@shop_view("read_books")
@require_GET
def export_file(request: ShopRequest) -> StreamingHttpResponse:
    spans = _spans(request)
    span, export = request.GET.get("span", next(iter(spans))), EXPORTS.get(request.GET.get("kind", "book"))
    if not export or span not in spans:
        raise Http404
    return download(export.write(spans[span]), f"{export.name} {span}", export.extension)


def download(chunks: Iterator[bytes], name: str, extension: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type=MEDIA_TYPES[extension])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{extension}") or ""
    add_never_cache_headers(response)
    return response


def _spans(request: ShopRequest) -> dict[str, Books]:
    return {
        f"{year}{name}": Books(request.shop, date(year, *first), date(year, *last))
        for year in years(request.shop)
        for name, first, last in (("년", (1, 1), (12, 31)), ("년 2기", (7, 1), (12, 31)), ("년 1기", (1, 1), (6, 30)))
    }
