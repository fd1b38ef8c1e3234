"""One statement file: upload, columns, preview, import and undo."""

from collections import Counter
from collections.abc import Iterable

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Channel
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.statements import importing, parsing, wording
from bookkeeping.statements.forms import MappingForm
from bookkeeping.statements.models import Source, Statement
from extraction.statements.limits import HEADER_WITHIN, MAX_FILE_BYTES
from extraction.statements.reading import likely_header

_SHOWN_ROWS = 20


@shop_view("edit_books")
@require_POST
def upload(request: ShopRequest) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise RefusedError(_("Choose a statement file."))
    was_lost = importing.put_back(request.shop, file.read(MAX_FILE_BYTES + 1))
    file.seek(0)
    statement = importing.receive(request.shop, file.name or "", file, user=request.user)
    if was_lost:
        messages.success(request, lost_files.PUT_BACK)
    elif statement.status == Statement.Status.IMPORTED:
        messages.info(request, _("This file was imported before. Nothing has changed."))
    return redirect(statement)


@shop_view("read_books")
def statement_page(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    if statement.status != Statement.Status.PREVIEW:
        states = Counter(dict(statement.rows.values_list("state").annotate(Count("pk"))))
        context = {"statement": statement, "states": states, "problems": _worded(statement.problems)}
        return render(request, "statements/imported.html", context)
    if statement.file_loss():
        return render(request, "statements/lost.html", {"statement": statement})
    preview = importing.preview(statement)
    parsed = preview.parsed
    if not parsed.source and "edit_books" in request.rights:
        return redirect("statement_columns", request.shop.pk, statement.pk)
    kind = parsed.layout_name or (parsed.source and Source(parsed.source).label)
    return render(
        request,
        "statements/preview.html",
        {
            "statement": statement,
            "preview": preview,
            "kind": f"{kind} · {Channel(parsed.channel).label}" if parsed.channel else kind,
            "rows": (preview.new or parsed.rows)[:_SHOWN_ROWS],
            "problems": _worded((each.number, each.code, each.value) for each in parsed.problems),
        },
    )


@shop_view("edit_books")
def columns(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    if statement.file_loss():
        return redirect(statement)
    sheet = max(parsing.sheets_of(statement.read_bytes()), key=lambda sheet: len(sheet.rows))
    lines = {str(number): line for number, line in enumerate(sheet.rows[:HEADER_WITHIN], 1) if any(line)}
    number = int(asked) if (asked := request.GET.get("header", "")) in lines else likely_header(sheet) + 1
    header = sheet.rows[number - 1]
    form = MappingForm(request.POST or None, header, parsing.mappings(statement).get(parsing.signature(header)))
    if form.is_valid():
        importing.set_mapping(statement, form.mapping())
        return redirect(statement)
    sample = [line for line in sheet.rows[number : number + HEADER_WITHIN] if any(line)][:5]
    context = {"statement": statement, "form": form, "lines": lines, "number": str(number), "sample": sample}
    return render(request, "statements/columns.html", context)


@shop_view("edit_books")
@require_POST
def accept(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    return redirect(importing.accept(statement, user=request.user, adds_to_other_sales="adds" in request.POST))


@shop_view("edit_books")
@require_POST
def discard(request: ShopRequest, statement_id: int) -> HttpResponse:
    importing.discard(_statement(request, statement_id))
    return redirect("statements", request.shop.pk)


@shop_view("edit_books")
@require_POST
def undo(request: ShopRequest, statement_id: int) -> HttpResponse:
    statement = _statement(request, statement_id)
    importing.undo(statement, user=request.user)
    return redirect(statement)


def _statement(request: ShopRequest, statement_id: int) -> Statement:
    return get_object_or_404(Statement, shop=request.shop, pk=statement_id)


def _worded(problems: Iterable[tuple[int, str, str]]) -> list[tuple[int, str, str]]:
    return [(number, wording.problem(code), value) for number, code, value in problems]
